package e2e

import "testing"

func TestCompletion(t *testing.T) {
	const noFiles, noSpace = ":4\n", ":6\n" // what cobra tells the shell
	lands := files{"lands.csv": "town,land,item\nOslo,NO,x\n"}
	check(t,
		prints("in a list", shop, "__complete run in.csv -k item,CI", "item,city\n"+noFiles),
		prints("in an aggregate", shop, "__complete run in.csv -a count,sum(qty*p", "count,sum(qty*price\n"+noSpace),
		prints("an aggregate", shop, "__complete partial in.csv -a sum(qty),med", "sum(qty),median\n"+noSpace),
		prints("as the flags say to read", "1;2\n3;4\n", "__complete skew in.csv --no-header -v c", "c1\nc2\n"+noFiles),
		prints("a name with a space", "unit price,part\n1,2\n", `__complete run in.csv -k "unit p"`, "unit price\n"+noFiles),
		prints("joined columns", shop, "__complete run in.csv --join lands.csv -k la", "land\nlands.item\n"+noFiles).with(lands),
		prints("the joined file's key", shop, "__complete run in.csv --join lands.csv --on city=t", "city=town\n"+noFiles).with(lands),
		prints("not from stdin", shop, "__complete run - -k c", noFiles),
		prints("not from a pipe", shop, "__complete run /dev/stdin -k c", noFiles),
		prints("no such file", shop, "__complete run gone.csv -k c", noFiles),
		prints("fixed choices", shop, "__complete run --join-plan s", "shuffle\nsalted\n"+noFiles),
		prints("a command's own choices", shop, "__complete skew --format j", "json\n"+noFiles),
	)
}

func TestColumns(t *testing.T) {
	check(t,
		prints("as CSV", "k,n,none\na,1.5,\na,2,\n", "columns", "name,type,values\nk,text,a\nn,decimal,1.5 | 2\nnone,text,\n"),
		prints("as JSON lines", "k\n7\n", "columns --format jsonl", `{"name":"k","type":"integer","values":"7"}`+"\n"),
		shows("with a join", shop, "columns --join in.csv --on city", `(?m)^in\.qty,integer`),
	)
}
