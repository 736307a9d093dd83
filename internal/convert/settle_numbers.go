package convert

import (
	"bytes"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

// numberEvidence is what the numbers so far say about their style.
type numberEvidence struct {
	mark           byte // 0 until a number has only one reading
	currency       string
	scale          int
	grouped        bool // with a decimal point, some number has a thousands mark
	doubtfulCommas int  // 1 + the row of the first number like 1,234
	doubtfulPoints int  // 1 + the row of the first number like 1.234
}

func (s *Style) settleNumbers(top *vector.Vector) *scan.Fault {
	var seen numberEvidence
	if s.markGiven {
		seen.mark = s.number.mark
	}
	seen.addAll(top)
	doubtful := seen.doubtfulCommas
	if doubtful == 0 && (s.number.unproven || seen.currency != "" || seen.grouped) {
		doubtful = seen.doubtfulPoints
	}
	if seen.mark == 0 && doubtful > 0 {
		return s.fault(doubtful-1, top.Bytes(doubtful-1), eitherMark, sayTheMark)
	}
	isPlain := seen.mark != ',' && !seen.grouped && seen.currency == "" && !s.markGiven
	s.number = numberStyle{
		mark: seen.markSoFar(), grouped: !isPlain, currency: seen.currency,
		unproven: seen.mark == 0 && (s.number.unproven || !isPlain),
	}
	s.scale = seen.scale
	return nil
}

func (e *numberEvidence) markSoFar() byte {
	if e.mark == 0 {
		return '.'
	}
	return e.mark
}

// addAll lets the kernels pass over the numbers that have nothing new to show.
func (e *numberEvidence) addAll(top *vector.Vector) {
	var short [64]int64
	var long [len(short)]exact.Number
	for start := 0; start < len(top.Views) && (e.mark == 0 || e.currency == ""); start += len(short) {
		views, mark := top.Views[start:min(start+len(short), len(top.Views))], e.markSoFar()
		if oftenLong(views) {
			readLong(views, top.Data, mark, long[:])
			for i, n := range long[:len(views)] {
				if n.Scale == unread || n.Scale > 0 && (e.mark != mark || e.scale < min(int(n.Scale), maxSteadyScale)) {
					e.add(start+i, top.Bytes(start+i))
				}
			}
		} else if !readShort(views, mark, e.scale, short[:len(views)]) {
			for i, view := range views {
				if short[i] == unread && view.Len() > 0 {
					e.add(start+i, top.Bytes(start+i))
				}
			}
		}
	}
}

// isOldNews reports whether text is sure to show nothing, without parsing it in full.
func (e *numberEvidence) isOldNews(text []byte) bool {
	if e.mark == 0 || len(text) == 0 {
		return IsMarker(text)
	}
	bare := isDigit(text[len(text)-1]) && (isDigit(text[0]) || text[0] == '-' && isDigit(text[1]))
	return bare && (e.grouped || e.mark == ',' || bytes.IndexByte(text, 'e') > 0) || IsMarker(text)
}

func (e *numberEvidence) add(row int, text []byte) {
	if _, _, decimals, plain := readDigits(text, e.markSoFar()); plain && e.mark != 0 {
		e.scale = max(e.scale, min(decimals, maxSteadyScale))
		return
	}
	if e.isOldNews(text) {
		return
	}
	n, ok := parseWritten(text, e.markSoFar())
	if e.mark == 0 {
		switch other, comma := parseWritten(text, ','); {
		case ok && !comma:
			e.mark = '.'
		case comma && !ok:
			e.mark, n, ok = ',', other, true
		case !ok || exact.Compare(n.value, other.value) == 0:
		case n.grouped && e.doubtfulCommas == 0:
			e.doubtfulCommas = row + 1
		case !n.grouped && e.doubtfulPoints == 0:
			e.doubtfulPoints = row + 1
		}
	}
	if !ok {
		return
	}
	e.grouped = e.grouped || n.grouped
	if e.currency == "" {
		e.currency = string(n.currency)
	}
}
