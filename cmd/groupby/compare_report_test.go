package main

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/groupby-dev/groupby/internal/terminal"
)

func TestOnlyARefusalMayLackTheSameAnswer(t *testing.T) {
	want := xxh3.HashString128("right")
	for _, c := range []struct {
		other trial
		shows string
		fails bool
	}{
		{trial{answer: want, elapsed: time.Second, peak: 1 << 30}, `(?s)trie +1\.000 s .* 1\.0 GiB .*same\nauto .*All 2 answers`, false},
		{trial{exit: exitBadData, message: strings.Repeat("cannot spill ", 20)}, `trie\n +refused: cannot spill`, false},
		{trial{answer: xxh3.HashString128("wrong"), elapsed: time.Hour / 2}, `trie .*DIFFERENT`, true},
		{trial{exit: -1, answer: want, message: "signal: killed"}, `trie\n +FAILED: signal: killed`, true},
	} {
		c.other.strategy = "trie"
		report, err := reportTrials([]trial{{strategy: "auto", answer: want, elapsed: time.Minute}, c.other}, want, terminal.Palette{})
		if !regexp.MustCompile(c.shows).MatchString(report) || (err != nil) != c.fails || c.fails && strings.Contains(report, "identical") {
			t.Errorf("want %s, got error %v and\n%s", c.shows, err, report)
		}
		for line := range strings.SplitSeq(report, "\n") {
			if terminal.Width(line) > strategyReportWidth {
				t.Errorf("too wide: %s", line)
			}
		}
	}
}
