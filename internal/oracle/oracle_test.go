package oracle

import (
	"strings"
	"testing"
)

func table(lines ...string) Table {
	t := Table{Header: strings.Split(lines[0], ",")}
	for _, line := range lines[1:] {
		t.Rows = append(t.Rows, strings.Split(line, ","))
	}
	return t
}

// The oracle judges everything else, so its own answers are checked against ones that can be worked out on paper.
func TestAggregates(t *testing.T) {
	for _, c := range []struct{ aggregate, values, want string }{
		{"sum(x)", "0.1 0.2 NA", "0.3"},
		{"sum(x)", "1e37 0.5", "10000000000000000000000000000000000000.5"},
		{"sum(x)", "1e38 1", "1e+38"},
		{"sum(x)", "1e300 1 -1e300", "1"},
		{"sum(x)", "inf -Infinity", "NaN"},
		{"sum(x)", "-inf 1", "-Inf"},
		{"sum(x)", "null", ""},
		{"avg(x)", "1 0 0", "0.3333333333333333"},
		{"avg(x)", "0.0000001", "1e-7"},
		{"variance(x)", "1 2 3 4", "1.6666666666666667"},
		{"variance(x)", "1", ""},
		{"stddev_pop(x)", "2 4 4 4 5 5 7 9", "2"},
		{"min(x)", "10 9.50 NaN", "9.5"},
		{"max(x)", "apple NA Zoo", "apple"},
		{"min(x)", "apple NA Zoo", "NA"},
		{"top(x,2)", "1 10 9", "10|9"},
		{"range(x)", "-1.5 2", "3.5"},
		{"median(x)", "4 1 2 100", "3"},
		{"p99.9(x)", "0 1", "0.999"},
		{"distinct(x)", "7 07 7 NA", "3"},
		{"mode(x)", "b 10 9 10 9 b", "9"},
		{"list(x)", "b 10 9 9", "9|9|10|b"},
		{"last(x)", "a b", "b"},
	} {
		input := table(append([]string{"x"}, strings.Fields(c.values)...)...)
		if got := (Query{Aggs: []string{c.aggregate}}).Run(input).Rows[0][0]; got != c.want {
			t.Errorf("%s of %s = %q, want %q", c.aggregate, c.values, got, c.want)
		}
	}
}

func TestFloatColumnsCountAsFloat64(t *testing.T) {
	input := table("x", "0.1", "0.2")
	input.Floats = []string{"x"}
	if got := (Query{Aggs: []string{"sum(x)"}}).Run(input).Rows[0][0]; got != "0.30000000000000004" {
		t.Errorf("sum = %s", got)
	}
}

func TestJoinFilterAndOrder(t *testing.T) {
	input := table("id,who,at", "1,b,5", "1,a,5", "2,c,1", "3,d,2", ",e,3", "2,f,0").
		Join(table("ref,k", "1,10", "2,9", "2,x\"", ",lost"), "id", "ref", false).
		Where(func(row Row) bool { return Number(row("at")).Sign() > 0 })
	got := Query{Keys: []string{"k"}, Aggs: []string{"n=count", "share(at)", "arg_max(who,at)"}}.Run(input).CSV()
	want := "k,n,at_share,who_arg_max\n9,1,0.058823529411764705,c\n10,2,0.5882352941176471,a\n" +
		"\"x\"\"\",1,0.058823529411764705,c\n,2,0.29411764705882354,e\n"
	if string(got) != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
