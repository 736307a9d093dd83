package meta

// Physical is how a column's values are stored.
type Physical int

// The physical types, by their numbers in the format.
const (
	Boolean Physical = iota
	Int32
	Int64
	Int96
	Float
	Double
	ByteArray
	FixedByteArray
	// Group is a node that holds other nodes.
	Group Physical = -1
)

// Logical is what a node's values mean, from either generation of annotations.
type Logical uint8

// The annotations that change how a node is read. All others are None.
const (
	None Logical = iota
	String
	Collection // a list or a map
	Decimal
	Date
	Time
	Timestamp
	Instant // a timestamp that is adjusted to UTC
	Unsigned
	UUID
	Float16
)

// Annotation is a Logical type with its parameter.
type Annotation struct {
	Logical Logical
	Scale   int // the decimals of a Decimal, or of a time's seconds
}

// Node is one node of the schema, whose tree is listed depth first.
type Node struct {
	Annotation
	Name               string
	Physical           Physical
	Length             int // of a FixedByteArray
	Children           int
	Optional, Repeated bool
}

// convertedTypes holds the meaning of each old-style annotation.
var convertedTypes = [...]Annotation{
	0: {String, 0}, 1: {Collection, 0}, 2: {Collection, 0}, 3: {Collection, 0}, 4: {String, 0},
	5: {Decimal, 0}, 6: {Date, 0}, 7: {Time, 3}, 8: {Time, 6}, 9: {Instant, 3}, 10: {Instant, 6},
	11: {Unsigned, 0}, 12: {Unsigned, 0}, 13: {Unsigned, 0}, 14: {Unsigned, 0}, 19: {String, 0},
}

func (t *thrift) node() Node {
	node := Node{Physical: Group}
	var seen fieldSet
	var converted Annotation
	var scale int64
	for id := range t.fields {
		switch seen.add(id); id {
		case 1:
			node.Physical = Physical(t.size())
		case 2:
			node.Length = int(t.int64())
		case 3:
			repetition := t.size()
			node.Optional, node.Repeated = repetition == 1, repetition == 2
		case 4:
			node.Name = string(t.bytes())
		case 5:
			node.Children = t.size()
		case 6:
			if number := t.int64(); number >= 0 && number < int64(len(convertedTypes)) {
				converted = convertedTypes[number]
			}
		case 7:
			scale = t.int64()
		case 10:
			node.Annotation = t.logicalType()
		}
	}
	t.require(seen.has(4))
	if converted.Logical == Decimal {
		converted.Scale = int(scale)
	}
	if node.Logical == None {
		node.Annotation = converted
	}
	if node.Children > 0 {
		node.Physical = Group
	}
	return node
}

func (t *thrift) logicalType() (a Annotation) {
	for id := range t.fields {
		switch id {
		case 1, 4, 12: // string, enum, JSON
			a.Logical = String
		case 2, 3:
			a.Logical = Collection
		case 5:
			a = t.decimalType()
		case 6:
			a.Logical = Date
		case 7:
			a = t.timeType(Time, Time)
		case 8:
			a = t.timeType(Timestamp, Instant)
		case 10:
			a = t.integerType()
		case 14:
			a.Logical = UUID
		case 15:
			a.Logical = Float16
		}
	}
	return a
}

func (t *thrift) decimalType() Annotation {
	a := Annotation{Logical: Decimal}
	for id := range t.fields {
		if id == 1 {
			a.Scale = int(t.int64())
		}
	}
	return a
}

func (t *thrift) integerType() (a Annotation) {
	for id := range t.fields {
		if id == 2 && !t.bool() {
			a.Logical = Unsigned
		}
	}
	return a
}

func (t *thrift) timeType(local, adjusted Logical) Annotation {
	a := Annotation{Logical: local}
	for id := range t.fields {
		if id == 1 && t.bool() {
			a.Logical = adjusted
		}
		if id == 2 {
			for unit := range t.fields { // milli-, micro- or nanoseconds
				a.Scale = 3 * unit
			}
		}
	}
	return a
}
