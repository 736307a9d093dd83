package state

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/groupby-dev/groupby/internal/engine"
	"github.com/groupby-dev/groupby/internal/output"
	"github.com/groupby-dev/groupby/internal/query"
	"github.com/groupby-dev/groupby/internal/reader"
	"github.com/groupby-dev/groupby/internal/strategy"
)

const (
	csvHeader = "k,j,amt,wide,tag,day\n"
	// reversible and irreversible have every aggregate that can be saved, over
	// decimals of mixed scales, long decimals, floats, text and dates.
	reversible = "count,count(tag),sum(amt),sum(wide),f=sum(amt/3),avg(amt),share(amt),variance(amt),stddev(wide),v=var_pop(amt/3)," +
		"stddev_pop(amt),corr(amt,wide),distinct(tag),mode(tag),list(day)"
	irreversible = "min(amt),max(wide),m=max(amt/3),min(tag),max(day),range(amt),approx_distinct(amt),approx_distinct(tag)," +
		"median(amt),p95(wide),q=median(amt/3),approx_median(amt),approx_p95(wide),arg_min(tag,amt),arg_max(amt,day),top(amt,3),top(tag,2)"
	everything = reversible + "," + irreversible
)

// row is line i of a table with about so many keys. The golden state was made
// from these lines, so they must never change.
func row(i, keys int) string {
	pick := func(choices ...string) string { return choices[i/3%len(choices)] }
	k := [...]string{"heavy", "heavy", fmt.Sprint(i * 7 % keys), fmt.Sprint("a rather long clé ", i*11%keys), "heavy", ""}[i%6]
	if i%12 == 8 { // whole numbers of either sign that are long enough to be packed
		k = fmt.Sprint(1234567890123 * int64(i*7%keys-2))
	}
	amt := pick(fmt.Sprint(i), fmt.Sprintf("-%d.%02d", i, i%100), fmt.Sprintf("%d.5", i*3), fmt.Sprint(i*i), "", fmt.Sprintf("0.%06d", i), fmt.Sprint(-i))
	wide := pick(fmt.Sprintf("%d234567890123456789012.34567", i), "1", "", fmt.Sprint(i%9, "e50"), "2.5")
	if i == 2 {
		wide = "inf"
	}
	tag := pick("x", "", fmt.Sprint("tag-number-é-", i%40), fmt.Sprint("t", i%7))
	return fmt.Sprintf("%s,%s,%s,%s,%s,2024-%02d-%02d\n", k, pick("", "p"), amt, wide, tag, i%3+1, i%5+1)
}

func table(rows, keys int) (lines []string) {
	for i := range rows {
		lines = append(lines, row(i, keys))
	}
	return lines
}

// bench runs one query in the ways that the commands do.
type bench struct {
	testing.TB
	flags    query.Flags
	shape    query.ShapeFlags
	format   string
	strategy string
	workers  int
	folder   string
	files    *int
}

func newBench(t testing.TB, keys, aggregates string) bench {
	return bench{
		TB: t, flags: query.Flags{Keys: []string{keys}, Aggregates: []string{aggregates}, Zone: "UTC"},
		shape: query.ShapeFlags{Limit: -1}, format: "json", strategy: "auto", workers: 3, folder: t.TempDir(), files: new(int),
	}
}

func (b bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b bench) file(content []byte) string {
	*b.files++
	path := filepath.Join(b.folder, fmt.Sprint(*b.files))
	b.must(os.WriteFile(path, content, 0o600))
	return path
}

func (b bench) resources() *engine.Resources {
	recipe, err := strategy.Find(b.strategy)
	b.must(err)
	return engine.NewResources(b.workers, 1<<30, b.folder, recipe)
}

