package e2e

import (
	"strings"
	"testing"
)

func TestOutputColumnsByHowTheyAreComputed(t *testing.T) {
	const byCity = "run in.csv -k city "
	check(t,
		prints("having", shop, byCity+"-a sum(qty) --having 'SUM( qty ) > 3 and qty_sum < 8'", "city,qty_sum\nBern,4\n"),
		prints("renamed", shop, byCity+"-a n=count,t=sum(qty*price) --having 'count(*) > 1 and round(sum(qty * price)) = 21'", "city,n,t\nOslo,3,21\n"),
		prints("an alias", shop, byCity+"-v qty -a avg --having 'mean(qty) = 2'", "city,qty_avg\nBern,2\n"),
		prints("a key", shop, `run in.csv -k month(day) --having "month(day) < '2024-02'"`, "day_month,count\n2024-01,1\n"),
		prints("sort", shop, byCity+"-a sum(qty) --sort 'Sum( QTY ) desc'", "city,qty_sum\nOslo,8\nBern,4\nRome,\n"),
		prints("sort by a bare name", shop, byCity+"-v qty -a sum --sort sum:desc --limit 1", "city,qty_sum\nOslo,8\n"),
		prints("after a merge", shop, "partial in.csv -k city -a sum(qty) -o s\nmerge s --having sum(qty)>5", "city,qty_sum\nOslo,8\n"),
		shows("chart", shop, byCity+"-a sum(qty) --chart sum(qty)", "Oslo +8 +█"),
		refuses("not computed", shop, byCity+"--having max(qty)>1", badCall, `"max\(qty\)" is not among the aggregates`),
		refuses("arithmetic on aggregates", shop, byCity+"-a sum(qty)/sum(price)", badCall, "arithmetic goes inside"),
		prints("an empty pivot is still JSON", "k\n", "run -k k --pivot k --format json", "[\n]\n"),
	)
}

func TestRepeatedFlagsAreNotLost(t *testing.T) {
	check(t,
		prints("where", shop, "run --where 'qty=1 or qty=5' --where qty<3", "count\n2\n"),
		prints("having", shop, "run -k city --having count>1 --having count<3", "city,count\nBern,2\n"),
		refuses("join", shop, "run --join a.csv --join b.csv --on city", badCall, "only once"),
		refuses("one file for two things", shop, "run --on-error skip --rejects x.csv -o ./x.csv", badCall, "same file"),
	)
}

func TestRowsThatAreNotData(t *testing.T) {
	check(t,
		refuses("a second header", tiny+tiny, "run -k k", badData, "line 4", "repeats the header", "--on-error skip"),
		refuses("a second header among numbers", tiny+tiny, sumByKey, badData, "line 4", "repeats the header"),
		refuses("a late one with a mark", pastTheTop("k", "a", "\ufeffk"), "run in.csv", badData, "line 1048579", "repeats the header"),
		prints("skipped", tiny+tiny, "run -k k --on-error skip", "k,count\na,4\n").noting("1 bad row"),
		prints("filtered", tiny+tiny, `run -k k --where "k != 'k'"`, "k,count\na,4\n").silently(),
		prints("could be data", "k\nka\nk\n", "run -k k", "k,count\nk,1\nka,1\n").noting("line 3", "repeats the header"),
		readsAsTiny("Markdown", "| k | v |\n| --- | ---: |\n| a | 1 |\n| a | 2 |\n", "").noting("dashes"),
		readsAsTiny("psql", " k | v\n---+---\n a | 1\n a | 2\n", ""),
		prints("dashes as data", "k,v\n-,-\n---,1\n", "run -k k", "k,count\n-,1\n---,1\n"),
		refuses("lines below a rule", "k,v\n---,---\na,x\n", sumByKey, badData, "line 3"),
		refuses("a code fence", "```csv\n"+tiny+"```\n", sumByKey, badData, "line 5", "code fence"),
		prints("no header", "a,10\na,20\n", "run -k 1", "a,count\na,1\n").noting("--no-header"),
		prints("years for names", "k,2024\na,20\n", "run -k k -a sum(2024)", "k,2024_sum\na,20\n").silently(),
		refuses("a total among dates", "d,v\n2024-01-01,1\nTotal,1\n", "run -k month(d)", badData, "looks like a total", "--where"),
	)
}

