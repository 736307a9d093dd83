package convert

import (
	"math"
	"strconv"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// Typed returns in itself or, if it holds the printed forms of a type other
// than text, their values in scratch.
func Typed(in, scratch *vector.Vector) *vector.Vector {
	if in.Layout != vector.Views || in.Type == vector.Text || in.Type == vector.Marker {
		return in
	}
	c := Converter{style: &Style{number: numberStyle{mark: '.'}}}
	switch {
	case in.Type.IsTemporal():
		c.fill(scratch, in, in.Type, timeReading{&c})
	case in.Type.IsFloat():
		readFloats(scratch, in)
	default:
		c.fill(scratch, in, in.Type, printedReading{numberReading{&c}})
	}
	return scratch
}

func readFloats(out, in *vector.Vector) {
	size := 64
	if in.Type == vector.Float32 {
		size = 32
	}
	out.Make(in.Type, vector.Floats, 0, in.Len())
	out.Valid = append(out.Valid, in.Valid...)
	for i := range out.Floats {
		if out.Floats[i] = 0; !in.IsMissing(i) {
			// What AppendFloat printed always reads back.
			out.Floats[i], _ = strconv.ParseFloat(string(in.Bytes(i)), size)
		}
	}
}

// printedReading reads printed numbers and booleans, among which NaN is a value.
type printedReading struct{ numberReading }

func (printedReading) parse(_ int, text []byte) (exact.Number, bool) {
	switch string(text) {
	case "false":
		return exact.Number{}, true
	case "true":
		return exact.Decimal(1, 0), true
	case "NaN":
		return exact.Float(math.NaN()), true
	}
	return ParseNumber(text)
}
