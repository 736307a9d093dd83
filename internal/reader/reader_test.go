package reader

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/klauspost/compress/gzip"

	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

// trial is a scan of some files, which are made in the test's own folder.
type trial struct {
	files   map[string]string
	paths   []string // by default, the folder
	opts    Options
	request scan.Request
	check   func(columns []*vector.Vector, rows int) error // may refuse a batch
}

var keyAndNumber = []scan.Column{{Name: "k"}, {Name: "v", Form: vector.AsNumber}}

func oneFile(text string) map[string]string { return map[string]string{"f.csv": text} }

// run returns the rows, as their printed values joined by "|", in the order of
// their arrival, and the notes.
func (tr trial) run(t *testing.T) (rows []string, notes string, err error) {
	t.Chdir(t.TempDir())
	for name, text := range tr.files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	if tr.paths == nil {
		tr.paths = []string{"."}
	}
	if tr.request.Columns == nil {
		tr.request.Columns = keyAndNumber
	}
	for _, column := range tr.request.Columns {
		tr.opts.Wanted = append(tr.opts.Wanted, column.Name)
	}
	tr.opts.Note = func(note string) { notes += note + "\n" }
	var mutex sync.Mutex
	tr.request.Consume = func(_ int, batch arrow.RecordBatch) error {
		mutex.Lock()
		defer mutex.Unlock()
		columns := new(vector.Unwrapper).Unwrap(batch)
		if tr.check != nil {
			if err := tr.check(columns, int(batch.NumRows())); err != nil {
				return err
			}
		}
		rows = append(rows, printed(columns, int(batch.NumRows()))...)
		return nil
	}
	in, err := Open(t.Context(), tr.paths, tr.opts)
	if err == nil {
		err = errors.Join(in.Scan(t.Context(), tr.request), in.Close())
	}
	return rows, notes, err
}

func printed(columns []*vector.Vector, rows int) []string {
	lines := make([]string, rows)
	for i, column := range columns {
		column = column.Flat(new(vector.Vector))
		for row := range lines {
			if i > 0 {
				lines[row] += "|"
			}
			if !column.IsMissing(row) {
				lines[row] += string(column.AppendPrinted(nil, row))
			}
		}
	}
	return lines
}

func zipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text)) // a Buffer does not fail
	_ = w.Close()
	return out.String()
}

// without is a filter that drops the rows with the given key.
func without(key string) *scan.Filter {
	return &scan.Filter{Columns: 1, Keep: func(_ int, columns []*vector.Vector, rows int) (keep []uint32, err error) {
		for row, text := range printed(columns, rows) {
			if text != key {
				keep = append(keep, uint32(row))
			}
		}
		return keep, nil
	}}
}

