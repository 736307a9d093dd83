package aggregate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/oracle"
	"github.com/groupby-dev/groupby/internal/vector"
)

func digits(r *rand.Rand, n int) string {
	var text strings.Builder
	for range n {
		text.WriteByte(byte('0' + r.IntN(10)))
	}
	return text.String()
}

func sign(r *rand.Rand) string { return []string{"", "-"}[r.IntN(2)] }

// cellMakers each give one kind of column; those named float are float64 columns.
var cellMakers = map[string]func(r *rand.Rand) string{
	"small": func(r *rand.Rand) string { return strconv.Itoa(r.IntN(9) - 3) },
	"money": func(r *rand.Rand) string { return sign(r) + digits(r, 1+r.IntN(6)) + "." + digits(r, 1+r.IntN(3)) },
	"limits": func(r *rand.Rand) string {
		return fmt.Sprint([]int64{math.MaxInt64, math.MinInt64, -1, 1 << 62}[r.IntN(4)])
	},
	"long": func(r *rand.Rand) string {
		whole := 1 + r.IntN(37)
		return sign(r) + digits(r, whole) + "." + digits(r, 1+r.IntN(38-whole))
	},
	"seventeen": func(r *rand.Rand) string {
		return strconv.FormatFloat(r.NormFloat64()*math.Pow10(r.IntN(9)-3), 'f', -1, 64)
	},
	"mixed": func(r *rand.Rand) string {
		return []string{"1e60", "-1e60", "1.5e-50", "0.1", digits(r, 38), digits(r, 3)}[r.IntN(6)]
	},
	"float near": func(r *rand.Rand) string { return fmt.Sprint(r.NormFloat64() * 1e3) },
	"float far":  func(r *rand.Rand) string { return fmt.Sprint(math.Ldexp(r.NormFloat64(), r.IntN(1500)-1080)) },
	"float high": func(r *rand.Rand) string { return fmt.Sprint(math.Ldexp(r.NormFloat64(), r.IntN(100)-40)) },
}

// numbers lays cells out as a reader would: as tightly as they all allow.
func numbers(cells []string, floats bool) *vector.Vector {
	v := &vector.Vector{Type: vector.Decimal, Layout: vector.Ints}
	for _, cell := range cells {
		n, _ := convert.ParseNumber([]byte(cell))
		one := vector.Vector{Type: vector.Decimal, Layout: vector.Numbers, Numbers: []exact.Number{n}}
		if f, _ := strconv.ParseFloat(cell, 64); floats {
			one = vector.Vector{Type: vector.Float64, Layout: vector.Floats, Floats: []float64{f}}
		} else if !n.IsFloat() && n.Coef.IsInt64() && n.Scale <= 18 {
			one = vector.Vector{Type: vector.Decimal, Layout: vector.Ints, Scale: int(n.Scale), Ints: []int64{int64(n.Coef.Lo)}}
		}
		if cell == "" {
			one.SetMissing(0)
		}
		v.Append(&one)
	}
	return v
}

// foldInPieces feeds rows to several sets in small batches, and merges those.
func foldInPieces(t *testing.T, r *rand.Rand, plan *Plan, groups int, rows [][]string, floats bool) (*Set, Observed) {
	sets := []*Set{plan.NewSet(), plan.NewSet(), plan.NewSet()}
	for _, set := range sets {
		set.Resize(groups)
	}
	var observed Observed
	for len(rows) > 0 {
		var ids []uint32
		var cells []string
		for _, row := range rows[:min(1+r.IntN(12), len(rows))] {
			id, _ := strconv.Atoi(row[0])
			ids, cells = append(ids, uint32(id)), append(cells, row[1])
		}
		column := numbers(cells, floats)
		observed.Observe(column)
		if err := sets[r.IntN(len(sets))].Fold(Rows, ids, []*vector.Vector{column}); err != nil {
			t.Fatal(err)
		}
		rows = rows[len(ids):]
	}
	all := vector.Span(nil, 0, groups)
	for i := range sets[1:] {
		if err := sets[i+1].Fold(States, all, sets[i].Export(all, nil)); err != nil {
			t.Fatal(err)
		}
	}
	return sets[len(sets)-1], observed
}

