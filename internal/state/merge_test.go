package state

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/strategy"
)

var keyChoices = []string{"k", "k,j", "", "j,month(day),k"}

// split deals the lines into parts, of which some may be empty.
func split(random *rand.Rand, lines []string, n int) [][]string {
	parts := make([][]string, n)
	for _, line := range lines {
		i := random.IntN(1 + random.IntN(n))
		parts[i] = append(parts[i], line)
	}
	return parts
}

func TestAnyTreeOfStatesGivesTheBytesOfRun(t *testing.T) {
	for seed := range 12 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			b := newBench(t, keyChoices[seed%len(keyChoices)], everything)
			b.shape.Rollup = seed%3 == 0 && b.flags.Keys[0] != ""
			lines := table([]int{0, 5, 300, 1500}[seed/3], 1+random.IntN(400))
			want := b.run(lines)
			var states []string
			for _, part := range split(random, lines, 2+random.IntN(5)) {
				b.workers = 1 + random.IntN(4)
				states = append(states, b.partial(part))
			}
			for len(states) > 2 {
				random.Shuffle(len(states), func(i, j int) { states[i], states[j] = states[j], states[i] })
				n := 1 + random.IntN(len(states)-1)
				states = append(states[n:], b.save(call{way: Ways()[random.IntN(3)], add: states[:n]}))
			}
			b.expect(want, adding(states...))
		})
	}
}

func TestStatesOfManyFramesFromEveryStrategy(t *testing.T) {
	b := newBench(t, "k", "count,share(amt),max(tag),distinct(day)")
	recipes := slices.DeleteFunc(strategy.Catalog(), func(r strategy.Recipe) bool { return r.Name == "lookup-table" }) // the keys are text
	lines := table(120_000, 15_013)
	b.workers = 1
	states := []string{b.partial(lines)}
	b.workers = 3
	for _, recipe := range recipes {
		other := b
		other.strategy = recipe.Name
		states, lines = append(states, other.partial(lines[:3000])), append(lines, lines[:3000]...)
	}
	b.must(b.open(adding(states[0]), func(m *Merge, _ Way) error {
		var frames []*frame
		for i := range m.states[0].frames {
			frames = append(frames, &m.states[0].frames[i])
		}
		if len(frames) < 4 || !divideWell(frames, bucketsOf(frames, 2), 1<<30) {
			return fmt.Errorf("%d frames are too few to be merged by bucket", len(frames))
		}
		return nil
	}))
	b.expect(b.run(lines), adding(states...))
	b.workers = 2
	b.expect(b.run(lines[:120_000]), adding(b.save(adding(states[0]))))
}

func TestBucketsDivideTheKeys(t *testing.T) {
	for _, keys := range keyChoices {
		b := newBench(t, keys, "count,sum(amt),distinct(tag),list(day),median(amt)")
		b.format = "jsonl"
		lines := table(900, 101)
		first, second := b.buckets(lines[:400], Shard{1, 2, "f"}, 3), b.buckets(lines[400:], Shard{2, 2, "f"}, 3)
		var got []string
		for bucket := range first {
			result, err := b.tryMerge(adding(first[bucket], second[bucket]))
			b.must(err)
			got = slices.AppendSeq(got, strings.Lines(result))
		}
		want := b.run(lines)
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(strings.Lines(want))) {
			t.Errorf("keys %q: the buckets' results are not the rows of run", keys)
		}
		crossed := b.save(adding(first[0], second[1]))
		b.expect(want, adding(second[2], first[1], crossed, first[2], second[0]))
		divided, err := b.trySave(adding(slices.Concat(first, second)...), 5)
		b.must(err)
		b.expect(want, adding(divided...))
	}
}

func TestSubtractingIsExact(t *testing.T) {
	for seed, keys := range keyChoices {
		b := newBench(t, keys, reversible)
		b.format = "csv"
		lines := table(600, 211)
		parts := split(rand.New(rand.NewPCG(uint64(seed), 2)), lines, 3)
		all, first, second := b.partial(lines), b.partial(parts[0]), b.partial(parts[1])
		want := b.run(parts[2])
		b.expect(want, adding(all).less(first, second))
		for _, way := range Ways() {
			b.expect(want, adding(b.save(call{way, []string{all}, []string{second}})).less(first))
		}
		b.expect(b.run(nil), adding(all).less(all))
		// Subtracting a difference adds back what that had subtracted.
		b.expect(b.run(parts[0]), adding(b.partial(lines)).less(b.save(adding(all).less(first))))
	}
}

