package aggregate

import (
	"github.com/groupby-dev/groupby/internal/collate"
	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

func argExtreme(name string, toward direction) *Function {
	return &Function{
		Name: name, Forms: []vector.Form{vector.AsWritten, vector.AsOrdered}, field: argumentField,
		states: chooserStates(toward),
		finalize: func(f *finisher, out *vector.Vector) error {
			f.states[0].(*chooser).results(f, f.args[1], out)
			return nil
		},
	}
}

// byPosition is first and last.
func byPosition(name string, toward direction) *Function {
	return &Function{Name: name, Forms: oneValue, Positional: true, field: argumentField, states: chooserStates(toward), finalize: finalizeByNumber}
}

func finalizeByNumber(f *finisher, out *vector.Vector) error {
	f.states[0].(*chooser).results(f, Observed{}, out)
	return nil
}

func chooserStates(toward direction) func(Call) []state {
	kind := map[direction]string{lowest: "arg_min", highest: "arg_max"}[toward]
	return func(c Call) []state {
		return []state{{kind: kind, args: c.Args, within: c.Args, make: func() accumulator { return &chooser{toward: toward} }}}
	}
}

// chooser keeps the printed x of the row whose second argument lies furthest
// in a direction. A tie goes to the x that is first in the order of keys.
type chooser struct {
	toward   direction
	values   []value // by, then x, for each group
	texts    texts
	printed  []byte
	collator collate.Comparer
}

func (c *chooser) resize(groups int) {
	if c.values = resized(c.values, 2*groups, absent); groups == 0 {
		c.texts.clear()
	}
}

func (c *chooser) size() int { return 24*len(c.values) + len(c.texts.kept.Data) }

func (c *chooser) update(ids []uint32, args []*vector.Vector) {
	x, by := args[0], args[1]
	for row, id := range ids {
		held := &c.values[2*int(id)]
		if by.Layout == vector.Ints && held.Scale == int64(by.Scale) && exact.Int128From(by.Ints[row]).Compare(held.Coef) == -int(c.toward) {
			continue
		}
		offered := datumAt(by, row)
		if rank := c.rank(id, &offered); rank >= 0 {
			c.printed = x.AppendPrinted(c.printed[:0], row)
			c.offer(id, rank, &offered, c.printed)
		}
	}
	c.texts.sweep(c.values)
}

// rank is direction.rank against a group's choice, except that a float and a
// decimal of one value tie.
func (c *chooser) rank(id uint32, by *datum) int {
	held := c.texts.datum(&c.values[2*int(id)])
	if min(by.number.Scale, held.number.Scale) >= exact.FloatScale {
		return int(c.toward) * exact.Compare(by.number, held.number)
	}
	return c.toward.rank(by, &held)
}

func (c *chooser) offer(id uint32, rank int, by *datum, x []byte) {
	held := c.values[2*int(id):]
	if rank > 0 || rank == 0 && c.collator.Compare(x, c.texts.datum(&held[1]).text) < 0 {
		held[0], held[1] = c.texts.keep(by), textValue(c.texts.kept.Keep(x))
	}
}

func (c *chooser) export(ids []uint32, state *vector.Vector) {
	exportBytes(ids, state, func(dst []byte, id uint32) []byte {
		held := c.values[2*int(id):]
		if held[0] == absent {
			return dst
		}
		by, x := c.texts.datum(&held[0]), c.texts.datum(&held[1])
		return x.encode(by.encode(dst))
	})
}

func (c *chooser) merge(ids []uint32, state *vector.Vector) error {
	defer c.texts.sweep(c.values)
	return mergeBytes(ids, state, func(encoded []byte, id uint32) bool {
		in := decoder{rest: encoded}
		by, x := in.datum(), in.datum()
		if in.failed || !x.isText() {
			return false
		}
		c.offer(id, c.rank(id, &by), &by, x.text)
		return true
	})
}

func (c *chooser) results(f *finisher, order Observed, out *vector.Vector) {
	out.Make(f.args[0].Field().Type, vector.Views, 0, len(f.ids))
	for i, id := range f.ids {
		held := c.values[2*int(id):]
		if by := c.texts.datum(&held[0]); order.counts(&by) {
			out.Views[i] = out.Keep(c.texts.datum(&held[1]).text)
		} else {
			out.SetMissing(i)
		}
	}
}
