package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// numbered is a header and count rows, each the format of its number.
func numbered(header, format string, count int) string {
	var text strings.Builder
	text.WriteString(header + "\n")
	for i := range count {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

// column is a file whose column x holds the values. A second column keeps a row with an empty value from being blank.
func column(values ...string) string { return "x,pad\n" + strings.Join(values, ",-\n") + ",-\n" }

// computes checks aggregates of the values in column x, which are separated by spaces.
func computes(aggregates, values, want string) rule {
	return prints(aggregates+" of "+values, column(strings.Split(values, " ")...), "run --no-output-header -a "+aggregates, want+"\n")
}

func TestKeys(t *testing.T) {
	check(t,
		prints("text, in default order", column("b", "7.0", "", "-10", "NA", "7", "1e3", "007", "B", "-9.5", "é"), "run -k x --no-output-header",
			"-10,1\n-9.5,1\n007,1\n7,1\n7.0,1\n1e3,1\nB,1\nNA,1\nb,1\né,1\n,1\n"),
		prints("longer than any integer", column("1"+strings.Repeat("0", 50), strings.Repeat("9", 50)), "run -k x --no-output-header",
			strings.Repeat("9", 50)+",1\n1"+strings.Repeat("0", 50)+",1\n"),
		prints("only unquoted fields are trimmed", column(" a ", "a", `" a"`), "run -k x", "x,count\n\" a\",1\na,2\n"),
		prints("NFC", column("n\u0303", "ñ"), "run -k x", "x,count\nñ,2\n"),
		prints("raw keys", column("n\u0303", "ñ", "a ", "a"), "run -k x --raw-keys", "x,count\na,1\n\"a \",1\nn\u0303,1\nñ,1\n"),
		prints("no border between parts", "a,b\nx,\n,x\n", "run -k a,b", "a,b,count\nx,,1\n,x,1\n"),
		prints("no rows and no key", "x\n", "run -a count,sum(x),distinct(x)", "count,x_sum,x_distinct\n0,,0\n"),
		prints("no rows", "x\n", "run -k x", "x,count\n"),
	)
}

func TestNumbers(t *testing.T) {
	nines := strings.Repeat("9", 38)
	check(t,
		computes("sum(x)", "0.7 0.1", "0.8"),
		computes("sum(x)", "1.500 +2 .5 -0.0 3E2 25e-2", "304.25"),
		computes("sum(x)", nines+" "+nines, "1"+nines[1:]+"8"),
		computes("sum(x)", "1e37 1e-37", "1"+strings.Repeat("0", 37)+"."+strings.Repeat("0", 36)+"1"),
		computes("sum(x)", "0.00000001", "0.00000001"),
		computes("sum(x)", "1e200 3 -1e200", "3"),
		computes("sum(x),max(x)", "1e40 1", "1e+40,1e+40"),
		computes("avg(x)", "0.0000002 0", "1e-7"),
		computes("avg(x)", "0.000001", "0.000001"),
		computes("avg(x),sum(x)", "1e21", "1e+21,1000000000000000000000"),
		computes("avg(x)", "0.1 0.2 0.3", "0.2"),
		computes("variance(x),stddev(x)", "1000000000001 1000000000002 1000000000003", "1,1"),
		computes("sum(x),min(x),avg(x)", "1 inf", "Inf,1,Inf"),
		computes("sum(x),min(x)", "Infinity -inf", "NaN,-Inf"),
		computes("count,sum(x),avg(x)", `4  NaN na N/A #n/a NULL none \N`, "9,4,4").noting(`\b7\b`),
		prints("own markers", column("-999", "2", "?"), "run -a sum(x),count(x) --null -999 --null ?", "x_sum,x_count\n2,1\n"),
		prints("decimals round half away from zero", "k,v\na,2.345\nb,-2.345\nc,7\n", "run -k k -a count,sum(v),distinct(v) --decimals 2",
			"k,count,v_sum,v_distinct\na,1,2.35,1\nb,1,-2.35,1\nc,1,7.00,1\n"),
		refuses("hexadecimal is not a number", column("1", "0x10"), "run -a sum(x)", badData, "0x10"),
		refuses("a number with a tail", column("1", "12kg"), "run -a avg(x)", badData, "12kg"),
		refuses("a lone sign", column("1", "-"), "run -a sum(x)", badData, `\b3\b`),
	)
}

func TestAggregates(t *testing.T) {
	check(t,
		computes("count,count(x)", "a  b", "3,2"),
		computes("mean(x),var(x),var_pop(x),stddev_pop(x)", "1 5", "3,8,4,2"),
		computes("variance(x),stddev(x),var_pop(x)", "4", ",,0"),
		computes("min(x),max(x),range(x)", "10 9.50 NA -2", "-2,10,12"),
		computes("min(x),max(x)", "pear NA fig", "NA,pear"),
		computes("min(x),max(x)", "2024-03-01 NA 2023-12-31", "2023-12-31,2024-03-01"),
		computes("min(x),max(x)", "31/01/2024 02/03/2024", "2024-01-31,2024-03-02"),
		computes("max(x)", "2024-03-01T10:00:00.500 2024-03-01T10:00:00", "2024-03-01T10:00:00.5"),
		computes("max(text(x))", "10 9 1st", "9"),
		computes("distinct(x),approx_distinct(x)", "7 7.0 07 7  NA", "4,4"),
		computes("mode(x),list(x)", "b 10 9 b 10 9 a", "9,9|9|10|10|a|b|b"),
		computes("median(x),p0(x),p25(x),p99.9(x),p100(x)", "0.1 0.4 0.2 0.3", "0.25,0.1,0.175,0.3997,0.4"),
		computes("first(x),last(x)", " b a c ", "b,c"),
		computes("top(x,2)", "3 20 100 NA", "100|20"),
		computes("sum(x),min(x),median(x),mode(x),first(x),distinct(x),count(x)", " ", ",,,,,0,0"),
		prints("approx_distinct is exact to 256", numbered("x", "v%d", 256), "run -a approx_distinct(x)", "x_approx_distinct\n256\n"),
		shows("approx_distinct", numbered("x", "%d", 100_000), "run -a approx_distinct(x)", `\n(9[6-9]|10[0-3])\d{3}\n`),
		shows("approx_median", numbered("x", "%d", 1001), "run -a approx_median(x),approx_p95(x)", `\n(49[5-9]|50[0-4])[.\d]*,9[45]\d[.\d]*\n`),
		prints("share", shop, "run -k city -a share,share(qty) --limit 1", "city,share,qty_share\nBern,0.3333333333333333,0.3333333333333333\n"),
		prints("corr", "x,y\n1,6\n2,4\n3,2\n9,\n", "run -a corr(x,y)", "x_corr\n-1\n"),
		prints("arg_max ties go to the smallest", "s,at\nc,10\nb,10\nd,9\na,\n", "run -a arg_max(s,at),arg_min(s,at)", "s_arg_max,s_arg_min\nb,d\n"),
		prints("first and last across workers", numbered("x", "v%d", 300_000), "run in.csv -a first(x),last(x) --workers 5", "x_first,x_last\nv0,v299999\n"),
		refuses("min of numbers and text", column("1", "few"), "run -a min(x)", badData, "few", `text\(`),
		refuses("a percentile over 100", shop, "run -a p101(qty)", badCall, "p101"),
	)
}

func TestParquetValues(t *testing.T) {
	types := fixture(t, "parquet/types.parquet")
	answers := func(name, flags, want string) rule { return prints(name, types, "run --no-output-header "+flags, want) }
	check(t,
		answers("text keys", "-k name", "9,1\n10,1\n\"\",1\nb,2\n,1\n"),
		answers("integer keys", "-k code", "-2,1\n7,3\n10,1\n,1\n"),
		answers("float keys", "-k level", "0,2\nInf,1\nNaN,2\n,1\n"),
		answers("float32 keys", "-k single", "0.1,3\n2.7,2\n,1\n"),
		answers("boolean keys", "-k flag", "false,2\ntrue,3\n,1\n"),
		answers("date keys", "-k day", "1969-12-31,1\n2024-02-01,2\n2024-02-29,1\n,2\n"),
		answers("timestamp keys", "-k at", "2024-05-01T08:00:00,3\n2024-05-01T08:00:00.25,3\n"),
		answers("struct fields", "-k place.town", "Bern,1\nOslo,3\n,2\n"),
		answers("unsigned sums", "-a sum(huge)", "36893488147419103231\n"),
		answers("decimals", "-a sum(price),min(price),median(price)", "5.63,-1,0.565\n"),
		answers("floats add exactly and round once", "-a sum(ratio),max(ratio)", "0.30000000000000004,1e+300\n"),
		answers("float32 extremes", "-a min(single),max(single)", "0.1,2.7\n"),
		answers("filters", `-k month(day) --where "flag and code >= 7"`, "2024-02,2\n"),
		prints("types differ between files", "price,code\n0.0001,7\n", "run a.parquet b.parquet in.csv -k code -a sum(price) --having 'price_sum > 4'",
			"code,price_sum\n7,4.2301\nx,4.2\n").with(files{"a.parquet": types, "b.parquet": fixture(t, "parquet/other-types.parquet")}),
		refuses("cut off", types[:len(types)/2], "run in.csv", badData, `in\.csv`),
		refuses("a flipped bit", strings.Replace(types, "Bern", "Barn", 1), "run in.csv -k place.town", badData, `in\.csv`, "checksum"),
	)
}
