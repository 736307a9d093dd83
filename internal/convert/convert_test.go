package convert

import (
	"math"
	"strings"
	"testing"

	"github.com/groupby-dev/groupby/internal/vector"
)

// show prints a vector's rows between bars.
func show(v *vector.Vector) string {
	v = v.Flat(new(vector.Vector))
	rows := make([]string, v.Len())
	for i := range rows {
		if !v.IsMissing(i) {
			rows[i] = string(v.AppendPrinted(nil, i))
		}
	}
	return strings.Join(rows, "|")
}

func TestStyles(t *testing.T) {
	const number, date, ordered = vector.AsNumber, vector.AsTime, vector.AsOrdered
	for _, test := range []struct {
		form        vector.Form
		top, later  string
		semicolons  bool
		opts        Options
		want, fault string
	}{
		{form: number, top: "1.5|010|1.5e2|-0| 7 |+3|.5", want: "1.5|10|150|0|7|3|0.5"},
		{form: number, top: `NaN|n/a|#N/A|NULL|none|\N||-Infinity|1e999`, want: "|||||||-Inf|Inf"},
		{form: number, top: "1|about 5", fault: `"about 5" is not a number`},
		{form: number, top: "$1,200.50|$3|-$2|$-4|5", want: "1200.5|3|-2|-4|5"},
		{form: number, top: "-1.250,00|-3,1|1.000", want: "-1250|-3.1|1000"},
		{form: number, top: "1 234,5 €|2\u00a0000 €", want: "1234.5|2000"},
		{form: number, top: "1,234|1,234,567", want: "1234|1234567"},
		{form: number, top: "1,234|0,123", want: "1.234|0.123"},
		{form: number, top: "1,234|2.5", want: "1234|2.5"},
		{form: number, top: "1.250|980", want: "1.25|980"},
		{form: number, top: "1.250|0.125", semicolons: true, want: "1.25|0.125"},
		{form: number, top: "1.250|980", semicolons: true, fault: "--decimal-point"},
		{form: number, top: "980", later: "1.250", semicolons: true, fault: "--decimal-point"},
		{form: number, top: "980", later: "1.000", semicolons: true, fault: "--decimal-point"},
		{form: number, top: "980", later: "1.25", semicolons: true, want: "980|1.25"},
		{form: number, top: "1,234|2,500", fault: "--decimal-comma"},
		{form: number, top: "1.250 €", fault: "--decimal-comma"},
		{form: number, top: "$5", later: "$1,234", fault: "--decimal-comma"},
		{form: number, top: "1,234|2,500", opts: Options{DecimalMark: ','}, want: "1.234|2.5"},
		{form: number, top: "1,234|2,500", opts: Options{DecimalMark: '.'}, want: "1234|2500"},
		{form: number, top: "1.5", later: "1,234", fault: "--decimal-point"},
		{form: number, top: "1,5", later: "1.5", fault: "--decimal-point"},
		{form: number, top: "$1|€2", fault: "another currency"},
		{form: number, top: "1,23,4", fault: "is not a number"},
		{form: number, top: "-999|1,234|-|1,5", opts: Options{Nulls: []string{"-999", "-"}}, want: "|1.234||1.5"},
		{form: date, top: "03/04/2024|31/01/2024|1/2/2024|NA", want: "2024-04-03|2024-01-31|2024-02-01|"},
		{form: date, top: "03/04/2024|1/31/2024 2:05 PM", want: "2024-03-04T00:00:00|2024-01-31T14:05:00"},
		{form: date, top: "03.04.2024|2024/01/31|31 Jan 2024|Sept 5, 2024", want: "2024-04-03|2024-01-31|2024-01-31|2024-09-05"},
		{form: date, top: "03/04/2024|05/06/2024", fault: "--date-order"},
		{form: date, top: "01/01/2024", later: "05/06/2024", fault: "--date-order"},
		{form: date, top: "31/01/2024", later: "01/31/2024", fault: "--date-order mdy"},
		{form: date, top: "03/04/2024", opts: Options{DateOrder: "mdy"}, want: "2024-03-04"},
		{form: date, top: "2023-02-29", fault: "is not a date"},
		{form: date, top: "2024-01-01T00:30:00+01:00|2024-01-01 00:30:00.25", want: "2023-12-31T23:30:00Z|2024-01-01T00:30:00.25"},
		{form: date, top: "14:05|9:00:01", want: "14:05:00|09:00:01"},
		{form: ordered, top: "NA|9|100|inf", want: "|9|100|Inf"},
		{form: ordered, top: "NA|Infinity|b|", want: "NA|Infinity|b|"},
		{form: ordered, top: "31/01/2024|null", want: "2024-01-31|"},
		{form: ordered, top: "9|100|soon", fault: "text(x)"},
		{form: ordered, top: "soon", later: "9", fault: "soon"},
		{form: ordered, top: "soon", later: "March 3, 2024", fault: "text(x)"},
		{form: ordered, top: "NA", later: "2|x", fault: "text(x)"},
		{form: ordered, top: "NA", later: "2", want: "|2"},
		{form: vector.AsWritten, top: "NA|?|a rather long marker", opts: Options{Nulls: []string{"?", "a rather long marker"}}, want: "NA||"},
	} {
		all := strings.Split(test.top, "|")
		style, fault := Settle("x", test.form, column(all...), test.semicolons, test.opts)
		if test.later != "" {
			all = append(all, strings.Split(test.later, "|")...)
		}
		var got string
		if fault == nil {
			out, faults := style.NewConverter().Convert(column(all...))
			if got = show(out); len(faults) > 0 {
				fault = &faults[0]
			}
		}
		if (fault != nil) != (test.fault != "") || fault != nil && !strings.Contains(fault.Error(), test.fault) || fault == nil && got != test.want {
			t.Errorf("%q then %q: got %q, %v; want %q, %q", test.top, test.later, got, fault, test.want, test.fault)
		}
	}
}

