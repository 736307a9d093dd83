package expr

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

func TestLabelsAndCanonicalText(t *testing.T) {
	columns := []string{"Day", "qty", "Betrag (EUR)", "geo.city", "2024_total", "in"}
	for text, want := range map[string][2]string{
		"day":                       {"day", "Day"},
		"2":                         {"qty", `"2"`},
		"betrag (eur)":              {"betrag (eur)", `"Betrag (EUR)"`},
		"in":                        {"in", `"in"`},
		"MONTH( day )":              {"day_month", "month(Day)"},
		"qty*2024_total":            {"qty_times_2024_total", "qty * 2024_total"},
		"-qty*1.50+1":               {"qty_plus", "((0 - qty) * 1.5) + 1"},
		"geo.city NOT IN ('o''c')":  {"geo.city_not", "not (geo.city in ('o''c'))"},
		"not qty<>1 or qty is null": {"qty_or", "(not (qty != 1)) or (qty is null)"},
		"filename()":                {"filename", "filename()"},
	} {
		node, err := Parse(text, columns)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := [2]string{node.Label(), node.String()}; got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestWrongExpressions(t *testing.T) {
	for text, want := range map[string]string{
		"n > > 1":        "\n  n > > 1\n      ^",
		"'日本' = eruo":    "did you mean \"euro\"?\n  '日本' = eruo\n           ^\nthe columns are",
		"Unit Prize":     `did you mean "Unit Price"?`,
		"Unit-Price":     `did you mean "Unit Price"?`,
		"99":             "no column",
		"":               "no column",
		`s = "east"`:     "single quotes",
		"s = 'east":      "never closed",
		"mnth(d)":        `did you mean "month"?`,
		"round(n, m)":    "whole number",
		"substr(s)":      "substr(x, start[, length])",
		"n + 'x'":        "a number is needed",
		"month(d) = 3":   "'2024-03'",
		"year(n + 1)":    "a date is needed",
		"day(d) = 'x'":   "a date is needed",
		"n + 1 and m":    "a condition is needed",
		"1 < n < 3":      "chained",
		"bin(n, 0)":      "above 0",
		"extract(s,'(')": "missing closing )",
		"n \x1b":         `"\x1b"`,
		strings.Repeat("(", 201) + "n" + strings.Repeat(")", 201): "200 deep",
		strings.Repeat("not ", 5000) + "n":                        "200 deep",
	} {
		_, err := sample().evaluate(text, vector.AsWritten, nil)
		if !errors.As(err, new(usage.Error)) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\x1b") {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestDeepNestingStaysCheap(t *testing.T) {
	text := strings.Repeat("(", maxDepth) + "n" + strings.Repeat(" between 0 and 1)", maxDepth)
	if got, err := sample().evaluate(text, vector.AsWritten, nil); err != nil || got != "true|true|true|" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestWords(t *testing.T) {
	if got := Words(`total=sum("Unit Price" * a.b) and 'text' > 5`); !slices.Equal(got, []string{"total", "sum", "Unit Price", "a.b"}) {
		t.Errorf("got %q", got)
	}
}

// FuzzParse checks that any text is refused or runs, and that its canonical form is a fixed point.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"n * -m % 3 between 1 and f", "if(s like 'a%' escape '!', month(d), null) in ('x', 2)", "coalesce(ts, mixed, t) < '2024-01-01'",
		`round(bin("Unit Price", 0.5) / i, -2) is not null`, "not flag or substr(upper(s), -2, 1) <> extract(f32, '.')",
	} {
		f.Add(seed)
	}
	data := sample()
	f.Fuzz(func(t *testing.T, text string) {
		node, err := Parse(text, data.names)
		if err != nil {
			return
		}
		again, err := Parse("("+node.String()+")", data.names)
		if err == nil && again.String() != node.String() || err != nil && !strings.Contains(err.Error(), "200 deep") {
			t.Fatalf("%q became %q, then %v, %v", text, node, again, err)
		}
		for form := range vector.AsOrdered + 1 {
			if got, err := data.evaluate(text, form, nil); err == nil && strings.Count(got, "|") < 3 {
				t.Fatalf("%q gave too few rows: %q", text, got)
			}
		}
	})
}
