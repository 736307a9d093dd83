package expr

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

// A formula is an expression's text and its naive meaning. Nil is missing, and
// conditions are 0 and 1.
type formula struct {
	text  string
	value func(row []*big.Rat) *big.Rat
}

type generator struct{ *rand.Rand }

// decimal has at most ten digits, so that a product of three stays exact.
func (g generator) decimal(large bool) string {
	if large {
		return big.NewRat(g.Int64N(2e10)-1e10, []int64{1, 100, 1e6}[g.IntN(3)]).FloatString(6)
	}
	return big.NewRat(g.Int64N(17)-8, []int64{1, 1, 2, 4}[g.IntN(4)]).FloatString(2)
}

func rat(text string) *big.Rat {
	value, _ := new(big.Rat).SetString(text)
	return value
}

func truthOf(b bool) *big.Rat { return big.NewRat(bit(b), 1) }

func floor(x *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom())) }

func (g generator) literal() formula {
	text := g.decimal(g.IntN(8) == 0)
	return formula{text, func([]*big.Rat) *big.Rat { return rat(text) }}
}

// lenient applies f to operands that may be missing.
func lenient(format string, a, b formula, f func(x, y *big.Rat) *big.Rat) formula {
	return formula{fmt.Sprintf(format, a.text, b.text), func(row []*big.Rat) *big.Rat { return f(a.value(row), b.value(row)) }}
}

func strict(format string, a, b formula, f func(z, x, y *big.Rat) *big.Rat) formula {
	return lenient(format, a, b, func(x, y *big.Rat) *big.Rat {
		if x == nil || y == nil {
			return nil
		}
		return f(new(big.Rat), x, y)
	})
}

// number has at most the given number of factors.
func (g generator) number(depth, factors int) formula {
	if depth == 0 {
		if column := g.IntN(4); column < 3 {
			return formula{"abc"[column:][:1], func(row []*big.Rat) *big.Rat { return row[column] }}
		}
		return g.literal()
	}
	if factors > 1 && g.IntN(4) == 0 {
		return strict("(%s * %s)", g.number(depth-1, 1), g.number(depth-1, 1), (*big.Rat).Mul)
	}
	a, b := g.number(g.IntN(depth), factors), g.number(g.IntN(depth), factors)
	switch g.IntN(8) {
	case 0:
		return strict("(%s + %s)", a, b, (*big.Rat).Add)
	case 1:
		return strict("(%s - %s)", a, b, (*big.Rat).Sub)
	case 2:
		return strict("(%s %% %s)", a, b, func(z, x, y *big.Rat) *big.Rat {
			if y.Sign() == 0 {
				return nil
			}
			z.Quo(x, y)
			return z.Sub(x, z.Mul(y, z.SetInt(new(big.Int).Quo(z.Num(), z.Denom()))))
		})
	case 3:
		return strict("bin(%s, abs(%s))", a, b, func(z, x, y *big.Rat) *big.Rat {
			if y = new(big.Rat).Abs(y); y.Sign() == 0 {
				return nil
			}
			return z.Mul(y, floor(z.Quo(x, y)))
		})
	case 4:
		decimals := g.IntN(7) - 2
		return strict("round(%s, %s)", a, formula{fmt.Sprint(decimals), a.value}, func(z, x, _ *big.Rat) *big.Rat {
			unit := rat(fmt.Sprint("1e", decimals))
			return z.Quo(rat(z.Mul(x, unit).FloatString(0)), unit)
		})
	case 5:
		return lenient("coalesce(%s, %s)", a, b, func(x, y *big.Rat) *big.Rat {
			if x == nil {
				return y
			}
			return x
		})
	}
	test := g.condition(depth - 1)
	return formula{fmt.Sprintf("if(%s, %s, %s)", test.text, a.text, b.text), func(row []*big.Rat) *big.Rat {
		if taken := test.value(row); taken != nil && taken.Sign() > 0 {
			return a.value(row)
		}
		return b.value(row)
	}}
}

func connected(operator string, a, b formula) formula {
	decisive := truthOf(operator == "or")
	return lenient("(%s "+operator+" %s)", a, b, func(x, y *big.Rat) *big.Rat {
		if x != nil && x.Cmp(decisive) == 0 || y != nil && y.Cmp(decisive) == 0 {
			return decisive
		} else if x == nil {
			return nil
		}
		return y
	})
}

func (g generator) condition(depth int) formula {
	a := g.number(g.IntN(depth+1), 2)
	switch choice := g.IntN(6); {
	case choice < 2 && depth > 0:
		return connected([]string{"and", "or"}[choice], g.condition(depth-1), g.condition(depth-1))
	case choice == 2 && depth > 0:
		test := g.condition(depth - 1)
		return strict("(not %s%.0s)", test, test, func(_, x, _ *big.Rat) *big.Rat { return truthOf(x.Sign() == 0) })
	case choice == 3:
		var list []string
		for range 1 + g.IntN(20) {
			list = append(list, g.literal().text)
		}
		return strict("(%s in (%s))", a, formula{strings.Join(list, ","), a.value}, func(_, x, _ *big.Rat) *big.Rat {
			return truthOf(slices.ContainsFunc(list, func(item string) bool { return rat(item).Cmp(x) == 0 }))
		})
	}
	operator := []string{"=", "!=", "<", "<=", ">", ">="}[g.IntN(6)]
	return strict("(%s "+operator+" %s)", a, g.number(g.IntN(depth+1), 2), func(_, x, y *big.Rat) *big.Rat {
		order := x.Cmp(y)
		return truthOf(map[string]bool{"=": order == 0, "!=": order != 0, "<": order < 0, "<=": order <= 0, ">": order > 0, ">=": order >= 0}[operator])
	})
}

