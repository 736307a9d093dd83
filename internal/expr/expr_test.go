package expr

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

// table is named columns, which it hands over as a reader would.
type table struct {
	names   []string
	columns []*vector.Vector
}

// texts returns the rows between the bars, as CSV text: an empty one is missing.
func texts(rows string) *vector.Vector {
	v := new(vector.Vector)
	for text := range strings.SplitSeq(rows, "|") {
		if text == "" {
			v.AppendMissing()
		} else {
			v.AppendBytes([]byte(text))
		}
	}
	return v
}

// typedColumn returns the rows as a Parquet column of that type.
func typedColumn(t vector.Type, rows string) *vector.Vector {
	v := texts(rows)
	v.Type = t
	return convert.Typed(v, new(vector.Vector))
}

// coded returns v with a dictionary, whose entries are in another order.
func coded(v *vector.Vector) *vector.Vector {
	codes, dict := vector.Span(nil, 0, v.Len()), new(vector.Vector)
	slices.Reverse(codes)
	dict.Take(v, codes)
	return &vector.Vector{Type: v.Type, Layout: vector.Codes, Scale: v.Scale, Codes: codes, Dict: dict}
}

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

func (t table) read(wanted []scan.Column) ([]*vector.Vector, error) {
	var inputs []*vector.Vector
	for _, column := range wanted {
		position, err := usage.FindColumn(t.names, column.Name)
		if column.Origin == scan.FileName {
			position, err = 0, nil
		}
		if err != nil {
			return nil, err
		}
		var top *vector.Vector
		if t.columns[position].Type == vector.Text {
			top = t.columns[position]
		}
		style, fault := convert.Settle(column.Name, column.Form, top, false, convert.Options{})
		if fault != nil {
			return nil, fault
		}
		v, faults := style.NewConverter().Convert(t.columns[position])
		if len(faults) > 0 {
			return nil, &faults[0]
		}
		inputs = append(inputs, v)
	}
	return inputs, nil
}

func (t table) evaluate(text string, form vector.Form, zone *time.Location) (string, error) {
	node, err := Parse(text, t.names)
	if err != nil {
		return "", err
	}
	program := NewProgram(zone, convert.Options{})
	if _, err = program.Add(node, form); err != nil {
		return "", err
	}
	inputs, err := t.read(program.Inputs())
	if err != nil {
		return "", err
	}
	outputs, err := program.NewEvaluator().Eval(inputs, t.columns[0].Len())
	if err != nil {
		return "", err
	}
	return show(outputs[0]), nil
}

func sample() table {
	var t table
	add := func(name string, v *vector.Vector) { t.names, t.columns = append(t.names, name), append(t.columns, v) }
	add("n", texts("10|-2.5|9|"))
	add("m", texts("3|0|10|1"))
	add("s", texts("East|Überlandleitungsmast|a_b%|"))
	add("d", texts("2024-03-01|2021-01-03|1969-12-31|"))
	add("ts", texts("2024-03-31T00:30:00Z|2024-03-31T01:30:05.5Z|2024-10-27T02:30:00+01:00|"))
	add("mixed", texts("2024-03-01T23:30:00Z|2024-03-01T23:30:00|2024-03-01|"))
	add("euro", texts("1.234,5|unknown|2|NA"))
	add("flag", texts("TRUE|no|NA|1"))
	add("Unit Price", texts("1|2|3|4"))
	add("f", typedColumn(vector.Float64, "0.1|0.3|2.675|NaN"))
	add("f32", typedColumn(vector.Float32, "0.1|0.5|1|"))
	add("i", typedColumn(vector.Integer, "7|9223372036854775807|-9223372036854775808|"))
	add("t", typedColumn(vector.Time, "14:05:09|00:00:00|23:59:59|"))
	return t
}

