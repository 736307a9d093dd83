package join

import (
	"errors"
	"slices"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/strategy/index"
	"github.com/groupby-dev/groupby/internal/vector"
)

// matchDigits is the decimals of a scan.Position that order the matches of one row.
const matchDigits = 12

// A prober joins one worker's batches with a table, and hands the result on.
type prober struct {
	*run
	worker int

	table *table
	// tableStart is the rows that came before the table's, where it holds only
	// a part of those that may match.
	tableStart int
	isPart     bool

	finder index.Finder
	found  []uint32
	// faults are those of the last batch, by its rows. With stopped, the last ends the run.
	faults  []scan.Fault
	stopped bool

	inputRows, tableRows []uint32
	taken, out           []*vector.Vector
	scratch, flawed      []*vector.Vector
	wrapper              vector.Wrapper
}

func (r *run) newProber(worker int, t *table) prober {
	return prober{run: r, worker: worker, table: t, taken: vector.Resized(nil, len(r.places))}
}

// find returns the table's key for each of the hashed keys.
func (p *prober) find(keys *key.Batch) []uint32 {
	p.found = vector.Sized(p.found[:0], keys.Len())
	p.finder.Find(&p.table.keys, keys, p.found)
	return p.found
}

// join hands on each input row with the table's rows of its found key. Faults
// in them are left in p.faults.
func (p *prober) join(input []*vector.Vector, found []uint32, inner bool) error {
	p.faults, p.stopped = p.faults[:0], false
	switch {
	case p.table.hasRepeats():
		return p.joinRepeats(input, found, inner)
	case !inner:
		return p.deliver(input, pairs{table: found})
	}
	inputRows, tableRows, n := vector.Sized(p.inputRows[:0], len(found)), vector.Sized(p.tableRows[:0], len(found)), 0
	for row, match := range found {
		inputRows[n], tableRows[n] = uint32(row), match
		n += int(min(match, 1))
	}
	p.inputRows, p.tableRows = inputRows, tableRows
	if n == len(found) {
		return p.deliver(input, pairs{table: found})
	}
	return p.deliver(input, pairs{inputRows[:n], tableRows[:n]})
}

// joinRepeats delivers a batch at a time, however many matches a row has.
func (p *prober) joinRepeats(input []*vector.Vector, found []uint32, inner bool) error {
	p.inputRows, p.tableRows = vector.Sized(p.inputRows[:0], scan.BatchRows), vector.Sized(p.tableRows[:0], scan.BatchRows)
	inputRows, tableRows, t, n := p.inputRows, p.tableRows, p.table, 0
	for row, id := range found {
		if id == 0 && inner {
			continue
		}
		for _, match := range t.byKey[t.starts[id]:t.starts[id+1]] {
			inputRows[n], tableRows[n] = uint32(row), match
			if n++; n < scan.BatchRows {
				continue
			}
			if err := p.deliver(input, pairs{inputRows, tableRows}); err != nil || p.stopped {
				return err
			}
			n = 0
		}
	}
	return p.deliver(input, pairs{inputRows[:n], tableRows[:n]})
}

// pairs lists joined rows by their two halves. A nil input is 0, 1, 2 and so on.
type pairs struct{ input, table []uint32 }

func (p *prober) spelledOut(rows pairs) pairs {
	if rows.input == nil {
		p.inputRows = vector.Span(p.inputRows, 0, len(rows.table))
		rows.input = p.inputRows
	}
	return rows
}

