package strategy

import (
	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/strategy/index"
	"github.com/groupby-dev/groupby/internal/vector"
)

// shortcut is a direct table, and the rows that it has to ask about.
type shortcut struct {
	direct      index.Direct
	unknown     Batch
	taken, flat []*vector.Vector
	columns     []*vector.Vector
	numbers     []uint32
}

// withShortcuts puts two direct tables in front of the index: one for keys as
// they come, which forgets with each new dictionary, and behind it one for the
// dictionaries' values, which outlasts them where those are small numbers.
func (t *Table) withShortcuts() *Table {
	t.shortcuts = make([]shortcut, 2)
	return t
}

func (t *Table) assign(batch *Batch, shortcuts []shortcut, ids []uint32) error {
	if len(shortcuts) == 0 || batch.Keys != nil {
		return t.index.Assign(batch.Encode(t.config), ids)
	}
	s := &shortcuts[0]
	rows, ok := s.direct.Find(batch.KeyColumns, ids)
	t.known = ok && len(rows) == 0 && len(shortcuts) == len(t.shortcuts)
	if !ok {
		return t.assign(batch, nil, ids)
	}
	if len(rows) == 0 {
		return nil
	}
	s.taken, s.flat, s.columns = vector.TakeAll(s.taken, batch.KeyColumns, rows), vector.Resized(s.flat, len(batch.KeyColumns)), s.columns[:0]
	behind := shortcuts[:0]
	for i, column := range s.taken {
		if column.Layout == vector.Codes {
			behind = shortcuts[1:]
		}
		s.columns = append(s.columns, column.Flat(s.flat[i]))
	}
	s.unknown.SetRows(len(rows), s.columns, aggregate.Nothing, nil)
	s.numbers = vector.Sized(s.numbers[:0], len(rows))
	if err := t.assign(&s.unknown, behind, s.numbers); err != nil {
		return err
	}
	s.direct.Learn(s.numbers, ids)
	return nil
}

// runs is the first row of each run of equal keys in a batch.
type runs struct {
	key.Runs
	firsts  Batch
	columns []*vector.Vector
	numbers []uint32
}

// assignRuns looks up only one row of each run, where the keys are sorted or
// clustered and a direct table does not already know them.
func (t *Table) assignRuns(batch *Batch) error {
	r := &t.runs
	if len(t.shortcuts) == 0 || batch.Keys != nil || t.known || !r.Find(batch.KeyColumns, batch.Rows) {
		return t.assign(batch, t.shortcuts, t.ids)
	}
	r.columns = vector.TakeAll(r.columns, batch.KeyColumns, r.Starts)
	r.firsts.SetRows(len(r.Starts), r.columns, aggregate.Nothing, nil)
	r.numbers = vector.Sized(r.numbers[:0], len(r.Starts))
	err := t.assign(&r.firsts, t.shortcuts, r.numbers)
	vector.Gather(t.ids, r.numbers, r.Of)
	return err
}
