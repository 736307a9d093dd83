package aggregate

import (
	"errors"

	"github.com/groupby-dev/groupby/internal/collate"
	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// maxListBytes keeps one cell within what Arrow and Parquet can hold.
const maxListBytes = 1 << 30

var errLongList = errors.New("a group's list is over 1 GiB; ask for distinct or top instead")

var list = Function{
	Name: "list", Forms: oneValue, Paired: true, field: textField,
	states: func(c Call) []state {
		return []state{{kind: "list", args: c.Args, within: c.Args[:1], make: func() accumulator { return new(lister) }}}
	},
	finalize: finalizeList,
}

// lister keeps each group's distinct values, each followed by its count.
type lister struct{ valueLists }

func (l *lister) update(ids []uint32, args []*vector.Vector) {
	for row, id := range ids {
		l.add(id, args[0].Bytes(row), args[1].Number(row))
	}
}

func (l *lister) add(id uint32, text []byte, count exact.Number) {
	l.push(&l.spans[id], textValue(l.texts.kept.Keep(text)))
	l.push(&l.spans[id], value(count))
}

func (l *lister) merge(ids []uint32, state *vector.Vector) error {
	return mergeBytes(ids, state, func(encoded []byte, id uint32) bool {
		in := decoder{rest: encoded}
		for in.more() {
			text, count := in.datum(), in.datum()
			if !text.isText() || count.number.Scale != 0 || count.number.Coef.Lo > maxListBytes {
				return false
			}
			l.add(id, text.text, count.number)
		}
		return !in.failed
	})
}

func finalizeList(f *finisher, out *vector.Vector) error {
	l := f.states[0].(*lister)
	out.Reset(vector.Text, vector.Views, 0)
	var (
		distinct vector.Vector
		sorter   collate.Sorter
		joined   []byte
	)
	order := []collate.Term{{Type: f.args[0].Field().Type}}
	for _, id := range f.ids {
		values := l.used(id)
		if len(values) == 0 {
			out.AppendMissing()
			continue
		}
		distinct.Reset(order[0].Type, vector.Views, 0)
		for i := 0; i < len(values); i += 2 {
			distinct.AppendBytes(l.texts.datum(&values[i]).text)
		}
		sorter.Encode(order, []*vector.Vector{&distinct}, distinct.Len())
		joined = joined[:0]
		for _, i := range sorter.Sort() {
			text, count := distinct.Bytes(int(i)), int(values[2*i+1].Coef.Lo)
			if count > (maxListBytes-len(joined))/(len(text)+1) {
				return errLongList
			}
			for range count {
				joined = append(append(joined, text...), listSeparator)
			}
		}
		out.AppendBytes(joined[:max(len(joined)-1, 0)])
	}
	return nil
}
