package terminal

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestText(t *testing.T) {
	for _, c := range [][2]string{
		{Escape("a\x1b[0m\n\u009b\u202e\xff é世\\"), `a\x1b[0m\n\u009b\u202e\xff é世\`},
		{AlignLeft("世界", 5), "世界 "}, {AlignRight("e\u0301", 2), " e\u0301"}, {AlignRight("long", 2), "long"},
		{Cut("abcd", 4), "abcd"}, {Cut("abcde", 4), "abc…"}, {Cut("世界世界", 6), "世界…"},
		{Bar(0, 8), ""}, {Bar(1e-9, 8), "▏"}, {Bar(0.375, 4), "█▌"}, {Bar(2, 2), "██"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
	if got := Wrap("one two three 世界", 9); !slices.Equal(got, []string{"one two", "three", "世界"}) {
		t.Errorf("got %q", got)
	}
}

func TestProgressShowsOnlyOnALongRunAndIsCleared(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		run := func(length time.Duration, total int64) string {
			var screen strings.Builder
			stop := StartProgress(&screen, total, func() (int64, int64) { return 5e6, 1200 })
			time.Sleep(length)
			stop()
			stop()
			return screen.String()
		}
		if got := run(900*time.Millisecond, 20e6); got != "" {
			t.Errorf("a short run showed %q", got)
		}
		for total, line := range map[int64]string{
			20e6: "25% ▕████            ▏ 1,200 rows  5.0 MB/s  4s left",
			5e6:  "1,200 rows read, finishing  1s",
			-1:   "1,200 rows  5.0 MB  5.0 MB/s",
		} {
			if got, want := run(1100*time.Millisecond, total), "\r"+line+"\r"+strings.Repeat(" ", Width(line))+"\r"; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	})
}
