package reader

import (
	"cmp"
	"errors"
	"slices"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/reader/csv"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

// rawBatch is rows as a format's decoder makes them.
type rawBatch struct {
	rows     int
	position int64            // of the first row
	vectors  []*vector.Vector // for each field of the binding
	faults   [][]scan.Fault   // likewise, or nil
	headers  []csv.Repeat
}

// A stage takes one worker's raw batches to the query.
//
// It speaks of two kinds of row lists, both ascending. Live rows are rows of
// the raw batch that have been converted; picks are places in that list.
type stage struct {
	*scanner
	worker  int
	binding *binding
	columns []stagedColumn
	vectors []*vector.Vector // the converted columns, of the live rows
	offered []*vector.Vector
	wrapper vector.Wrapper

	batch  *rawBatch
	report *report
	lineOf func(row int) int64 // of the batch, within its piece
	skip   bool
	faults []scan.Fault // of the batch, by its rows
	end    int          // rows from here on lie past a fault that ends the scan

	all, picks, passed, kept []uint32
}

type stagedColumn struct {
	converter           *convert.Converter
	counted             int64        // of its markers
	flaws               []scan.Fault // if it is lenient, by the live rows
	live, kept, offered vector.Vector
}

// use readies the stage for batches of the file with the given binding.
func (st *stage) use(b *binding) {
	if st.binding == b {
		return
	}
	n := len(b.columns)
	st.binding, st.skip = b, st.opts.SkipBadRows
	st.columns, st.vectors, st.offered = vector.Sized(st.columns, n), vector.Sized(st.vectors, n), vector.Sized(st.offered, n)
	for i, column := range b.columns {
		st.columns[i].converter, st.columns[i].counted = column.style.NewConverter(), 0
	}
}

// process hands the rows of a batch before end to the query. It returns the
// last that it handed over, or -1, and leaves the bad ones in faults, in order.
func (st *stage) process(batch *rawBatch, end int) (last int, err error) {
	st.batch, st.faults, st.end = batch, st.faults[:0], end
	if st.late != nil {
		st.recall()
		return -1, nil
	}
	live := st.span(end)
	if st.Filter != nil {
		if live, err = st.choose(live); err != nil {
			return -1, err
		}
		for i := range st.filtered() {
			if same := st.binding.columns[i].same; same < i {
				st.vectors[i] = st.vectors[same]
			} else if len(st.passed) < end {
				st.columns[i].kept.Take(st.vectors[i], st.passed)
				st.vectors[i] = &st.columns[i].kept
			}
		}
	}
	last = -1
	if len(live) > 0 {
		known := len(st.faults)
		st.blameHeaders(live)
		st.convert(st.filtered(), len(st.columns), live)
		st.sight(live)
		picks := st.sound(live, known)
		err = st.offer(st.vectors, live, picks, func(columns []*vector.Vector, picks []uint32) error {
			err := st.Consume(st.worker, st.wrapper.Wrap(columns, len(picks)))
			if err == nil {
				last = int(live[picks[len(picks)-1]])
			}
			return err
		})
	}
	st.countMarkers()
	slices.SortStableFunc(st.faults, func(a, b scan.Fault) int { return cmp.Compare(a.Row, b.Row) })
	st.faults = slices.CompactFunc(st.faults, func(a, b scan.Fault) bool { return a.Row == b.Row && !b.Fatal })
	return last, err
}

// span returns the numbers below n, which must not be changed.
func (st *stage) span(n int) []uint32 {
	if len(st.all) < n {
		st.all = vector.Span(nil, 0, n)
	}
	return st.all[:n]
}

// choose returns those of the live rows that the filter keeps, and leaves their
// places in passed.
func (st *stage) choose(live []uint32) ([]uint32, error) {
	st.passed = st.passed[:0]
	known := len(st.faults)
	st.convert(0, st.filtered(), live)
	err := st.offer(st.vectors[:st.filtered()], live, st.sound(live, known), func(columns []*vector.Vector, picks []uint32) error {
		keep, err := st.Filter.Keep(st.worker, columns, len(picks))
		if err == nil {
			before := len(st.passed)
			st.passed = vector.Sized(st.passed, before+len(keep))
			pickInto(st.passed[before:], picks, keep)
		}
		return err
	})
	st.kept = vector.Sized(st.kept[:0], len(st.passed))
	pickInto(st.kept, live, st.passed)
	return st.kept, err
}

// pickInto is vector.Gather from ascending rows, which are often all there are.
func pickInto(dst, rows, picks []uint32) {
	if n := len(rows); n > 0 && int(rows[n-1]) == n-1 {
		copy(dst, picks)
	} else {
		vector.Gather(dst, rows, picks)
	}
}

// convert makes the vectors of the given columns.
func (st *stage) convert(from, to int, live []uint32) {
	for i := from; i < to; i++ {
		column := &st.binding.columns[i]
		if column.same < i {
			st.vectors[i] = st.vectors[column.same]
			continue
		}
		staged := &st.columns[i]
		converted, faults := staged.converter.Convert(st.raw(column, live, &staged.live))
		st.vectors[i], staged.flaws = converted, append(st.unreadable(staged.flaws[:0], column, live), faults...)
		for j := 0; j < len(staged.flaws) && !column.lenient; j++ {
			st.blame(staged.flaws[j], live[staged.flaws[j].Row])
		}
	}
}

// unreadable appends the faults that the decoder found in a column's live rows.
func (st *stage) unreadable(faults []scan.Fault, column *boundColumn, live []uint32) []scan.Fault {
	if column.raw < 0 || st.batch.faults == nil {
		return faults
	}
	for _, fault := range st.batch.faults[column.raw] {
		if pick, found := slices.BinarySearch(live, uint32(fault.Row)); found {
			fault.Row, fault.Column = pick, column.Name
			faults = append(faults, fault)
		}
	}
	return faults
}

// sound picks the rows that have none of the faults after the known ones.
func (st *stage) sound(live []uint32, known int) []uint32 {
	if len(st.faults) == known {
		return st.span(len(live))
	}
	const bad = ^uint32(0)
	st.picks = vector.Span(st.picks, 0, len(live))
	for _, fault := range st.faults[known:] {
		pick, _ := slices.BinarySearch(live, uint32(fault.Row))
		st.picks[pick] = bad
	}
	return slices.DeleteFunc(st.picks, func(pick uint32) bool { return pick == bad })
}

// raw returns the live rows of a column, not yet converted.
func (st *stage) raw(column *boundColumn, live []uint32, scratch *vector.Vector) *vector.Vector {
	switch {
	case column.constant != nil:
		scratch.Make(vector.Text, vector.Codes, 0, len(live))
		clear(scratch.Codes)
		scratch.Dict = column.constant
		return scratch
	case column.Origin == scan.Flaw || column.Origin == scan.JoinedFlaw:
		flaws := st.columns[column.Of].flaws
		if !st.binding.columns[column.Of].lenient {
			flaws = nil
		}
		for i := 0; i < len(flaws) && column.Origin == scan.JoinedFlaw; i++ {
			flaws[i].Problem = "(joined from " + st.placeOf(live[flaws[i].Row]) + ") " + flaws[i].Problem
		}
		scan.SetFlaws(scratch, len(live), flaws)
		return scratch
	case column.raw < 0:
		scratch.Make(vector.Integer, vector.Ints, 0, len(live))
		for i, row := range live {
			scratch.Ints[i] = st.batch.position + int64(row)
		}
		return scratch
	}
	v := st.batch.vectors[column.raw]
	if len(live) == st.batch.rows {
		return v
	}
	scratch.Take(v, live)
	return scratch
}

// placeOf names a row's file and line. Only a worker that has waited its turn knows them.
func (st *stage) placeOf(row uint32) string {
	st.report.above = st.report.pieces.above()
	return st.ledger.place(st.report, &spot{line: st.lineOf(int(row))})
}

// blameHeaders deals with the live rows that repeat the header: as faults where
// they cannot be data, and otherwise with a note.
func (st *stage) blameHeaders(live []uint32) {
	for _, repeat := range st.batch.headers {
		switch _, found := slices.BinarySearch(live, uint32(repeat.Row)); {
		case found && repeat.Sure:
			st.blame(repeat.Fault, uint32(repeat.Row))
		case found && st.report.header == nil:
			st.report.header = &spot{st.lineOf(repeat.Row), repeat.Fault}
		}
	}
}

func (st *stage) blame(fault scan.Fault, row uint32) {
	fault.Row = int(row)
	if st.faults = append(st.faults, fault); fault.Fatal || !st.skip {
		st.end = min(st.end, fault.Row)
	}
}

// offer hands the picked rows of vectors to take. If take finds a fault, and so
// has taken nothing, the rows around that one are offered again: those before
// it since they may hold an earlier fault, and those after it in halves, so
// that many faults do not cost a whole batch each.
func (st *stage) offer(vectors []*vector.Vector, live, picks []uint32, take func([]*vector.Vector, []uint32) error) error {
	for len(picks) > 0 && int(live[picks[len(picks)-1]]) >= st.end {
		picks = picks[:len(picks)-1]
	}
	if len(picks) == 0 {
		return nil
	}
	columns := vectors
	if len(picks) < len(live) {
		columns = st.offered[:len(vectors)]
		for i, v := range vectors {
			columns[i] = &st.columns[i].offered
			columns[i].Take(v, picks)
		}
	}
	err := take(columns, picks)
	if faults, ok := errors.AsType[scan.Taken](err); ok {
		for _, fault := range faults {
			st.blame(fault, live[picks[fault.Row]])
		}
		return nil
	}
	fault, ok := errors.AsType[*scan.Fault](err)
	if !ok || fault.Row < 0 || fault.Row >= len(picks) {
		return err
	}
	before, after := picks[:fault.Row], picks[fault.Row+1:]
	if st.blame(*fault, live[picks[fault.Row]]); fault.Fatal {
		return nil
	}
	for _, part := range [][]uint32{before, after[:len(after)/2], after[len(after)/2:]} {
		if err := st.offer(vectors, live, part, take); err != nil {
			return err
		}
	}
	return nil
}

func (st *stage) countMarkers() {
	for i := range st.columns {
		if column := &st.columns[i]; column.converter.Markers() > column.counted {
			st.markers[i].Add(column.converter.Markers() - column.counted)
			column.counted = column.converter.Markers()
		}
	}
}
