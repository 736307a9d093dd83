package main

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// The chart's measures, in pixels.
const (
	panelWidth = 420
	labelWidth = 115
	barsWidth  = 255
	rowHeight  = 15
	chartTop   = 78
)

// chart draws every race's ratio as a bar, CSV beside Parquet. The scale is logarithmic and bars start at a tie,
// so that a loss points left.
func chart(all results) string {
	raced := slices.DeleteFunc(all.raced(workloads()), func(w workload) bool {
		return !w.withPeers || math.IsNaN(all.Workloads[w.id()].ratio())
	})
	low, high := 0.5, 4.0
	for _, w := range raced {
		ratio := all.Workloads[w.id()].ratio()
		low, high = min(low, ratio), max(high, ratio)
	}
	place := func(ratio float64) float64 { return labelWidth + barsWidth*math.Log(ratio/low)/math.Log(high/low) }

	panels, rows := "", 0
	for i, format := range []string{"CSV", "Parquet"} {
		some := slices.DeleteFunc(slices.Clone(raced), func(w workload) bool { return w.query.inputFormat() != format })
		if means := all.means(some); len(means) > 0 {
			title := fmt.Sprintf("%s: %.1fx by geometric mean", format, means[len(means)-1].ratio)
			panels += fmt.Sprintf("<g transform=\"translate(%d %d)\">\n%s</g>\n", i*panelWidth, chartTop, panel(title, all, some, place))
			rows = max(rows, len(some))
		}
	}
	height := chartTop + rows*rowHeight + 30
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="11" fill="#24292f">
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="12" y="24" font-size="15" font-weight="bold">How many times as fast groupby is as the faster of DuckDB and Polars</text>
%s<text x="12" y="%d" fill="#57606a">%s</text>
</svg>
`, 2*panelWidth, height, panels, height-10, html.EscapeString(all.Setup))
}

func panel(title string, all results, raced []workload, place func(float64) float64) string {
	var parts []string
	add := func(format string, args ...any) { parts = append(parts, fmt.Sprintf(format, args...)) }
	add(`<text x="%d" y="-26" font-size="13" font-weight="bold">%s</text>`, labelWidth, title)
	for tick := 1.0; place(tick) <= labelWidth+barsWidth; tick *= 2 {
		add(`<path d="M%.1f -4v%d" stroke="#d0d7de"/>`, place(tick), len(raced)*rowHeight+4)
		add(`<text x="%.1f" y="-8" text-anchor="middle" fill="#57606a">%gx</text>`, place(tick), tick)
	}
	for row, w := range raced {
		ratio, y := all.Workloads[w.id()].ratio(), row*rowHeight
		colour := "#1f7ac4"
		if ratio < 1 {
			colour = "#cf4a22"
		}
		left, right := place(min(ratio, 1)), place(max(ratio, 1))
		label := strings.TrimSuffix(strings.TrimSuffix(w.name, ".csv"), ".parquet")
		add(`<text x="%d" y="%d" text-anchor="end">%s</text>`, labelWidth-6, y+10, label)
		add(`<rect x="%.1f" y="%d" width="%.1f" height="%d" fill="%s"/>`, left, y+1, right-left, rowHeight-4, colour)
		add(`<text x="%.1f" y="%d">%.1f</text>`, right+4, y+10, ratio)
	}
	return strings.Join(parts, "\n") + "\n"
}
