package join

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/oracle"
	"github.com/groupby-dev/groupby/internal/reader"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	ample = 1 << 30
	tiny  = 64 << 10
)

// trial is a join of two tables, saved as CSV.
type trial struct {
	input, file oracle.Table
	Options
	request scan.Request
	// bad, if set, makes Consume blame the rows for which it is true.
	bad func(cells []string) bool
}

// outcome is what a trial handed on, in the order of the rows' positions.
type outcome struct {
	rows           [][]string
	notes, rejects strings.Builder
	stats          Stats
	err            error
}

func open(t *testing.T, name string, table oracle.Table, options reader.Options) *reader.Input {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, table.CSV(), 0o600); err != nil {
		t.Fatal(err)
	}
	input, err := reader.Open(t.Context(), []string{path}, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = input.Close() })
	return input
}

func (tr trial) run(t *testing.T) *outcome {
	t.Helper()
	o := new(outcome)
	tr.Path, tr.TempDir, tr.Note = "file.csv", t.TempDir(), func(note string) { o.notes.WriteString(note + "\n") }
	tr.Workers = max(tr.Workers, tr.request.Workers)
	options := reader.Options{Note: tr.Note, SkipBadRows: tr.SkipBadRows, Rejects: &o.rejects, MaxRowSize: 1 << 20}
	j, err := New(open(t, "in.csv", tr.input, options), open(t, tr.Path, tr.file, options), tr.Options)
	if err != nil {
		t.Fatal(err)
	}
	sink := sink{t: t, bad: tr.bad, unwrappers: make([]vector.Unwrapper, tr.request.Workers)}
	for _, name := range j.Columns() {
		tr.request.Columns = append(tr.request.Columns, scan.Column{Name: name})
	}
	tr.request.Columns = append(tr.request.Columns, scan.Column{Origin: scan.Position, Form: vector.AsNumber})
	tr.request.Consume = sink.consume
	o.err = j.Scan(t.Context(), tr.request)
	if !tr.request.InOrder {
		slices.SortFunc(sink.rows, func(a, b placedRow) int { return exact.Compare(a.position, b.position) })
	}
	skipped := 0
	if tr.request.Filter != nil {
		skipped = tr.request.Filter.Columns
	}
	for _, row := range sink.rows {
		o.rows = append(o.rows, row.cells[skipped:])
	}
	o.stats = j.Stats()
	return o
}

type placedRow struct {
	cells    []string
	position exact.Number
}

type sink struct {
	t          *testing.T
	bad        func(cells []string) bool
	unwrappers []vector.Unwrapper
	mu         sync.Mutex
	rows       []placedRow
}

func cell(column *vector.Vector, row int) string {
	if column.Layout == vector.Codes {
		column, row = column.Dict, int(column.Codes[row])
	}
	if column.IsMissing(row) {
		return ""
	}
	return string(column.AppendPrinted(nil, row))
}

