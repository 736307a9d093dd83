package aggregate

import (
	"slices"
	"strings"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// Function is an aggregate that a user can ask for.
type Function struct {
	Name string
	// Forms has what each argument must be.
	Forms []vector.Form
	// Positional functions take each row's position in the input as their last argument.
	Positional bool
	// Paired functions group on the key and the argument together, and then take
	// each distinct value and its count as their arguments. That spreads even one
	// heavy key over all workers.
	Paired bool
	// Sized functions are written with a whole number after their arguments.
	Sized bool
	// Counts functions give a count, which --decimals leaves alone.
	Counts bool
	// Global functions also need their state over all groups together.
	Global bool

	states   func(c Call) []state
	field    func(args []Observed) vector.Field
	finalize func(f *finisher, out *vector.Vector) error
}

// Call is a Function applied to some of a Feed's columns.
type Call struct {
	*Function
	Feed Feed
	Args []int
	Size int
}

var (
	oneNumber  = []vector.Form{vector.AsNumber}
	oneValue   = []vector.Form{vector.AsWritten}
	oneOrdered = []vector.Form{vector.AsOrdered}
)

func functions() []*Function {
	return []*Function{
		&countValues, &sum, &avg, &share,
		variance("variance", sample, false), variance("stddev", sample, true),
		variance("var_pop", population, false), variance("stddev_pop", population, true), &corr,
		extreme("min", lowest), extreme("max", highest), &valueRange,
		&approxDistinct, &distinct, &mode, &list,
		quantile("median", half), approxQuantile("approx_median", half),
		byPosition("first", lowest), byPosition("last", highest),
		argExtreme("arg_min", lowest), argExtreme("arg_max", highest), &top,
	}
}

var aliases = map[string]string{"mean": "avg", "var": "variance"}

// Lookup returns the function of that name for an argument or more. Bare, it
// returns the one that needs no column, if there is one.
func Lookup(name string, bare bool) (*Function, bool) {
	if alias, ok := aliases[name]; ok {
		name = alias
	}
	candidates := functions()
	if bare {
		candidates = []*Function{&countRows, &shareOfRows}
	} else if fraction, ok := percentile(strings.TrimPrefix(name, "approx_")); ok {
		candidates = []*Function{quantile(strings.TrimPrefix(name, "approx_"), fraction), approxQuantile(name, fraction)}
	}
	i := slices.IndexFunc(candidates, func(f *Function) bool { return f.Name == name })
	if i < 0 {
		return nil, false
	}
	return candidates[i], true
}

// Names lists the functions, with one example of each family of percentiles.
func Names() []string {
	var names []string
	for _, f := range functions() {
		names = append(names, f.Name)
	}
	return append(names, "p95", "approx_p95")
}

// percentile reads a name such as p95 or p99.9 as a fraction from 0 to 1.
func percentile(name string) (exact.Number, bool) {
	const maxDecimals = 10
	digits, ok := strings.CutPrefix(name, "p")
	whole, decimals, hasPoint := strings.Cut(digits, ".")
	if !ok || whole == "" || len(whole) > 3 || len(decimals) > maxDecimals || hasPoint && decimals == "" {
		return exact.Number{}, false
	}
	var coef int64
	for _, digit := range whole + decimals {
		if digit < '0' || digit > '9' {
			return exact.Number{}, false
		}
		coef = 10*coef + int64(digit-'0')
	}
	scale := len(decimals) + 2
	return exact.Decimal(coef, scale), coef <= exact.Pow10[scale]
}

// Field returns the type of the result, given what was seen of the arguments.
func (f *Function) Field(args []Observed) vector.Field { return f.field(args) }

func integerField([]Observed) vector.Field { return vector.Field{Type: vector.Integer} }
func floatField([]Observed) vector.Field   { return vector.Field{Type: vector.Float64} }
func textField([]Observed) vector.Field    { return vector.Field{Type: vector.Text} }

// argumentField is for a result that is one of the first argument's values.
func argumentField(args []Observed) vector.Field { return args[0].Field() }

// arithmeticField is for a result of exact arithmetic on the first argument.
func arithmeticField(args []Observed) vector.Field {
	field := args[0].Field()
	switch {
	case field.Type.IsFloat():
		field.Type = vector.Float64
	case field.Type != vector.Integer:
		field.Type = vector.Decimal
	}
	return field
}
