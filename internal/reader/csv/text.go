package csv

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/unicode/norm"

	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

// extract adds to each column its field of a run of good rows.
func (p *Parser) extract(starts []uint32) {
	rows := (len(starts) - 1) / p.width
	if rows == 0 {
		return
	}
	p.odd = vector.Sized(p.odd[:0], rows)
	for i, field := range p.fields {
		column, starts := &p.Columns[i], starts[field:]
		v := &column.Vector
		first := len(v.Views)
		v.Views = vector.Sized(v.Views, first+rows)
		odd := p.kernels.views(v.Views[first:], p.data, starts, p.width, p.saw&(sawStray|sawEscape) == 0, p.odd)
		for _, row := range p.odd[:odd] {
			at := int(row) * p.width
			p.mend(v, first+int(row), int(starts[at]), int(starts[at+1]))
		}
		if p.saw&sawNonASCII == 0 {
			continue
		}
		for row, view := range v.Views[first:] {
			if !isASCII(view, p.data) {
				p.normalize(column, first+row, int(starts[row*p.width]))
			}
		}
	}
}

// mend sets a row of v to a field that may be empty, padded or escaped.
func (p *Parser) mend(v *vector.Vector, row, start, next int) {
	from, to, quoted := p.content(p.text, start, next, !p.raw)
	switch text := p.text[from:to]; {
	case from == to:
		v.SetMissing(row)
	case quoted && bytes.IndexByte(text, quote) >= 0:
		offset := len(p.data)
		p.data = appendUnescaped(p.data, text)
		v.Views[row] = vector.ViewOf(p.data, offset, len(p.data)-offset)
	default:
		v.Views[row] = vector.PaddedView(p.data, from, to-from)
	}
}

func isASCII(view vector.View, data []byte) bool {
	if view.Len() <= vector.MaxInline {
		return (view.Head|view.Tail)&highBits == 0
	}
	text := data[view.Offset():][:view.Len()]
	all := binary.LittleEndian.Uint64(text[len(text)-8:])
	for ; len(text) > 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64(text)
	}
	return all&highBits == 0
}

// normalTexts remembers short texts that normalize left alone: looking one up
// takes a fraction of the time of checking it again.
type normalTexts [1024]struct {
	size uint8
	text [63]byte
}

// normalize checks a row that is not ASCII, whose field begins at start, and
// takes off the wider spaces of Unicode and composes it.
func (p *Parser) normalize(column *Column, row, start int) {
	v := &column.Vector
	text := v.Views[row].Bytes(p.data)
	if p.normal == nil {
		p.normal = new(normalTexts)
	}
	known := &p.normal[xxh3.Hash(text)%uint64(len(p.normal))]
	if bytes.Equal(text, known.text[:known.size]) {
		return
	}
	if !utf8.Valid(text) {
		fault := scan.Fault{Row: row, Text: string(text), Problem: "is not UTF-8", Remedy: EncodingRemedy}
		if p.recoded {
			fault.Text, fault.Problem, fault.Remedy = strings.ToValidUTF8(fault.Text, "\ufffd"), "has bytes that its encoding does not define", "name another with --encoding"
		}
		column.Faults = append(column.Faults, fault)
		v.SetMissing(row)
		return
	}
	if p.raw {
		return
	}
	trimmed := bytes.TrimFunc(text, isSpace)
	if len(trimmed) == len(text) && norm.NFC.IsNormal(text) {
		if len(text) <= len(known.text) {
			known.size = uint8(copy(known.text[:], text))
		}
		return
	}
	if p.text[p.skipPadding(p.text, start)] == quote {
		trimmed = text
	}
	if len(trimmed) == 0 {
		v.SetMissing(row)
		return
	}
	offset := len(p.data)
	p.data = append(p.data, norm.NFC.Bytes(trimmed)...)
	v.Views[row] = vector.ViewOf(p.data, offset, len(p.data)-offset)
}

// EncodingRemedy is the advice for text that is not UTF-8.
const EncodingRemedy = "name the file's encoding, such as --encoding windows-1252"

func isSpace(r rune) bool { return r == '\t' || unicode.Is(unicode.Zs, r) }
