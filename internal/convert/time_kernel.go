package convert

import (
	"encoding/binary"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// Eight bytes of ISO 8601 with each digit a zero, and which bytes are not digits.
const (
	monthPattern, monthMarks = 0x2d30302d30303030, 0xff0000ff00000000 // 0000-00-
	clockPattern, clockMarks = 0x30303a30303a3030, 0x0000ff0000ff0000 // 00:00:00
	dateLength, clockEnd     = len("2006-01-02"), len("2006-01-02T15:04:05")
)

// pairs makes each byte of a word of digits the two-digit number that starts there.
func pairs(digits uint64) uint64 { return digits*10 + digits>>8 }

// month is the start and the length of the month that a date's first eight bytes name.
type month struct {
	text        uint64
	start, days int64
}

// months remembers those seen lately; twenty-one years in a row fit.
type months [256]month

// readISODate returns the seconds to a date given as its first eight bytes and its last two.
func (c *months) readISODate(first, last uint64) (seconds int64, ok bool) {
	both := pairs(first & (0x0f * eachByte))
	m := &c[byte(both>>16*12+both>>40)]
	if m.text != first {
		*m = readMonth(first)
	}
	tens, units := last&0xff-'0', last>>8-'0'
	day := 10*tens + units - 1
	return (m.start + int64(day)) * secondsPerDay, max(tens, units) < 10 && day < uint64(m.days)
}

// readMonth returns a month of no days for text that is not one.
func readMonth(text uint64) month {
	digits := text ^ monthPattern
	both := pairs(digits)
	year, number := int(both&0xff*100+both>>16&0xff), int(both>>40&0xff)
	if nonDigits(digits)|digits&monthMarks != 0 || number > 12 {
		return month{text: text}
	}
	return month{text, daysFrom1970(year, number, 1), int64(daysIn(year, number))}
}

// readISOTimestamp reads a date and a time, up to its whole seconds.
func (c *months) readISOTimestamp(text []byte) (seconds int64, ok bool) {
	text = text[:clockEnd]
	seconds, ok = c.readISODate(binary.LittleEndian.Uint64(text), uint64(binary.LittleEndian.Uint16(text[8:])))
	clock := binary.LittleEndian.Uint64(text[dateLength+1:]) ^ clockPattern
	both := pairs(clock)
	hour, minute, second := both&0xff, both>>24&0xff, both>>48&0xff
	return seconds + int64(hour*3600+minute*60+second), ok && nonDigits(clock)|clock&clockMarks == 0 &&
		hour < 24 && minute < 60 && second < 60 && (text[dateLength] == 'T' || text[dateLength] == ' ')
}

// readISOTail returns what a timestamp's fraction and offset add to it, times 10^scale.
func readISOTail(text []byte, scale int) (added int64, kind vector.Type, ok bool) {
	at := clockEnd
	if text[at] == '.' {
		var fraction uint64
		fraction, at = digitRun(text, at+1, 0)
		digits := at - clockEnd - 1
		if digits < 1 || digits > 9 {
			return 0, 0, false
		}
		if added = int64(fraction) * exact.Pow10[max(scale-digits, 0)]; digits > scale {
			zeros := exact.Pow10[digits-scale]
			if added%zeros != 0 {
				return 0, 0, false
			}
			added /= zeros
		}
	}
	if at == len(text) {
		return added, vector.Timestamp, true
	}
	offset, ok := readISOOffset(text[at:])
	return added - offset*exact.Pow10[scale], vector.Instant, ok
}

func readISOOffset(text []byte) (seconds int64, ok bool) {
	if len(text) != len("+07:00") {
		return 0, len(text) == 1 && text[0] == 'Z'
	}
	digits := (uint64(binary.LittleEndian.Uint32(text[1:])) | uint64(text[5])<<32) ^ clockPattern&(1<<40-1)
	hours, minutes := pairs(digits)&0xff, pairs(digits)>>24&0xff
	// The comma lies between the two signs.
	sign := ',' - int64(text[0])
	ok = nonDigits(digits)|digits&clockMarks == 0 && hours < 24 && minutes < 60 && sign*sign == 1
	return sign * int64(hours*3600+minutes*60), ok
}

// inISOOrder returns the words of an inline date of ten bytes that ends in its
// year, as ISO 8601 has them, or zeros for other text.
func inISOOrder(first, last uint64, order dateOrder) (uint64, uint64) {
	if separator := first >> 16 & 0xff; order == noOrder || separator < '-' || first>>40&0xff != separator {
		return 0, 0
	}
	day, month := first&0xffff, first>>24&0xffff
	if order == monthFirst {
		day, month = month, day
	}
	return first>>48 | last<<16 | month<<40 | monthPattern&monthMarks, day
}

// readTimes is the kernel for dates and ISO timestamps. It returns the types
// that it met, a bit for each.
func (c *months) readTimes(in *vector.Vector, order dateOrder, scale int, out []int64) (kinds uint, all bool) {
	// Beyond this, nanoseconds overflow; coarser units hold every year of four digits.
	limit := int64(1<<63-1)/exact.Pow10[scale] - 2*secondsPerDay
	unit := exact.Pow10[scale]
	all, out = true, out[:len(in.Views)]
	for i, view := range in.Views {
		var seconds, fraction int64
		kind, ok := vector.Date, false
		if length := view.Len(); length == dateLength {
			first, last := view.Words()
			if byte(first>>16) < '0' {
				first, last = inISOOrder(first, last, order)
			}
			seconds, ok = c.readISODate(first, last)
		} else if length >= clockEnd {
			text := in.Data[view.Offset():][:length]
			seconds, ok = c.readISOTimestamp(text)
			if kind = vector.Timestamp; ok && length > clockEnd {
				fraction, kind, ok = readISOTail(text, scale)
			}
		}
		if !ok || seconds > limit || seconds < -limit {
			out[i], all = unread, false
			continue
		}
		out[i] = seconds*unit + fraction
		kinds |= 1 << (kind & 15)
	}
	return kinds, all
}
