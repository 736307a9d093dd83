package agree

import (
	"database/sql"
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openDuckDB(t *testing.T) *sql.DB {
	db, err := sql.Open("duckdb", "")
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

func execute(t *testing.T, db *sql.DB, statement string) {
	t.Helper()
	if _, err := db.Exec(statement); err != nil {
		t.Fatalf("%s\n%v", statement, err)
	}
}

func duckAnswer(t *testing.T, db *sql.DB, query string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "answer.csv")
	execute(t, db, "COPY ("+query+") TO '"+path+"'")
	answer, err := os.ReadFile(path)
	must(t, err)
	return string(answer)
}

// compare fails unless two CSV texts hold the same cells. DuckDB rounds as it goes, so its fractions may be a little off.
func compare(t *testing.T, what, ours, ducks string) {
	t.Helper()
	got, err := csv.NewReader(strings.NewReader(ours)).ReadAll()
	must(t, err)
	want, err := csv.NewReader(strings.NewReader(ducks)).ReadAll()
	must(t, err)
	if len(got) != len(want) {
		t.Fatalf("%s\n%d lines, DuckDB has %d", what, len(got), len(want))
	}
	for i := range got {
		if !slices.EqualFunc(got[i], want[i], sameCell) {
			t.Fatalf("%s\nline %d is %q, DuckDB has %q", what, i+1, got[i], want[i])
		}
	}
}

func sameCell(ours, ducks string) bool {
	return slices.EqualFunc(strings.Split(ours, "|"), strings.Split(ducks, "|"), func(ours, ducks string) bool {
		a, errA := strconv.ParseFloat(ours, 64)
		b, errB := strconv.ParseFloat(ducks, 64)
		return ours == ducks || errA == nil && errB == nil && strings.ContainsAny(ducks, ".e") && math.Abs(a-b) <= 1e-10*(1+math.Abs(b))
	})
}
