package oracle

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// parseAggregate gives an aggregate's output name and how a group's rows give its cell. Some need all the rows.
func parseAggregate(text string, all Table) (name string, compute func(group Table) string) {
	if alias, rest, renamed := strings.Cut(text, "="); renamed {
		_, compute = parseAggregate(rest, all)
		return alias, compute
	}
	switch text {
	case "count":
		return text, func(g Table) string { return strconv.Itoa(len(g.Rows)) }
	case "share":
		return text, func(g Table) string { return share(whole(len(g.Rows)), whole(len(all.Rows))) }
	}
	function, arguments, _ := strings.Cut(strings.TrimSuffix(text, ")"), "(")
	column, second, _ := strings.Cut(arguments, ",")
	return column + "_" + function, ofColumn(function, column, second, all)
}

func ofColumn(function, column, second string, all Table) func(Table) string {
	switch function {
	case "count":
		return func(g Table) string { return strconv.Itoa(len(g.texts(column))) }
	case "distinct", "approx_distinct": // the estimate is exact for small groups
		return func(g Table) string { return strconv.Itoa(len(slices.Compact(sortedKeys(g.texts(column))))) }
	case "min", "max", "top":
		return extreme(function, column, second, all)
	case "arg_min", "arg_max":
		return argExtreme(function == "arg_max", column, second, all)
	}
	if compute, found := ofTexts[function]; found {
		return func(g Table) string { return unlessEmpty(g.texts(column), compute) }
	}
	compute := ofNumbers(function, func() number { return sum(all.numbers(column)) })
	return func(g Table) string { return unlessEmpty(g.numbers(column), compute) }
}

func unlessEmpty[T string | number](values []T, compute func([]T) string) string {
	if len(values) == 0 {
		return ""
	}
	return compute(values)
}

var ofTexts = map[string]func([]string) string{
	"first": func(texts []string) string { return texts[0] },
	"last":  func(texts []string) string { return texts[len(texts)-1] },
	"list":  func(texts []string) string { return strings.Join(sortedKeys(texts), "|") },
	"mode": func(texts []string) string {
		counts, best := map[string]int{}, ""
		for _, text := range sortedKeys(texts) {
			if counts[text]++; counts[text] > counts[best] {
				best = text
			}
		}
		return best
	},
}

func sortedKeys(texts []string) []string { return slices.SortedFunc(slices.Values(texts), CompareKeys) }

func ofNumbers(function string, columnSum func() number) func([]number) string {
	switch function {
	case "sum":
		return func(xs []number) string { return sum(xs).String() }
	case "avg", "mean":
		return func(xs []number) string { return sum(xs).over(whole(len(xs))).String() }
	case "share":
		total := columnSum()
		return func(xs []number) string { return share(sum(xs), total) }
	case "variance", "var", "stddev", "var_pop", "stddev_pop":
		return func(xs []number) string {
			return spread(xs, strings.HasSuffix(function, "_pop"), strings.HasPrefix(function, "stddev"))
		}
	case "range":
		return func(xs []number) string {
			return slices.MaxFunc(xs, number.compare).minus(slices.MinFunc(xs, number.compare)).String()
		}
	case "median":
		function = "p50"
	}
	share := fraction(strings.TrimPrefix(function, "p") + "e-2")
	return func(xs []number) string { return quantile(xs, share).String() }
}

func sum(xs []number) number {
	total := whole(0)
	for _, x := range xs {
		total = total.plus(x)
	}
	return total
}

func share(part, total number) string {
	if total.compare(whole(0)) == 0 {
		return ""
	}
	return part.over(total).String()
}

func spread(xs []number, population, root bool) string {
	divisor := len(xs) - 1
	if population {
		divisor++
	}
	if divisor == 0 {
		return ""
	}
	mean, squares := sum(xs).over(whole(len(xs))), whole(0)
	for _, x := range xs {
		squares = squares.plus(x.minus(mean).times(x.minus(mean)))
	}
	variance := squares.over(whole(divisor)).float()
	if root {
		variance = math.Sqrt(variance)
	}
	return printFloat(variance)
}

func quantile(xs []number, share *big.Rat) number {
	slices.SortFunc(xs, number.compare)
	position := whole(len(xs) - 1).times(number{value: share})
	below := int(new(big.Int).Quo(position.value.Num(), position.value.Denom()).Int64())
	if position.value.IsInt() {
		return xs[below]
	}
	weight := position.minus(whole(below))
	return xs[below].times(whole(1).minus(weight)).plus(xs[below+1].times(weight))
}
