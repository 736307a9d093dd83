package convert

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/groupby-dev/groupby/internal/vector"
)

func timeAt(v *vector.Vector, i int) time.Time {
	return time.Unix(vector.SplitSeconds(Typed(v, new(vector.Vector)).Number(i)))
}

func TestTimesMatchPackageTime(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for layout, order := range map[string]string{
		time.DateOnly: "", time.DateTime: "", time.RFC3339: "", time.RFC3339Nano: "", "2006-01-02T15:04:05.000Z0700": "",
		"2006-01-02 15:04": "", "2006-01-02 15:04:05.000000": "", "2006/01/02": "", "2 Jan 2006": "", "January 2, 2006": "", "02/Jan/2006:15:04:05 -0700": "",
		"02/01/2006": "dmy", "02.01.2006 15:04": "dmy", "01/02/2006": "mdy", "1/2/2006 3:04:05 PM": "mdy", "1/2/2006": "mdy",
	} {
		style, _ := Settle("x", vector.AsTime, nil, false, Options{DateOrder: order})
		c := style.NewConverter()
		for round := range 40 {
			texts, reach := make([]string, 50), []int64{2e9, 6e10}[round/20]
			for i := range texts {
				zone := time.FixedZone("", 900*r.IntN(2)*(r.IntN(97)-48))
				texts[i] = time.Unix(r.Int64N(2*reach)-reach, r.Int64N(1000)*[]int64{1e6, 999999}[round/10%2]).In(zone).Format(layout)
			}
			out, faults := c.Convert(column(texts...))
			for i, text := range texts {
				if want, _ := time.Parse(layout, text); len(faults) > 0 || !timeAt(out, i).Equal(want) {
					t.Fatalf("%q: got %v, %v", text, timeAt(out, i), faults)
				}
			}
		}
	}
}

// FuzzTime checks the kernel against the parser, and that against package time.
func FuzzTime(f *testing.F) {
	for _, seed := range []string{"2024-02-29", "31/01/2024", "2024-03-01T14:05:09.123+05:30", "1900-02-29 23:59:59", "5 May 2024 1:00 pm"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, ok := parseMoment([]byte(text), dayFirst)
		var nanos [1]int64
		kinds, read := new(months).readTimes(column(text), dayFirst, 9, nanos[:])
		if read && (!ok || kinds != 1<<m.kind || nanos[0] != m.seconds*1e9+m.nanos) {
			t.Fatalf("%q: the kernel read %d, the parser %v, %v", text, nanos[0], m, ok)
		}
		for _, layout := range []string{time.DateOnly, time.DateTime, time.RFC3339Nano, "02/01/2006", "2 Jan 2006"} {
			want, err := time.Parse(layout, text)
			_, offset := want.Zone()
			if err == nil && want.Format(layout) == text && max(offset, -offset) < secondsPerDay && (!ok || !time.Unix(m.seconds, m.nanos).Equal(want)) {
				t.Fatalf("%q: got %v, %v", text, m, ok)
			}
		}
		if _, err := time.Parse(time.DateOnly, text); ok && err != nil && len(text) == dateLength && read && text[4] == '-' {
			t.Fatalf("%q is no date", text)
		}
	})
}