func results(t *testing.T, set *Set, call, groups int, args ...Observed) (printed []string) {
	whole := &Whole{Args: make([][]Observed, call+1)}
	whole.Args[call] = args
	var out vector.Vector
	if err := set.Finalize(call, vector.Span(nil, 0, groups), whole, &out); err != nil {
		t.Fatal(err)
	}
	for i := range groups {
		if printed = append(printed, ""); !out.IsMissing(i) {
			printed[i] = string(out.AppendPrinted(nil, i))
		}
	}
	return printed
}

func planOf(names ...string) *Plan {
	plan := NewPlan()
	for _, name := range names {
		function, _ := Lookup(name, false)
		plan.Add(Call{Function: function, Args: []int{0, 1}[:len(function.Forms)], Size: 3})
	}
	return plan
}

func TestNumericAggregatesAgreeWithOracle(t *testing.T) {
	const groups = 6
	names := []string{"count", "sum", "avg", "variance", "stddev_pop", "min", "max", "range", "median", "p99.9", "top"}
	query := oracle.Query{Keys: []string{"k"}}
	for _, name := range names {
		query.Aggs = append(query.Aggs, strings.Replace(name+"(v)", "top(v", "top(v,3", 1))
	}
	for kind, cell := range cellMakers {
		for seed := range uint64(25) {
			r := rand.New(rand.NewPCG(seed, 1))
			table := oracle.Table{Header: []string{"k", "v"}}
			floats := strings.HasPrefix(kind, "float")
			if floats {
				table.Floats = []string{"v"}
			}
			for i := range groups + r.IntN(80) {
				row := []string{strconv.Itoa(i % groups), ""}
				if r.IntN(6) > 0 {
					row[1] = cell(r)
				}
				table.Rows = append(table.Rows, row)
			}
			want := query.Run(table)
			set, observed := foldInPieces(t, r, planOf(names...), groups, table.Rows, floats)
			for call, name := range names {
				for group, got := range results(t, set, call, groups, observed) {
					if expected := want.Rows[group][1+call]; got != expected && !beyondDigits(expected) {
						t.Fatalf("%s, seed %d: %s of group %d is %s, want %s", kind, seed, name, group, got, expected)
					} else if got != expected && (name == "sum" || oracle.Number(got).Cmp(oracle.Number(nearestFloat(expected))) != 0) {
						t.Fatalf("%s, seed %d: %s of group %d is %s, want about %s", kind, seed, name, group, got, expected)
					}
				}
			}
		}
	}
}

// beyondDigits reports whether a result is too long for a decimal. All but sums are then rounded.
func beyondDigits(printed string) bool {
	return len(strings.NewReplacer("-", "", ".", "").Replace(printed)) > exact.MaxDigits
}

func nearestFloat(printed string) string {
	f, _ := strconv.ParseFloat(printed, 64)
	return string(exact.AppendFloat(nil, f, 64))
}

func foldOneGroup(t *testing.T, plan *Plan, columns ...*vector.Vector) *Set {
	set := plan.NewSet()
	set.Resize(1)
	if err := set.Fold(Rows, make([]uint32, columns[0].Len()), columns); err != nil {
		t.Fatal(err)
	}
	return set
}

func floatColumn(values ...float64) *vector.Vector {
	return &vector.Vector{Type: vector.Float64, Layout: vector.Floats, Floats: values}
}

