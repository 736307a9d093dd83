package strategy

import (
	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/strategy/index"
	"github.com/groupby-dev/groupby/internal/vector"
)

// Table joins an index to a set of accumulators. It owns the only loop that
// updates groups and the only one that merges them. One worker uses it at a time.
type Table struct {
	Set    *aggregate.Set
	config *Config
	index  index.Index
	// shortcuts, if any, stand in front of the index.
	shortcuts []shortcut
	// account, if not nil, is charged for the table's memory.
	account *account

	ids      []uint32
	exported Selection
	span     []uint32
}

// NewTable returns an empty table over an empty index.
func NewTable(config *Config, over index.Index) *Table {
	return &Table{Set: config.Plan.NewSet(), config: config, index: over}
}

// Len returns the number of groups.
func (t *Table) Len() int { return t.Keys().Len() }

// Keys returns each group's key.
func (t *Table) Keys() *key.Batch { return t.index.Keys() }

// Size returns about how many bytes are in use.
func (t *Table) Size() int { return t.index.Size() + t.Set.Size() }

// Reset forgets all groups but keeps the memory.
func (t *Table) Reset() {
	t.index.Reset()
	t.Set.Resize(0)
	for i := range t.shortcuts {
		t.shortcuts[i].direct.Reset()
	}
}

// Fold adds a batch of rows or of state.
func (t *Table) Fold(batch *Batch) error {
	t.ids = vector.Sized(t.ids[:0], batch.Rows)
	if err := t.assign(batch, t.shortcuts, t.ids); err != nil {
		return err
	}
	t.Set.Resize(t.Len())
	if err := t.Set.Fold(batch.Feed, t.ids, batch.Columns); err != nil || t.account == nil {
		return err
	}
	return t.account.hold(t.Size())
}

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

// sliceBytes is about how much of a table is exported or finalized at once.
const sliceBytes = 1 << 20

// EachSlice hands visit the numbers of all groups, a cache-sized slice at a time.
func (t *Table) EachSlice(visit func(ids []uint32) error) error {
	const maxSlice = 4096
	step := min(max(t.Len()/(t.Size()/sliceBytes+1), 1), maxSlice)
	for start := 0; start < t.Len(); start += step {
		t.span = vector.Span(t.span, start, min(start+step, t.Len()))
		if err := visit(t.span); err != nil {
			return err
		}
	}
	return nil
}

// Export hands visit the state of all groups; visit may be another table's Fold.
func (t *Table) Export(visit func(batch *Batch) error) error {
	return t.EachSlice(func(ids []uint32) error { return visit(t.exported.Export(t, ids)) })
}
