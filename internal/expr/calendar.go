package expr

import (
	"fmt"
	"time"

	"github.com/groupby-dev/groupby/internal/vector"
)

// calendar knows the buckets of one unit. A bucket is the number that year and
// weekday give and, for the other units, the seconds to a moment within it.
type calendar struct {
	unit      string
	timeOfDay bool
	text      []byte
}

func (c *calendar) tickSeconds() int64 {
	switch c.unit {
	case "minute":
		return 60
	case "hour":
		return 60 * 60
	}
	return secondsPerDay
}

func (c *calendar) bucketOf(tick int64) int64 {
	seconds := tick * c.tickSeconds()
	moment := time.Unix(seconds, 0).UTC()
	weekday := int64(moment.Weekday()+6)%7 + 1
	switch c.unit {
	case "year":
		return int64(moment.Year())
	case "weekday":
		return weekday
	case "quarter":
		return time.Date(moment.Year(), (moment.Month()-1)/3*3+1, 1, 0, 0, 0, 0, time.UTC).Unix()
	case "month":
		return seconds - int64(moment.Day()-1)*secondsPerDay
	case "week":
		// A week belongs to the year of its Thursday.
		return seconds + (4-weekday)*secondsPerDay
	}
	return seconds
}

// newDict returns a dictionary with only the missing bucket.
func (c *calendar) newDict() *vector.Vector {
	dict := new(vector.Vector)
	switch c.unit {
	case "year", "weekday":
		dict.Reset(vector.Integer, vector.Ints, 0)
	case "day":
		dict.Reset(vector.Date, vector.Ints, 0)
	}
	dict.AppendMissing()
	return dict
}

func (c *calendar) appendBucket(dict *vector.Vector, bucket int64) {
	if dict.Layout == vector.Ints {
		dict.Ints = append(dict.Ints, bucket)
		return
	}
	value := vector.Vector{Type: vector.Timestamp, Layout: vector.Ints, Ints: []int64{bucket}}
	if c.timeOfDay {
		value.Type = vector.Time
	}
	c.text = value.AppendPrinted(c.text[:0], 0)
	without := func(tail string) []byte { return c.text[:len(c.text)-len(tail)] }
	switch moment := time.Unix(bucket, 0).UTC(); c.unit {
	case "minute":
		dict.AppendBytes(without(":05"))
	case "hour":
		dict.AppendBytes(without(":04:05"))
	case "month":
		dict.AppendBytes(without("-02T15:04:05"))
	case "quarter":
		dict.AppendBytes(fmt.Appendf(without("01-02T15:04:05"), "Q%d", (moment.Month()+2)/3))
	case "week":
		dict.AppendBytes(fmt.Appendf(without("01-02T15:04:05"), "W%02d", (moment.YearDay()+6)/7))
	}
}

// bucketExample returns a value of a function that gives dates or periods, and "" for others.
func bucketExample(unit string) string {
	return map[string]string{
		"quarter": "2024-Q1", "month": "2024-03", "week": "2024-W09",
		"day": "2024-03-01", "hour": "2024-03-01T14", "minute": "2024-03-01T14:05",
	}[unit]
}
