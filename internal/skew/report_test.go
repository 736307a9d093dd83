package skew

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/groupby-dev/groupby/internal/terminal"
	"github.com/groupby-dev/groupby/internal/vector"
)

// row is a made-up row of input; "" is a missing value.
type row struct {
	key, value string
	dropped    bool
}

func feed(add func(thread int, sample Sample), rows int, rowAt func(i int) row) {
	for start := 0; start < rows; start += 1000 {
		keys, values, sample := new(vector.Vector), new(vector.Vector), Sample{Rows: min(1000, rows-start)}
		for i := range sample.Rows {
			r := rowAt(start + i)
			keys.AppendBytes([]byte(r.key))
			if values.AppendBytes([]byte(r.value)); r.value == "" {
				values.SetMissing(i)
			}
			if !r.dropped {
				sample.Kept = append(sample.Kept, uint32(i))
			}
		}
		sample.Keys, sample.Values = []*vector.Vector{keys}, []*vector.Vector{values}
		add(0, sample)
	}
}

func surveyed(q Question, rows int, rowAt func(i int) row) *keyReport {
	q.Workers, q.Keys = 16, []string{"page"}
	s := NewSurvey(q)
	feed(s.Add, rows, rowAt)
	return s.Report().(*keyReport)
}

// homeOr gives a fifth of the rows to one key, and the rest to so many others.
func homeOr(i, others int) string {
	if i%5 == 0 {
		return "home"
	}
	return fmt.Sprint(i % others)
}

func TestAdvice(t *testing.T) {
	byUser := Question{Values: []string{"user"}}
	for want, r := range map[string]*keyReport{
		"Nothing to do: there are no rows": surveyed(byUser, 0, nil),
		"Nothing to do: the busiest":       surveyed(Question{}, 50000, func(i int) row { return row{key: fmt.Sprint(i)} }),
		"Salt: spreading 1 heavy key":      surveyed(Question{}, 50000, func(i int) row { return row{key: homeOr(i, 1e9)} }),
		"Aggregate first":                  surveyed(Question{}, 50000, func(i int) row { return row{key: homeOr(i, 101)} }),
		"Salt by value":                    surveyed(byUser, 50000, func(i int) row { return row{key: homeOr(i, 1e9), value: fmt.Sprint(i)} }),
		"useless here: one repeated value": surveyed(byUser, 50000, func(i int) row { return row{key: homeOr(i, 1e9), value: "bot"} }),
		"The skew is in the data":          surveyed(Question{Filtered: true}, 50000, func(i int) row { return row{key: homeOr(i, 1e9), dropped: i%2 == 0} }),
		"The skew is in the query":         surveyed(Question{Filtered: true}, 50000, func(i int) row { return row{key: fmt.Sprint(i % 2000), dropped: i%2000 != 7} }),
	} {
		if got := r.advise(); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestDistinctValuesOfHeavyKeysSurvivePruning(t *testing.T) {
	r := surveyed(Question{Values: []string{"user"}}, 200000, func(i int) row {
		switch {
		case i%5 == 0:
			return row{key: "many", value: fmt.Sprint(i % 50000)}
		case i%5 == 1 && i > 100000:
			return row{key: "late", value: []string{"a", "b", ""}[i%3]}
		}
		return row{key: fmt.Sprint(i), value: "x"}
	})
	if len(r.HeavyKeys) != 2 || r.MaxCountError == 0 || sum(r.Plans.ValueSalted.WorkerRows) != r.Rows {
		t.Fatalf("got %+v", r)
	}
	if many, late := *r.HeavyKeys[0].DistinctValues, *r.HeavyKeys[1].DistinctValues; math.Abs(float64(many)-10000) > 300 || late != 2 {
		t.Errorf("got %d and %d distinct values, want about 10000, and 2", many, late)
	}
}

func TestTheCensusIsExact(t *testing.T) {
	eachCase(t, func(t *testing.T, random *rand.Rand, keys []string, workers int) {
		census, counts := NewCensus(workers, 3), countEach(keys)
		for groups := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(keys))), 50) {
			var rows []int64
			for _, k := range groups {
				rows = append(rows, counts[k])
			}
			census.Observe(random.IntN(3), batchOf(groups), rows)
		}
		e, whole := &Explanation{Key: []string{"k"}}, NewSummary(workers, len(keys))
		census.Explain(e)
		whole.Add(batchOf(keys))
		want := newLoad(whole.Profile())
		if e.Rows != want.Rows || e.Groups != int64(len(counts)) || e.BusiestPartitionRows != want.BusiestRows || !reflect.DeepEqual(e.HeavyKeys, want.HeavyKeys) {
			t.Errorf("got %+v, want %+v", e, want)
		}
	})
}

func TestReportsFitTheScreenAndHoldNoControls(t *testing.T) {
	hostile := "\x1b[31m" + strings.Repeat("世界 \n", 30)
	rowAt := func(i int) row { return row{key: hostile + homeOr(i, 1e9), value: fmt.Sprint(i), dropped: i%7 == 0} }
	q := Question{Workers: 1000, Keys: []string{hostile}, Values: []string{hostile}, Filtered: true}
	s, o, census := NewSurvey(q), NewOverview(q), NewCensus(1000, 1)
	feed(s.Add, 90000, rowAt)
	feed(o.Add, 90000, rowAt)
	e := &Explanation{Key: q.Keys, Phases: []Phase{{"read", 1e10, 1e9, 1e12, 1000}}}
	census.Observe(0, batchOf([]string{hostile}), []int64{1e10})
	census.Explain(e)
	var text strings.Builder
	for _, err := range []error{s.Report().WriteText(&text, terminal.Palette{}), o.Report().WriteText(&text, terminal.Palette{}), e.WriteText(&text, terminal.Palette{})} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for line := range strings.SplitSeq(text.String(), "\n") {
		if terminal.Width(line) > pageWidth || terminal.Escape(line) != line {
			t.Errorf("bad line %q", line)
		}
	}
}

func TestJoinPlansCountTheRowsCopied(t *testing.T) {
	study := NewJoinStudy(16, []string{"page"})
	study.AddFileKeys(batchOf([]string{"home", "home", "1", "absent"}))
	for i := range 1600 {
		study.AddInputKeys(batchOf([]string{homeOr(i, 1e9)}))
	}
	plans := study.report().Plans
	if *plans.Shuffle.CopiedRows != 0 || *plans.Salted.CopiedRows != 2*3 || *plans.Broadcast.CopiedRows != 4*15 ||
		plans.Shuffle.BusiestRows < 320 || plans.Broadcast.BusiestRows != 100 || plans.Salted.ShuffledRows != 1600+4+6 {
		t.Errorf("got %+v", plans)
	}
}