func TestFilesAsPeopleHaveThem(t *testing.T) {
	for name, test := range map[string]struct {
		trial
		rows, says string
	}{
		"UTF-16":           {trial{files: oneFile("\xff\xfek\x00;\x00v\x00\n\x00\xe9\x00;\x001\x00")}, "é|1", ""},
		"named encoding":   {trial{files: oneFile("k,v\n\xe4,1"), opts: Options{Encoding: "latin1"}}, "ä|1", ""},
		"mark in gzip":     {trial{files: oneFile(zipped("\xef\xbb\xbfk,v\na,1"))}, "a|1", ""},
		"not UTF-8":        {trial{files: oneFile("k,v\na,1\n\xe4,1")}, "a|1", `line 3: column "k": "\xe4" is not UTF-8; name the file's encoding`},
		"header not UTF-8": {trial{files: oneFile("\xe4b\n1"), request: scan.Request{Columns: []scan.Column{{Name: "äb"}}}}, "", "--encoding"},
		"title":            {trial{files: oneFile("Sales\n\nk,v\na,1\nb,2")}, "a|1 b|2", "1 title row"},
		"lower header":     {trial{files: oneFile("from,to\n1,2\nk,v\na,1")}, "", "--skip-rows 2"},
		"empty rows":       {trial{files: oneFile("k,v\n,\n\n , \na,NA")}, "a|", "2 empty rows"},
		"kept empty rows":  {trial{files: oneFile("k,v\n,\n\na,NA"), opts: Options{KeepEmptyRows: true}}, "| a|", `"v": 1 value`},
		"spare field":      {trial{files: oneFile("k,v\na,1,\nb,2,\nc,1,200")}, "a|1 b|2", "line 4"},
		"total":            {trial{files: oneFile("k,v\na,1\nTotal:,1\n\n")}, "a|1 Total:|1", "line 3: the last row"},
		"filtered total":   {trial{files: oneFile("k;v\na;1.5\nTotal;1,5 EUR"), request: scan.Request{Filter: without("Total")}}, "a|1.5", ""},
		"style of others":  {trial{files: oneFile("k;v\na;1,250\nb;1,5"), request: scan.Request{Filter: without("b")}}, "a|1.25", ""},
		"ambiguous":        {trial{files: oneFile("k;v\na;\nb;1,250")}, "", "f.csv: line 3"},
		"long row":         {trial{files: oneFile("k,v\na,1\n" + strings.Repeat("b", 99) + ",2\n"), opts: Options{MaxRowSize: 50, SkipBadRows: true}}, "a|1", "line 3"},
		"unclosed, skip":   {trial{files: oneFile("k,v\na,1\n\"b,2\nc,3"), opts: Options{SkipBadRows: true}}, "a|1 c|3", "skipped 1 bad row; the first was at f.csv: line 3"},
		"cut-off gzip":     {trial{files: oneFile(zipped("k,v\n" + strings.Repeat(",\n", 99))[:20])}, "", "cut off"},
		"empty input":      {trial{files: oneFile("")}, "", "empty"},
		"folders": {trial{files: map[string]string{
			"0.csv": "", "k=a%2Fb/f": "v\n1", "k=__HIVE_DEFAULT_PARTITION__/f": "v\n2", "k=x/f": "v,k\n3,own", "_SUCCESS": "x", ".tmp/f": "x",
		}}, "|2 a/b|1 own|3", ""},
		"glob": {trial{files: map[string]string{"a/b/1.csv": "k,v\na,1", "2.csv": "k,v\nb,2", "._2.csv": "x", "x.txt": "x"}, paths: []string{"**/*.csv"}}, "b|2 a|1", ""},
		"position is a name": {trial{
			files: map[string]string{"1": "k,v\na,1", "2": "v,k\n2,b"}, request: scan.Request{Columns: []scan.Column{{Name: "1"}, {Origin: scan.FileName}}},
		}, "a|1 b|2", ""},
	} {
		for _, test.opts.PieceSize = range []int{0, 3} {
			rows, says, err := test.run(t)
			if err != nil {
				says = err.Error()
			}
			if strings.Join(rows, " ") != test.rows || !strings.Contains(says, test.says) || test.says == "" && says != "" {
				t.Errorf("%s: got %q and %q, want %q and %q", name, rows, says, test.rows, test.says)
			}
		}
	}
}

func TestAColumnThatAnyFileLacksIsAWrongCall(t *testing.T) {
	for _, first := range []string{"k,w\n", "k,v\n"} {
		_, _, err := trial{files: map[string]string{"1": first, "2": "k,w\n"}}.run(t)
		if _, wrong := errors.AsType[usage.Error](err); !wrong {
			t.Errorf("with %q first: %v", first, err)
		}
	}
}

// sample is files whose quoted fields hide what looks like rows.
type sample struct {
	files        map[string]string
	rows         []string
	rejects      string
	firstBadLine string
}

// refused is the value that the query itself finds fault with.
const refused = "-1"

func refuse(columns []*vector.Vector, rows int) error {
	for row, text := range slices.Backward(printed(columns[1:2], rows)) {
		if text == refused {
			return &scan.Fault{Row: row, Text: text, Problem: "is refused"}
		}
	}
	return nil
}

func newSample(random *rand.Rand, badEvery int) sample {
	s := sample{files: map[string]string{}}
	keys := [][2]string{{"a", "a"}, {"\"x\nb,1\n\"", "x\nb,1\n"}, {`3"`, `3"`}, {"\"\n\"", "\n"}, {`""""`, `"`}}
	for file := range 1 + random.IntN(4) {
		name, text, end := fmt.Sprint(file), "k,v\n", []string{"\n", "\r\n"}[random.IntN(2)]
		for row := range random.IntN(400) {
			key := keys[random.IntN(len(keys))]
			if row < 9 || random.IntN(badEvery) > 0 {
				text += fmt.Sprint(key[0], ",", len(s.rows), end)
				s.rows = append(s.rows, fmt.Sprint(key[1], "|", len(s.rows)))
				continue
			}
			if s.rejects == "" {
				s.firstBadLine = fmt.Sprintf("%s: line %d:", name, strings.Count(text, "\n")+1)
			}
			bad := key[0] + []string{",1,2", ",many", "," + refused, ",\xff"}[random.IntN(4)] + end
			text, s.rejects = text+bad, s.rejects+bad
		}
		if s.files[name] = text; random.IntN(3) == 0 {
			s.files[name] = zipped(text)
		}
	}
	return s
}

