package e2e

import "testing"

func TestJoinRulesUnderEachPlan(t *testing.T) {
	const orders = "id,n\na,1\nb,\"2\"\n\nc,3\nb,4\n"
	codes := files{"codes.csv": "id,n,code,day\nb,10,x7,2024-01-31\na,20,x5,NA\nb,30,xx,2024-03-01\n"}
	var rules []rule
	for _, plan := range []string{"broadcast", "shuffle", "salted"} {
		join := " --join codes.csv --on id --workers 3 --join-plan " + plan + " "
		run, digits := "run in.csv"+join, "-a t=sum(substr(code,2,1)+0)"
		for _, r := range []rule{
			prints("a name in both", orders, run+"-a sum(n),sum(codes.n)", "n_sum,codes.n_sum\n16,100\n"),
			prints("matches in file order", orders, run+"-k id -a first(code),last(code)", "id,code_first,code_last\na,x5,x5\nb,x7,xx\nc,,\n"),
			prints("dates of the joined file", orders, run+"-k month(day)", "day_month,count\n2024-01,2\n2024-03,2\n,2\n"),
			prints("a filter on both", orders, run+"--where codes.n>n*10", "count\n2\n"),
			prints("sorted", "id\na\nb\nc\n", run+"-k id --sorted", "id,count\na,1\nb,2\nc,1\n"),
			prints("a shard needs the whole file", orders, "partial in.csv"+join+"-k code --shard 1/2 -o 1.state\npartial in.csv"+join+
				"-k code --shard 2/2 -o 2.state\nmerge 1.state 2.state", "code,count\nx5,1\nx7,2\nxx,2\n,1\n"),
			refuses("a bad value in the joined file", orders, run+"-a sum(code)", badData, `codes\.csv: line 3`),
			refuses("a bad pairing", orders, run+digits, badData, `in\.csv: line 3`),
			refuses("a bad pairing from a pipe", orders, "run"+join+digits, badData, "stdin", `"x" is not a number`),
			prints("bad pairings skipped", orders, run+digits+" --on-error skip", "t\n19\n").noting("skipped 2 bad rows"),
			prints("bad pairings skipped in a pipe", orders, "run"+join+digits+" --on-error skip", "t\n19\n").noting("skipped 2 bad rows"),
			prints("explained", orders, run+"--explain=json", "count\n6\n").noting(`"plan":"`+plan, `"copied_rows":\d`),
		} {
			r.name = plan + ": " + r.name
			rules = append(rules, r.with(codes))
		}
	}
	check(t, append(rules,
		refuses("stdin twice", orders, "run --join - --on id", badCall, "stdin"),
		refuses("--on alone", orders, "run --on id", badCall, "--join"),
		refuses("no such key", orders, "run --join codes.csv --on id=cod", badCall, `codes\.csv`, `did you mean "code"`).with(codes),
	)...)
}