func TestFaultsAndMarkersAreCountedOnce(t *testing.T) {
	c := plainConverter(vector.AsNumber)
	out, faults := c.Convert(column("x", "NA", "1", "2.125", "y", "null"))
	if show(out) != "||1|2.125||" || len(faults) != 2 || faults[0].Row != 0 || faults[1].Row != 4 || c.Markers() != 2 {
		t.Errorf("got %q, %v and %d markers", show(out), faults, c.Markers())
	}
	if out, _ = c.Convert(column("4")); out.Layout != vector.Ints || out.Scale != 3 {
		t.Errorf("the next batch has layout %d and scale %d", out.Layout, out.Scale)
	}
}

func TestOnlyMarkersAreOfTypeMarker(t *testing.T) {
	style, _ := Settle("x", vector.AsOrdered, column(""), false, Options{})
	if out, _ := style.NewConverter().Convert(column("NA", "")); out.Type != vector.Marker || show(out) != "NA|" {
		t.Errorf("got %q of type %d", show(out), out.Type)
	}
}

func TestTypedColumns(t *testing.T) {
	floats := &vector.Vector{Type: vector.Float64, Layout: vector.Floats, Floats: []float64{1, 2, 3, math.NaN(), 5, 6, 7, 8, 9}}
	bools := &vector.Vector{Type: vector.Bool, Layout: vector.Ints, Ints: []int64{1, 0}}
	dates := &vector.Vector{Type: vector.Date, Layout: vector.Ints, Ints: []int64{0}}
	coded := &vector.Vector{Layout: vector.Codes, Codes: []uint32{1, 0, 1}, Dict: column("2024-01-02", "2024-03-04", "unused")}
	for _, test := range []struct {
		form   vector.Form
		in     *vector.Vector
		want   string
		faults int
	}{
		{vector.AsNumber, floats, "1|2|3||5|6|7|8|9", 0},
		{vector.AsNumber, bools, "1|0", 0},
		{vector.AsOrdered, bools, "true|false", 0},
		{vector.AsNumber, dates, "", 1},
		{vector.AsTime, bools, "|", 2},
		{vector.AsOrdered, column("10", "9", "x"), "10|9|x", 0},
		{vector.AsTime, coded, "2024-03-04|2024-01-02|2024-03-04", 0},
		{vector.AsNumber, coded, "||", 3},
	} {
		if out, faults := plainConverter(test.form).Convert(test.in); show(out) != test.want || len(faults) != test.faults {
			t.Errorf("%q in form %d: got %q and %v", show(test.in), test.form, show(out), faults)
		}
	}
}

func TestTypedReadsPrintedFormsBack(t *testing.T) {
	for kind, printed := range map[vector.Type]string{
		vector.Bool:      "true||false",
		vector.Integer:   "-7|18446744073709551615",
		vector.Decimal:   "0.1||NaN|-Inf|1e+300",
		vector.Float32:   "0.1|NaN|",
		vector.Float64:   "1e-7|Inf",
		vector.Date:      "-0044-03-15|+12345-01-01|",
		vector.Time:      "24:00:00|01:02:03.5",
		vector.Timestamp: "9999-12-31T23:59:59.999999999",
		vector.Instant:   "1969-12-31T23:59:59.25Z",
	} {
		in := column(strings.Split(printed, "|")...)
		in.Type = kind
		if out := Typed(in, new(vector.Vector)); out.Layout == vector.Views || out.Type != kind || show(out) != printed {
			t.Errorf("%s %q came back as %q", kind, printed, show(out))
		}
	}
}
