// Package query turns the flags of a command into a checked description of what
// to compute. All its errors are wrong calls.
package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/expr"
	"github.com/groupby-dev/groupby/internal/usage"
)

// Flags says what to group and aggregate, as the user wrote it.
type Flags struct {
	Keys, Values, Aggregates []string
	Where                    string
	Zone                     string
}

// Query is Flags, bound to the columns of the first input.
type Query struct {
	Keys       []Key
	Aggregates []Aggregate
	Where      *expr.Node // nil keeps every row
	Zone       *time.Location
	// Styles is how text that expressions compute writes numbers and dates. Parse leaves it plain.
	Styles convert.Options

	columns []string // of the input
	values  []Key
}

// Key is one column to group by.
type Key struct {
	Output
	Node *expr.Node
}

// Aggregate is one column to compute.
type Aggregate struct {
	Output
	Function *aggregate.Function
	Args     []*expr.Node
	Size     int
}

// Output is a column of the result.
type Output struct {
	Name string
	// Source is how it was written.
	Source  string
	renamed bool
}

// Words returns everything in the flags that may be a column's name, which
// helps to find the header before there are columns to parse the flags against.
func (f Flags) Words() []string {
	var words []string
	for _, text := range slices.Concat(f.Keys, f.Values) {
		words = append(words, text)
		for _, item := range splitList(text, nil) {
			_, unnamed := cutName(item, nil)
			words = append(append(words, item), expr.Words(unnamed)...)
		}
	}
	for _, text := range f.Aggregates {
		for _, item := range splitList(text, nil) {
			_, unnamed := cutName(item, nil)
			if _, args, ok := cutCall(unnamed); ok {
				words = slices.Concat(words, []string{args}, splitList(args, nil), expr.Words(args))
			}
		}
	}
	return slices.DeleteFunc(append(words, expr.Words(f.Where)...), func(word string) bool { return word == "" })
}

// Parse binds the flags to the names of the columns.
func Parse(flags Flags, columns []string) (*Query, error) {
	q := &Query{columns: columns}
	var err error
	if q.Zone, err = loadZone(flags.Zone); err != nil {
		return nil, err
	}
	if q.Keys, err = parseKeys("--key", flags.Keys, columns); err != nil {
		return nil, err
	}
	if q.values, err = parseKeys("--value", flags.Values, columns); err != nil {
		return nil, err
	}
	if q.Aggregates, err = parseAggregates(flags.Aggregates, q.values, columns); err != nil {
		return nil, fmt.Errorf("--agg: %w", err)
	}
	if flags.Where != "" {
		if q.Where, err = expr.Parse(flags.Where, columns); err != nil {
			return nil, fmt.Errorf("--where: %w", err)
		}
	}
	return q, q.settleNames()
}

// CheckWhere returns the mistake that --where has whatever the columns are, for
// when there are none to parse it against.
func (f Flags) CheckWhere() error {
	columns := slices.Compact(slices.Sorted(slices.Values(expr.Words(f.Where))))
	if _, err := expr.Parse(f.Where, columns); err != nil && !errors.As(err, new(*usage.UnknownColumn)) {
		return fmt.Errorf("--where: %w", err)
	}
	return nil
}

func loadZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || zone == time.Local {
		return nil, usage.Errorf("--tz: %s is not a time zone; name one such as UTC or Europe/Berlin", usage.Quote(name))
	}
	return zone, nil
}

func parseKeys(flag string, texts, columns []string) (keys []Key, err error) {
	for _, item := range splitAll(texts, columns) {
		name, source := cutName(item, columns)
		node, err := expr.Parse(source, columns)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
		keys = append(keys, Key{Output: newOutput(name, node.Label(), source), Node: node})
	}
	return keys, nil
}

func newOutput(given, otherwise, source string) Output {
	if given != "" {
		return Output{Name: given, Source: source, renamed: true}
	}
	return Output{Name: otherwise, Source: source}
}

// Outputs returns the keys and then the aggregates.
func (q *Query) Outputs() []*Output {
	var outputs []*Output
	for i := range q.Keys {
		outputs = append(outputs, &q.Keys[i].Output)
	}
	for i := range q.Aggregates {
		outputs = append(outputs, &q.Aggregates[i].Output)
	}
	return outputs
}

// settleNames numbers the default names that would clash, and refuses given ones that do.
func (q *Query) settleNames() error {
	taken := Names{}
	for _, output := range q.Outputs() {
		if output.renamed && taken.Claim(output.Name) != output.Name {
			return usage.Errorf("two output columns are named %s", usage.Quote(output.Name))
		}
	}
	for _, output := range q.Outputs() {
		if !output.renamed {
			output.Name = taken.Claim(output.Name)
		}
	}
	return nil
}

// Names is the output names in use.
type Names map[string]bool

// Claim takes a name or, if that is in use, the first free one of name_2, name_3, ...
func (n Names) Claim(name string) string {
	claimed := name
	for i := 2; n[claimed]; i++ {
		claimed = fmt.Sprintf("%s_%d", name, i)
	}
	n[claimed] = true
	return claimed
}

// String is the same for queries that compute the same, however they were spelled.
func (q *Query) String() string {
	var parts []string
	for _, key := range q.Keys {
		parts = append(parts, "key "+key.Node.String())
	}
	for _, a := range q.Aggregates {
		parts = append(parts, a.canonical())
	}
	if q.Where != nil {
		parts = append(parts, "where "+q.Where.String())
	}
	if q.Zone != time.UTC {
		parts = append(parts, "in "+q.Zone.String())
	}
	return strings.Join(parts, "; ")
}
