package oracle

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A Table is rows of cells, as they are once read from CSV. An empty cell is missing.
type Table struct {
	Header []string
	Rows   [][]string
	// Floats names the columns whose cells count as the nearest float64, as those of a Parquet double column do.
	Floats []string
}

// A Row gives one row's cell in the named column.
type Row func(column string) string

// CSV writes the table, with quotes only where a cell needs them to read back the same.
func (t Table) CSV() []byte {
	text := []byte(csvLine(t.Header))
	for _, cells := range t.Rows {
		text = append(text, csvLine(cells)...)
	}
	return text
}

func csvLine(cells []string) string {
	fields := slices.Clone(cells)
	for i, cell := range cells {
		if strings.ContainsAny(cell, ",\"\r\n") || strings.Trim(cell, " ") != cell {
			fields[i] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
	}
	return strings.Join(fields, ",") + "\n"
}

// Where keeps the rows that pass.
func (t Table) Where(pass func(Row) bool) Table {
	t.Rows = slices.DeleteFunc(slices.Clone(t.Rows), func(cells []string) bool { return !pass(t.row(cells)) })
	return t
}

// With adds a computed column.
func (t Table) With(name string, compute func(Row) string) Table {
	wider := Table{Header: append(slices.Clone(t.Header), name), Floats: t.Floats}
	for _, cells := range t.Rows {
		wider.Rows = append(wider.Rows, append(slices.Clone(cells), compute(t.row(cells))))
	}
	return wider
}

// Join pairs each row with every row of other whose column otherKey equals its own key. A missing key matches
// nothing. A row without a match gets missing cells, or is dropped from an inner join.
func (t Table) Join(other Table, key, otherKey string, inner bool) Table {
	byKey := map[string][][]string{}
	for _, cells := range other.Rows {
		if value := norm.NFC.String(cells[other.position(otherKey)]); value != "" {
			byKey[value] = append(byKey[value], cells)
		}
	}
	joined := Table{Header: slices.Concat(t.Header, other.Header), Floats: slices.Concat(t.Floats, other.Floats)}
	for _, cells := range t.Rows {
		matches := byKey[norm.NFC.String(cells[t.position(key)])]
		if len(matches) == 0 && !inner {
			matches = [][]string{make([]string, len(other.Header))}
		}
		for _, match := range matches {
			joined.Rows = append(joined.Rows, slices.Concat(cells, match))
		}
	}
	return joined
}

func (t Table) row(cells []string) Row {
	return func(column string) string { return cells[t.position(column)] }
}

func (t Table) position(column string) int {
	i := slices.Index(t.Header, column)
	if i < 0 {
		panic("oracle: no column " + column)
	}
	return i
}

// texts are a column's cells that are not missing, in row order.
func (t Table) texts(column string) []string {
	var texts []string
	for _, cells := range t.Rows {
		if cell := cells[t.position(column)]; cell != "" {
			texts = append(texts, norm.NFC.String(cell))
		}
	}
	return texts
}

// numbers are a column's numbers that are not missing, in row order.
func (t Table) numbers(column string) []number {
	var numbers []number
	for _, cell := range t.texts(column) {
		if !isMarker(cell) {
			numbers = append(numbers, t.number(column, cell))
		}
	}
	return numbers
}

func (t Table) number(column, cell string) number {
	return parseNumber(cell, slices.Contains(t.Floats, column))
}
