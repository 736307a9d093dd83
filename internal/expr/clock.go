package expr

import (
	"math"
	"time"
	_ "time/tzdata" // for machines that have no zone files

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// The offsets of a zone are cached for spans of 2^spanBits seconds, a day and a
// half, so that few spans hold a change; cachedSpans of them cover eight years.
const (
	spanBits    = 17
	cachedSpans = 2048
)

// A wallClock shows instants as the clocks of a zone do.
type wallClock struct {
	zone    *time.Location
	periods []period
	shown   []int64
}

// period is a stretch of time in which a zone has one offset.
type period struct{ start, end, offset int64 }

// matters reports whether values of the two types compare differently than their numbers do.
func (c *wallClock) matters(a, b vector.Type) bool {
	return c.zone != time.UTC && (a == vector.Instant) != (b == vector.Instant)
}

func (c *wallClock) offset(seconds int64) int64 {
	if c.zone == time.UTC {
		return 0
	}
	if c.periods == nil {
		c.periods = make([]period, cachedSpans)
	}
	p := &c.periods[seconds>>spanBits&(cachedSpans-1)]
	if seconds < p.start || seconds >= p.end {
		moment := time.Unix(seconds, 0).In(c.zone)
		_, offset := moment.Zone()
		start, end := moment.ZoneBounds()
		if *p = (period{start.Unix(), end.Unix(), int64(offset)}); end.IsZero() {
			p.end = math.MaxInt64
		}
	}
	return p.offset
}

func (c *wallClock) show(instant exact.Number) exact.Number {
	seconds, _ := vector.SplitSeconds(instant)
	return exact.Add(instant, exact.Decimal(c.offset(seconds), 0))
}

// showAll is show for a column of Ints. The few times within hours of the
// limits of an int64 stop at those limits.
func (c *wallClock) showAll(in *vector.Vector) []int64 {
	if c.zone == time.UTC {
		return in.Ints
	}
	c.shown = vector.Sized(c.shown[:0], len(in.Ints))
	unit := exact.Pow10[in.Scale]
	for i, value := range in.Ints {
		shift := c.offset(floorDiv(value, unit)) * unit
		c.shown[i] = min(max(value, math.MinInt64-min(shift, 0)), math.MaxInt64-max(shift, 0)) + shift
	}
	return c.shown
}

func floorDiv(x, unit int64) int64 { return x/unit + x%unit>>63 }
