package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/groupby-dev/groupby/internal/oracle"
)

// dice make random tables and queries.
type dice struct{ *rand.Rand }

func (d dice) oneOf(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d dice) someOf(choices []string, count int) []string {
	var chosen []string
	for _, i := range d.Perm(len(choices))[:count] {
		chosen = append(chosen, choices[i])
	}
	return chosen
}

func (d dice) digits(count int) string {
	text := make([]byte, count)
	for i := range text {
		text[i] = '0' + byte(d.IntN(10))
	}
	return string(text)
}

// skewed is a number below the limit, far more often small than large.
func (d dice) skewed(limit int) int { return d.IntN(1 + d.IntN(1+d.IntN(limit))) }

func (d dice) orMissing(cell string) string {
	if d.IntN(12) == 0 {
		return ""
	}
	return cell
}

// amount is mostly money, and at times written in a way that no fast path expects.
func (d dice) amount() string {
	switch d.IntN(60) {
	case 0:
		return d.oneOf("NA", "nan", "null", `\N`)
	case 1:
		return d.digits(1+d.IntN(3)) + "e" + strconv.Itoa(d.IntN(9)-6)
	case 2:
		return d.digits(1+d.IntN(5)) + "." + d.digits(1+d.IntN(7))
	}
	return d.oneOf("", "", "-") + strconv.Itoa(d.IntN(500)) + "." + d.digits(2)
}

// extreme has up to 38 digits, or now and then counts as a float.
func (d dice) extreme() string {
	if d.IntN(200) == 0 {
		return d.oneOf("", "-") + "1" + d.digits(5) + "e" + d.oneOf("40", "-60", "120")
	}
	return d.oneOf("", "-") + d.digits(1+d.IntN(20)) + "." + d.digits(1+d.IntN(18))
}

// table has keys of every kind, values of every kind, and notes that make a row's start hard to find.
func (d dice) table(rows int) oracle.Table {
	t := oracle.Table{Header: strings.Fields("tag id user word day qty amt big note")}
	for range rows {
		t.Rows = append(t.Rows, []string{
			d.oneOf("a", "b", "", "7", "07", "7.0", "-3", "10", "NA", "a,b", `say "hi"`, "two\nlines", " pad", "ñ", "n\u0303", "日本"),
			d.orMissing(strconv.Itoa(d.skewed(3000))),
			strings.Repeat("user", d.IntN(6)) + "u" + strconv.Itoa(d.skewed(rows)),
			d.orMissing(d.oneOf("ant", "bee", "Cat", "dog", "émeu", "a very long word that fits in no register")),
			d.orMissing(fmt.Sprintf("202%d-%02d-%02d", d.IntN(3), 1+d.IntN(12), 1+d.IntN(28))),
			d.orMissing(strconv.Itoa(d.IntN(40) - 5)),
			d.orMissing(d.amount()),
			d.orMissing(d.extreme()),
			strings.Repeat(d.oneOf("filler ", "x,1,2\n", "\"\r\n\","), d.IntN(30)) + ".",
		})
	}
	return t
}

// anyOrder are the aggregates whose result does not depend on the order of rows.
var anyOrder = strings.Fields(`count share count(word) sum(qty) sum(amt) sum(big) avg(qty) avg(amt) avg(big) share(qty)
	variance(amt) variance(big) stddev(qty) var_pop(qty) stddev_pop(amt) min(amt) max(amt) min(big) max(big) min(word)
	max(day) range(amt) median(amt) p90(qty) p99.5(amt) distinct(user) distinct(amt) approx_distinct(qty) mode(tag)
	mode(qty) list(word) top(qty,3) arg_max(word,qty) arg_min(word,day)`)

func (d dice) query(aggregates []string) oracle.Query {
	return oracle.Query{Keys: d.someOf(strings.Fields("tag id user day"), d.IntN(3)), Aggs: append(d.someOf(aggregates, 4), "n=count")}
}

func (d dice) shuffled(t oracle.Table) oracle.Table {
	t.Rows = slices.Clone(t.Rows)
	d.Shuffle(len(t.Rows), func(i, j int) { t.Rows[i], t.Rows[j] = t.Rows[j], t.Rows[i] })
	return t
}

// split cuts a table into parts of any size, empty ones included.
func (d dice) split(t oracle.Table, count int) []oracle.Table {
	var parts []oracle.Table
	for range count - 1 {
		cut := d.skewed(len(t.Rows) + 1)
		parts = append(parts, oracle.Table{Header: t.Header, Rows: t.Rows[:cut]})
		t.Rows = t.Rows[cut:]
	}
	return append(parts, t)
}

// A filter is an expression and its meaning, in SQL's three values.
type filter struct {
	text  string
	truth func(oracle.Row) int
}

// In this order, `and` is the least of two values and `or` the greatest.
const no, unknown, yes = 0, 1, 2

func (d dice) filter(depth int) filter {
	if depth == 0 {
		return d.comparison()
	}
	a, b := d.filter(depth-1), d.filter(d.IntN(depth))
	switch d.IntN(3) {
	case 0:
		return filter{"(" + a.text + " and " + b.text + ")", func(r oracle.Row) int { return min(a.truth(r), b.truth(r)) }}
	case 1:
		return filter{"(" + a.text + " or " + b.text + ")", func(r oracle.Row) int { return max(a.truth(r), b.truth(r)) }}
	}
	return filter{"not " + a.text, func(r oracle.Row) int { return yes - a.truth(r) }}
}

func (d dice) comparison() filter {
	operator := d.oneOf("<", "<=", "=", "<>", ">=", ">")
	holds := func(order int) int {
		if strings.Contains(operator, []string{"<", "=", ">"}[order+1]) {
			return yes
		}
		return no
	}
	if column := d.oneOf("qty", "amt", "", ""); column != "" {
		bound := d.oneOf("0", "7", "12.5", "250.25")
		return filter{column + " " + operator + " " + bound, func(r oracle.Row) int {
			if value := oracle.Number(r(column)); value != nil {
				return holds(value.Cmp(oracle.Number(bound)))
			}
			return unknown
		}}
	}
	column, bound, _ := strings.Cut(d.oneOf("word bee", "word dog", "day 2021-06-15"), " ")
	return filter{column + " " + operator + " '" + bound + "'", func(r oracle.Row) int {
		if r(column) == "" {
			return unknown
		}
		return holds(strings.Compare(r(column), bound))
	}}
}
