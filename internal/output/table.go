package output

import (
	"bufio"
	"bytes"
	"io"
	"strings"

	"github.com/groupby-dev/groupby/internal/terminal"
	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	// maxColumnWidth keeps one long text from padding every other row. A longer
	// text is shown whole, and pushes the rest of its own row to the right.
	maxColumnWidth = 100
	gap            = "  "
)

// table aligns its columns, so it can print nothing until it has seen every
// row. Until then it spools their escaped cells, with tabs between them.
type table struct {
	w      io.Writer
	opts   Options
	syntax *syntax
	spool  spool
	widths []int
	chart  chart
}

func newTable(w io.Writer, columns []Column, opts Options) (*table, error) {
	t := &table{w: w, opts: opts, spool: spool{dir: opts.TempDir}, widths: make([]int, len(columns))}
	t.syntax = newSyntax(columns, opts, "", "\t", "\n")
	t.syntax.appendText = appendTableText
	var err error
	t.chart, err = newChart(columns, opts.Chart)
	return t, err
}

// appendTableText shows the empty text as "", since a missing value is blank.
func appendTableText(dst, text []byte) []byte {
	if len(text) == 0 {
		return append(dst, `""`...)
	}
	return terminal.AppendEscaped(dst, text)
}

type tablePiece struct {
	table  *table
	rows   rows
	widths []int
	chart  chart
}

func (t *table) newPiece() piece {
	return &tablePiece{table: t, rows: rows{syntax: t.syntax}, widths: make([]int, len(t.widths)), chart: chart{column: t.chart.column}}
}

func (p *tablePiece) encode(columns []*vector.Vector) error {
	p.rows.add(columns, p.measure)
	return nil
}

func (p *tablePiece) measure(block []cells) {
	for i := range block {
		for row := range block[i].views {
			cell := block[i].views[row].Bytes(block[i].data)
			p.widths[i] = max(p.widths[i], min(terminal.Width(cell), maxColumnWidth))
			if i == p.chart.column {
				p.chart.include(chartValue(cell))
			}
		}
	}
}

func (p *tablePiece) flush() error {
	t := p.table
	for i, width := range p.widths {
		t.widths[i] = max(t.widths[i], width)
	}
	t.chart.include(p.chart.low)
	t.chart.include(p.chart.high)
	return t.spool.write(p.rows.take())
}

func (t *table) finish() error {
	defer t.spool.close()
	spooled, err := t.spool.lines()
	if err != nil {
		return err
	}
	palette, out := terminal.NewPalette(t.opts.onTerminal()), bufio.NewWriterSize(t.w, 1<<16)
	if !t.opts.NoHeader {
		if _, err := out.WriteString(t.header(palette)); err != nil {
			return err
		}
	}
	t.chart.fitBeside(t.widths)
	var line []byte
	for spooled.Scan() {
		var charted []byte
		line, charted = t.appendAligned(line[:0], spooled.Bytes())
		if bar := t.chart.bar(charted, palette); bar != "" {
			line = append(append(line, gap...), bar...)
		}
		line = append(bytes.TrimRight(line, " "), '\n')
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	if err := spooled.Err(); err != nil {
		return err
	}
	return out.Flush()
}

// header widens the columns to hold their names, and returns those above a rule.
func (t *table) header(palette terminal.Palette) string {
	names := strings.TrimSuffix(t.syntax.names(), "\n")
	var rules []string
	for i, name := range strings.Split(names, "\t")[:len(t.widths)] {
		t.widths[i] = max(t.widths[i], min(terminal.Width(name), maxColumnWidth))
		rules = append(rules, strings.Repeat("─", t.widths[i]))
	}
	line, _ := t.appendAligned(nil, []byte(names))
	return palette.Paint(terminal.Bold, string(bytes.TrimRight(line, " "))) + "\n" +
		palette.Paint(terminal.Dim, strings.Join(rules, gap)) + "\n"
}

// appendAligned lays out a spooled row, and also returns its cell for the chart.
func (t *table) appendAligned(dst, row []byte) (line, charted []byte) {
	for i, width := range t.widths {
		var cell []byte
		cell, row, _ = bytes.Cut(row, []byte{'\t'})
		if i == t.chart.column {
			charted = cell
		}
		if i > 0 {
			dst = append(dst, gap...)
		}
		if padding := width - terminal.Width(cell); t.syntax.columns[i].Type.IsNumber() {
			dst = append(terminal.AppendSpaces(dst, padding), cell...)
		} else {
			dst = terminal.AppendSpaces(append(dst, cell...), padding)
		}
	}
	return dst, charted
}