func TestInfinitiesFollowIEEE(t *testing.T) {
	inf := math.Inf(1)
	for want, values := range map[string][]float64{
		"Inf Inf NaN 1 Inf":                {1, inf, 1e308},
		"NaN NaN NaN -Inf Inf":             {-inf, inf},
		"Inf 1.5e+308 0 1.5e+308 1.5e+308": {1.5e308, 1.5e308},
		"0 0 Inf -1.5e+308 1.5e+308":       {1.5e308, -1.5e308},
		"1e-323 5e-324 0 5e-324 5e-324":    {5e-324, 5e-324},
	} {
		set := foldOneGroup(t, planOf("sum", "avg", "variance", "min", "max"), floatColumn(values...))
		var got []string
		for call := range 5 {
			got = append(got, results(t, set, call, 1, Observed{Types: 1 << vector.Float64})...)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%v gives %v, want %s", values, got, want)
		}
	}
}

func TestCorrelationUsesCompleteRows(t *testing.T) {
	for want, columns := range map[string][2]string{
		"1":                  {"1 2 3 _ 100", "0.2 0.4 0.6 7 _"},
		"-1":                 {"1000000000000001 1000000000000002", "5 4"},
		"0.5":                {"1 2 3", "1 3 2"},
		"0.8660254037844386": {"1 2 3", "1 1 2"},
		"":                   {"1 2 3", "4 4 4"},
	} {
		cells := func(text string) []string { return strings.Split(strings.ReplaceAll(text, "_", ""), " ") }
		for _, floats := range []bool{false, true} {
			set := foldOneGroup(t, planOf("corr"), numbers(cells(columns[0]), floats), numbers(cells(columns[1]), false))
			if got := results(t, set, 0, 1)[0]; got != want {
				t.Errorf("corr of %v is %s, want %s", columns, got, want)
			}
		}
	}
}

func TestApproximateQuantilesAreWithinOnePercent(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 2000 {
		want := math.Ldexp(r.NormFloat64(), r.IntN(2040)-1030)
		set := foldOneGroup(t, planOf("approx_median"), floatColumn(math.Inf(-1), want, want, want, 0, math.Inf(1)))
		if got, _ := strconv.ParseFloat(results(t, set, 0, 1)[0], 64); math.Abs(got/want-1) > 0.01 {
			t.Fatalf("approx_median is %v, want %v", got, want)
		}
	}
}

type memoryShelf [][]byte

func (s *memoryShelf) Put(block []byte) error {
	*s = append(*s, append([]byte{}, block...))
	return nil
}

func (s *memoryShelf) Each(visit func([]byte) error) error {
	for _, block := range *s {
		if err := visit(block); err != nil {
			return err
		}
	}
	return nil
}

func TestShelvingKeepsQuantiles(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	plan := planOf("median", "p0.1", "p100")
	held, shelved, shelves := plan.NewSet(), plan.NewSet(), 0
	for batch := range 3 {
		column := &vector.Vector{Type: vector.Decimal, Layout: vector.Ints, Scale: batch}
		var ids []uint32
		for range 30000 {
			ids, column.Ints = append(ids, uint32(r.IntN(100)/99)), append(column.Ints, 1e6*exact.Pow10[batch]+r.Int64N(5000))
		}
		for _, set := range []*Set{held, shelved} {
			set.Resize(2)
			if err := set.Fold(Rows, ids, []*vector.Vector{column}); err != nil {
				t.Fatal(err)
			}
		}
		if err := shelved.Shelve(func() Shelf { shelves++; return new(memoryShelf) }); err != nil {
			t.Fatal(err)
		}
	}
	if shelves != 1 || shelved.Size() > held.Size()/10 {
		t.Errorf("%d shelves left %d of %d bytes", shelves, shelved.Size(), held.Size())
	}
	for call := range 3 {
		if got, want := fmt.Sprint(results(t, shelved, call, 2, Observed{})), fmt.Sprint(results(t, held, call, 2, Observed{})); got != want {
			t.Errorf("call %d gives %s when shelved, want %s", call, got, want)
		}
	}
}
