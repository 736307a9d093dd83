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
	dayPattern               = 0x3030
	dateLength, clockEnd     = len("2006-01-02"), len("2006-01-02T15:04:05")
)

// pairs makes each byte of a word of digits the two-digit number that starts there.
func pairs(digits uint64) uint64 { return digits*10 + digits>>8 }

// readISODate returns the seconds to a date given as its first eight bytes and its last two.
func readISODate(first, last uint64) (seconds int64, ok bool) {
	first, last = first^monthPattern, last^dayPattern
	both := pairs(first)
	year, month, day := int(both&0xff*100+both>>16&0xff), int(both>>40&0xff), int(pairs(last)&0xff)
	ok = nonDigits(first)|nonDigits(last)|first&monthMarks == 0 && month <= 12 &&
		(uint(day-1) < uint(monthDays[month&15]) || day == 29 && daysIn(year, month) == 29)
	return daysFrom1970(year, month, day) * secondsPerDay, ok
}

// readISOTimestamp reads a date and a time with its seconds, then any fraction and offset.
func readISOTimestamp(text []byte) (m moment, ok bool) {
	m.seconds, ok = readISODate(binary.LittleEndian.Uint64(text), uint64(binary.LittleEndian.Uint16(text[8:])))
	clock := binary.LittleEndian.Uint64(text[dateLength+1:]) ^ clockPattern
	both := pairs(clock)
	hour, minute, second := both&0xff, both>>24&0xff, both>>48&0xff
	ok = ok && nonDigits(clock)|clock&clockMarks == 0 && hour < 24 && minute < 60 && second < 60 &&
		(text[dateLength] == 'T' || text[dateLength] == ' ')
	m.kind, m.seconds = vector.Timestamp, m.seconds+int64(hour*3600+minute*60+second)
	at := clockEnd
	if at < len(text) && text[at] == '.' {
		var fraction uint64
		fraction, at = digitRun(text, at+1, 0)
		digits := at - clockEnd - 1
		if digits < 1 || digits > 9 {
			return m, false
		}
		m.nanos = int64(fraction) * exact.Pow10[9-digits]
	}
	if at == len(text) {
		return m, ok
	}
	offset, known := readISOOffset(text[at:])
	m.kind, m.seconds = vector.Instant, m.seconds-offset
	return m, ok && known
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

// readDate reads an inline date of ten bytes, in any of the styles with digits alone.
func readDate(view vector.View, order dateOrder) (seconds int64, ok bool) {
	first, last := view.Words()
	if separator := first >> 16 & 0xff; separator < '0' {
		if order == noOrder || separator < '-' || first>>40&0xff != separator {
			return 0, false
		}
		day, month := first&0xffff, first>>24&0xffff
		if order == monthFirst {
			day, month = month, day
		}
		first, last = first>>48|last<<16|month<<40|monthPattern&monthMarks, day
	}
	return readISODate(first, last)
}

// readTimes is the kernel for dates and ISO timestamps. It returns the types
// that it met, a bit for each.
func readTimes(in *vector.Vector, order dateOrder, scale int, out []int64) (kinds uint, all bool) {
	// Beyond this, nanoseconds overflow; coarser units hold every year of four digits.
	limit := int64(1<<63-1)/exact.Pow10[scale] - 1
	unit, perUnit := exact.Pow10[scale], uint32(exact.Pow10[9-scale])
	all = true
	for i, view := range in.Views {
		var m moment
		var ok bool
		if length := view.Len(); length == dateLength {
			m.kind = vector.Date
			m.seconds, ok = readDate(view, order)
		} else if length >= clockEnd {
			m, ok = readISOTimestamp(in.Data[view.Offset():][:length])
		}
		out[i] = m.seconds * unit
		if m.nanos != 0 {
			out[i] += int64(uint32(m.nanos) / perUnit)
			ok = ok && uint32(m.nanos)%perUnit == 0
		}
		if !ok || m.seconds > limit || m.seconds < -limit {
			out[i], all = unread, false
			continue
		}
		kinds |= 1 << (m.kind & 15)
	}
	return kinds, all
}
