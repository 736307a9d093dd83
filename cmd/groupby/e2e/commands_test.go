package e2e

import (
	"os"
	"strings"
	"testing"
)

func TestCompare(t *testing.T) {
	if os.Getenv("GROUPBY_TEST_EXEC") != "" {
		t.Skip("compare starts copies of itself, which an emulator does not follow")
	}
	check(t, shows("compare", shop, "compare in.csv -k qty -v price", "auto", "two-level", "skip-list", `[KM]i?B`, "same|identical"))
}

func TestCommands(t *testing.T) {
	rules := []rule{
		shows("version", "", "--version", `groupby.*\S`),
		shows("columns", shop, "columns in.csv", `city.*text.*Oslo`, `qty.*(integer|number).*2`, `day.*date.*2024-01-31`),
		shows("strategies", "", "strategies", "wins", "loses", "hash-map", "shared-lock-free", "salted"),
		shows("completion script", "", "completion bash", "groupby"),
		shows("column names complete", shop, "__complete run in.csv --key ci", `(?m)^city\b`),
		prints("a clean run says nothing", shop, "run in.csv", "count\n6\n").silently(),
		prints("quiet drops notes", "v\n1\nNA\n", "run -a sum(v) --quiet", "v_sum\n1\n").silently(),

		refuses("unknown command", shop, "walk", badCall, "walk"),
		refuses("unknown flag", shop, "run --kee city", badCall, "kee"),
		refuses("unknown column", shop, "run -k ctiy", badCall, "ctiy", "(?s)city.*city", "price"),
		refuses("unknown aggregate", shop, "run -a total(qty)", badCall, "total"),
		refuses("unknown strategy", shop, "run --strategy best", badCall, "best", "radix"),
		refuses("unknown format", shop, "run --format xml", badCall, "xml", "jsonl"),
		refuses("bad memory size", shop, "run --memory lots", badCall, "lots"),
		refuses("bad worker count", shop, "run --workers -1", badCall, "workers"),
		refuses("bare aggregate with no value", shop, "run -a sum", badCall, "sum"),
		refuses("missing file", shop, "run nowhere.csv", badData, `nowhere\.csv`),
		refuses("output in a missing folder", shop, "run -o nowhere/out.csv", badData, "nowhere"),
		refuses("output is an input", shop, "run in.csv -o ./in.csv", badCall, `in\.csv`),
		refuses("output is the joined file", shop, "run --join in.csv --on city -o in.csv", badCall, `in\.csv`),
		refuses("an error says where, what and the way past", "k,amount\na,1\nb,ten\n", "run in.csv -a sum(amount)", badData,
			`in\.csv`, `\b3\b`, "amount", "ten", "--on-error"),
		refuses("the first bad line is the one reported", "v\n"+strings.Repeat("1\n", 400_000)+"first\n"+strings.Repeat("2\nlater\n", 200_000),
			"run in.csv -a sum(v) --workers 8", badData, `\b400,?002\b`, "first"),
		refuses("lines count breaks inside quotes", "k,v\n\"a\nb\nc\",1\nd,x\n", "run -a sum(v)", badData, `\b5\b`),
		refuses("messages escape control characters", "v\n1\n\x1b[2Jx\n", "run -a sum(v)", badData, `^[^\x1b]*$`, `2Jx`),
	}
	for _, command := range strings.Fields("run skew columns strategies compare partial merge spark") {
		rules = append(rules, shows("help for "+command, "", command+" --help", `(?s)Examples:.*groupby `+command))
	}
	check(t, rules...)
}

func TestNamingColumns(t *testing.T) {
	check(t,
		prints("default aggregates", shop, "run -k city -v qty",
			"city,count,qty_sum,qty_min,qty_max,qty_avg,qty_variance,qty_approx_distinct\n"+
				"Bern,2,4,1,3,2,2,2\nOslo,3,8,1,5,2.6666666666666665,4.333333333333333,3\nRome,1,,,,,,0\n"),
		prints("lists repeat or take commas", shop, "run -v qty -v price -a count -a max --no-output-header", "6,5,6\n"),
		prints("exact name first", "a,A\n1,2\n", "run -k A", "A,count\n2,1\n"),
		prints("then any case, spelled as asked", "Town ,v\nx,1\n", "run -k TOWN -a sum(V)", "TOWN,V_sum\nx,1\n"),
		prints("then position", shop, "run -k 2", "item,count\njam,2\noil,1\ntea,3\n"),
		prints("a name beats a position", "2,1\na,b\n", "run -k 1", "1,count\nb,1\n"),
		prints("any characters in a name", "\"a,b\",cost (net)\nx,2\n", "run -k a,b -v 'cost (net)' -a sum", "\"a,b\",cost (net)_sum\nx,2\n"),
		prints("quoted name in an expression", "unit cost,n\n2,3\n", `run -a 't=sum("unit cost"*n)'`, "t\n6\n"),
		prints("renaming", shop, "run -k what=item -a n=count --limit 1", "what,n\njam,2\n"),
		prints("a hyphen in an aggregate's name", shop, "run -v city -a approx-distinct", "city_approx_distinct\n3\n"),
		refuses("two equal matches", "ab,AB\n1,2\n", "run -k Ab", badCall, "ab"),
		refuses("a repeated name", "a,a\n1,2\n", "run -k a", badCall, `\ba\b`),
		refuses("position past the end", shop, "run -k 6", badCall, `\b6\b`),
	)
}

