package main

import (
	"slices"
	"strings"
	"testing"
)

func TestWorkloadsAreWhole(t *testing.T) {
	seen := map[string]bool{}
	for _, w := range workloads() {
		if w.query.Keys == "" || seen[w.id()] {
			t.Errorf("%s has no question, or comes twice", w.id())
		}
		seen[w.id()] = true

		var raced figures
		for _, e := range w.entrants {
			raced = append(raced, figure{Name: e.name, Field: e.field, Seconds: []float64{1}, Peak: 1 << 20})
		}
		for _, g := range w.goals {
			if shortfall := g(raced); strings.Contains(shortfall, "NaN") {
				t.Errorf("%s has a goal for somebody who does not take part: %s", w.id(), shortfall)
			}
		}
	}
}

func TestReport(t *testing.T) {
	peer := func(name string, seconds float64, mebibytes int64) figure {
		return figure{Name: name, Field: peerField, Seconds: []float64{seconds}, Peak: mebibytes << 20}
	}
	wrong := peer("wrong", 0.1, 1)
	wrong.Failure = wrongAnswer
	all := results{Workloads: map[string]figures{
		"core-csv/q1.csv": {{Name: ours, Seconds: []float64{9, 1, 0.5}, Peak: 10 << 20}, peer("quick", 4, 90), peer("lean", 5, 20), wrong},
		"core-csv/q2.csv": {{Name: ours, Seconds: []float64{2}, Peak: 30 << 20}, peer("quick", 2, 20)},
	}}
	lines := strings.Split(report(all, workloads()), "\n")
	for i, line := range lines {
		lines[i] = strings.Join(strings.Fields(line), " ")
	}
	for _, want := range []string{
		"| q1.csv | 4.00x | 1.000 | 4.000 quick | 10 | 20 lean |",
		"- core-csv/q2.csv: groupby is 1.00x the fastest peer, under 1.3x",
		"- core-csv/q2.csv: peak memory over the leanest peer's is 1.50, over 1.00",
		"- core-csv: the geometric mean is 2.00x, under 3x",
	} {
		if !slices.Contains(lines, want) {
			t.Errorf("no line %q in\n%s", want, strings.Join(lines, "\n"))
		}
	}
}
