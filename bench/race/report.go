package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

func progress(w workload, raced figures) string {
	var parts []string
	for _, f := range raced {
		if cell := f.timeAndPeak(); cell != "" {
			parts = append(parts, f.Name+" "+cell)
		}
	}
	return w.id() + ": " + strings.Join(parts, "; ")
}

// report is Markdown that also reads well in a terminal: a table for each suite, the means and the missed targets.
func report(all results, chosen []workload) string {
	chosen = all.raced(chosen)
	text := "# Benchmark results\n\n" + all.Setup + ".\n\n" +
		"Times are medians in seconds, and the ratio is the fastest peer's time over groupby's.\n" +
		"A figure marked * was saved from an earlier race than the figures beside it.\n"
	var missed []string
	for _, suite := range bySuite(chosen) {
		text += "\n## " + suite[0].suite + "\n\n"
		if suite[0].withPeers {
			text += markdown(all.peerTable(suite))
		}
		if !suite[0].withPeers || slices.ContainsFunc(suite[0].entrants, func(e entrant) bool { return e.noAnswer }) {
			text += markdown(all.variantTable(suite))
		}
	}
	for _, w := range chosen {
		for _, g := range w.goals {
			if shortfall := g(all.Workloads[w.id()]); shortfall != "" {
				missed = append(missed, "- "+w.id()+": "+shortfall)
			}
		}
	}
	means := [][]string{{"workloads", "raced", "geometric mean", "target"}}
	for _, m := range all.means(chosen) {
		target, hasTarget := meanTargets[m.name]
		means = append(means, []string{m.name, fmt.Sprint(m.count), number(m.ratio, "%.2fx"), ""})
		if hasTarget {
			means[len(means)-1][3] = number(target, "%gx")
		}
		if m.ratio < target {
			missed = append(missed, fmt.Sprintf("- %s: the geometric mean is %.2fx, under %gx", m.name, m.ratio, target))
		}
	}
	if len(means) > 1 {
		text += "\n## Means\n\n" + markdown(means)
	}
	if len(missed) == 0 {
		missed = []string{"None."}
	}
	return strings.ReplaceAll(text+"\n## Missed targets\n\n"+strings.Join(missed, "\n")+"\n", "\n\n\n", "\n\n")
}

func (r results) raced(chosen []workload) []workload {
	return slices.DeleteFunc(slices.Clone(chosen), func(w workload) bool { return r.Workloads[w.id()] == nil })
}

func bySuite(all []workload) [][]workload {
	var suites [][]workload
	for i, w := range all {
		if i == 0 || w.suite != all[i-1].suite {
			suites = append(suites, nil)
		}
		suites[len(suites)-1] = append(suites[len(suites)-1], w)
	}
	return suites
}

type mean struct {
	name  string
	ratio float64
	count int
}

func (r results) means(chosen []workload) []mean {
	var means []mean
	add := func(name string, belongs func(workload) bool) {
		logs, count := 0.0, 0
		for _, w := range chosen {
			if w.withPeers && belongs(w) {
				logs, count = logs+math.Log(r.Workloads[w.id()].ratio()), count+1
			}
		}
		if count > 0 {
			means = append(means, mean{name, math.Exp(logs / float64(count)), count})
		}
	}
	for _, suite := range bySuite(chosen) {
		add(suite[0].suite, func(w workload) bool { return w.suite == suite[0].suite })
	}
	for _, format := range []string{"CSV", "Parquet"} {
		add("all "+format, func(w workload) bool { return w.query.inputFormat() == format })
	}
	return means
}

func (r results) peerTable(suite []workload) [][]string {
	rows := [][]string{{"workload", "ratio", "groupby", "fastest peer", "groupby MiB", "leanest peer MiB"}}
	for _, w := range suite {
		f := r.Workloads[w.id()]
		we, fastest, leanest := f.of(ours), f.fastest(peerField), f.leanest(peerField)
		rows = append(rows, []string{w.name, number(f.ratio(), "%.2fx"), we.time(), fastest.time() + " " + fastest.Name,
			we.peak(), leanest.peak() + " " + leanest.Name})
	}
	return rows
}

// variantTable has a row for each entrant and a column for each workload.
func (r results) variantTable(suite []workload) [][]string {
	rows := [][]string{{""}}
	for _, w := range suite {
		rows[0] = append(rows[0], w.name)
	}
	for column, w := range suite {
		for _, f := range r.Workloads[w.id()] {
			if f.timeAndPeak() == "" {
				continue
			}
			row := slices.IndexFunc(rows, func(cells []string) bool { return cells[0] == f.Name })
			if row < 0 {
				row, rows = len(rows), append(rows, append([]string{f.Name}, make([]string, len(suite))...))
			}
			rows[row][column+1] = f.timeAndPeak()
		}
	}
	return rows
}

func (f figure) time() string { return number(f.seconds(), "%.3f") + f.mark() }
func (f figure) peak() string { return number(f.mebibytes(), "%.0f") + f.mark() }

func (f figure) mark() string {
	if f.Saved {
		return "*"
	}
	return ""
}

func (f figure) timeAndPeak() string {
	switch {
	case f.finished():
		return f.time() + " (" + number(f.mebibytes(), "%.0f") + " MiB)"
	case strings.HasPrefix(f.Failure, wrongAnswer):
		return wrongAnswer
	case strings.HasPrefix(f.Failure, "stopped after"):
		return f.Failure
	case f.Failure != "":
		return "failed"
	}
	return ""
}

func number(value float64, format string) string {
	if math.IsNaN(value) {
		return "-"
	}
	return fmt.Sprintf(format, value)
}

func markdown(rows [][]string) string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell), 3)
		}
	}
	rule := make([]string, len(widths))
	for i, width := range widths {
		rule[i] = strings.Repeat("-", width)
	}
	var text string
	for _, row := range slices.Insert(rows, 1, rule) {
		for i, cell := range row {
			text += fmt.Sprintf("| %-*s ", widths[i], cell)
		}
		text += "|\n"
	}
	return text + "\n"
}
