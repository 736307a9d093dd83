package csv

import (
	"bytes"
	"encoding/binary"
	"strings"

	"github.com/groupby-dev/groupby/internal/reader/scan"
)

// This file knows the rows that are well formed and yet may not be data.

const byteOrderMark = "\ufeff"

// A Repeat is a row that reads as the header does, as when files are laid end to end.
type Repeat struct {
	scan.Fault
	Sure bool // it cannot be data
}

// Repeats returns those among the batch's rows.
func (p *Parser) Repeats() (repeats []Repeat) {
	if p.Header == "" {
		return nil
	}
	var plain, marked [8]byte
	mask := ^uint64(0) >> (64 - 8*copy(plain[:], p.Header))
	copy(marked[:], byteOrderMark+p.Header)
	first, second, data := binary.LittleEndian.Uint64(plain[:]), binary.LittleEndian.Uint64(marked[:])&mask, p.data
	for i, start := range p.Starts {
		if word := binary.LittleEndian.Uint64(data[start:]) & mask; word != first && word != second {
			continue
		}
		if repeat, ok := p.repeat(p.text[start:]); ok {
			repeat.Row = i
			repeats = append(repeats, repeat)
		}
	}
	return repeats
}

// repeat reports whether the first row of text is one.
func (d *Dialect) repeat(text []byte) (Repeat, bool) {
	text, marked := bytes.CutPrefix(text, []byte(byteOrderMark))
	if n := len(d.Header); n == 0 || len(text) <= n || !isBreak(text[n]) || string(text[:n]) != d.Header {
		return Repeat{}, false
	}
	fault := scan.Fault{Text: d.Header, Problem: "repeats the header", Remedy: "name each file as an input instead of joining them"}
	return Repeat{fault, marked || d.headerStandsOut}, true
}

// Explain returns the fault in one of a row's values, or a better one if the whole row is out of place.
func (p *Parser) Explain(bad BadRow) scan.Fault {
	row, fault := p.text[bad.Start:bad.End], bad.Fault
	if repeat, ok := p.repeat(row); ok {
		return repeat.Fault
	}
	if p.isEmpty(p.text[bad.End:]) && p.LooksLikeTotal(row) {
		fault.Remedy = "the row looks like a total: leave it out with --where"
	}
	return fault
}

// compareHeader judges the header by the row below it. named says that the query asks for a column by name.
func (d *Dialect) compareHeader(below []string, named bool) {
	for i, name := range d.Names[:min(len(d.Names), len(below))] {
		if isNumeric(below[i]) {
			d.headerStandsOut = d.headerStandsOut || !isNumeric(name)
			d.HeaderLooksLikeData = d.HeaderLooksLikeData || isNumeric(name) && !named
		}
	}
	d.HeaderLooksLikeData = d.HeaderLooksLikeData && !d.headerStandsOut
}

// isRule reports whether a row is the line that Markdown and SQL shells draw under a header.
func (d *Dialect) isRule(row []byte) bool {
	return bytes.Contains(row, []byte("---")) && len(bytes.Trim(row, "-+: \t\r\n"+string(d.separator))) == 0
}

// isNumeric reports whether a cell is written as a number or a date could be.
func isNumeric(cell string) bool {
	const digits = "0123456789"
	return strings.ContainsAny(cell, digits) && strings.Trim(cell, digits+" +-.,:/$€£TZ") == ""
}

// LooksLikeJSON reports whether a header, or its first cell, is rather part of a JSON text.
func LooksLikeJSON(header string) bool {
	header = strings.TrimSpace(header)
	return len(header) == 1 && strings.Contains("{}[]", header) || strings.HasPrefix(header, `{"`) || strings.HasPrefix(header, "[{")
}

// LooksLikeTotal reports whether the first text in a row is a word for a total.
func (d *Dialect) LooksLikeTotal(row []byte) bool {
	for _, cell := range d.cells(row, 0) {
		label := strings.ToLower(strings.Trim(cell, " :*-="))
		if label == "" {
			continue
		}
		first, _, _ := strings.Cut(strings.TrimPrefix(label, "grand "), " ")
		switch first {
		case "total", "totals", "subtotal", "sum", "summe", "gesamt", "gesamtsumme", "gesamtergebnis", "totale", "totaal", "итого", "合計", "合计":
			return true
		}
		return false
	}
	return false
}
