package query

import (
	"strconv"
	"strings"

	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/expr"
	"github.com/groupby-dev/groupby/internal/usage"
)

// defaultAggregates are computed for each value when none are asked for.
var defaultAggregates = []string{"sum", "min", "max", "avg", "variance", "approx_distinct"}

func parseAggregates(texts []string, values []Key, columns []string) (all []Aggregate, err error) {
	items := splitAll(texts, columns)
	if len(items) == 0 {
		return defaults(values), nil
	}
	for _, item := range items {
		parsed, err := parseAggregate(item, values, columns)
		if err != nil {
			return nil, err
		}
		all = append(all, parsed...)
	}
	return all, nil
}

func defaults(values []Key) []Aggregate {
	count, _ := aggregate.Lookup("count", true)
	all := []Aggregate{{Output: Output{Name: "count", Source: "count"}, Function: count}}
	for _, value := range values {
		for _, name := range defaultAggregates {
			function, _ := aggregate.Lookup(name, false)
			all = append(all, ofValue("", name, function, value))
		}
	}
	return all
}

func ofValue(given, name string, function *aggregate.Function, value Key) Aggregate {
	output := newOutput(given, value.Name+"_"+name, name+"("+value.Source+")")
	return Aggregate{Output: output, Function: function, Args: []*expr.Node{value.Node}}
}

// parseAggregate returns one aggregate or, for a bare name, one for each value.
func parseAggregate(item string, values []Key, columns []string) ([]Aggregate, error) {
	given, source := cutName(item, nil)
	name, args, isCall := cutCall(source)
	name = strings.ReplaceAll(strings.ToLower(name), "-", "_")
	if rest, ok := strings.CutPrefix(strings.ToLower(args), "distinct "); ok && name == "count" && !isColumn(args, columns) {
		name, args = "distinct", args[len(args)-len(rest):]
	}
	function, known := aggregate.Lookup(name, false)
	switch as := strings.LastIndex(strings.ReplaceAll(source, " AS ", " as "), " as "); {
	case !known && as > 0:
		return nil, usage.Errorf("the name goes first: write %s", usage.Quote(source[as+len(" as "):]+"="+source[:as]))
	case !known && strings.Contains(name, "("), isCall && closesEarly(args) && !isColumn(args, columns):
		return nil, usage.Errorf("%s is not an aggregate, which is written name(arguments); arithmetic goes inside the brackets", usage.Quote(source))
	case !known:
		names := aggregate.Names()
		return nil, usage.Errorf("no aggregate %s%s\nthe aggregates are: %s", usage.Quote(name), usage.Suggest(name, names), strings.Join(names, ", "))
	}
	if trimmed := strings.TrimSpace(args); trimmed != "" && (trimmed != "*" || isColumn(args, columns)) {
		a := Aggregate{Function: function}
		if err := a.parseArgs(args, columns); err != nil {
			return nil, err
		}
		a.Output = newOutput(given, a.Args[0].Label()+"_"+name, source)
		return []Aggregate{a}, nil
	}
	if ofRows, ok := aggregate.Lookup(name, true); ok && (len(values) == 0 || ofRows.Counts) {
		return []Aggregate{{Output: newOutput(given, name, source), Function: ofRows}}, nil
	}
	if len(function.Forms) > 1 || function.Sized {
		return nil, wrongArguments(function)
	}
	if len(values) == 0 {
		return nil, usage.Errorf("%s needs a column: write %[1]s(COLUMN), or name one with --value", name)
	}
	var all []Aggregate
	for _, value := range values {
		all = append(all, ofValue(given, name, function, value))
	}
	return all, nil
}

func (a *Aggregate) parseArgs(text string, columns []string) error {
	args := splitList(text, columns)
	if a.Function.Sized && len(args) > 0 {
		var err error
		if a.Size, err = strconv.Atoi(args[len(args)-1]); err != nil || a.Size < 1 || a.Size > aggregate.MaxSize {
			return wrongArguments(a.Function)
		}
		args = args[:len(args)-1]
	}
	if len(args) != len(a.Function.Forms) {
		return wrongArguments(a.Function)
	}
	for _, arg := range args {
		node, err := expr.Parse(arg, columns)
		if err != nil {
			return err
		}
		a.Args = append(a.Args, node)
	}
	return nil
}

// canonical is the same for aggregates that compute the same, however they were spelled.
func (a Aggregate) canonical() string {
	var args []string
	for _, arg := range a.Args {
		args = append(args, arg.String())
	}
	if a.Function.Sized {
		args = append(args, strconv.Itoa(a.Size))
	}
	return a.Function.Name + "(" + strings.Join(args, ",") + ")"
}

func wrongArguments(f *aggregate.Function) error {
	switch {
	case f.Sized:
		return usage.Errorf("write %s(COLUMN,N), with N from 1 to %d", f.Name, aggregate.MaxSize)
	case len(f.Forms) == 2:
		return usage.Errorf("%s takes two arguments: write %[1]s(COLUMN,COLUMN)", f.Name)
	}
	return usage.Errorf("%s takes one argument: write %[1]s(COLUMN)", f.Name)
}