func TestValues(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	plain, withCodes := sample(), sample()
	for i, column := range withCodes.columns {
		withCodes.columns[i] = coded(column)
	}
	for text, want := range map[string]string{
		"unit price":                      "1|2|3|4",
		`"Unit Price" * 0.1 + 0.2`:        "0.3|0.4|0.5|0.6",
		"-n + 2 * m":                      "-4|2.5|11|",
		"n / m":                           "3.3333333333333335||0.9|",
		"n % m":                           "1||9|",
		"i * 10 - 1":                      "69|92233720368547758069|-92233720368547758081|",
		"abs(i)":                          "7|9223372036854775807|9223372036854775808|",
		"bin(n, 2)":                       "10|-4|8|",
		"bin(f, 0.1)":                     "0.1|0.3|2.6|",
		"round(n)":                        "10|-3|9|",
		"round(n, -1)":                    "10|0|10|",
		"round(f, 2)":                     "0.1|0.3|2.67|",
		"f = 0.1":                         "true|false|false|",
		"f32 = 0.1":                       "true|false|false|",
		"n > m":                           "true|false|false|",
		"n > '5'":                         "false|false|true|",
		"i >= '10'":                       "false|true|false|",
		"i = 'x'":                         "false|false|false|",
		"n not between -3 and 9":          "true|false|false|",
		"n in (9, null)":                  "||true|",
		"s in ('East', '2024-01-01')":     "true|false|false|",
		"n is null or n > 9":              "true|false|false|true",
		"n > 0 and m > 5":                 "false|false|true|false",
		"not flag":                        "false|true||false",
		"flag = true":                     "true|false||true",
		"lower(s)":                        "east|überlandleitungsmast|a_b%|",
		"upper(s)":                        "EAST|ÜBERLANDLEITUNGSMAST|A_B%|",
		"substr(s, 2, 2)":                 "as|be|_b|",
		"substr(s, -3)":                   "ast|ast|_b%|",
		"extract(s, '(.)st$')":            "a|a||",
		"extract(d, '[0-9]+') + 1":        "2025|2022|1970|",
		"s like '%ast'":                   "true|true|false|",
		"s like '_ber%'":                  "false|true|false|",
		"s not like '%!%' escape '!'":     "true|true|false|",
		"coalesce(s, 'none')":             "East|Überlandleitungsmast|a_b%|none",
		"coalesce(n, m) * 2":              "20|-5|18|2",
		"if(n > 9, 'high', m)":            "high|0|10|1",
		"if(m > 1, f, 0) * 1":             "0.1|0|2.675|0",
		"if(m > 1, 1)":                    "1||1|",
		"if(euro = 'unknown', 0, euro)*2": "2469|0|4|",
		"euro != 'unknown' and euro > 5":  "true|false|false|",
		"year(d)":                         "2024|2021|1969|",
		"quarter(d)":                      "2024-Q1|2021-Q1|1969-Q4|",
		"month(d)":                        "2024-03|2021-01|1969-12|",
		"week(d)":                         "2024-W09|2020-W53|1970-W01|",
		"weekday(d)":                      "5|7|3|",
		"month(d) = '2024-03'":            "true|false|false|",
		"year(d) = '2021'":                "false|true|false|",
		"d >= date '2021-01-03'":          "true|true|false|",
		"hour(ts)":                        "2024-03-31T01|2024-03-31T03|2024-10-27T02|",
		"minute(t)":                       "14:05|00:00|23:59|",
		"t < '09:00'":                     "false|true|false|",
		"day(mixed)":                      "2024-03-02|2024-03-01|2024-03-01|",
		"day(coalesce(mixed, ts))":        "2024-03-02|2024-03-01|2024-03-01|",
		"mixed >= '2024-03-02'":           "true|false|false|",
		"ts < '2024-03-31 03:00'":         "true|false|false|",
		"ts = '2024-10-27T01:30Z'":        "false|false|true|",
		"d < ts":                          "true|true|true|",
	} {
		for _, data := range []table{plain, withCodes} {
			if got, err := data.evaluate(text, vector.AsWritten, berlin); err != nil || got != want {
				t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
			}
		}
	}
}

func TestFaults(t *testing.T) {
	for text, row := range map[string]int{
		"if(m = 0, euro, 0) + 1": 1,
		"n < 0 and euro > 5":     1,
		"lower(s) + 1":           0,
		"n < s":                  0,
		"not s":                  0,
		"month(t)":               0,
		"t > '2024-01-01'":       0,
	} {
		var fault *scan.Fault
		if _, err := sample().evaluate(text, vector.AsWritten, nil); !errors.As(err, &fault) || fault.Row != row {
			t.Errorf("%s: got %v, want a fault in row %d", text, err, row)
		}
	}
}

func TestOutputsKeepTheirForm(t *testing.T) {
	for text, want := range map[string]string{"n > 0": "1|0|1|", "year(d)": "2024|2021|1969|", "f * 1e300 * 1e300 * 0": "|||"} {
		if got, err := sample().evaluate(text, vector.AsNumber, nil); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestEqualExpressionsShareAnOutput(t *testing.T) {
	program := NewProgram(nil, convert.Options{})
	var outputs []int
	for _, text := range []string{"n*m", "N * (m)", "n", "if(m > 1, n, 0)"} {
		node, _ := Parse(text, sample().names)
		output, _ := program.Add(node, vector.AsNumber)
		outputs = append(outputs, output)
	}
	want := []scan.Column{{Name: "n", Form: vector.AsNumber}, {Name: "m", Form: vector.AsNumber}}
	if !slices.Equal(outputs, []int{0, 0, 1, 2}) || !slices.Equal(program.Inputs(), want) {
		t.Errorf("got outputs %v and inputs %v", outputs, program.Inputs())
	}
}

func TestMayMatch(t *testing.T) {
	known := map[string]scan.Bounds{
		"n": {Range: typedColumn(vector.Integer, "10|20"), NoneMissing: true},
		"f": {Range: &vector.Vector{Type: vector.Float64, Layout: vector.Floats, Floats: []float64{0.1, math.Inf(1)}}},
		"s": {Range: texts("east|east"), NoneMissing: true},
		"d": {Range: typedColumn(vector.Date, "2024-01-01|2024-01-31")},
		"m": {AllMissing: true},
	}
	for text, want := range map[string]bool{
		"n > 20": false, "n >= 20": true, "n = 15": true, "not n <= 20": false, "n in (9, 21)": false, "n not in (10, 20)": true,
		"n is null": false, "n = 'x'": true, "n * 2 > 100": true, "n between 21 and 30": false, "f < 0.1": false, "f <= 0.1": true,
		"upper(s) = 'EAST'": true, "s like 'w%'": false, "s != 'east' or n < 10": false, "s = 'east' and n < 10": false,
		"d >= '2024-02-01'": false, "d is null": true, "m > 0": false, "not m > 0": false, "coalesce(m, 1) = 1": true, "i > 0": true,
	} {
		node, _ := Parse(text, sample().names)
		predicate, err := NewPredicate(node, nil, convert.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var bounds []scan.Bounds
		for _, input := range predicate.Inputs() {
			bounds = append(bounds, known[input.Name])
		}
		if got := predicate.MayMatch(bounds); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
