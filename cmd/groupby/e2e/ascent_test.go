package e2e

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/groupby-dev/groupby/internal/oracle"
)

// The default strategy finds out by itself that an input is sorted, or that it no longer is.
func TestInputThatHappensToBeSorted(t *testing.T) {
	forSeeds(t, 4, func(s sandbox, d dice, table oracle.Table) {
		runRows, n := 1+d.IntN(2)*d.IntN(6), 0
		table = table.With("serial", func(oracle.Row) string {
			n++
			return strconv.Itoa(n / runRows)
		})
		q := d.query(anyOrder)
		q.Keys = []string{"serial"}
		want := answerTo(q, table)
		s.save("in.csv", table)
		s.expect(want, call("run in.csv --workers 3", q)...)
		s.contains("the report", s.run("", words("run in.csv -k serial --workers 3 --explain")...).stderr, "sorted by key")

		// Each file is sorted, but their keys interleave.
		for part := range 3 {
			dealt := oracle.Table{Header: table.Header}
			for row := part; row < len(table.Rows); row += 3 {
				dealt.Rows = append(dealt.Rows, table.Rows[row])
			}
			s.save(fmt.Sprintf("parts/%d.csv", part), dealt)
		}
		s.expect(want, call("run parts --workers 3", q)...)

		table.Rows = slices.Concat(table.Rows[1:], table.Rows[:1])
		s.save("in.csv", table)
		s.expect(want, call("run in.csv --workers 3", q)...)
	})
}
