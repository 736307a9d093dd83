package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A query is one question, from which each tool's wording is derived. The scripts get it as JSON.
type query struct {
	Input      string // a name that data/make.py knows; a path once located
	Keys, Aggs terms
	Where      string
	Join, On   string
	Top        int // keep only this many groups, the largest by the first aggregate
	Unsorted   bool
	Format     string

	Pipe         bool
	Separator    string
	DecimalComma bool
	tenfold      bool // on ten times the rows
}

// terms are keys or aggregates as groupby takes them: "count,sum(amt)".
type terms string

type term struct{ Function, Argument, Name string }

var nonWord = regexp.MustCompile(`\W+`)

func (t terms) parse() []term {
	var parsed []term
	for text := range strings.SplitSeq(string(t), ",") {
		function, argument, isCall := strings.Cut(strings.TrimSuffix(text, ")"), "(")
		switch {
		case isCall:
			parsed = append(parsed, term{function, argument, nonWord.ReplaceAllString(argument, "_") + "_" + function})
		case text == "count":
			parsed = append(parsed, term{Function: text, Name: text})
		default:
			parsed = append(parsed, term{Argument: text, Name: text})
		}
	}
	return parsed
}

func (t terms) MarshalJSON() ([]byte, error) { return json.Marshal(t.parse()) }

func (q query) json() string {
	text, err := json.Marshal(q)
	if err != nil {
		panic(err) // a query holds only strings, numbers and booleans
	}
	return string(text)
}

func (q query) inputFormat() string {
	if strings.HasSuffix(q.Input, ".parquet") {
		return "Parquet"
	}
	return "CSV"
}

// rowArgs are groupby's input and the flags that decide which rows go to which group.
func (q query) rowArgs() []string {
	args := []string{q.Input, "--key", string(q.Keys)}
	if q.Pipe {
		args[0] = "-"
	}
	if q.Where != "" {
		args = append(args, "--where", q.Where)
	}
	if q.Join != "" {
		args = append(args, "--join", q.Join, "--on", q.On)
	}
	return args
}

func (q query) resultArgs(output string) []string {
	args := []string{"--format", q.Format, "-o", output}
	if q.Top > 0 {
		return append(args, "--sort", q.Aggs.parse()[0].Name+":desc", "--limit", strconv.Itoa(q.Top))
	}
	if q.Unsorted {
		return append(args, "--sort", "none")
	}
	return args
}

var sqlForms = map[string]string{
	"":                "%s",
	"count":           "count(*%s)",
	"distinct":        "count(DISTINCT %s)",
	"approx_distinct": "approx_count_distinct(%s)",
	"month":           "strftime(date_trunc('month', %s), '%%Y-%%m')",
}

func (t term) sql() string {
	return fmt.Sprintf(cmp.Or(sqlForms[t.Function], t.Function+"(%s)"), t.Argument)
}

// sql words the query over the given table. Months are formatted after grouping, which is the faster way.
func (q query) sql(table string) string {
	var columns, groups, order []string
	for _, t := range append(q.Keys.parse(), q.Aggs.parse()...) {
		columns = append(columns, t.sql()+" AS "+t.Name)
	}
	if q.Top > 0 {
		order = append(order, q.Aggs.parse()[0].Name+" DESC")
	}
	for _, key := range q.Keys.parse() {
		order = append(order, key.Name)
		if key.Function == "month" {
			key.Argument = "date_trunc('month', " + key.Argument + ")"
		}
		groups = append(groups, key.Argument)
	}
	text := "SELECT " + strings.Join(columns, ", ") + " FROM " + table
	if q.Join != "" {
		text += " LEFT JOIN " + quoted(q.Join) + " USING (" + q.On + ")"
	}
	if q.Where != "" {
		text += " WHERE " + q.Where
	}
	text += " GROUP BY " + strings.Join(groups, ", ")
	if !q.Unsorted {
		text += " ORDER BY " + strings.Join(order, ", ")
	}
	if q.Top > 0 {
		text += " LIMIT " + strconv.Itoa(q.Top)
	}
	return text
}

func (q query) duckSQL() string {
	switch {
	case q.Pipe:
		return q.sql("read_csv('/dev/stdin')")
	case q.DecimalComma:
		return q.sql("read_csv(" + quoted(q.Input) + ", delim = ';', decimal_separator = ',')")
	}
	return q.sql(quoted(q.Input))
}

// duckFormats are the output formats that COPY can write.
var duckFormats = map[string]string{
	"csv":     "FORMAT csv",
	"excel":   "FORMAT csv",
	"tsv":     "FORMAT csv, DELIMITER '\t'",
	"json":    "FORMAT json, ARRAY true",
	"jsonl":   "FORMAT json",
	"parquet": "FORMAT parquet",
}

func (q query) duckCopy(output string) string {
	text := fmt.Sprintf("COPY (%s) TO %s (%s)", q.duckSQL(), quoted(output), duckFormats[q.Format])
	if q.Unsorted {
		return "SET preserve_insertion_order = false; " + text
	}
	return text
}

func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
