package e2e

import (
	"strings"
	"testing"
)

func TestStates(t *testing.T) {
	more := files{"b.csv": "city,qty\nOslo,10\nLima,0.5\n"}
	saved := func(aggregates string) string {
		return "partial in.csv -k city -a " + aggregates + " -o a.state\npartial b.csv -k city -a " + aggregates + " -o b.state\n"
	}
	two := saved("sum(qty)")
	three := two + "merge a.state b.state --partial -o ab.state\n"
	const shard = "partial in.csv -k city --shard "
	check(t,
		prints("merge", shop, two+"merge b.state a.state", "city,qty_sum\nBern,4\nLima,0.5\nOslo,18\nRome,\n").with(more),
		prints("flags for the result", shop, three+"merge ab.state --sort qty_sum:desc --having 'qty_sum > 1' --format tsv",
			"city\tqty_sum\nOslo\t18\nBern\t4\n").with(more),
		prints("subtract drops emptied groups", shop, three+"merge ab.state --subtract b.state", "city,qty_sum\nBern,4\nOslo,8\nRome,\n").with(more),
		refuses("twice", shop, two+"merge a.state a.state", badData, `a\.state`).with(more),
		refuses("twice, inside an earlier merge", shop, three+"merge ab.state b.state", badData, `\bb\.state`).with(more),
		refuses("subtracted twice", shop, three+"merge ab.state --subtract b.state --subtract b.state", badData, `\bb\.state`).with(more),
		refuses("a count below zero", shop, two+"merge a.state --subtract b.state", badData, "zero|negative").with(more),
		refuses("what cannot be undone", shop, saved("sum(qty),min(qty)")+"merge a.state b.state --subtract b.state", badData, "min").with(more),
		refuses("another query", shop, two+"partial b.csv -k city -a avg(qty) -o c.state\nmerge a.state c.state", badData, `c\.state`).with(more),
		refuses("another filter", shop, two+"partial b.csv -k city -a sum(qty) --where qty>1 -o c.state\nmerge a.state c.state", badData, `c\.state`).with(more),
		refuses("not a state", shop, "merge in.csv", badData, `in\.csv`),
		refuses("partial first", shop, "partial -a first(city)", badCall, "arg_m"),
		refuses("spark last", shop, "spark in.csv -a last(city) --master local", badCall, "arg_m"),
		refuses("shards count from 1", shop, shard+"0/2", badCall, "shard"),
		prints("every shard joins the whole file", shop,
			"partial in.csv --join b.csv --on city --inner -k city --shard 1/2 -o 1.state\n"+
				"partial in.csv --join b.csv --on city --inner -k city --shard 2/2 -o 2.state\nmerge 1.state 2.state", "city,count\nOslo,3\n").with(more),
		prints("a folder of buckets", shop, "partial in.csv -k city --buckets 4 -o all\nmerge all", "city,count\nBern,2\nOslo,3\nRome,1\n"),
		refuses("buckets need a folder", shop, "partial in.csv -k city --buckets 4", badCall, "-o DIR"),
		refuses("a state has no order", shop, two+"merge a.state --partial --limit 1", badCall, "--limit").with(more),
		refuses("a result named as a state", shop, two+"merge a.state b.state -o ab.state", badCall, "--partial").with(more),
		refuses("a flag of merge, given to partial", shop, "partial in.csv -k city --limit 1", badCall, "give it to merge"),
		refuses("a flag of partial, given to merge", shop, "merge a.state -k city", badCall, "give it to partial"),
		refuses("spark needs files", shop, "spark - -k city", badCall, "executors"),
		refuses("a missing shard", shop, shard+"1/3 -o 1.state\n"+shard+"3/3 -o 3.state\nmerge 1.state 3.state", badData, "shard"),
	)
}

func TestStatesFollowOneAnotherOnStdin(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("in.csv", tiny)
	partial := words("partial in.csv -k k -a sum(v)")
	if got := s.run(s.answer(partial...)+s.answer(partial...), "merge"); got.stdout != "k,v_sum\na,6\n" {
		t.Errorf("got %+v", got)
	}
}

func TestDamagedStatesAreRefused(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("in.csv", shop)
	state := s.answer(words("partial in.csv -k city -v qty")...)
	for at := len(state) - 1; at > 0; at -= len(state)/10 + 1 {
		flipped := []byte(state)
		flipped[at] ^= 0x10
		for damage, content := range map[string]string{"cut": state[:at], "flipped": string(flipped)} {
			s.write("bad.state", content)
			if got := s.run("", "merge", "bad.state"); got.exit != badData || got.stdout != "" || !strings.Contains(got.stderr, "bad.state") {
				t.Errorf("%s at %d of %d: %+v", damage, at, len(state), got)
			}
		}
	}
}