func (b bench) group(lines []string, exporting bool) Contents {
	path := b.file([]byte(csvHeader + strings.Join(lines, "")))
	input, err := reader.Open(b.Context(), []string{path}, reader.Options{MaxRowSize: 1 << 20, Note: func(string) {}})
	b.must(err)
	defer func() { b.must(input.Close()) }()
	q, err := query.Parse(b.flags, input.Columns())
	b.must(err)
	job, err := engine.NewJob(q)
	b.must(err)
	resources := b.resources()
	grouping := engine.NewGrouping(job, resources, exporting)
	b.must(job.Scan(b.Context(), input, resources.Workers, false, grouping.Add))
	run := Run{ID: fmt.Sprint("run-", *b.files), Inputs: []string{"in.csv"}}
	return Contents{Query: NewQuery(b.flags, Join{}, input.Columns()), Runs: []Run{run}, Job: job, Grouping: grouping}
}

func (b bench) target(job *engine.Job, w io.Writer) (*engine.Target, error) {
	shape, err := job.Query.Shape(b.shape)
	return &engine.Target{Shape: shape, Writer: w, Format: output.Options{Format: b.format, Decimals: -1}, Note: func(string) {}}, err
}

func (b bench) run(lines []string) string {
	var result strings.Builder
	contents := b.group(lines, false)
	target, err := b.target(contents.Job, &result)
	b.must(err)
	_, err = contents.Grouping.Write(b.Context(), target)
	b.must(err)
	return result.String()
}

// saveWith returns the files that write makes.
func (b bench) saveWith(buckets int, write func([]io.Writer) error) (paths []string, err error) {
	var outputs []io.Writer
	for range buckets {
		outputs = append(outputs, new(bytes.Buffer))
	}
	err = write(outputs)
	for _, state := range outputs {
		paths = append(paths, b.file(state.(*bytes.Buffer).Bytes()))
	}
	return paths, err
}

func (b bench) buckets(lines []string, shard Shard, buckets int) []string {
	contents := b.group(lines, true)
	contents.Runs[0].Shard = shard
	paths, err := b.saveWith(buckets, func(outputs []io.Writer) error { return contents.Write(b.Context(), outputs) })
	b.must(err)
	return paths
}

func (b bench) partial(lines []string) string { return b.buckets(lines, Shard{}, 1)[0] }

// call is one merge.
type call struct {
	way           string
	add, subtract []string
}

func (b bench) open(c call, use func(*Merge, Way) error) error {
	way, err := FindWay(c.way)
	b.must(err)
	m, err := Open(c.add, c.subtract, b.folder)
	if err != nil {
		return err
	}
	defer m.Close()
	return use(m, way)
}

func (b bench) tryMerge(c call) (string, error) {
	var result strings.Builder
	err := b.open(c, func(m *Merge, way Way) error {
		target, err := b.target(m.Job, &result)
		if err != nil {
			return err
		}
		return m.Write(b.Context(), way, b.resources(), target)
	})
	return result.String(), err
}

func (b bench) trySave(c call, buckets int) ([]string, error) {
	return b.saveWith(buckets, func(outputs []io.Writer) error {
		return b.open(c, func(m *Merge, way Way) error { return m.Save(b.Context(), way, b.resources(), outputs) })
	})
}

func (b bench) save(c call) string {
	b.Helper()
	paths, err := b.trySave(c, 1)
	b.must(err)
	return paths[0]
}

// expect merges in every way.
func (b bench) expect(want string, c call) {
	b.Helper()
	for _, c.way = range Ways() {
		got, err := b.tryMerge(c)
		b.must(err)
		if got != want {
			at := 0
			for at < min(len(got), len(want)) && got[at] == want[at] {
				at++
			}
			b.Fatalf("%s, %+v: at byte %d\ngot  %.300s\nwant %.300s", c.way, b.flags.Keys, at, got[max(at-100, 0):], want[max(at-100, 0):])
		}
	}
}

func (b bench) refuse(phrase string, c call) {
	b.Helper()
	for _, c.way = range Ways() {
		if _, err := b.tryMerge(c); err == nil || !strings.Contains(err.Error(), phrase) {
			b.Errorf("%s: got %v, want an error with %q", c.way, err, phrase)
		}
	}
}

func adding(paths ...string) call { return call{way: Ways()[0], add: paths} }

func (c call) less(paths ...string) call {
	c.subtract = paths
	return c
}
