package skew

import (
	"fmt"
	"math"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/groupby-dev/groupby/internal/terminal"
)

const (
	pageWidth     = 80
	indent        = "  "
	gap           = "  "
	maxBarWidth   = 32
	maxLabelWidth = 28
	// maxListed keeps a report to about a screen or two; JSON has every heavy key.
	maxListed = 10
)

// page is a report for people, laid out for 80 columns.
type page struct {
	strings.Builder
	palette terminal.Palette
}

func (p *page) line(style terminal.Style, text string) {
	p.WriteString(p.palette.Paint(style, strings.TrimRight(text, " ")) + "\n")
}

func (p *page) heading(text string) {
	if p.Len() > 0 {
		p.WriteString("\n")
	}
	for _, line := range terminal.Wrap(text, pageWidth) {
		p.line(terminal.Bold, line)
	}
}

func (p *page) paragraph(style terminal.Style, text string) {
	for _, line := range terminal.Wrap(text, pageWidth-len(indent)) {
		p.line(style, indent+line)
	}
}

// gridRow is a label, figures and a bar.
type gridRow struct {
	cells []string
	bar   float64 // as long as this is beside the largest
	style terminal.Style
}

// grid aligns rows under their names. The bars take the room that is left.
func (p *page) grid(names []string, rows []gridRow) {
	widths, room, longest := make([]int, len(names)), pageWidth-len(indent), 0.0
	for _, row := range append([]gridRow{{cells: names}}, rows...) {
		longest = max(longest, row.bar)
		for i, cell := range row.cells {
			widths[i] = max(widths[i], terminal.Width(cell))
		}
	}
	for _, width := range widths {
		room -= width + len(gap)
	}
	align := func(cells []string) string {
		line := indent + terminal.AlignLeft(cells[0], widths[0])
		for i, cell := range cells[1:] {
			line += gap + terminal.AlignRight(cell, widths[i+1])
		}
		return line
	}
	p.line(terminal.Dim, align(names))
	for _, row := range rows {
		line := align(row.cells)
		if room > 0 {
			line += gap + p.palette.Paint(row.style, terminal.Bar(row.bar/longest, min(room, maxBarWidth)))
		}
		p.line(terminal.Plain, line)
	}
}

// loadRow is a row whose bar is a worker's load, coloured by how bad that is.
func loadRow(rows int64, evenShare float64, cells ...string) gridRow {
	row := gridRow{cells: cells, bar: overload(rows, evenShare), style: terminal.Green}
	if row.bar >= severe {
		row.style = terminal.Red
	} else if row.bar > tolerable {
		row.style = terminal.Yellow
	}
	return row
}

// heavyKeys lists the heaviest keys.
func (p *page) heavyKeys(keyNames []string, keys []heavyKey, estimated bool) {
	if len(keys) == 0 {
		p.paragraph(terminal.Plain, "None.")
		return
	}
	names := []string{label(keyNames, maxLabelWidth), "rows", "share", "fan-out"}
	if keys[0].DistinctValues != nil {
		names = append(names, "values")
	}
	var rows []gridRow
	for _, k := range keys[:min(len(keys), maxListed)] {
		cells := []string{k.label(maxLabelWidth), figure(k.Rows, estimated), percent(k.Share), humanize.Comma(int64(k.Fanout))}
		if k.DistinctValues != nil {
			cells = append(cells, figure(*k.DistinctValues, estimated || *k.DistinctValues > exactValues))
		}
		rows = append(rows, gridRow{cells, k.Share, terminal.Cyan})
	}
	p.grid(names, rows)
	if len(keys) > maxListed {
		p.paragraph(terminal.Dim, fmt.Sprintf("and %d more, which the JSON report lists", len(keys)-maxListed))
	}
}

func (k heavyKey) label(width int) string {
	parts := make([]string, len(k.Key))
	for i, part := range k.Key {
		if parts[i] = "(missing)"; part != nil {
			parts[i] = *part
		}
	}
	return label(parts, width)
}

// label makes the user's texts fit to show.
func label(texts []string, width int) string {
	var shown []string
	for _, text := range texts {
		if text == "" {
			text = `""`
		}
		shown = append(shown, terminal.Escape(text))
	}
	return terminal.Cut(strings.Join(shown, ", "), width)
}

func figure(n int64, estimated bool) string { return estimateMark(estimated) + humanize.Comma(n) }

func estimateMark(estimated bool) string {
	if estimated {
		return "~"
	}
	return ""
}

// shareFigure shows the fraction of a row only where it matters.
func shareFigure(evenShare float64) string {
	if evenShare < 100 {
		return humanize.FtoaWithDigits(evenShare, 2)
	}
	return humanize.Comma(int64(math.Round(evenShare)))
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func times(rows int64, evenShare float64) string {
	if evenShare == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f×", float64(rows)/evenShare)
}

func count[T int | int64](n T, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(int(n), noun, "")
}
