package vector

// Type is what a column's values mean, whatever their Layout.
type Type uint8

// Dates and times are exact numbers of seconds, so that comparing, ordering
// and storing them needs no code of its own.
const (
	Text Type = iota
	// Marker is text that stands for "missing" (NA, null, ...) in a column
	// that has not yet shown whether it holds numbers or other text.
	Marker
	Bool      // 0 or 1
	Integer   // a Decimal that its source declares whole
	Decimal   // exact numbers; under the Numbers layout, single rows may be floats
	Float32   // held as float64, printed as float32
	Float64   //
	Date      // seconds from 1970-01-01 to its midnight
	Time      // seconds from midnight
	Timestamp // seconds from 1970-01-01T00:00 on a clock with no zone
	Instant   // seconds from 1970-01-01T00:00Z
	typeCount
)

var typeNames = [typeCount]string{
	"text", "text", "boolean", "integer", "decimal", "float32", "float64",
	"date", "time", "timestamp", "timestamp (UTC)",
}

func (t Type) String() string { return typeNames[t] }

// IsValid reports whether t, read from outside, is a Type at all.
func (t Type) IsValid() bool { return t < typeCount }

// IsNumber reports whether t is an integer, a decimal or a float.
func (t Type) IsNumber() bool { return t >= Integer && t <= Float64 }

// IsFloat reports whether t is a float of either size.
func (t Type) IsFloat() bool { return t == Float32 || t == Float64 }

// IsTemporal reports whether t is a date or a time.
func (t Type) IsTemporal() bool { return t >= Date }

// Common returns the type that can hold values of both a and b. It is
// commutative and associative, so the order of the inputs cannot show.
func Common(a, b Type) Type {
	if a > b {
		a, b = b, a
	}
	switch {
	case a == b, a == Marker:
		return b
	case a.IsNumber() && b.IsFloat():
		return Float64
	case a == Integer && b == Decimal:
		return Decimal
	case (a == Date || a == Timestamp) && b >= Timestamp:
		return b
	}
	return Text
}

// Field describes a column as a whole, for formats that declare types first.
type Field struct {
	Name string
	Type Type
	// Scale is the most decimals that a Decimal, or the seconds of a time, has.
	Scale int
}