func (s *sink) consume(worker int, batch arrow.RecordBatch) error {
	columns := s.unwrappers[worker].Unwrap(batch)
	if batch.NumRows() > 16*scan.BatchRows {
		s.t.Errorf("a batch has %d rows", batch.NumRows())
	}
	rows, last := make([]placedRow, batch.NumRows()), len(columns)-1
	for i := range rows {
		for _, column := range columns[:last] {
			rows[i].cells = append(rows[i].cells, cell(column, i))
		}
		if rows[i].position = columns[last].Number(i); s.bad != nil && s.bad(rows[i].cells) {
			return &scan.Fault{Row: i, Text: rows[i].cells[0], Problem: "is bad"}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rows = append(s.rows, rows...)
	return nil
}

func (o *outcome) expect(t *testing.T, want oracle.Table) {
	t.Helper()
	if o.err != nil {
		t.Fatal(o.err)
	}
	for i := range min(len(o.rows), len(want.Rows)) {
		if !slices.Equal(o.rows[i], want.Rows[i]) {
			t.Fatalf("row %d is %q, want %q", i, o.rows[i], want.Rows[i])
		}
	}
	if len(o.rows) != len(want.Rows) {
		t.Fatalf("%d rows, want %d", len(o.rows), len(want.Rows))
	}
}

// numbered returns a table of each row's number and its key.
func numbered(header string, rows int, keyOf func(row int) string) oracle.Table {
	table := oracle.Table{Header: strings.Split(header, ",")}
	for row := range rows {
		table.Rows = append(table.Rows, []string{strconv.Itoa(row), keyOf(row)})
	}
	return table
}

// randomKeys gives missing, short and long keys, and "hot" for a share of the rows.
func randomKeys(random *rand.Rand, distinct int, hot float64) func(int) string {
	return func(int) string {
		switch n := random.IntN(distinct); {
		case random.Float64() < hot:
			return "hot"
		case n%50 == 7:
			return ""
		case n%3 == 0:
			return fmt.Sprint("a key too long for a view ", n)
		default:
			return strconv.Itoa(n)
		}
	}
}

// keepEven is a filter on the row number in the named column.
func keepEven(name string) (scan.Request, func(oracle.Row) bool) {
	even := func(text string) bool { return text == "" || text[len(text)-1]%2 == 0 }
	keep := func(_ int, columns []*vector.Vector, rows int) ([]uint32, error) {
		return slices.DeleteFunc(vector.Span(nil, 0, rows), func(row uint32) bool { return !even(cell(columns[0], int(row))) }), nil
	}
	filter := &scan.Filter{Columns: 1, Keep: keep, MayMatch: func([]scan.Bounds) bool { return true }}
	return scan.Request{Columns: []scan.Column{{Name: name}}, Filter: filter}, func(row oracle.Row) bool { return even(row(name)) }
}

func eachPlan(t *testing.T, tr trial, check func(*testing.T, trial, *outcome)) {
	for _, plan := range []Plan{Auto, Broadcast, Shuffle, Salted} {
		for _, memory := range []int{ample, tiny} {
			if tr.Plan, tr.Memory = plan, memory; plan != Broadcast || memory == ample {
				t.Run(fmt.Sprint(plan, "/", memory), func(t *testing.T) { check(t, tr, tr.run(t)) })
			}
		}
	}
}

func TestEveryPlanAgreesWithTheOracle(t *testing.T) {
	shapes := map[string]struct {
		inputRows, fileRows, distinct int
		inputHot, fileHot             float64
	}{
		"mostly unique": {5000, 2000, 20_000, 0, 0}, "repeats": {3000, 3000, 1000, 0, 0},
		"hot input": {6000, 2000, 3000, 0.6, 0.001}, "hot file": {1000, 9000, 3000, 0.002, 0.9},
		"empty input": {0, 50, 10, 0, 0}, "empty file": {50, 0, 10, 0, 0},
	}
	for name, shape := range shapes {
		for seed, filtered := range []string{"", "n", "m"} {
			random := rand.New(rand.NewPCG(uint64(seed), uint64(shape.fileRows)))
			tr := trial{
				input:   numbered("n,id", shape.inputRows, randomKeys(random, shape.distinct, shape.inputHot)),
				file:    numbered("m,ref", shape.fileRows, randomKeys(random, shape.distinct, shape.fileHot)),
				Options: Options{On: []string{"id=ref"}, Inner: random.IntN(3) == 0},
			}
			want := tr.input.Join(tr.file, "id", "ref", tr.Inner)
			if filtered != "" {
				var pass func(oracle.Row) bool
				tr.request, pass = keepEven(filtered)
				want = want.Where(pass)
			}
			tr.request.Workers, tr.Workers = 1+random.IntN(4), random.IntN(20)
			t.Run(name+"/"+filtered, func(t *testing.T) {
				t.Parallel()
				eachPlan(t, tr, func(t *testing.T, _ trial, o *outcome) { o.expect(t, want) })
			})
		}
	}
}

func TestUniqueKeysOfSeveralColumns(t *testing.T) {
	pair := func(row oracle.Row) string {
		if row("a") == "" || row("b") == "" {
			return ""
		}
		return row("a") + "|" + row("b")
	}
	parts := []string{"", "1", "11", "x"}
	table := numbered("n,a", 16, func(row int) string { return parts[row/4] }).With("b", func(row oracle.Row) string {
		n, _ := strconv.Atoi(row("n"))
		return parts[n%4]
	})
	input, file := table.With("id", pair), table.With("ref", pair)
	file.Rows = file.Rows[:13]
	for _, inner := range []bool{false, true} {
		tr := trial{input: input, file: file, Options: Options{On: []string{"a,B=b"}, Inner: inner}, request: scan.Request{Workers: 2}}
		eachPlan(t, tr, func(t *testing.T, _ trial, o *outcome) {
			if o.expect(t, input.Join(file, "id", "ref", inner)); o.notes.Len() > 0 {
				t.Errorf("noted %s", &o.notes)
			}
		})
	}
}

// skewed has one key in 60% of its input rows, and three times in its file.
func skewed() trial {
	return trial{
		input:   numbered("n,id", 8000, func(row int) string { return strconv.Itoa(row * min(row%5/3, 1)) }),
		file:    numbered("m,ref", 3000, func(row int) string { return strconv.Itoa(max(row-2, 0)) }),
		Options: Options{On: []string{"id=ref"}}, request: scan.Request{Workers: 8},
	}
}

func TestLoadsTellThePlansApart(t *testing.T) {
	eachPlan(t, skewed(), func(t *testing.T, tr trial, o *outcome) {
		plan := tr.Plan
		if plan == Auto {
			plan = map[int]Plan{ample: Broadcast, tiny: Shuffle}[tr.Memory]
		}
		ran, rows := o.stats, int64(0)
		for _, n := range ran.WorkerRows {
			rows += n
		}
		busiest, copied := slices.Max(ran.WorkerRows), ran.CopiedRows
		right := map[Plan]bool{
			Broadcast: copied == 7*3000, Shuffle: copied == 0 && busiest > 4800, Salted: copied == 4*3 && busiest < 1500,
		}
		if ran.Plan != plan || !right[plan] || rows != 8000 || ran.FileRows != 3000 || (ran.SpilledBytes > 0) != (tr.Memory == tiny) {
			t.Errorf("got %+v", ran)
		}
		if !strings.Contains(o.notes.String(), `repeats in "file.csv", such as "0"`) {
			t.Errorf("noted %q", &o.notes)
		}
	})
}

func TestInOrderIsKeptOrRefused(t *testing.T) {
	tr := skewed()
	tr.request.InOrder = true
	eachPlan(t, tr, func(t *testing.T, tr trial, o *outcome) {
		if tr.Memory == ample {
			o.expect(t, tr.input.Join(tr.file, "id", "ref", false))
		} else if o.err == nil || !strings.Contains(o.err.Error(), "--sorted") {
			t.Errorf("got %v", o.err)
		}
	})
}

func TestBroadcastStopsAtTheLimit(t *testing.T) {
	tr := skewed()
	tr.Plan, tr.Memory = Broadcast, tiny
	if err := tr.run(t).err; err == nil || !strings.Contains(err.Error(), "--join-plan auto") {
		t.Errorf("got %v", err)
	}
}

func TestFaultsAfterTheJoin(t *testing.T) {
	tr := skewed()
	// All three matches of row 5000, one of row 7000, and a row that has none.
	tr.bad = func(cells []string) bool {
		return cells[0] == "5000" || cells[0] == "7000" && cells[2] == "1" || cells[0] == "7003"
	}
	eachPlan(t, tr, func(t *testing.T, _ trial, o *outcome) {
		if o.err == nil || !strings.Contains(o.err.Error(), "in.csv") || !strings.Contains(o.err.Error(), "5002") {
			t.Errorf("got %v, want line 5002 of in.csv", o.err)
		}
	})
	tr.SkipBadRows = true
	want := tr.input.Join(tr.file, "id", "ref", false)
	want.Rows = slices.DeleteFunc(want.Rows, tr.bad)
	eachPlan(t, tr, func(t *testing.T, _ trial, o *outcome) {
		o.expect(t, want)
		if !strings.Contains(o.notes.String(), "3 bad rows") || !strings.HasSuffix(o.rejects.String(), "5000,0\n7000,0\n7003,7003\n") {
			t.Errorf("noted %q, rejected %q", &o.notes, &o.rejects)
		}
	})
}
