package output

import (
	"fmt"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// storage is a type that both Parquet and Arrow have.
type storage uint8

const (
	asText storage = iota
	asBool
	asInt64
	asDecimal
	asFloat32
	asFloat64
	asDate
	asTime
	asTimestamp
)

var (
	storages = [...]storage{
		vector.Text: asText, vector.Marker: asText, vector.Bool: asBool, vector.Integer: asInt64,
		vector.Decimal: asDecimal, vector.Float32: asFloat32, vector.Float64: asFloat64,
		vector.Date: asDate, vector.Time: asTime, vector.Timestamp: asTimestamp, vector.Instant: asTimestamp,
	}
	storageNames = [...]string{"text", "boolean", "int64", "decimal", "float32", "float64", "date", "time", "timestamp"}
)

// The scales that times are stored at.
const (
	microseconds = 6
	nanoseconds  = 9
)

// declared is a column with the type that a file gives it.
type declared struct {
	Column
	storage  storage
	scale    int // values are stored times 10^scale
	decimals int // what Rounded rounds to
}

func declare(column Column, decimals int) declared {
	d := declared{Column: column, storage: storages[column.Type], decimals: decimals}
	switch {
	case d.storage == asDecimal && d.Rounded:
		d.scale = min(d.Scale, decimals, exact.MaxDigits)
	case d.storage == asDecimal:
		d.scale = min(d.Scale, exact.MaxDigits)
	case d.storage == asInt64:
		d.Rounded = false
	case d.storage >= asTime && d.Scale > microseconds:
		d.scale = nanoseconds
	case d.storage >= asTime:
		d.scale = microseconds
	}
	return d
}

// width returns the size in bytes of a stored value other than a text or a boolean.
func (d *declared) width() int {
	switch d.storage {
	case asDecimal:
		return 16
	case asFloat32, asDate:
		return 4
	}
	return 8
}

func (d *declared) typeName() string {
	switch {
	case d.storage == asDecimal:
		return fmt.Sprintf("decimal(%d,%d)", exact.MaxDigits, d.scale)
	case d.storage >= asTime:
		return fmt.Sprintf("%s with %d decimals", storageNames[d.storage], d.scale)
	}
	return storageNames[d.storage]
}
