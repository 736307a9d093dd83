package state

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// lineage is the runs behind a merge. It is what keeps rows from being counted
// twice, or left out unnoticed, however states were merged before.
type lineage struct {
	runs []*listedRun
	byID map[signedID]*listedRun
}

type signedID struct {
	id         string
	subtracted bool
}

// listedRun is a run, with the first state that named it.
type listedRun struct {
	Run
	state string
}

// include takes in the runs of one state.
func (l *lineage) include(s *saved) error {
	runs := s.Runs
	if s.subtracted {
		runs = opposite(runs)
	}
	for _, run := range runs {
		id := signedID{run.ID, run.Subtracted}
		listed := l.byID[id]
		if listed == nil {
			l.byID[id] = &listedRun{run, s.name}
			l.runs = append(l.runs, l.byID[id])
			continue
		}
		var apart bool
		if listed.Buckets, apart = listed.Buckets.union(run.Buckets); !apart {
			return l.repeated(listed, s.name)
		}
		if listed.Shard != run.Shard {
			return fmt.Errorf("%s and %s are buckets of one run, but %s changed between them", listed.state, s.name, run.inputs())
		}
	}
	return nil
}

// opposite returns what subtracting a state does to its runs. Those that have
// cancelled out inside it play no part.
func opposite(runs []Run) (flipped []Run) {
	held := map[signedID]Buckets{}
	for _, run := range runs {
		held[signedID{run.ID, run.Subtracted}] = run.Buckets
	}
	for _, run := range runs {
		run.Subtracted = !run.Subtracted
		if other, ok := held[signedID{run.ID, run.Subtracted}]; !ok || !other.equal(run.Buckets) {
			flipped = append(flipped, run)
		}
	}
	return flipped
}

func (l *lineage) repeated(first *listedRun, second string) error {
	switch {
	case first.Subtracted:
		return fmt.Errorf("%s and %s would subtract the same rows twice: one run of partial over %s", first.state, second, first.inputs())
	case l.isCancelled(first):
		return fmt.Errorf("%s and %s name the same run of partial over %s, which was subtracted; to add those rows back, run partial on them again",
			first.state, second, first.inputs())
	}
	return fmt.Errorf("%s and %s would count the same rows twice: both hold one run of partial over %s", first.state, second, first.inputs())
}

func (l *lineage) isCancelled(run *listedRun) bool {
	return l.byID[signedID{run.ID, !run.Subtracted}] != nil
}

// sharedBuckets returns the buckets that the states hold, which must be the
// same of every run: otherwise some groups would lack some rows.
func (l *lineage) sharedBuckets() (Buckets, error) {
	first := l.runs[0]
	for _, run := range l.runs {
		if !run.Buckets.equal(first.Buckets) {
			return Buckets{}, fmt.Errorf("the states hold %s of the run in %s, but %s of the run in %s; merge the same buckets of every run",
				describeBuckets(first.Buckets), first.state, describeBuckets(run.Buckets), run.state)
		}
	}
	return first.Buckets, nil
}

func describeBuckets(b Buckets) string {
	if b.isAll() {
		return "all keys"
	}
	return fmt.Sprintf("%s out of %d", numbered("bucket", b.Held), b.Of)
}

func numbered(noun string, numbers []int) string {
	if len(numbers) > 1 {
		noun += "s"
	}
	return noun + " " + abridge(numbers, strconv.Itoa)
}

// checkRepeatedShards refuses a shard that was run twice, as a retry does.
func (l *lineage) checkRepeatedShards() error {
	type reading struct {
		Shard
		inputs     string
		subtracted bool
	}
	seen := map[reading]*listedRun{}
	for _, run := range l.runs {
		if run.Shard.Of == 0 || l.isCancelled(run) {
			continue
		}
		id := reading{run.Shard, strings.Join(run.Inputs, "\x00"), run.Subtracted}
		if other := seen[id]; other != nil {
			return fmt.Errorf("%s and %s both hold shard %d/%d of %s", other.state, run.state, run.Shard.Number, run.Shard.Of, run.inputs())
		}
		seen[id] = run
	}
	return nil
}

// division is one way to shard one input. Releases may draw the borders differently.
type division struct {
	of                   int
	fingerprint, release string
}

func (r *Run) division() division { return division{r.Shard.Of, r.Shard.Fingerprint, r.Release} }

// checkMissingShards wants each shard of an input as often as any other, since
// two inputs may well have the same bytes. One that was subtracted is not missing.
func (l *lineage) checkMissingShards() error {
	added, remaining := map[division]map[int]int{}, map[division]map[int]int{}
	var firsts []*listedRun
	for _, run := range l.runs {
		d := run.division()
		if d.of == 0 || run.Subtracted {
			continue
		}
		if added[d] == nil {
			added[d], remaining[d], firsts = map[int]int{}, map[int]int{}, append(firsts, run)
		}
		if added[d][run.Shard.Number]++; !l.isCancelled(run) {
			remaining[d][run.Shard.Number]++
		}
	}
	for _, first := range firsts {
		if missing := missingShards(first.Shard.Of, added[first.division()], remaining[first.division()]); missing != nil {
			return missingShardsError(first, missing, firsts)
		}
	}
	return nil
}

func missingShards(of int, added, remaining map[int]int) (missing []int) {
	wanted := 0
	for _, times := range remaining {
		wanted = max(wanted, times)
	}
	for number := 1; number <= of && wanted > 0; number++ {
		if added[number] < wanted {
			missing = append(missing, number)
		}
	}
	return missing
}

func missingShardsError(run *listedRun, missing []int, firsts []*listedRun) error {
	remedy := "add the missing states, or use --partial to merge the rest for now"
	i := slices.IndexFunc(firsts, func(other *listedRun) bool { return other != run && slices.Equal(other.Inputs, run.Inputs) })
	if i >= 0 {
		remedy = fmt.Sprintf("the shards in %s and %s do not fit together: the input, the number of shards or the release of groupby differs", run.state, firsts[i].state)
	}
	return fmt.Errorf("no state holds %s of %d of %s; %s", numbered("shard", missing), run.Shard.Of, run.inputs(), remedy)
}

func (l *lineage) list() (runs []Run) {
	for _, run := range l.runs {
		runs = append(runs, run.Run)
	}
	return runs
}
