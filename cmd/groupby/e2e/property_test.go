package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/groupby-dev/groupby/internal/oracle"
)

const (
	// propertyRows make a file of about 1 MB, which is several pieces for the workers.
	propertyRows = 5000
	smallMemory  = "32MB"
)

// forSeeds runs a property on a random table for each seed.
func forSeeds(t *testing.T, seeds uint64, property func(sandbox, dice, oracle.Table)) {
	t.Parallel()
	if testing.Short() {
		seeds = 2
	}
	var stream uint64
	for _, letter := range t.Name() {
		stream = stream*31 + uint64(letter)
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			s, d := newSandbox(t), dice{rand.New(rand.NewPCG(seed, stream))}
			table := d.table(propertyRows)
			s.save("in.csv", table)
			property(s, d, table)
		})
	}
}

func (s sandbox) save(name string, t oracle.Table) { s.write(name, string(t.CSV())) }

func answerTo(q oracle.Query, t oracle.Table) string { return string(q.Run(t).CSV()) }

func call(line string, q oracle.Query, more ...string) []string {
	return slices.Concat(words(line), q.Args(), more)
}

func TestAnyWorkersAndRowOrder(t *testing.T) {
	forSeeds(t, 12, func(s sandbox, d dice, table oracle.Table) {
		q := d.query(anyOrder)
		want := answerTo(q, table)
		for _, workers := range []string{"1", "2", "7"} {
			s.expect(want, call("run in.csv --workers "+workers, q)...)
			s.save("in.csv", d.shuffled(table))
		}
	})
}

func TestAnySplitIntoFiles(t *testing.T) {
	forSeeds(t, 4, func(s sandbox, d dice, table oracle.Table) {
		q := d.query(anyOrder)
		q.Aggs = append(q.Aggs, "first(word)", "last(user)")
		for i, part := range d.split(table, 6) {
			text := string(part.CSV())
			if codec := d.oneOf("", "gzip", "zstd"); codec != "" {
				text = compress(s.T, codec, text)
			}
			s.write(fmt.Sprintf("parts/%d.csv", i), text)
		}
		s.expect(answerTo(q, table), call("run parts --workers 3", q)...)
	})
}

func TestAnyStrategy(t *testing.T) {
	forSeeds(t, 2, func(s sandbox, d dice, table oracle.Table) {
		q := d.query(anyOrder)
		q.Keys = []string{"user", "tag"}
		want := answerTo(q, table)
		for strategy := range strings.FieldsSeq(`sorted-array hash-map hamt tree skip-list trie local-merge partitioning
			partition-scan radix range-merge ordered-merge shared-mutex shared-sharded shared-spin shared-lock-free
			shared-local two-level salted`) {
			s.expect(want, call("run in.csv --workers 3 --strategy "+strategy, q)...)
		}
	})
}

func TestAnyFilter(t *testing.T) {
	forSeeds(t, 8, func(s sandbox, d dice, table oracle.Table) {
		q, where := d.query(anyOrder), d.filter(2)
		kept := table.Where(func(r oracle.Row) bool { return where.truth(r) == yes })
		s.expect(answerTo(q, kept), call("run in.csv", q, "--where", where.text)...)
	})
}

func TestArithmeticIsExact(t *testing.T) {
	forSeeds(t, 2, func(s sandbox, _ dice, table oracle.Table) {
		table = table.With("cost", func(r oracle.Row) string {
			amt, qty := oracle.Number(r("amt")), oracle.Number(r("qty"))
			if amt == nil || qty == nil {
				return ""
			}
			return oracle.Decimal(amt.Sub(amt.Mul(amt, qty), oracle.Number("0.005")))
		})
		q := oracle.Query{Keys: []string{"tag"}, Aggs: []string{"a=sum(cost)", "b=variance(cost)", "c=max(cost)"}}
		s.expect(answerTo(q, table), words("run in.csv -k tag -a "+strings.ReplaceAll(strings.Join(q.Aggs, ","), "cost", "amt*qty-0.005"))...)
	})
}

