package e2e

import "testing"

func TestHabitsFromOtherToolsGetAHint(t *testing.T) {
	const sales = "k,v\na,1\n"
	check(t,
		refuses("a file with no command", sales, "in.csv -k k", badCall, `groupby run in\.csv`),
		refuses("an SQL alias", sales, "run in.csv -a 'sum(v) AS total'", badCall, `total=sum\(v\)`),
		refuses("a JSON document", "{\n\"k\": 1\n}\n", "run in.csv -k k", badCall, "JSON"),
		refuses("JSON lines", `{"k":"a","v":1}`+"\n"+`{"k":"b","v":2}`+"\n", "run in.csv -k k", badData, "JSON"),
	)
}
