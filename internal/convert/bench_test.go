package convert

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/groupby-dev/groupby/internal/vector"
)

func BenchmarkConvert(b *testing.B) {
	const rows = 1 << 15 // too many for the branch predictor to learn
	r := rand.New(rand.NewPCG(1, 1))
	moment := func(layout string) func() string {
		return func() string { return time.Unix(1.7e9+r.Int64N(6e7), r.Int64N(1e9)).UTC().Format(layout) }
	}
	money := func(format string) func() string {
		return func() string {
			if r.IntN(2) == 0 {
				return fmt.Sprintf(format, fmt.Sprint(r.IntN(1000)), r.IntN(100))
			}
			return fmt.Sprintf(format, fmt.Sprintf("%d,%03d", 1+r.IntN(200), r.IntN(1000)), r.IntN(100))
		}
	}
	for _, test := range []struct {
		name string
		form vector.Form
		text func() string
	}{
		{"decimals", vector.AsNumber, func() string { return fmt.Sprintf("%.2f", 100*r.NormFloat64()) }},
		{"gaps", vector.AsNumber, func() string { return []string{"", "1.5", "27", "3.25", "4"}[r.IntN(5)] }},
		{"markers", vector.AsNumber, func() string { return []string{"NA", "1.5", "27", "3.25", "4"}[r.IntN(5)] }},
		{"commas", vector.AsNumber, func() string { return fmt.Sprintf("%d,%02d", r.IntN(1000), r.IntN(100)) }},
		{"thousands", vector.AsNumber, money("%s.%02d")},
		{"currency", vector.AsNumber, money("$%s.%02d")},
		{"long", vector.AsNumber, func() string { return fmt.Sprint(1.7e12 + r.Int64N(1e9)) }},
		{"floats", vector.AsNumber, func() string { return fmt.Sprint(100 * r.NormFloat64()) }},
		{"exponents", vector.AsNumber, func() string { return fmt.Sprintf("%.6e", 100*r.NormFloat64()) }},
		{"dates", vector.AsTime, moment(time.DateOnly)},
		{"timestamps", vector.AsTime, moment(time.DateTime)},
		{"instants", vector.AsTime, moment("2006-01-02T15:04:05.000Z")},
		{"local", vector.AsTime, moment("1/2/2006 15:04")},
		{"words", vector.AsOrdered, func() string { return fmt.Sprint("id", r.IntN(1000)) }},
		{"hex", vector.AsOrdered, func() string { return fmt.Sprintf("%016x-%x", r.Uint64(), r.Uint64()) }},
	} {
		in := new(vector.Vector)
		for range rows {
			in.Append(column(test.text()))
		}
		style, _ := Settle("x", test.form, in, false, Options{})
		c := style.NewConverter()
		for name, work := range map[string]func(){
			"settle":  func() { _, _ = Settle("x", test.form, in, false, Options{}) },
			"convert": func() { c.Convert(in) },
		} {
			b.Run(name+"/"+test.name, func(b *testing.B) {
				for b.Loop() {
					work()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/row")
			})
		}
	}
}
