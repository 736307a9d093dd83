// Package convert turns a column into the form that a query needs: text into
// exact numbers, dates and times, and missing markers into missing values.
//
// Settle looks at the top of a file once and fixes how a column writes its
// numbers or dates; where two readings fit, it refuses to guess. Each worker
// then has a Converter. That runs a kernel over the whole batch, which reads
// the usual spellings straight into scaled integers and leaves a mark on every
// other row; only those go to the parser that knows all spellings.
package convert

import (
	"slices"

	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

// A Converter converts one column's batches for one worker.
type Converter struct {
	style   *Style
	scale   int  // of the last batch, and so the first to try
	wide    bool // the last batch was beyond the kernel
	kinds   uint // a bit for each Type among the batch's times
	months  *months
	witness *witness // of the batch, under AsOrdered
	markers int64
	faults  []scan.Fault

	out, flat, typed, nulled, signed vector.Vector
	alias                            vector.Vector // shares the memory of an input
	dict                             convertedDict
}

// convertedDict is a dictionary in the wanted form.
type convertedDict struct {
	source  *vector.Vector
	entries int
	values  *vector.Vector // nil if rows must be converted one by one, to blame or count them
}

// NewConverter returns a Converter for one worker.
func (s *Style) NewConverter() *Converter { return &Converter{style: s, scale: s.scale} }

// Markers returns how many NaNs and missing markers were read as missing.
func (c *Converter) Markers() int64 { return c.markers }

// Convert returns in, in the style's form. Bad rows come out missing, with a
// fault each, in order. Both results are good until the next call.
//
// Under AsTime, a batch in which only some times have an offset comes out as
// printed forms, since no one Type would tell them apart.
func (c *Converter) Convert(in *vector.Vector) (*vector.Vector, []scan.Fault) {
	c.faults = c.faults[:0]
	form := c.style.form
	if form == vector.AsWritten && len(c.style.nulls) == 0 {
		return in, nil
	}
	if in.Layout == vector.Codes && (form == vector.AsWritten || form == vector.AsTime) {
		if values := c.convertDict(in.Dict); values != nil {
			c.alias = vector.Vector{Type: values.Type, Layout: vector.Codes, Scale: values.Scale, Codes: in.Codes, Dict: values}
			return &c.alias, nil
		}
	}
	out := c.convertFlat(in.Flat(&c.flat))
	if len(c.faults) == 0 {
		return out, nil
	}
	return out, c.faults
}

func (c *Converter) convertDict(dict *vector.Vector) *vector.Vector {
	if c.dict.source != dict {
		entries := c.style.NewConverter()
		c.dict = convertedDict{source: dict, entries: dict.Len(), values: entries.convertFlat(dict)}
		if len(entries.faults) > 0 || entries.markers > 0 {
			c.dict.values = nil
		}
	}
	if c.dict.entries != dict.Len() {
		return nil
	}
	return c.dict.values
}

func (c *Converter) convertFlat(in *vector.Vector) *vector.Vector {
	isText := in.Type == vector.Text || in.Type == vector.Marker
	switch form := c.style.form; {
	case !isText && form == vector.AsWritten:
		return in
	case !isText:
		return c.fromTyped(Typed(in, &c.typed))
	case form == vector.AsNumber:
		return c.numbers(c.withLeadingSigns(c.withoutNulls(in)))
	case form == vector.AsTime:
		return c.times(c.withoutNulls(in))
	case form == vector.AsOrdered && c.style.fromCSV:
		return c.ordered(c.withLeadingSigns(c.withoutNulls(in)))
	}
	return c.withoutNulls(in)
}

// withoutNulls makes the user's own markers missing.
func (c *Converter) withoutNulls(in *vector.Vector) *vector.Vector {
	out := in
	for _, null := range c.style.nulls {
		want := vector.ViewOf([]byte(null), 0, len(null))
		for i, view := range in.Views {
			if view.Head != want.Head || string(in.Bytes(i)) != null {
				continue
			}
			if out == in {
				out = copyViews(&c.nulled, in)
			}
			out.SetMissing(i)
		}
	}
	return out
}

// copyViews makes dst a copy of src that borrows its long texts.
func copyViews(dst, src *vector.Vector) *vector.Vector {
	dst.Make(src.Type, vector.Views, 0, src.Len())
	copy(dst.Views, src.Views)
	dst.Data, dst.Valid = src.Data, append(dst.Valid, src.Valid...)
	return dst
}

// retyped returns in's values under another type.
func (c *Converter) retyped(in *vector.Vector, t vector.Type) *vector.Vector {
	c.alias = *in
	c.alias.Type = t
	return &c.alias
}

// fromTyped converts a column that is not text.
func (c *Converter) fromTyped(in *vector.Vector) *vector.Vector {
	switch form := c.style.form; {
	case form == vector.AsTime && !in.Type.IsTemporal():
		return c.refuseAll(in, vector.Date, notADate)
	case form == vector.AsNumber && in.Type == vector.Bool:
		return c.retyped(in, vector.Integer)
	case form == vector.AsNumber && !in.Type.IsNumber():
		return c.refuseAll(in, vector.Decimal, notANumber)
	case in.Layout == vector.Floats && mayHoldNaN(in.Floats), in.Layout == vector.Numbers && slices.ContainsFunc(in.Numbers, isNaN):
		return c.withoutNaN(in)
	}
	return in
}

func (c *Converter) refuseAll(in *vector.Vector, t vector.Type, problem string) *vector.Vector {
	c.out.Reset(t, vector.Ints, 0)
	for i := range in.Len() {
		c.out.AppendMissing()
		if !in.IsMissing(i) {
			c.blame(i, in.AppendPrinted(nil, i), problem, "")
		}
	}
	return &c.out
}

func (c *Converter) withoutNaN(in *vector.Vector) *vector.Vector {
	c.out.Reset(in.Type, in.Layout, in.Scale)
	c.out.Append(in)
	for i := range in.Len() {
		if isNaN(in.Number(i)) {
			c.out.SetMissing(i)
			c.markers++
		}
	}
	return &c.out
}

// mayHoldNaN adds the values up, which is quicker than testing each. Opposite
// infinities make it err, on the safe side.
func mayHoldNaN(values []float64) bool {
	var a, b, c, d float64
	for ; len(values) >= 8; values = values[8:] {
		a += values[0] + values[1]
		b += values[2] + values[3]
		c += values[4] + values[5]
		d += values[6] + values[7]
	}
	sum := a + b + c + d
	for _, value := range values {
		sum += value
	}
	return sum != sum
}

func (c *Converter) blame(row int, text []byte, problem, remedy string) {
	c.faults = append(c.faults, *c.style.fault(row, text, problem, remedy))
}
