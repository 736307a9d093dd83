package convert

import (
	"bytes"
	"time"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

const secondsPerDay = 24 * 60 * 60

// dateOrder says how to read a date that starts with two small numbers.
type dateOrder uint8

const (
	noOrder dateOrder = iota
	dayFirst
	monthFirst
)

// moment is a date, a time of day or both.
type moment struct {
	seconds, nanos int64
	kind           vector.Type
}

func (m moment) number() exact.Number {
	if m.nanos == 0 {
		return exact.Decimal(m.seconds, 0)
	}
	fraction, scale := m.nanos, 9
	for fraction%1000 == 0 {
		fraction, scale = fraction/1000, scale-3
	}
	coef, _ := exact.Int128From(m.seconds).MulPow10(scale)
	return exact.Number{Coef: coef.Add(exact.Int128From(fraction)), Scale: int64(scale)}
}

// ParseTime reads an ISO 8601 date, time of day or both, as seconds.
func ParseTime(text []byte) (exact.Number, vector.Type, bool) {
	m, ok := parseMoment(text, noOrder)
	// Other styles have a month's name or slashes where ISO has a hyphen.
	_, rest := cutDigits(bytes.TrimLeft(text, " +-"))
	isISO := len(rest) > 1 && (rest[0] == '-' || rest[0] == ':') && isDigit(rest[1])
	return m.number(), m.kind, ok && isISO
}

// A cursor reads the parts of a date. Once one is wrong, it stays failed.
type cursor struct {
	rest   []byte
	failed bool
}

func (c *cursor) require(ok bool) { c.failed = c.failed || !ok }

// skip passes over one byte, if it is among the choices, and returns it.
func (c *cursor) skip(choices string) byte {
	for i := 0; i < len(choices) && len(c.rest) > 0; i++ {
		if c.rest[0] == choices[i] {
			c.rest = c.rest[1:]
			return choices[i]
		}
	}
	return 0
}

func (c *cursor) skipWord(word string) bool {
	found := len(c.rest) >= len(word) && bytes.EqualFold(c.rest[:len(word)], []byte(word))
	if found {
		c.rest = c.rest[len(word):]
	}
	return found
}

func (c *cursor) atDigit() bool { return len(c.rest) > 0 && isDigit(c.rest[0]) }

// number reads from fewest to most digits.
func (c *cursor) number(fewest, most int) int {
	digits, _ := cutDigits(c.rest[:min(most, len(c.rest))])
	c.require(len(digits) >= fewest)
	c.rest = c.rest[len(digits):]
	return wholeNumber(digits)
}

// monthName reads an English month, whole or cut to three letters.
func (c *cursor) monthName() int {
	for month := time.January; month <= time.December; month++ {
		if name := month.String(); len(c.rest) > 0 && c.rest[0]&^0x20 == name[0] && (c.skipWord(name) || c.skipWord(name[:3])) {
			if month == time.September {
				c.skip("tT")
			}
			return int(month)
		}
	}
	c.failed = true
	return 0
}

// parseMoment reads a date in any style, a time of day, or both. With noOrder
// it refuses a date that starts with two small numbers.
func parseMoment(text []byte, order dateOrder) (m moment, ok bool) {
	c := cursor{rest: bytes.TrimSpace(text)}
	if digits, rest := cutDigits(c.rest); len(digits) <= 2 && len(rest) > 0 && rest[0] == ':' {
		m.kind = vector.Time
		m.seconds, m.nanos = c.clock()
		return m, !c.failed && len(c.rest) == 0
	}
	year, month, day := c.date(order)
	if c.failed || month < 1 || month > 12 || day < 1 || day > daysIn(year, month) {
		return m, false
	}
	m.kind, m.seconds = vector.Date, daysFrom1970(year, month, day)*secondsPerDay
	if len(c.rest) > 0 {
		c.skip(",")
		c.require(c.skip("Tt :") != 0)
		seconds, nanos := c.clock()
		m.kind, m.seconds, m.nanos = vector.Timestamp, m.seconds+seconds, nanos
	}
	if len(c.rest) > 0 {
		m.kind, m.seconds = vector.Instant, m.seconds-c.offset()
	}
	return m, !c.failed && len(c.rest) == 0
}

func (c *cursor) date(order dateOrder) (year, month, day int) {
	sign := c.skip("+-")
	digits, _ := cutDigits(c.rest)
	switch {
	case sign != 0:
		if year = c.number(4, 9); sign == '-' {
			year = -year
		}
	case len(digits) == 4:
		year = c.number(4, 4)
	case len(digits) == 8 && (string(digits[:2]) == "19" || string(digits[:2]) == "20"):
		return c.number(4, 4), c.number(2, 2), c.number(2, 2) // no other order gives a month and a likely year
	case len(digits) == 0:
		month = c.monthName()
		c.require(c.skip(" ") != 0)
		day = c.number(1, 2)
		c.skip(",")
		c.require(c.skip(" ") != 0)
		return c.number(4, 4), month, day
	default:
		return c.dateEndingInYear(order)
	}
	separator := c.skip("-/.")
	month = c.number(1, 2)
	c.require(separator != 0 && c.skip("-/.") == separator)
	return year, month, c.number(1, 2)
}

func (c *cursor) dateEndingInYear(order dateOrder) (year, month, day int) {
	day = c.number(1, 2)
	separator := c.skip("-/. ")
	if c.atDigit() {
		c.require(order != noOrder && separator != ' ')
		if month = c.number(1, 2); order == monthFirst {
			day, month = month, day
		}
	} else {
		month = c.monthName()
	}
	c.require(separator != 0 && c.skip("-/. ") == separator)
	return c.number(4, 4), month, day
}

func (c *cursor) clock() (seconds, nanos int64) {
	hour, minute, second := c.number(1, 2), 0, 0
	if c.skip(":") != 0 {
		minute = c.number(2, 2)
		if c.skip(":") != 0 {
			second = c.number(2, 2)
			nanos = c.fraction()
		}
	}
	before := c.rest
	c.skip(" ")
	switch {
	case c.skipWord("am"):
		c.require(hour >= 1 && hour <= 12)
		hour %= 12
	case c.skipWord("pm"):
		c.require(hour >= 1 && hour <= 12)
		hour = hour%12 + 12
	default:
		c.rest = before
	}
	seconds = int64(hour*3600 + minute*60 + second)
	c.require(minute < 60 && second < 60 && (hour < 24 || seconds == secondsPerDay && nanos == 0))
	return seconds, nanos
}

func (c *cursor) fraction() (nanos int64) {
	if c.skip(".,") == 0 {
		return 0
	}
	before := len(c.rest)
	nanos = int64(c.number(1, 9))
	return nanos * exact.Pow10[9-(before-len(c.rest))]
}

// offset reads a zone's distance from UTC, in seconds.
func (c *cursor) offset() int64 {
	c.skip(" ")
	if c.skip("Zz") != 0 || (c.skipWord("UTC") || c.skipWord("GMT")) && len(c.rest) == 0 {
		return 0
	}
	sign := c.skip("+-")
	hours, minutes := c.number(2, 2), 0
	if c.skip(":") != 0 || c.atDigit() {
		minutes = c.number(2, 2)
	}
	c.require(sign != 0 && hours < 24 && minutes < 60)
	if sign == '-' {
		return -int64(hours*3600 + minutes*60)
	}
	return int64(hours*3600 + minutes*60)
}

var monthDays = [16]uint8{0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

func daysIn(year, month int) int {
	if month == 2 && year%4 == 0 && (year%100 != 0 || year%400 == 0) {
		return 29
	}
	return int(monthDays[month&15])
}

// daysFrom1970 is several times as fast as time.Date. It counts in years that
// start in March, from so long ago that none is negative.
func daysFrom1970(year, month, day int) int64 {
	const eras, daysPerEra, daysBefore1970 = 1 << 22, 146097, 719468
	early := (month - 3) >> 63
	y, m := uint64(year+early+400*eras), uint64(month-3+early&12)
	return int64(365*y+y/4-y/100+y/400+(979*m+15)>>5) + int64(day-1) - (eras*daysPerEra + daysBefore1970)
}
