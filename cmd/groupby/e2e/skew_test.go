package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// visits has 40,000 rows: 30% home, 10% search, and pages seen once. Every search is in May.
func visits() string {
	var text strings.Builder
	text.WriteString("page,user,month\n")
	for i := range 40_000 {
		page, month := fmt.Sprint("page", i), "June"
		switch i % 10 {
		case 0, 1, 2:
			page = "home"
		case 3:
			page, month = "search", "May"
		}
		fmt.Fprintf(&text, "%s,u%d,%s\n", page, i%100, month)
	}
	return text.String()
}

type heavyKey struct {
	Key            []string
	Rows, Fanout   int
	DistinctValues int `json:"distinct_values"`
}

type skewReport struct {
	Rows, Workers int
	EvenShare     float64    `json:"even_share"`
	MaxCountError int        `json:"max_count_error"`
	HeavyKeys     []heavyKey `json:"heavy_keys"`
	Plans         map[string]struct {
		BusiestRows int   `json:"busiest_rows"`
		WorkerRows  []int `json:"worker_rows"`
	}
	Scaling []struct{ Workers int }
	Advice  string
}

func (s sandbox) skew(flags string) (report skewReport) {
	s.write("in.csv", visits())
	s.must(json.Unmarshal([]byte(s.answer(words("skew in.csv -k page --workers 8 --format json "+flags)...)), &report))
	return report
}

func TestSkewFindsHeavyKeys(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).skew("--value user")
	if r.Rows != 40_000 || r.Workers != 8 || r.EvenShare != 5000 || len(r.HeavyKeys) != 2 || len(r.Scaling) == 0 || r.Advice == "" {
		t.Fatalf("%+v", r)
	}
	for i, want := range []heavyKey{{[]string{"home"}, 12_000, 3, 30}, {[]string{"search"}, 4000, 1, 10}} {
		got := r.HeavyKeys[i]
		if !slices.Equal(got.Key, want.Key) || got.Rows > want.Rows || got.Rows < want.Rows-r.MaxCountError ||
			got.Fanout != want.Fanout || got.DistinctValues != want.DistinctValues {
			t.Errorf("heavy key %d is %+v, want %+v within %d rows", i, got, want, r.MaxCountError)
		}
	}
	hash := r.Plans["hash"]
	if len(hash.WorkerRows) != 8 || hash.BusiestRows != slices.Max(hash.WorkerRows) || hash.BusiestRows < 12_000 {
		t.Errorf("hash plan: %+v", hash)
	}
	for _, name := range []string{"salted", "combined", "value_salted"} {
		if busiest := r.Plans[name].BusiestRows; busiest == 0 || busiest >= hash.BusiestRows {
			t.Errorf("the busiest worker has %d rows under %s, and %d under hash", busiest, name, hash.BusiestRows)
		}
	}
}

func TestExplainAgreesWithSkew(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	want := s.skew("")
	ran := s.run("", words("run in.csv -k page --workers 8 --explain=json")...)
	var got struct {
		skewReport
		Strategy string
		Groups   int
		Busiest  int `json:"busiest_partition_rows"`
	}
	s.must(json.Unmarshal([]byte(ran.stderr), &got))
	if got.Strategy == "" || got.Rows != 40_000 || got.Groups != 24_002 || got.Workers != 8 || got.EvenShare != 5000 ||
		len(got.HeavyKeys) == 0 || got.HeavyKeys[0].Rows != 12_000 || got.Busiest != want.Plans["hash"].BusiestRows {
		t.Errorf("explain: %+v\nskew: %+v", got, want)
	}
	s.expect(ran.stdout, words("run in.csv -k page")...)
}

func TestSkewReports(t *testing.T) {
	input := visits()
	check(t,
		shows("bars in a pipe", input, "skew -k page --workers 8", "home", "█", "salt", "estimate"),
		shows("no key", input, "skew --workers 8", `\bpage\b`, `\buser\b`, `\bmonth\b`),
		shows("a filter", input, `skew -k page --workers 8 --where "month = 'May'"`, "search", `\b4,?000\b`, "without|unfiltered"),
		shows("a join", input, "skew in.csv -k page --workers 8 --join p.csv --on page --format json", `"broadcast"`, "copied").
			with(files{"p.csv": "page,team\nhome,web\n"}),
		prints("explain", shop, "run -k item --workers 4 --explain", "item,count\njam,2\noil,1\ntea,3\n").
			noting("strategy", "rows", "groups", "memory", "spill", "tea", "busiest", "even share"),
	)
}
