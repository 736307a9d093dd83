package aggregate

import (
	"sort"
	"strconv"

	"github.com/groupby-dev/groupby/internal/vector"
)

// MaxSize bounds the n of top(x,n): each new entry moves up to n others.
const MaxSize = 100_000

// listSeparator joins the values of top and list.
const listSeparator = '|'

var top = Function{
	Name: "top", Forms: oneOrdered, Sized: true, field: textField,
	states: func(c Call) []state {
		return []state{{kind: "top" + strconv.Itoa(c.Size), args: c.Args, within: c.Args, make: func() accumulator { return &largest{n: c.Size} }}}
	},
	finalize: func(f *finisher, out *vector.Vector) error {
		l := f.states[0].(*largest)
		number := vector.Vector{Type: f.args[0].Field().Type, Layout: vector.Numbers}
		exportBytes(f.ids, out, func(dst []byte, id uint32) []byte {
			values := l.used(id)
			for i := range values {
				d := l.texts.datum(&values[i])
				if !f.args[0].counts(&d) {
					break
				}
				if i > 0 {
					dst = append(dst, listSeparator)
				}
				if number.Numbers = append(number.Numbers[:0], d.number); d.isText() {
					dst = append(dst, d.text...)
				} else {
					dst = number.AppendPrinted(dst, 0)
				}
			}
			return dst
		})
		return nil
	},
}

// valueLists is a list of values for each group, with what top and list share.
type valueLists struct {
	lists[value]
	texts texts
}

func (l *valueLists) resize(groups int) {
	if l.lists.resize(groups); groups == 0 {
		l.texts.clear()
	}
}

func (l *valueLists) size() int { return 16*len(l.spans) + 24*len(l.items) + len(l.texts.kept.Data) }

func (l *valueLists) export(ids []uint32, state *vector.Vector) {
	exportBytes(ids, state, func(dst []byte, id uint32) []byte {
		values := l.used(id)
		for i := range values {
			d := l.texts.datum(&values[i])
			dst = d.encode(dst)
		}
		return dst
	})
}

// largest keeps each group's n largest values, the largest first.
type largest struct {
	valueLists
	n int
}

func (l *largest) update(ids []uint32, args []*vector.Vector) {
	for row, id := range ids {
		offered := datumAt(args[0], row)
		l.offer(id, &offered)
	}
	l.texts.sweep(l.items)
}

func (l *largest) offer(id uint32, offered *datum) {
	values := l.used(id)
	beats := func(i int) bool {
		held := l.texts.datum(&values[i])
		return highest.rank(offered, &held) > 0
	}
	if len(values) == l.n && !beats(l.n-1) {
		return
	}
	place := sort.Search(len(values), beats)
	if len(values) < l.n {
		l.push(&l.spans[id], absent)
		values = l.used(id)
	}
	copy(values[place+1:], values[place:])
	values[place] = l.texts.keep(offered)
}

func (l *largest) merge(ids []uint32, state *vector.Vector) error {
	err := mergeBytes(ids, state, func(encoded []byte, id uint32) bool {
		in := decoder{rest: encoded}
		for in.more() {
			if offered := in.datum(); !in.failed {
				l.offer(id, &offered)
			}
		}
		return !in.failed
	})
	l.texts.sweep(l.items)
	return err
}
