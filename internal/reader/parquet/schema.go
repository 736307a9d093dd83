package parquet

import (
	"fmt"
	"strings"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/reader/parquet/meta"
	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	maxColumns = 100_000
	maxDepth   = 200
	// maxNameBytes bounds all names together: each field repeats its struct's.
	maxNameBytes = 64 << 20
	// maxDecimalDigits bounds a decimal's scale and, at two to the byte, its
	// length. Rounding a longer one to a float would take quadratic time.
	maxDecimalDigits = 1000
)

// column is a leaf of the schema outside any list, or else a whole list or map.
type column struct {
	vector.Field
	problem  string // why it cannot be read, if it cannot
	leaf     int    // its place among all leaves, and so among a row group's chunks
	inStruct bool
	present  int // the definition level of a value that is not null
	physical meta.Physical
	width    int // the bytes of a decoded value; 0 for a ByteArray
	meta.Logical
	scale int // unlike Field.Scale, not cut to what exact numbers hold
}

func (c *column) check() error {
	if c.problem != "" {
		return fmt.Errorf("column %s %s", usage.Quote(c.Name), c.problem)
	}
	return nil
}

// flattener walks the schema's tree.
type flattener struct {
	nodes     []meta.Node // those not yet seen
	columns   []column
	leaves    int
	nameBytes int
}

// flatten returns the schema's columns, and how many leaves it has.
func flatten(schema []meta.Node) ([]column, int, error) {
	f := flattener{nodes: schema[1:]}
	if err := f.walk(schema[0].Children, place{listed: true}); err != nil {
		return nil, 0, err
	}
	if len(f.nodes) > 0 {
		return nil, 0, damaged("the schema has columns outside its tree")
	}
	return f.columns, f.leaves, nil
}

// place is what a node inherits from those above it.
type place struct {
	prefix         string
	depth, present int
	listed         bool // false inside a list or a map
}

func (f *flattener) walk(children int, at place) error {
	for range children {
		switch {
		case len(f.nodes) == 0:
			return damaged("the schema is cut off")
		case at.depth >= maxDepth:
			return fmt.Errorf("its columns are nested over %d deep", maxDepth)
		case len(f.columns) >= maxColumns && at.listed:
			return fmt.Errorf("it has over %d columns", maxColumns)
		case f.nameBytes > maxNameBytes:
			return fmt.Errorf("its column names take over %d MiB", maxNameBytes>>20)
		}
		node := &f.nodes[0]
		f.nodes = f.nodes[1:]
		if err := f.walk(node.Children, f.visit(node, at)); err != nil {
			return err
		}
	}
	return nil
}

// visit lists a node if it is a column, and returns the place of its children.
func (f *flattener) visit(node *meta.Node, at place) place {
	if node.Optional {
		at.present++
	}
	if at.listed {
		name := at.prefix + strings.ToValidUTF8(node.Name, "\uFFFD")
		f.nameBytes += len(name)
		c := column{Field: vector.Field{Name: name}, leaf: f.leaves, inStruct: at.depth > 0, present: at.present}
		switch {
		case node.Repeated || node.Logical == meta.Collection:
			c.problem, at.listed = "is a list or a map; only columns with one value in each row can be used", false
			f.columns = append(f.columns, c)
		case node.Physical == meta.Group:
			at.prefix = name + "."
		default:
			c.setType(node)
			f.columns = append(f.columns, c)
		}
	}
	if node.Physical != meta.Group {
		f.leaves++
	}
	at.depth++
	return at
}

// physicalTypes holds the width and the unannotated type of each physical type.
// Booleans are decoded to 32 bits.
var physicalTypes = [...]struct {
	width int
	plain vector.Type
}{
	meta.Boolean: {4, vector.Bool}, meta.Int32: {4, vector.Integer}, meta.Int64: {8, vector.Integer},
	meta.Int96: {12, vector.Timestamp}, meta.Float: {4, vector.Float32}, meta.Double: {8, vector.Float64},
	meta.ByteArray: {0, vector.Text}, meta.FixedByteArray: {0, vector.Text},
}

var logicalTypes = [...]vector.Type{
	meta.String: vector.Text, meta.Decimal: vector.Decimal, meta.Date: vector.Date, meta.Time: vector.Time,
	meta.Timestamp: vector.Timestamp, meta.Instant: vector.Instant, meta.Unsigned: vector.Integer,
	meta.UUID: vector.Text, meta.Float16: vector.Float32,
}

func (c *column) setType(node *meta.Node) {
	if int(node.Physical) >= len(physicalTypes) || !annotationFits(node) {
		c.problem = "has a type that Parquet does not define"
		return
	}
	c.physical, c.Logical, c.scale = node.Physical, node.Logical, node.Scale
	c.width, c.Type = physicalTypes[c.physical].width, physicalTypes[c.physical].plain
	if c.Logical != meta.None {
		c.Type = logicalTypes[c.Logical]
	}
	switch c.physical {
	case meta.FixedByteArray:
		c.width = node.Length
	case meta.Int96:
		c.scale = 9
	}
	if c.scale < 0 || c.scale > maxDecimalDigits {
		c.problem = fmt.Sprintf("has a scale of %d, outside 0 to %d", c.scale, maxDecimalDigits)
	}
	c.Scale = min(c.scale, exact.MaxDigits)
}

// annotationFits reports whether a leaf's physical type can carry its annotation.
func annotationFits(node *meta.Node) bool {
	isFixed := node.Physical == meta.FixedByteArray
	if isFixed && (node.Length <= 0 || node.Length >= 1<<31) {
		return false
	}
	isBytes := isFixed || node.Physical == meta.ByteArray
	isInt := node.Physical == meta.Int32 || node.Physical == meta.Int64
	switch node.Logical {
	case meta.String:
		return isBytes
	case meta.Decimal:
		return isBytes || isInt
	case meta.Date:
		return node.Physical == meta.Int32
	case meta.Time, meta.Timestamp, meta.Instant:
		return isInt && node.Scale >= 3 && node.Scale <= 9
	case meta.Unsigned:
		return isInt
	case meta.UUID:
		return isFixed && node.Length == 16
	case meta.Float16:
		return isFixed && node.Length == 2
	}
	return true
}
