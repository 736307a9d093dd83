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
	runs      runs
	// known says that the first shortcut knew every key of the last batch.
	known bool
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
	if err := t.assignRuns(batch); err != nil {
		return err
	}
	t.Set.Resize(t.Len())
	if err := t.Set.Fold(batch.Feed, t.ids, batch.Columns); err != nil || t.account == nil {
		return err
	}
	return t.account.hold(t.Size())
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
