package output

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/terminal"
	"github.com/groupby-dev/groupby/internal/vector"
)

func wantOutput(t *testing.T, r result, opts Options, lines ...string) {
	t.Helper()
	if got, want := r.written(t, opts), strings.Join(lines, "\n")+"\n"; got != want {
		t.Errorf("%+v: got\n%swant\n%s", opts, got, want)
	}
}

func TestEachTextFormat(t *testing.T) {
	r := result{}.
		with("k", vector.Text, 0, "=1+1", `a,"b"`, "", " 世界;", "\x1b[1m*_|<b>", missing).
		with("v_sum", vector.Float64, 0, "-1.5", "1e+21", "-Inf", "0", missing, "7")
	wantOutput(t, r, as("csv"), "k,v_sum", "=1+1,-1.5", `"a,""b""",1e+21`, `"",-Inf`, `" 世界;",0`, "\x1b[1m*_|<b>,", ",7")
	wantOutput(t, r, Options{Format: "tsv", NoHeader: true, Decimals: 1},
		"=1+1\t-1.5", `"a,""b"""`+"\t1000000000000000000000.0", "\"\"\t-Inf", "\" 世界;\"\t0.0", "\x1b[1m*_|<b>\t", "\t7.0")
	wantOutput(t, r, as("excel"), "\uFEFFk,v_sum", "'=1+1,-1.5", `"a,""b""",1e+21`, `"",-Inf`, `" 世界;",0`, "\x1b[1m*_|<b>,", ",7")
	wantOutput(t, r, as("json"), "[", `{"k":"=1+1","v_sum":-1.5},`, `{"k":"a,\"b\"","v_sum":1e+21},`, `{"k":"","v_sum":"-Inf"},`,
		`{"k":" 世界;","v_sum":0},`, `{"k":"\u001b[1m*_|<b>","v_sum":null},`, `{"k":null,"v_sum":7}`, "]")
	wantOutput(t, r, as("markdown"), "| k | v_sum |", "| --- | ---: |", "| =1+1 | -1.5 |", `| a,"b" | 1e+21 |`, "|  | -Inf |",
		"|  世界; | 0 |", `| \\x1b\[1m\*\_\|&lt;b&gt; |  |`, "|  | 7 |")
	wantOutput(t, r, as("table"),
		"k              v_sum",
		"─────────────  ─────",
		"=1+1            -1.5",
		`a,"b"          1e+21`,
		`""              -Inf`,
		" 世界;             0",
		`\x1b[1m*_|<b>`,
		"                   7")
}

func TestJSONKeepsTypes(t *testing.T) {
	r := result{}.with("id", vector.Integer, 0, "7").with("ok", vector.Bool, 0, "true").with("day", vector.Date, 0, "2024-02-29")
	wantOutput(t, r, as("jsonl"), `{"id":7,"ok":true,"day":"2024-02-29"}`)
}

func TestNoRows(t *testing.T) {
	r := result{}.with("k", vector.Text, 0).with("n", vector.Integer, 0)
	wantOutput(t, r, as("csv"), "k,n")
	wantOutput(t, r, as("json"), "[", "]")
	wantOutput(t, r, Options{Chart: "n"}, "k  n", "─  ─")
	if got := r.written(t, as("jsonl")); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestTextReadsBackTheSame(t *testing.T) {
	texts := randomTexts(200000)
	r := result{}.with("a", vector.Text, 0, texts[:len(texts)/2]...).with("a rather long name", vector.Text, 0, texts[len(texts)/2:]...)
	check := func(format string, row int, a, b string) {
		if a != r.printed[0][row] || b != r.printed[1][row] {
			t.Fatalf("%s: row %d is %q, %q, want %q, %q", format, row, a, b, r.printed[0][row], r.printed[1][row])
		}
	}
	for format, separator := range map[string]rune{"csv": ',', "tsv": '\t'} {
		reader := csv.NewReader(strings.NewReader(r.written(t, Options{Format: format, NoHeader: true})))
		reader.Comma = separator
		records, err := reader.ReadAll()
		must(t, err)
		for row := range r.printed[0] {
			check(format, row, records[row][0], records[row][1])
		}
	}
	var objects []map[string]string
	must(t, json.Unmarshal([]byte(r.written(t, as("json"))), &objects))
	for row := range r.printed[0] {
		check("json", row, objects[row]["a"], objects[row]["a rather long name"])
	}
}

func TestRoundingAgreesWithBigRat(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	printed := []string{"9.995", "-9.995", "0.5", "-0.5", "-0.004", "1e-7", "-5e-7", "1.5e+21", "999"}
	for range 2000 {
		printed = append(printed, string(exact.AppendDecimal(nil, random.Int64N(2e5)-1e5, random.IntN(9))))
	}
	for _, text := range printed {
		for decimals := range 8 {
			value, _ := new(big.Rat).SetString(text)
			want := value.FloatString(decimals) // half away from zero
			if strings.Trim(want, "-0.") == "" {
				want = strings.TrimPrefix(want, "-")
			}
			if got := string(roundPrinted([]byte(text), decimals)); got != want {
				t.Fatalf("%s to %d decimals is %s, want %s", text, decimals, got, want)
			}
		}
	}
}

func TestChart(t *testing.T) {
	r := result{}.with("k", vector.Text, 0, "a", "b", "c", "d").with("n", vector.Decimal, 1, "30", "1.5", "-10", missing)
	wantOutput(t, r, Options{Chart: "N", NoHeader: true, Decimals: -1},
		"a   30            "+strings.Repeat("█", 30), "b  1.5            █▌", "c  -10  ▒▒▒▒▒▒▒▒▒▒", "d")
}

func TestColourOnlyWhereItIsWanted(t *testing.T) {
	t.Setenv("TERM", "xterm")
	for _, noColor := range []string{"", "1"} {
		t.Setenv("NO_COLOR", noColor)
		got := result{}.with("k", vector.Text, 0, "a").written(t, Options{Terminal: true})
		if strings.Contains(got, "\x1b") != (noColor == "") {
			t.Errorf("NO_COLOR=%s: got %q", noColor, got)
		}
	}
}

func TestATableLargerThanItsMemoryIsAligned(t *testing.T) {
	rows := 2 * spoolMemory / 80
	r := result{}.with("k", vector.Text, 0, counting(rows, "世%080d")...).with("n", vector.Integer, 0, counting(rows, "%d")...)
	got := r.written(t, Options{Format: "table", NoHeader: true, Decimals: -1, TempDir: t.TempDir()})
	lines := strings.Split(strings.TrimSuffix(got, "\n"), "\n")
	if len(lines) != rows || terminal.Width(lines[0]) != terminal.Width(lines[rows-1]) {
		t.Fatalf("got %d lines, from %q to %q", len(lines), lines[0], lines[len(lines)-1])
	}
	for i, line := range lines {
		if want := fmt.Sprintf("世%080d  %6d", i, i); line != want {
			t.Fatalf("got %q, want %q", line, want)
		}
	}
}
