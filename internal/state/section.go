package state

import (
	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/engine"
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/strategy"
	"github.com/groupby-dev/groupby/internal/vector"
)

// section is what the frames of one of a grouping's sections hold.
type section struct {
	*strategy.Config
	number int
	// parts is how many each key has: the query's keys and, past section 0, a value.
	parts int
	// saved has the accumulators whose columns follow that of the keys.
	saved []int
	names []string // of all columns
}

func sectionsOf(job *engine.Job, grouping *engine.Grouping) (sections []*section) {
	for number := range job.Sections() {
		config := grouping.Config(number)
		sections = append(sections, &section{
			Config: config, number: number, parts: len(job.Query.Keys) + min(number, 1),
			saved: config.Plan.Saved(), names: append([]string{"key"}, config.Plan.SavedNames()...),
		})
	}
	return sections
}

// decoder turns one frame at a time into a batch of state.
type decoder struct {
	*section
	payloads payloadReader
	keys     key.Batch
	batch    strategy.Batch

	stored, columns, negated []*vector.Vector
	scratch                  *aggregate.Set
	ids                      []uint32
}

// decode returns a frame's groups, or their opposites if its state is
// subtracted. They last until the next call.
func (d *decoder) decode(f *frame) (*strategy.Batch, error) {
	err := d.read(f)
	d.batch = strategy.Batch{Rows: d.keys.Len(), Keys: &d.keys, Feed: aggregate.States, Columns: d.columns}
	if err == nil && f.state.subtracted {
		err = d.negate()
	}
	if err != nil {
		return nil, f.state.blame(err)
	}
	return &d.batch, nil
}

func (d *decoder) read(f *frame) error {
	payload, err := d.payloads.read(f)
	if err != nil {
		return err
	}
	d.stored = vector.Resized(d.stored, len(d.names))
	if err := decodeColumns(payload, d.stored); err != nil {
		return err
	}
	if d.keys.Vector = *d.stored[0]; !d.keys.IsValid(d.parts) {
		return malformed("a key is not valid")
	}
	if d.keys.Hash(); !isSorted(d.keys.Hashes, f.first, f.last) {
		return malformed("a frame's keys are out of order")
	}
	d.columns = vector.Resized(d.columns, d.Plan.Width())
	if len(d.saved) < len(d.columns) {
		d.emptySet().Export(d.ids, d.columns)
	}
	for i, accumulator := range d.saved {
		// Swapping keeps every vector in one place only, and so reusable.
		d.columns[accumulator], d.stored[1+i] = d.stored[1+i], d.columns[accumulator]
	}
	if d.Plan.CheckSaved(d.columns) != nil {
		return malformed("an aggregate's column is not valid")
	}
	return nil
}

func isSorted(hashes []uint64, first, last uint32) bool {
	for i := 1; i < len(hashes); i++ {
		if position(hashes[i]) < position(hashes[i-1]) {
			return false
		}
	}
	return position(hashes[0]) == first && position(hashes[len(hashes)-1]) == last
}

// emptySet returns a group with no rows for each key, and sets ids to their numbers.
func (d *decoder) emptySet() *aggregate.Set {
	if d.scratch == nil {
		d.scratch = d.Plan.NewSet()
	}
	d.scratch.Resize(0)
	d.scratch.Resize(d.keys.Len())
	d.ids = vector.Span(d.ids, 0, d.keys.Len())
	return d.scratch
}

func (d *decoder) negate() error {
	set := d.emptySet()
	if err := set.Fold(aggregate.States, d.ids, d.columns); err != nil {
		return err
	}
	set.Negate()
	d.negated = set.Export(d.ids, d.negated)
	d.batch.Columns = d.negated
	return nil
}
