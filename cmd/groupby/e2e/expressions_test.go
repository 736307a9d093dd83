package e2e

import (
	"strings"
	"testing"
)

// keeps checks how many rows of shop pass a filter.
func keeps(filter, count string) rule {
	return prints(filter, shop, `run --no-output-header --where "`+filter+`"`, count+"\n")
}

// evaluates checks an expression as the key of one row whose column x holds the value.
func evaluates(expression, value, want string) rule {
	return prints(expression+" of "+value, column(value), `run --no-output-header -k "y=`+expression+`"`, want+",1\n")
}

func TestFilters(t *testing.T) {
	check(t,
		keeps("qty > 1", "3"),
		keeps("not qty > 1", "2"),
		keeps("qty <> 1 or price = 6", "4"),
		keeps("qty != 1 AND price <= 3.5", "2"),
		keeps("city = 'Rome' or city = 'Bern' and qty = 3", "2"),
		keeps("price = 3.5", "2"),
		keeps("price = '3.5'", "0"),
		keeps("qty is null", "1"),
		keeps("qty is not null and price is not null", "4"),
		keeps("qty in (1, 5)", "3"),
		keeps("qty not in (1, 5)", "2"),
		keeps("item in ('oil', 'jam')", "3"),
		keeps("qty between 2 and 3", "2"),
		keeps("city like '_o%'", "1"),
		keeps("city not like '%o'", "3"),
		keeps("day >= '2024-02-14'", "4"),
		keeps("qty < price", "3"),
		keeps("qty * price = 10.5", "1"),
		prints("dates compare as dates", column("31/01/2024", "01/02/2024"), `run --where "x > '2024-01-31'" -k x`, "x,count\n01/02/2024,1\n"),
		prints("a quote in text", column("it's", "its"), `run --where "x = 'it''s'"`, "count\n1\n"),
		prints("rows left out need no valid value", "k,v\na,1\nb,oops\n", `run --where "k = 'a'" -a sum(v)`, "v_sum\n1\n"),
		refuses("text against a number", column("1", "two"), "run in.csv --where 'x > 0'", badData, `in\.csv`, `\b3\b`, "two"),
		refuses("a syntax error comes before any reading", "", "run nowhere.csv --where 'qty > > 1'", badCall, `qty > > 1`),
		refuses("a missing file with a sound filter", "", "run nowhere.csv --where 'qty > 1 and qty < 9'", badData, `nowhere\.csv`),
		refuses("unknown function", shop, "run -k decade(day)", badCall, "decade"),
		refuses("bad regexp", shop, `run -k "extract(city,'[')"`, badCall, `\[`),
		refuses("nested too deep", shop, "run --where "+strings.Repeat("(", 300)+"qty>1"+strings.Repeat(")", 300), badCall, `\b200\b`),
	)
}

func TestFunctions(t *testing.T) {
	const moment = "2021-01-03T14:05:59"
	check(t,
		evaluates("x + 0.2", "0.1", "0.3"),
		evaluates("2 + x * -3 - 1", "1.1", "-2.3"),
		evaluates("x * x", "99999999999", "9999999999800000000001"),
		evaluates("x / 3", "1", "0.3333333333333333"),
		evaluates("x / 0.1", "0.3", "3"),
		evaluates("1 / x", "0", ""),
		evaluates("x % 3", "-7", "-1"),
		evaluates("x + 1", "", ""),
		evaluates("year(x)", moment, "2021"),
		evaluates("quarter(x)", moment, "2021-Q1"),
		evaluates("month(x)", moment, "2021-01"),
		evaluates("week(x)", moment, "2020-W53"),
		evaluates("day(x)", moment, "2021-01-03"),
		evaluates("hour(x)", moment, "2021-01-03T14"),
		evaluates("minute(x)", "2021-01-03 14:05:59.9", "2021-01-03T14:05"),
		evaluates("weekday(x)", moment, "7"),
		evaluates("hour(x)", "2021-01-01T01:30:00+05:30", "2020-12-31T20"),
		evaluates("bin(x,10)", "-1", "-10"),
		evaluates("bin(x,0.1)", "0.3", "0.3"),
		evaluates("round(x)", "-2.5", "-3"),
		evaluates("round(x,2)", "1.005", "1.01"),
		evaluates("abs(x)", "-1.50", "1.5"),
		evaluates("lower(x)", "ÅSA", "åsa"),
		evaluates("upper(x)", "åsa", "ÅSA"),
		evaluates("substr(x,2,3)", "åäöüß", "äöü"),
		evaluates("extract(x,'id=([0-9]+)')", "?id=42&n=1", "42"),
		evaluates("extract(x,'[0-9]+')", "none", ""),
		evaluates("coalesce(x,'unknown')", "", "unknown"),
		evaluates("if(x >= 500,'error','ok')", "503", "error"),
		prints("tz moves only times with an offset", column("2024-07-01T02:00:00Z", "2024-07-01T02:00:00"), "run -k hour(x) --tz America/New_York",
			"x_hour,count\n2024-06-30T22,1\n2024-07-01T02,1\n"),
		prints("filename", "x\n1\n", "run in.csv b.csv -k f=filename()", "f,count\nb.csv,2\nin.csv,1\n").with(files{"b.csv": "x\n1\n2\n"}),
		refuses("unknown zone", shop, "run -k day(day) --tz Mars/Base", badCall, "Mars/Base"),
		refuses("no such date", column("2023-02-28", "2023-02-29"), "run -k month(x)", badData, "2023-02-29", `\b3\b`),
	)
}
