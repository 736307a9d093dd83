package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestFormats(t *testing.T) {
	const byCity = "run in.csv -k city -a sum(qty) "
	rules := []rule{
		prints("tsv", shop, byCity+"--format tsv", "city\tqty_sum\nBern\t4\nOslo\t8\nRome\t\n"),
		prints("jsonl", column("inf"), "run -k pad -a sum(x),variance(x),count --format jsonl", `{"pad":"-","x_sum":"Inf","x_variance":null,"count":1}`+"\n"),
		shows("table", shop, byCity+"--format table", `city +qty_sum`, `Oslo +8`),
		shows("wide characters line up", "k\n日本\nabcd\n", "run -k k --format table", `abcd {6}1`, `日本 {6}1`),
		shows("the table escapes control characters", "k\n\"a\x1b[0m\nb\"\n", "run -k k --format table", `^[^\x1b]*$`, `a\S+0m\S+b`),
		shows("chart", shop, byCity+"--format table --chart qty_sum", `Oslo +8 +█`),
		shows("markdown escapes markup", "k,v\na|*b*<i>,1\n", "run -k k --format markdown", `^\| *k *\| *count *\|\n\|[-: ]+\|[-: ]+\|\n`, `a\\\|\\\*b\\\*(\\<|&lt;)`),
		shows("excel", "k,v\n=A1,-1\n@x,1\n+y,1\n", "run -k k -a sum(v) --format excel", "^\ufeffk,v_sum\r?\n(\"?[^=@+\"].*\n){3}$", `=A1"?,-1`),
		shows("parquet", shop, byCity+"--format parquet", "^PAR1", "PAR1$"),
		shows("arrow", shop, byCity+"--format arrow", "qty_sum"),
		prints("no header", shop, byCity+"--no-output-header --limit 1", "Bern,4\n"),
		prints("-o prints nothing", shop, byCity+"-o out.csv", ""),
		refuses("chart of an unknown column", shop, byCity+"--format table --chart price", badCall, "price"),
	}
	for _, name := range strings.Fields("out.csv out.tsv out.parquet out.csv.gz out.tsv.zst") {
		rules = append(rules, prints("read back from "+name, shop, byCity+"-o "+name+"\nrun "+name+" -k city -a max(qty_sum)",
			"city,qty_sum_max\nBern,4\nOslo,8\nRome,\n"))
	}
	check(t, rules...)
}

func TestExtensionChoosesTheFormat(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("in.csv", shop)
	for name, start := range map[string]string{
		"o.tsv": "city\t", "o.json": "[", "o.jsonl": "{", "o.md": "|", "o.parquet": "PAR1", "o.arrow": "ARROW1",
		"o.csv.gz": "\x1f\x8b", "o.jsonl.zst": "\x28\xb5\x2f\xfd",
	} {
		s.answer("run", "in.csv", "-k", "city", "-o", name)
		if got := s.read(name); !strings.HasPrefix(got, start) {
			t.Errorf("%s begins %.10q, want %q", name, got, start)
		}
	}
}

func TestJSONKeepsTextAndDigits(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("in.csv", "k,v\n01,12345678901234567890.5\n\"\\\"\"\t\x01é\",1\n")
	type row struct {
		K   string
		Sum json.Number `json:"v_sum"`
	}
	var got []row
	s.must(json.Unmarshal([]byte(s.answer(words(sumByKey+" --format json")...)), &got))
	if want := []row{{"01", "12345678901234567890.5"}, {"\\\"\t\x01é", "1"}}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
