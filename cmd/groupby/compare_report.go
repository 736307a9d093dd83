package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/zeebo/xxh3"

	"github.com/groupby-dev/groupby/internal/terminal"
)

// reportTrials lays out the trials that gave an answer, fastest first, and then
// the others. The error names those that crashed or whose answer is not want.
func reportTrials(trials []trial, want xxh3.Uint128, palette terminal.Palette) (string, error) {
	answered := slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return t.exit != 0 })
	slices.SortStableFunc(answered, func(a, b trial) int { return cmp.Compare(a.elapsed, b.elapsed) })
	report := trialTable(answered, want, palette) + unanswered(trials)
	var wrong []string
	for _, t := range trials {
		if !t.refused() && (t.exit != 0 || t.answer != want) {
			wrong = append(wrong, t.strategy)
		}
	}
	if wrong != nil {
		return report, fmt.Errorf("no answer, or not auto's, from %s; unless the input changed meanwhile, that is a bug in groupby",
			strings.Join(wrong, ", "))
	}
	return report + fmt.Sprintf("\nAll %d answers are identical.\n", len(answered)), nil
}

// refused rests on the untimed run, which has shown that the data is good.
func (t *trial) refused() bool { return t.exit == exitBadData }

// unanswered gives each reason for having no answer, under the strategies that had it.
func unanswered(trials []trial) (text string) {
	var reasons []string
	names := map[string][]string{}
	for _, t := range trials {
		reason, _, _ := strings.Cut(t.message, "\n")
		switch {
		case t.exit == 0:
			continue
		case t.refused():
			reason = "refused: " + reason
		default:
			reason = "FAILED: " + reason
		}
		if names[reason] = append(names[reason], t.strategy); len(names[reason]) == 1 {
			reasons = append(reasons, reason)
		}
	}
	for _, reason := range reasons {
		text += "\n" + labelled("", 0, strings.Join(names[reason], ", ")) + labelled("  ", 2, terminal.Escape(reason))
	}
	return text
}

func trialTable(trials []trial, want xxh3.Uint128, palette terminal.Palette) string {
	const figureWidth, barWidth = 9, 15
	var slowest time.Duration
	var largest int64
	for _, t := range trials {
		slowest, largest = max(slowest, t.elapsed), max(largest, t.peak)
	}
	measure := func(figure string, fraction float64) string {
		bar := terminal.AlignLeft(terminal.Bar(fraction, barWidth), barWidth)
		return terminal.AlignRight(figure, figureWidth) + " " + palette.Paint(terminal.Cyan, bar) + " "
	}
	heading := fmt.Sprintf("%-*s%*s%*s%*sanswer", strategyNameWidth, "strategy", figureWidth, "time", barWidth+2+figureWidth, "peak memory", barWidth+2, "")
	table := palette.Paint(terminal.Bold, heading) + "\n"
	for _, t := range trials {
		peak, answer := "unknown", palette.Paint(terminal.Green, "same")
		if t.peak > 0 {
			peak = humanize.IBytes(uint64(t.peak))
		}
		if t.answer != want {
			answer = palette.Paint(terminal.Red, "DIFFERENT")
		}
		table += terminal.AlignLeft(t.strategy, strategyNameWidth) +
			measure(fmt.Sprintf("%.3f s", t.elapsed.Seconds()), float64(t.elapsed)/float64(slowest)) +
			measure(peak, float64(t.peak)/float64(max(largest, 1))) + answer + "\n"
	}
	return table
}