// deliver filters and hands on the pairs, which it may overwrite.
func (p *prober) deliver(input []*vector.Vector, rows pairs) error {
	for filtered := p.after == nil; len(rows.table) > 0; {
		var err error
		if filtered {
			if err = p.consume(input, rows); err == nil {
				return nil
			}
		} else {
			rows, err = p.filter(input, rows)
			filtered = err == nil
		}
		if err != nil {
			if rows, err = p.passOver(p.spelledOut(rows), err); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *prober) consume(input []*vector.Vector, rows pairs) error {
	if fault := p.firstFlaw(p.flaws, input, rows); fault != nil {
		return fault
	}
	return p.request.Consume(p.worker, p.wrapper.Wrap(p.assemble(input, rows, len(p.places)), len(rows.table)))
}

// firstFlaw returns the first fault that the pairs have in the given Flaw columns, or nil.
func (p *prober) firstFlaw(places []place, input []*vector.Vector, rows pairs) *scan.Fault {
	p.scratch, p.flawed = vector.Resized(p.scratch, len(places)), p.flawed[:0]
	for i, from := range places {
		columns := input
		if from.inFile {
			columns = p.table.columns
		}
		if columns[from.at].Layout == vector.Views { // as it is only if some row has a flaw
			p.flawed = append(p.flawed, p.column(from, input, rows, p.scratch[i]))
		}
	}
	return scan.FirstFlaw(p.flawed)
}

func (p *prober) filter(input []*vector.Vector, rows pairs) (pairs, error) {
	if fault := p.firstFlaw(p.filterFlaws, input, rows); fault != nil {
		return rows, fault
	}
	kept, err := p.after.Keep(p.worker, p.assemble(input, rows, p.after.Columns), len(rows.table))
	if err != nil {
		return rows, err
	}
	rows = p.spelledOut(rows)
	// Since kept ascends, no row is overwritten before it is read.
	vector.Gather(rows.input, rows.input, kept)
	vector.Gather(rows.table, rows.table, kept)
	return pairs{rows.input[:len(kept)], rows.table[:len(kept)]}, nil
}

// passOver notes the fault that err is, and returns the pairs still to deliver.
// Skipping takes out only the one: its row's other matches may have been counted.
// Otherwise those before it are left, since they may hold an earlier fault.
func (p *prober) passOver(rows pairs, err error) (pairs, error) {
	found, ok := errors.AsType[*scan.Fault](err)
	if !ok {
		return rows, err
	}
	fault, at := *found, found.Row
	fault.Row = int(rows.input[at])
	p.faults, p.stopped = append(p.faults, fault), fault.Fatal || !p.options.SkipBadRows
	switch {
	case fault.Fatal:
		return pairs{}, nil
	case p.stopped:
		return pairs{rows.input[:at], rows.table[:at]}, nil
	}
	return pairs{slices.Delete(rows.input, at, at+1), slices.Delete(rows.table, at, at+1)}, nil
}

// assemble returns the first n columns of the request for the pairs.
func (p *prober) assemble(input []*vector.Vector, rows pairs, n int) []*vector.Vector {
	p.out = p.out[:0]
	for i, from := range p.places[:n] {
		p.out = append(p.out, p.column(from, input, rows, p.taken[i]))
	}
	return p.out
}

func (p *prober) column(from place, input []*vector.Vector, rows pairs, scratch *vector.Vector) *vector.Vector {
	switch {
	case from.inFile:
		scratch.Take(p.table.columns[from.at], rows.table)
	case p.fromInput[from.at].Origin == scan.Position && (p.table.hasRepeats() || p.isPart):
		p.refine(scratch, input[from.at], p.spelledOut(rows))
	case rows.input == nil:
		return input[from.at]
	default:
		scratch.Take(input[from.at], rows.input)
	}
	return scratch
}

// refine gives each position the table's row for a fraction, so that the matches
// of one input row come in the order of the joined file.
func (p *prober) refine(out, positions *vector.Vector, rows pairs) {
	out.Make(vector.Decimal, vector.Numbers, 0, len(rows.table))
	for i, match := range rows.table {
		whole, _ := exact.Int128From(positions.Ints[rows.input[i]]).MulPow10(matchDigits) // 31 digits at most
		out.Numbers[i] = exact.Number{Coef: whole.Add(exact.Int128From(int64(p.tableStart) + int64(match))), Scale: matchDigits}
	}
}