func TestAnyJoinPlan(t *testing.T) {
	forSeeds(t, 4, func(s sandbox, d dice, table oracle.Table) {
		other := oracle.Table{Header: []string{"ref", "team", "rate"}}
		for range 1500 {
			other.Rows = append(other.Rows, []string{d.orMissing(strconv.Itoa(d.IntN(1000))), d.oneOf("red", "blue", "9", "10"), d.amount()})
		}
		s.save("other.csv", other)
		q, inner := d.query(anyOrder), d.IntN(2) == 0
		q.Keys, q.Aggs = append(q.Keys, "team"), append(q.Aggs, "sum(rate)")
		want := answerTo(q, table.Join(other, "id", "ref", inner))
		for _, plan := range []string{"auto", "broadcast", "shuffle", "salted"} {
			s.expect(want, call("run in.csv --join other.csv --on id=ref --workers 5 --join-plan "+plan, q, fmt.Sprint("--inner=", inner))...)
		}
	})
}

func TestSortedInput(t *testing.T) {
	forSeeds(t, 3, func(s sandbox, d dice, table oracle.Table) {
		q := d.query(slices.DeleteFunc(slices.Clone(anyOrder), func(a string) bool { return strings.HasPrefix(a, "share") }))
		q.Keys = []string{"id"}
		slices.SortStableFunc(table.Rows, func(a, b []string) int { return oracle.CompareKeys(a[1], b[1]) })
		s.save("in.csv", table)
		s.expect(answerTo(q, table), call("run in.csv --sorted --workers 3", q)...)
	})
}

func TestAnyTreeOfStates(t *testing.T) {
	forSeeds(t, 5, func(s sandbox, d dice, table oracle.Table) {
		q := d.query(anyOrder)
		var states []string
		for i, part := range d.split(table, 4) {
			s.save(fmt.Sprint(i, ".csv"), part)
			states = append(states, fmt.Sprint(i, ".state"))
			s.answer(call(fmt.Sprintf("partial %d.csv -o %[1]d.state", i), q)...)
		}
		states = d.someOf(states, len(states))
		s.answer("merge", "--partial", "-o", "pair.state", states[0], states[1])
		want := answerTo(q, table)
		for _, strategy := range []string{"baseline", "ordered", "partitioned"} {
			s.expect(want, "merge", "--strategy", strategy, states[2], "pair.state", states[3])
		}
	})
}

func TestShardsAndBuckets(t *testing.T) {
	forSeeds(t, 2, func(s sandbox, d dice, table oracle.Table) {
		q := oracle.Query{Keys: []string{"user"}, Aggs: []string{"count", "sum(amt)", "distinct(qty)"}}
		shards := 2 + d.IntN(5)
		for i := 1; i <= shards; i++ {
			s.answer(call(fmt.Sprintf("partial in.csv --shard %d/%d --buckets 3 -o %[1]d", i, shards), q)...)
		}
		var got []string
		for bucket := range 3 {
			merge := []string{"merge", "--no-output-header"}
			for i := 1; i <= shards; i++ {
				merge = append(merge, fmt.Sprintf("%d/%d.state", i, bucket))
			}
			got = slices.AppendSeq(got, strings.Lines(s.answer(merge...)))
		}
		slices.Sort(got)
		want := slices.Sorted(slices.Values(slices.Collect(strings.Lines(answerTo(q, table)))[1:]))
		if !slices.Equal(got, want) {
			s.Error(difference(strings.Join(got, ""), strings.Join(want, "")))
		}
	})
}

func TestSpillingChangesNothing(t *testing.T) {
	t.Parallel()
	s, d := newSandbox(t), dice{rand.New(rand.NewPCG(1, 1))}
	table := oracle.Table{Header: []string{"k", "v"}}
	long := strings.Repeat("/long", 100) // few rows, for the oracle's sake, yet more than fits
	for range 80_000 {
		key := "k" + d.digits(6) + long
		if d.IntN(8) == 0 {
			key = "heavy"
		}
		table.Rows = append(table.Rows, []string{key, d.amount()})
	}
	s.save("in.csv", table)
	q := oracle.Query{Keys: []string{"k"}, Aggs: []string{"count", "sum(v)", "median(v)", "distinct(v)"}}
	want := answerTo(q, table)
	for _, workers := range []string{"1", "3"} {
		got := s.run("", call("run in.csv --explain --memory "+smallMemory+" --workers "+workers, q, "--temp-dir", s.temp)...)
		if got.stdout != want {
			t.Fatalf("%s workers: %s\n%s", workers, difference(got.stdout, want), got.stderr)
		}
		s.contains("the report", got.stderr, `spilled\D*[1-9]|[1-9][.\d]* ?[KM]i?B spilled`)
	}
}