func TestNearMisses(t *testing.T) {
	const ledger = "k,v\na,\"$(1,204.25)\"\na,4.25-\na,($1)\na,10\n"
	check(t,
		refuses("accounts", ledger, sumByKey, badData, "line 2", "--accounting"),
		refuses("accounts in a maximum", "v\n1\n(2)\n", "run -a max(v)", badData, "--accounting"),
		prints("--accounting", ledger, "run -v v -a sum,min,first --accounting", "v_sum,v_min,v_first\n-1199.5,-1204.25,\"$(1,204.25)\"\n"),
		refuses("two signs", "k,v\na,(-1)\n", sumByKey+" --accounting", badData, "not a number"),
		refuses("a unit", "k,v\na,12%\n", sumByKey, badData, `unit "%"`, "extract"),
		prints("a unit that is not needed", "v\n12%\n3\n", `run -a "s=sum(if(v like '%!%' escape '!', 0, v))"`, "s\n3\n"),
		prints("computed text follows the flags", "v;d\n1.250 EUR;am 03/04/2024\n", "run -k m=month(substr(d,4)) -a s=sum(substr(v,1,5)) --decimal-comma --date-order dmy", "m,s\n2024-04,1250\n"),
		prints("but not twice", "v;k\n1,25;a\nx;b\n", `run -a "s=sum(if(k='a',v,0))" --decimal-comma`, "s\n1.25\n"),
		refuses("a stray file", "", "run d -k k", badCall, `README\.txt`).with(files{"d/README.txt": "hello\n", "d/a.csv": tiny}),
		refuses("a short year", "d\n1/31/24\n", "run -k month(d)", badData, "two digits"),
		refuses("a count of days", "d\n45401\n", "run -k month(d)", badData, "spreadsheet"),
		prints("ISO without hyphens", "d\n20240229\n", "run -k day(d)", "d_day,count\n2024-02-29,1\n"),
		prints("one column of decimal commas", "v\n1,5\n2,25\n", "run -a sum(v) --decimal-comma", "v_sum\n3.75\n"),
		refuses("spaces", "k v\na 1\n", "run -k k", badCall, "--whitespace"),
		refuses("colons", "k:v\na:1\n", "run -k k", badCall, "--delimiter"),
		refuses("c1 with a header", tiny, "run -k c1", badCall, "--no-header"),
		refuses("text without quotes", tiny, "run --where k=a", badCall, "'a'"),
	)
}

func TestBytesThatAnEncodingLacks(t *testing.T) {
	const holes = "k,v\na,\x81\nb,\x8d\n"
	check(t,
		refuses("used", holes, "run -k v --encoding windows-1252", badData, "line 2", "does not define", "--encoding"),
		prints("unused", holes, "run -k k --encoding windows-1252", "k,count\na,1\nb,1\n"),
		refuses("half a pair in UTF-16", "\xff\xfek\x00\n\x00\x00\xd8\n\x00", "run -k k", badData, "line 2"),
		prints("a true U+FFFD", "\xff\xfek\x00\n\x00\xfd\xff\n\x00", "run -k k", "k,count\n\ufffd,1\n"),
	)
}

func TestKindsThatCannotBeOrderedAreFoundFarApart(t *testing.T) {
	blanks := strings.Repeat("a,\n", 400_000)
	check(t,
		refuses("in two files", "v\n9\n", "run in.csv b.csv -a max(v)", badData, `b\.csv: line 3`, "soon", `"9" in in\.csv`, `text\(v\)`).
			with(files{"b.csv": "v\nNA\nsoon\n"}),
		refuses("below an empty top", "k,v\n"+blanks+"a,9\n"+blanks+"a,soon\na,8\n", "run in.csv -a min(v) --workers 3", badData, "line 800003", "soon"),
	)
}

func TestBadValuesInRowsThatNobodyNeeds(t *testing.T) {
	const orders = "id,qty\na,2\nb,many\nc,3\nz,lots\n"
	prices := files{"p.csv": "id,shop,price\na,x,5\nb,y,1\nc,w,ask\nq,x,tbd\n"}
	var rules []rule
	for _, plan := range []string{"broadcast", "shuffle", "salted"} {
		joined := "run in.csv --join p.csv --on id --join-plan " + plan
		rules = append(rules,
			prints(plan+" filtered", orders, joined+` --where "shop = 'x'" -a s=sum(qty*price),max(qty)`, "s,qty_max\n10,2\n").with(prices),
			prints(plan+" unmatched", orders, joined+` --inner --where "id != 'b'" -a sum(qty)`, "qty_sum\n5\n").with(prices),
			refuses(plan+" matched", orders, joined+" --inner -a sum(qty)", badData, `in\.csv: line 3`, "many").with(prices),
			refuses(plan+" joined", orders, joined+" -a sum(price)", badData, `in\.csv: line 4`, `p\.csv: line 4`, "ask").with(prices),
			refuses(plan+" in the filter", orders, joined+" --where price>1", badData, `p\.csv: line 4`, "ask").with(prices),
		)
	}
	const days = "d,ok\n2024-01-01,1\nsoon,0\n"
	check(t, append(rules,
		shows("skew", days, "skew -k month(d) --where ok=1 --format json", `"rows":1,`, `"unfiltered":\{"rows":2,`),
		refuses("skew keeps it", days, "skew -k month(d) --where ok=0", badData, "line 3", "soon"),
		shows("skew of a join", orders, `skew in.csv --join p.csv --on id -k price*qty --where "id = 'a'" --format json`, `"key":\["10"\]`).with(prices),
	)...)
}