// batch returns a few rows of the columns a, b and c, in various layouts.
func (g generator) batch() (table, [][]*big.Rat) {
	data, rows := table{names: []string{"a", "b", "c"}}, make([][]*big.Rat, 1+g.IntN(12))
	for range data.names {
		cells, large, gaps := make([]string, len(rows)), g.IntN(3) == 0, g.IntN(3)
		for i := range cells {
			if g.IntN(6) >= gaps {
				cells[i] = strings.TrimSuffix(strings.TrimRight(g.decimal(large), "0"), ".")
			}
			rows[i] = append(rows[i], rat(cells[i]))
		}
		column := texts(strings.Join(cells, "|"))
		if g.IntN(2) == 0 {
			column = typedColumn(vector.Decimal, strings.Join(cells, "|"))
		}
		if g.IntN(3) == 0 {
			column = coded(column)
		}
		data.columns = append(data.columns, column)
	}
	return data, rows
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestNumbersAgreeWithTheOracle(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(5, 6))}
	for round := range 3000 {
		f := g.number(1+g.IntN(4), 2)
		if round%4 == 0 {
			f = strict("%s / %s", f, g.number(1, 1), func(z, x, y *big.Rat) *big.Rat {
				if y.Sign() == 0 {
					return nil
				}
				nearest, _ := z.Quo(x, y).Float64()
				return z.SetFloat64(nearest)
			})
		}
		program := NewProgram(nil, convert.Options{})
		must(program.Add(must(Parse(f.text, []string{"a", "b", "c"})), vector.AsNumber))
		evaluator := program.NewEvaluator()
		for range 3 {
			data, rows := g.batch()
			got := must(evaluator.Eval(must(data.read(program.Inputs())), len(rows)))[0]
			for i, row := range rows {
				if want := f.value(row); got.IsMissing(i) != (want == nil) || want != nil && got.Number(i).Rat().Cmp(want) != 0 {
					t.Fatalf("%s of %v: got row %d of %q, want %v", f.text, row, i, show(got), want)
				}
			}
		}
	}
}

// boundsOf returns the true bounds of one column of the rows.
func boundsOf(rows [][]*big.Rat, column int) scan.Bounds {
	var values []*big.Rat
	for _, row := range rows {
		if row[column] != nil {
			values = append(values, row[column])
		}
	}
	if values == nil {
		return scan.Bounds{AllMissing: true}
	}
	ends := slices.MinFunc(values, (*big.Rat).Cmp).FloatString(6) + "|" + slices.MaxFunc(values, (*big.Rat).Cmp).FloatString(6)
	return scan.Bounds{Range: typedColumn(vector.Decimal, ends), NoneMissing: len(values) == len(rows)}
}

func TestPredicatesAgreeWithTheOracle(t *testing.T) {
	g, ruledOut := generator{rand.New(rand.NewPCG(7, 8))}, 0
	for range 3000 {
		f := g.condition(g.IntN(4))
		predicate := must(NewPredicate(must(Parse(f.text, []string{"a", "b", "c"})), nil, convert.Options{}))
		selector := predicate.NewEvaluator()
		for range 3 {
			data, rows := g.batch()
			var want []uint32
			for i, row := range rows {
				if passes := f.value(row); passes != nil && passes.Sign() > 0 {
					want = append(want, uint32(i))
				}
			}
			var bounds []scan.Bounds
			for _, input := range predicate.Inputs() {
				bounds = append(bounds, boundsOf(rows, int(input.Name[0]-'a')))
			}
			got, possible := must(selector.Keep(must(data.read(predicate.Inputs())), len(rows))), predicate.MayMatch(bounds)
			if !slices.Equal(got, want) || want != nil && !possible {
				t.Fatalf("%s of %v: kept %v, want %v; MayMatch is %v", f.text, rows, got, want, possible)
			}
			ruledOut += int(bit(!possible))
		}
	}
	if ruledOut < 1000 {
		t.Errorf("bounds ruled out only %d batches", ruledOut)
	}
}

func TestBucketsAgreeWithPackageTime(t *testing.T) {
	r, zone := rand.New(rand.NewPCG(9, 10)), must(time.LoadLocation("Australia/Lord_Howe"))
	units := []string{"year(t)", "quarter(t)", "month(t)", "week(t)", "day(t)", "hour(t)", "lower(minute(t))", "weekday(t)"}
	program := NewProgram(zone, convert.Options{})
	for _, text := range units {
		must(program.Add(must(Parse(text, []string{"t"})), vector.AsWritten))
	}
	evaluator := program.NewEvaluator()
	for round := range 40 {
		in := &vector.Vector{Type: vector.Instant, Layout: vector.Ints, Scale: 3 * (round % 4)}
		want := make([][]string, len(units))
		for range 300 {
			moment := time.Unix(0, r.Int64N(8e18)-4e18).In(zone)
			in.Ints = append(in.Ints, []int64{moment.Unix(), moment.UnixMilli(), moment.UnixMicro(), moment.UnixNano()}[round%4])
			year, week := moment.ISOWeek()
			for i, bucket := range []string{
				moment.Format("2006"), fmt.Sprintf("%d-Q%d", moment.Year(), (moment.Month()-1)/3+1), moment.Format("2006-01"),
				fmt.Sprintf("%d-W%02d", year, week), moment.Format(time.DateOnly), moment.Format("2006-01-02T15"),
				moment.Format("2006-01-02t15:04"), "7123456"[moment.Weekday():][:1],
			} {
				want[i] = append(want[i], bucket)
			}
		}
		for i, output := range must(evaluator.Eval([]*vector.Vector{in}, in.Len())) {
			if got := show(output); got != strings.Join(want[i], "|") {
				t.Fatalf("%s: got %s, want %v", units[i], got, want[i])
			}
		}
	}
}