func TestShapingTheResult(t *testing.T) {
	check(t,
		prints("sort with ties by key", shop, "run -k city,item --sort count:desc --limit 3",
			"city,item,count\nOslo,tea,2\nBern,oil,1\nBern,tea,1\n"),
		prints("sort by several", shop, "run -k city,item --sort item,city:desc --limit 3",
			"city,item,count\nRome,jam,1\nOslo,jam,1\nBern,oil,1\n"),
		prints("sort by value", "k,v\na,10\nb,9\nc,-1\n", "run -k k -a sum(v) --sort v_sum", "k,v_sum\nc,-1\nb,9\na,10\n"),
		shows("sort none", shop, "run -k city --sort none", `^city,count\n(\w+,\d\n){3}$`, "Oslo,3", "Bern,2", "Rome,1"),
		prints("limit 0 with no key", shop, "run --limit 0", "count\n"),
		prints("limit beyond the end", shop, "run -k item --limit 99", "item,count\njam,2\noil,1\ntea,3\n"),
		prints("having comes before limit", shop, "run -k city -a n=sum(qty) --having 'n > 4' --limit 1", "city,n\nOslo,8\n"),
		prints("share counts groups that having drops", shop, "run -k city -a count,share --having 'count = 3'",
			"city,count,share\nOslo,3,0.5\n"),
		shows("rollup", shop, "run -k city,item -a count,distinct(day) --rollup",
			`^city,item,count,day_distinct,level\n(.*\n){9}$`, `\nOslo,tea,2,2,0\n`, `\nOslo,,3,3,1\n`, `\n,,6,6,2\n$`),
		prints("rollup tells a missing key from a total", "k,v\n,1\na,2\n", "run -k k --rollup", "k,count,level\na,1,0\n,1,0\n,2,1\n"),
		prints("pivot", shop, "run -k city,item -a sum(qty) --pivot item", "city,jam,oil,tea\nBern,,3,1\nOslo,5,,3\nRome,,,\n"),
		prints("pivot of several aggregates", "a,b,v\nx,p,1\nx,q,2\n", "run -k a,b -a min(v),sum(v) --pivot b",
			"a,p_v_min,p_v_sum,q_v_min,q_v_sum\nx,1,1,2,2\n"),
		refuses("sort by an unknown column", shop, "run -k city --sort price", badCall, "price"),
		refuses("having an unknown column", shop, "run -k city --having 'qty > 1'", badCall, "qty"),
		refuses("too many pivot columns", numbered("a,b", "x,%d", 10_001), "run -k a,b --pivot b", badData, "10,?000"),

		prints("sorted in byte order", "k\n10\n10\n9\n", "run -k k --sorted", "k,count\n10,2\n9,1\n"),
		prints("sorted in default order", "k\n9\n10\n10\nx\n", "run -k k --sorted", "k,count\n9,1\n10,2\nx,1\n"),
		refuses("sorted is checked", "k\nant\ncat\nbee\n", "run in.csv -k k --sorted", badData, `in\.csv`, `\b4\b`, "bee").anyOutput(),
	)
}

func TestJoins(t *testing.T) {
	lands := files{"lands.csv": "town,land\nOslo,NO\nBern,CH\nLima,PE\n"}
	const join = "run in.csv --join lands.csv --on city=town "
	check(t,
		prints("left", shop, join+"-k land", "land,count\nCH,2\nNO,3\n,1\n").with(lands),
		prints("inner", shop, join+"-k land --inner", "land,count\nCH,2\nNO,3\n").with(lands),
		prints("filter on the joined file", shop, join+`-k item --where "land = 'CH'"`, "item,count\noil,1\ntea,1\n").with(lands),
		prints("arithmetic across both", shop, "run in.csv --join tax.csv --on item -a t=sum(qty*rate)", "t\n0.9\n").
			with(files{"tax.csv": "item,rate\ntea,0.1\njam,0.1\n"}),
		prints("a repeated join key multiplies rows, with a note", "k\na\n", "run in.csv --join r.csv --on k -k v", "v,count\n1,1\n2,1\n").
			with(files{"r.csv": "k,v\na,1\na,2\n"}).noting(`repeat|more than once|duplicate`),
		prints("missing keys do not match", "k,n\n,1\n", "run in.csv --join r.csv --on k --inner", "count\n0\n").
			with(files{"r.csv": "k,v\n,1\n"}),
		prints("Parquet integers match text", "code\n10\n010\n", "run in.csv --join t.parquet --on code -k name", "name,count\n9,1\n,1\n").
			with(files{"t.parquet": fixture(t, "parquet/types.parquet")}),
		refuses("no --on", shop, "run in.csv --join lands.csv", badCall, "--on").with(lands),
		refuses("unknown plan", shop, join+"--join-plan quick", badCall, "broadcast").with(lands),
	)
}
