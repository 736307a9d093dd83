package engine

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/groupby-dev/groupby/internal/collate"
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/order"
	"github.com/groupby-dev/groupby/internal/output"
	"github.com/groupby-dev/groupby/internal/query"
	"github.com/groupby-dev/groupby/internal/strategy/index"
	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	maxPivotColumns = 10_000
	// pivotCells bounds a slice of the wide result.
	pivotCells = 1 << 18
)

// pivot turns one key's values into columns. It sorts the groups by the other
// keys, which brings the cells of each wide row together, and hands the wide rows
// to the usual writer.
type pivot struct {
	*result
	sorter *order.Sorter
	// labels are the columns that stay: the other keys, and the level of a rollup.
	labels []collate.Term

	mu      sync.Mutex
	values  index.Hash // of the pivot key
	encoder key.Encoder
	ids     []uint32

	ranks   []uint32 // each value's place among the wide columns
	writer  *writer
	pending []*vector.Vector // groups of wide rows not yet written
	compare collate.Sorter
}

func (r *result) newPivot() *pivot {
	p := &pivot{result: r}
	p.labels = slices.Delete(r.keyTerms(), r.Shape.Pivot, r.Shape.Pivot+1)
	terms := append(slices.Clone(p.labels), r.keyTerms()[r.Shape.Pivot])
	p.sorter = order.New(r.orderConfig(terms, -1), func() order.Sink { return &pivotSink{pivot: p} })
	return p
}

// number sets p.ids to the numbers of the groups' pivot values.
func (p *pivot) number(columns []*vector.Vector) error {
	values := p.encoder.Encode(columns[p.Shape.Pivot:][:1], columns[0].Len())
	values.Hash()
	p.ids = vector.Sized(p.ids[:0], values.Len())
	return p.values.Assign(values, p.ids)
}

func (p *pivot) aggregates() []output.Column {
	return p.columns[len(p.job.keys):][:len(p.job.plan.Calls())]
}

func (p *pivot) Add(worker int, columns []*vector.Vector) error {
	p.mu.Lock()
	err := p.number(columns)
	width := p.values.Keys().Len() * len(p.aggregates())
	p.mu.Unlock()
	if err != nil {
		return err
	}
	if width > maxPivotColumns {
		return fmt.Errorf("--pivot %s would make over %d columns; pivot on a key with fewer values", usage.Quote(p.Shape.Names[p.Shape.Pivot]), maxPivotColumns)
	}
	return p.sorter.Add(worker, columns)
}

func (p *pivot) Finish(ctx context.Context) (int, error) {
	columns, ties := p.wideColumns()
	if len(columns) == 0 {
		columns = p.columns[:1] // no rows and no other key, but a format may need a column
	}
	var err error
	if p.writer, err = p.newWriter(columns, ties); err != nil {
		return 0, err
	}
	if _, err := p.sorter.Finish(ctx); err != nil {
		return 0, err
	}
	if err := p.spread(true); err != nil {
		return 0, err
	}
	return p.writer.Finish(ctx)
}

// wideColumns returns the other keys, the cells and the level, and their default order.
func (p *pivot) wideColumns() (columns []output.Column, ties []collate.Term) {
	names := query.Names{}
	for _, label := range p.labels {
		names.Claim(p.columns[label.Column].Name)
	}
	values := new(key.Splitter).Split(&p.values.Keys().Vector, 1)
	p.compare.Encode([]collate.Term{{Type: p.columns[p.Shape.Pivot].Type}}, values, values[0].Len())
	p.ranks = make([]uint32, values[0].Len())
	for rank, id := range p.compare.Sort() {
		p.ranks[id] = uint32(rank)
		for _, column := range p.aggregates() {
			name := string(values[0].Bytes(int(id)))
			if len(p.aggregates()) > 1 {
				name += "_" + column.Name
			}
			column.Name = names.Claim(name)
			columns = append(columns, column)
		}
	}
	for i, label := range p.labels {
		at := p.placeOf(i, len(columns))
		columns = slices.Insert(columns, at, p.columns[label.Column])
		ties = append(ties, collate.Term{Column: at, Type: label.Type})
	}
	return columns, ties
}

// placeOf returns where label i goes among so many wide columns.
func (p *pivot) placeOf(i, columns int) int {
	if p.labels[i].Column >= len(p.job.keys) {
		return columns
	}
	return i
}

// pivotSink passes sorted groups to the pivot, in turn.
type pivotSink struct {
	*pivot
	piece []*vector.Vector
}

func (s *pivotSink) Encode(columns []*vector.Vector) error {
	s.piece = columns
	return nil
}

func (s *pivotSink) Flush() error {
	s.pending = vector.AppendAll(s.pending, s.piece)
	return s.spread(false)
}

// spread writes the pending wide rows, but for the last unless all is true.
func (p *pivot) spread(all bool) error {
	if len(p.pending) == 0 {
		return nil
	}
	n := p.pending[0].Len()
	if err := p.number(p.pending); err != nil {
		return err
	}
	p.compare.Encode(p.labels, p.pending, n)
	var starts []uint32
	for row := range n {
		if row == 0 || string(p.compare.Key(row)) != string(p.compare.Key(row-1)) {
			starts = append(starts, uint32(row))
		}
	}
	if all {
		starts = append(starts, uint32(n))
	}
	rest := vector.AppendAll(nil, vector.TakeAll(nil, p.pending, vector.Span(nil, int(starts[len(starts)-1]), n)))
	p.addBlankRow()
	step := max(pivotCells/(len(p.ranks)*len(p.aggregates())), 1)
	for at := 0; at < len(starts)-1; at += step {
		if err := p.writer.Add(0, p.widen(starts[at:min(at+step+1, len(starts))], uint32(n))); err != nil {
			return err
		}
	}
	p.pending = rest
	return nil
}

// addBlankRow gives the aggregates a row for the cells that no group fills.
func (p *pivot) addBlankRow() {
	for i, call := range p.job.plan.Calls() {
		if column := p.pending[len(p.job.keys)+i]; call.Counts {
			column.Ints = append(column.Ints, 0)
		} else {
			column.AppendMissing()
		}
	}
}

// widen returns the wide rows whose groups lie between one start and the next.
func (p *pivot) widen(starts []uint32, blank uint32) (wide []*vector.Vector) {
	n := len(starts) - 1
	sources := slices.Repeat([]uint32{blank}, n*len(p.ranks))
	for i := range n {
		for row := starts[i]; row < starts[i+1]; row++ {
			sources[int(p.ranks[p.ids[row]])*n+i] = row
		}
	}
	for rows := range slices.Chunk(sources, n) {
		wide = append(wide, vector.TakeAll(nil, p.pending[len(p.job.keys):][:len(p.aggregates())], rows)...)
	}
	for i, label := range p.labels {
		column := new(vector.Vector)
		column.Take(p.pending[label.Column], starts[:n])
		wide = slices.Insert(wide, p.placeOf(i, len(wide)), column)
	}
	return wide
}
