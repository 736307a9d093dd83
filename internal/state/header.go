package state

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/engine"
	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/query"
	"github.com/groupby-dev/groupby/internal/vector"
)

// header is the first frame of a state, as JSON.
type header struct {
	Query        Query      `json:"query"`
	Runs         []Run      `json:"runs"`
	Accumulators []string   `json:"accumulators"`
	Observed     []observed `json:"observed"`
}

// Query is a query as the user wrote it, with what it takes to parse that again.
type Query struct {
	// Text is for people. Queries are compared by parsing them again, so that
	// states stay comparable when a release prints them differently.
	Text       string   `json:"text"`
	Keys       []string `json:"keys,omitempty"`
	Values     []string `json:"values,omitempty"`
	Aggregates []string `json:"aggregates,omitempty"`
	Where      string   `json:"where,omitempty"`
	Zone       string   `json:"zone"`
	Join       Join     `json:"join,omitzero"`
	Columns    []string `json:"columns"`
}

// Join is how the rows were joined. The joined file is an input like the others.
type Join struct {
	On    string `json:"on"`
	Inner bool   `json:"inner"`
}

// NewQuery describes the query that flags make of these columns.
func NewQuery(flags query.Flags, join Join, columns []string) Query {
	return Query{
		Keys: flags.Keys, Values: flags.Values, Aggregates: flags.Aggregates, Where: flags.Where, Zone: flags.Zone,
		Join: join, Columns: columns,
	}
}

func (q *Query) parse() (*query.Query, error) {
	return query.Parse(query.Flags{Keys: q.Keys, Values: q.Values, Aggregates: q.Aggregates, Where: q.Where, Zone: q.Zone}, q.Columns)
}

// describe returns the same text for queries that compute the same.
func (q *Query) describe(parsed *query.Query) string {
	switch {
	case q.Join.Inner:
		return parsed.String() + "; inner join on " + q.Join.On
	case q.Join.On != "":
		return parsed.String() + "; join on " + q.Join.On
	}
	return parsed.String()
}

// respelled describes the query as if its columns were spelled as the given
// ones, since inputs that are read together may differ in case and spaces too.
func (q Query) respelled(columns []string) string {
	plain := func(name string) string { return strings.ToLower(strings.TrimSpace(name)) }
	spellings := map[string][]string{}
	for _, name := range columns {
		spellings[plain(name)] = append(spellings[plain(name)], name)
	}
	q.Columns = slices.Clone(q.Columns)
	for i, name := range q.Columns {
		if found := spellings[plain(name)]; len(found) == 1 {
			q.Columns[i] = found[0]
		}
	}
	parsed, err := q.parse()
	if err != nil {
		return ""
	}
	return q.describe(parsed)
}

// observed is aggregate.Observed with its types by name.
type observed struct {
	Types []string `json:"types"`
	Scale int      `json:"scale"`
}

var typeNames = [...]string{
	vector.Text: "text", vector.Marker: "marker", vector.Bool: "boolean", vector.Integer: "integer", vector.Decimal: "decimal",
	vector.Float32: "float32", vector.Float64: "float64",
	vector.Date: "date", vector.Time: "time", vector.Timestamp: "timestamp", vector.Instant: "instant",
}

func newHeader(q Query, job *engine.Job, seen []aggregate.Observed) header {
	q.Text = q.describe(job.Query)
	h := header{Query: q, Accumulators: job.Plan().SavedNames(), Observed: make([]observed, len(seen))}
	for i, column := range seen {
		h.Observed[i] = observed{Types: []string{}, Scale: column.Scale}
		for t, name := range typeNames {
			if column.Types&(1<<t) != 0 {
				h.Observed[i].Types = append(h.Observed[i].Types, name)
			}
		}
	}
	return h
}

func parseHeader(payload []byte) (h header, err error) {
	if json.Unmarshal(payload, &h) != nil || len(h.Runs) == 0 || slices.ContainsFunc(h.Runs, func(r Run) bool { return !r.isValid() }) {
		return h, malformed("its header is not valid")
	}
	return h, nil
}

// seen returns what the state's columns have held.
func (h *header) seen() ([]aggregate.Observed, error) {
	all := make([]aggregate.Observed, len(h.Observed))
	for i, column := range h.Observed {
		if all[i].Scale = column.Scale; column.Scale < 0 || column.Scale > exact.MaxDigits {
			return nil, malformed("a column's scale is not valid")
		}
		for _, name := range column.Types {
			t := slices.Index(typeNames[:], name)
			if t < 0 {
				return nil, malformed("a column's type is not known")
			}
			all[i].Types |= 1 << t
		}
	}
	return all, nil
}
