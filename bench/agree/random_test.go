package agree

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// tables makes the data from hashes of the row number, which is the same on every run.
const tables = `
CREATE MACRO dice(i, salt, sides) AS (hash(i || salt) % sides)::INTEGER;
CREATE MACRO holed(i, salt, value) AS if(dice(i, salt || 'hole', 15) = 0, NULL, value);
CREATE TABLE facts AS SELECT
	holed(i, 'a', ['north', 'south', 'East', 'west', 'süd'][1 + dice(i, 'a', 5)]) AS area,
	holed(i, 's', dice(i, 's', 1 + dice(i, 't', 400))) AS shop,
	'u' || dice(i, 'u', 5000) AS buyer,
	holed(i, 'd', DATE '2023-11-01' + dice(i, 'd', 200)) AS sold,
	holed(i, 'q', dice(i, 'q', 30) - 4) AS qty,
	holed(i, 'p', (dice(i, 'p', 50000) * 0.01)::DECIMAL(9, 2)) AS price,
	holed(i, 'w', dice(i, 'w', 1000000) / 7) AS weight
FROM range(30000) rows(i);
CREATE TABLE shops AS SELECT holed(i, 'i', dice(i, 'i', 300)) AS id, 'chain' || dice(i, 'c', 6) AS chain, dice(i, 'f', 9) AS fee
FROM range(250) rows(i);
COPY facts TO 'facts.csv'; COPY facts TO 'facts.parquet' (ROW_GROUP_SIZE 8192);
COPY shops TO 'shops.csv'; COPY shops TO 'shops.parquet';`

// A phrase is "groupby's wording => SQL's", or one wording for both.
type phrase string

func (p phrase) wordings() (ours, ducks string) {
	ours, ducks, differ := strings.Cut(string(p), " => ")
	if !differ {
		return ours, ours
	}
	return ours, ducks
}

var (
	keys = []phrase{"area", "shop", "buyer", "sold", "qty % 4", "upper(area)", "substr(buyer, 1, 2)", "coalesce(area, 'none')",
		"if(price > 100, 'dear', 'cheap')", "year(sold)", "month(sold) => strftime(sold, '%Y-%m')", "weekday(sold) => isodow(sold)",
		"week(sold) => strftime(sold, '%G-W%V')", "bin(price, 50) => (floor(price / 50) * 50)::INTEGER"}
	aggregates = []phrase{"count => count(*)", "count(price)", "sum(qty)", "sum(price)", "sum(weight)", "sum(price * qty)",
		"sum(abs(qty) - price)", "avg(price)", "avg(price / qty) => avg(price / nullif(qty, 0))", "min(price)", "max(weight)",
		"min(area)", "max(sold)", "variance(qty)", "stddev(price)", "var_pop(price)", "stddev_pop(qty)",
		"sum(round(price, 1))", "range(qty) => max(qty) - min(qty)", "median(qty)", "median(weight)",
		"p90(price) => quantile_cont(price::DOUBLE, 0.9)", "distinct(buyer) => count(DISTINCT buyer)",
		"distinct(qty) => count(DISTINCT qty)", "list(area) => string_agg(area, '|' ORDER BY area)",
		"top(qty, 3) => array_to_string(max(qty, 3), '|')", "share(price) => sum(price) / sum(sum(price)) OVER ()",
		"arg_max(buyer, qty) => first(buyer ORDER BY qty DESC, buyer) FILTER (qty IS NOT NULL)"}
	conditions = []string{"qty > 10", "price <= 99.99", "qty between 0 and 5", "area = 'north'", "area <> 'west'",
		"area in ('East', 'süd')", "shop not in (0, 1, 2)", "buyer like 'u1%'", "area not like '%th'", "sold >= '2024-01-15'",
		"price is null", "shop is not null", "price * qty > 1000", "qty < shop", "weight < 5000.5"}
)

func pick[T string | phrase](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func condition(r *rand.Rand, depth int) string {
	if depth == 0 {
		return pick(r, conditions...)
	}
	return pick(r, "", "", "not ") + "(" + condition(r, depth-1) + pick(r, " and ", " or ") + condition(r, r.IntN(depth)) + ")"
}

// randomQuery words one query both ways.
func randomQuery(r *rand.Rand) (args []string, query string) {
	args = []string{"run", "facts." + pick(r, "csv", "parquet"), "--workers", pick(r, "1", "2", "5"), "--agg", "n=count"}
	from, columns := "facts", []string{}
	add := func(flag string, p phrase) string {
		ours, ducks := p.wordings()
		name := fmt.Sprint("c", len(columns))
		args, columns = append(args, flag, name+"="+ours), append(columns, ducks+" AS "+name)
		return name
	}
	var groups []string
	for _, i := range r.Perm(len(keys))[:r.IntN(3)] {
		groups = append(groups, add("--key", keys[i]))
	}
	join := pick(r, "", "", "LEFT", "INNER")
	if join != "" {
		groups = append(groups, add("--key", "chain"))
		from += " " + join + " JOIN shops ON shop = id"
		args = append(args, "--join", "shops."+pick(r, "csv", "parquet"), "--on", "shop=id", fmt.Sprint("--inner=", join == "INNER"),
			"--join-plan", pick(r, "auto", "broadcast", "shuffle", "salted"))
	}
	columns = append(columns, "count(*) AS n")
	for range 1 + r.IntN(4) {
		add("--agg", pick(r, aggregates...))
	}
	if join != "" {
		add("--agg", "sum(fee * qty)")
	}
	query = "SELECT " + strings.Join(columns, ", ") + " FROM " + from
	if r.IntN(3) > 0 {
		where := condition(r, r.IntN(3))
		args, query = append(args, "--where", where), query+" WHERE "+where
	}
	if len(groups) == 0 {
		return args, query
	}
	order := strings.Join(groups, ", ")
	query += " GROUP BY " + order
	if r.IntN(4) == 0 {
		args = append(args, "--having", "n > 2", "--sort", "n:desc", "--limit", "7")
		return args, "FROM (" + query + ") WHERE n > 2 ORDER BY n DESC, " + order + " LIMIT 7"
	}
	return args, query + " ORDER BY " + order
}

func TestRandomQueries(t *testing.T) {
	folder := t.TempDir()
	binary := filepath.Join(folder, "groupby")
	if output, err := exec.Command("go", "-C", "../..", "build", "-o", binary, "./cmd/groupby").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	t.Chdir(folder)
	db := openDuckDB(t)
	execute(t, db, tables)
	for seed := range uint64(200) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			args, query := randomQuery(rand.New(rand.NewPCG(seed, 0)))
			want := duckAnswer(t, db, query)
			var stderr strings.Builder
			cmd := exec.Command(binary, args...)
			cmd.Stderr = &stderr
			got, err := cmd.Output()
			if err != nil {
				t.Fatalf("groupby %q: %v\n%s", args, err, stderr.String())
			}
			compare(t, fmt.Sprintf("groupby %q\n%s", args, query), string(got), want)
		})
	}
}