func TestRowsAreNeverCountedTwiceOrLeftOut(t *testing.T) {
	b := newBench(t, "k", "count,sum(amt)")
	lines := table(60, 7)
	x, y, z := b.partial(lines[:20]), b.partial(lines[20:40]), b.partial(lines[40:])
	xy := b.save(adding(x, y))
	onlyX := b.save(adding(xy).less(y))
	b.refuse("same rows twice", adding(x, x))
	b.refuse("same rows twice", adding(b.save(adding(xy, z)), y))
	b.refuse("subtract the same rows twice", adding(xy).less(y, y))
	b.refuse("subtract the same rows twice", adding(onlyX).less(y))
	b.refuse("add those rows back", adding(onlyX, y))
	b.expect(b.run(lines[20:40]), adding(xy).less(onlyX))

	shard := func(number, of int, fingerprint string) string {
		return b.buckets(lines[20*(number-1):20*number], Shard{number, of, fingerprint}, 1)[0]
	}
	one, two, three := shard(1, 3, "f"), shard(2, 3, "f"), shard(3, 3, "f")
	b.refuse("no state holds shard 2 of 3", adding(b.save(adding(one, three))))
	b.refuse("both hold shard 1/3", adding(one, two, three, shard(1, 3, "f")))
	b.refuse("do not fit together", adding(one, two, shard(3, 3, "changed")))
	b.refuse("do not fit together", adding(shard(1, 2, "f"), two, three))
	b.expect(b.run(lines[:40]), adding(one, two, three).less(three))
	b.expect(b.run(lines), adding(b.save(adding(one, two, three).less(two)), shard(2, 3, "f")))

	halves, others, thirds := b.buckets(lines, Shard{}, 2), b.buckets(lines, Shard{}, 2), b.buckets(lines, Shard{}, 3)
	b.refuse("same rows twice", adding(halves[0], b.save(adding(halves...))))
	b.refuse("same buckets of every run", adding(halves[0], others[1]))
	b.refuse("same buckets of every run", adding(halves[0], thirds[0]))
	b.refuse("same buckets of every run", adding(halves[0], x))
	b.refuse("same buckets of every run", adding(halves[0]).less(x))
	b.expect(b.run(slices.Concat(lines, lines)), adding(slices.Concat(halves, thirds)...))
}

func TestWholeResultsNeedAllBuckets(t *testing.T) {
	for phrase, change := range map[string]func(*bench){
		"share":    func(b *bench) { b.flags.Aggregates = []string{"share"} },
		"--limit":  func(b *bench) { b.shape.Limit = 3 },
		"--rollup": func(b *bench) { b.shape.Rollup = true },
		"--pivot":  func(b *bench) { b.shape.Pivot = "j" },
	} {
		b := newBench(t, "k,j", "count")
		change(&b)
		states := b.buckets(table(60, 7), Shard{}, 3)
		b.refuse(phrase, adding(states[1:]...))
		b.expect(b.run(table(60, 7)), adding(states...))
	}
}

func TestCountsNeverGoBelowZero(t *testing.T) {
	const held = "a,,1,,x,\n"
	for aggregates, others := range map[string]string{
		"count": "b,,1,,x,\n", "sum(amt)": "a,,,,x,\n", "distinct(tag)": "a,,1,,y,\n",
	} {
		b := newBench(t, "k", aggregates)
		c := adding(b.partial([]string{held, held})).less(b.partial([]string{others}))
		b.refuse("below zero", c)
		if _, err := b.trySave(c, 1); !errors.Is(err, aggregate.ErrNegativeCount) {
			t.Errorf("saving %s: got %v", aggregates, err)
		}
	}
	b := newBench(t, "k", "sum(amt),max(amt),median(amt)")
	b.refuse(`out of "max(amt)", "median(amt)"`, adding(b.partial([]string{held})).less(b.partial([]string{held})))
}

func TestQueriesAreComparedByMeaning(t *testing.T) {
	b := newBench(t, "k", "mean(amt)")
	lines := table(30, 7)
	first, want := b.partial(lines[:10]), b.run(lines)
	b.flags.Keys, b.flags.Values, b.flags.Aggregates = []string{"K"}, []string{"AMT"}, []string{"avg"}
	b.expect(want, adding(first, b.partial(lines[10:])))
	for _, change := range []func(*Query){
		func(q *Query) { q.Where = "amt > 0" },
		func(q *Query) { q.Zone = "Asia/Tokyo" },
		func(q *Query) { q.Join.On = "k" },
		func(q *Query) { q.Keys = []string{"j"} },
	} {
		b.refuse("another query", adding(first, b.rewritten(b.partial(lines[10:]), change)))
	}
	b.expect(want, adding(first, b.rewritten(b.partial(lines[10:]), func(q *Query) { q.Columns[0] = " K" })))
}

// rewritten returns a copy of a state that names another query.
func (b bench) rewritten(path string, change func(*Query)) string {
	return b.file(reframe(b.frames(path), func(f *rawFrame) {
		if f.kind == headerFrame {
			h, err := parseHeader(f.payload)
			b.must(err)
			change(&h.Query)
			f.payload = b.json(h)
		}
	}))
}

func TestMoreStatesThanOpenFiles(t *testing.T) {
	b := newBench(t, "k", "count")
	b.workers = 1
	lines := table(maxOpenFiles+5, 7)
	var states []string
	for i := range lines {
		states = append(states, b.partial(lines[i:i+1]))
	}
	b.expect(b.run(lines), adding(states...))
}

func TestFingerprintFollowsContentNotNames(t *testing.T) {
	b := newBench(t, "", "")
	of := func(content string) string {
		fingerprint, err := Fingerprint([]string{b.file([]byte(content))})
		b.must(err)
		return fingerprint
	}
	if first := of("k\n1\n"); first != of("k\n1\n") || first == of("k\n2\n") {
		t.Error("equal files must have one fingerprint, and files of equal size different ones")
	}
}