func randomTrial(random *rand.Rand, s sample) trial {
	return trial{
		files: s.files, check: refuse, opts: Options{PieceSize: 1 + random.IntN(4<<random.IntN(10))},
		request: scan.Request{Workers: 1 + random.IntN(6), InOrder: random.IntN(2) == 0},
	}
}

func sorted(rows []string) []string { return slices.Sorted(slices.Values(rows)) }

func TestBadRowsAreFoundInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 60 {
		s := newSample(random, 4<<random.IntN(7))
		tr := randomTrial(random, s)
		if _, _, err := tr.run(t); (err == nil) != (s.rejects == "") || err != nil && !strings.HasPrefix(err.Error(), s.firstBadLine) {
			t.Fatalf("got %v, want %s", err, s.firstBadLine)
		}
		var rejects strings.Builder
		tr.opts.SkipBadRows, tr.opts.Rejects = true, &rejects
		rows, notes, err := tr.run(t)
		if !tr.request.InOrder {
			rows, s.rows = sorted(rows), sorted(s.rows)
		}
		if err != nil || !slices.Equal(rows, s.rows) || rejects.String() != s.rejects || !strings.Contains(notes, s.firstBadLine) {
			t.Fatalf("%v: %d rows for %d; notes %q; rejects %q for %q", err, len(rows), len(s.rows), notes, &rejects, s.rejects)
		}
	}
}

func TestShardsHaveEachRowOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 25 {
		s := newSample(random, 1<<30)
		var all []string
		for shard, shards := 1, 1+random.IntN(12); shard <= shards; shard++ {
			tr := randomTrial(random, s)
			tr.opts.Shard, tr.opts.Shards = shard, shards
			rows, _, err := tr.run(t)
			if all = append(all, rows...); err != nil {
				t.Fatal(err)
			}
		}
		if !slices.Equal(sorted(all), sorted(s.rows)) {
			t.Fatalf("got %d rows, want %d", len(all), len(s.rows))
		}
	}
}

func TestAShardNamesTheLineOfTheWholeFile(t *testing.T) {
	_, _, err := trial{files: oneFile("k,v\r\n" + strings.Repeat("\"a\nb\",1\r\n", 500) + "c\n"), opts: Options{Shard: 3, Shards: 3}}.run(t)
	if err == nil || !strings.Contains(err.Error(), "line 1002:") {
		t.Error(err)
	}
}

func TestPositionsFollowTheInput(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 10 {
		s := newSample(random, 1<<30)
		tr, positions := randomTrial(random, s), make([]int64, len(s.rows))
		tr.request.Columns = append(slices.Clone(keyAndNumber), scan.Column{Origin: scan.Position})
		tr.check = func(columns []*vector.Vector, _ int) error {
			for row, number := range columns[1].Ints {
				positions[number] = columns[2].Ints[row]
			}
			return nil
		}
		if _, _, err := tr.run(t); err != nil || !slices.IsSorted(positions) || len(slices.Compact(positions)) != len(s.rows) {
			t.Fatalf("%v: %v", err, positions)
		}
	}
}

func TestFoldersThatCannotMatchAreNotOpened(t *testing.T) {
	filter := without("b")
	filter.MayMatch = func(bounds []scan.Bounds) bool { return string(bounds[0].Range.Bytes(0)) != "b" }
	rows, _, err := trial{files: map[string]string{"k=a/f": "v\n1", "k=b/f": "\x1f\x8b damaged"}, request: scan.Request{Filter: filter}}.run(t)
	if err != nil || !slices.Equal(rows, []string{"a|1"}) {
		t.Error(rows, err)
	}
}

func TestASilentPipeCanBeGivenUp(t *testing.T) {
	for _, text := range []string{"", "k\n" + strings.Repeat("a\n", topSize)} {
		out, in, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		stdin := os.Stdin
		os.Stdin = out
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			_, _ = in.WriteString(text + "\n") // a failure shows below
			cancel()
		}()
		input, err := Open(ctx, nil, Options{})
		if err == nil {
			err = input.Scan(ctx, scan.Request{Workers: 2, Consume: func(int, arrow.RecordBatch) error { return nil }})
		}
		if os.Stdin = stdin; !errors.Is(errors.Join(err, in.Close()), context.Canceled) {
			t.Error(err)
		}
	}
}

func TestDescribe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f")
	if err := os.WriteFile(path, []byte("a,b,c,d\n1,1.5,2024-01-31,1\n1,NA,,x\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	in, err := Open(t.Context(), []string{path}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	described, err := in.Describe()
	want := "[{a integer [1]} {b decimal [1.5 NA]} {c date [2024-01-31]} {d text [1 x]}]"
	if err = errors.Join(err, in.Close()); err != nil || fmt.Sprint(described) != want {
		t.Error(described, err)
	}
}
