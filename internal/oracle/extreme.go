package oracle

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// An ordering is how min and max see one column: as numbers, or as text if it holds any but the missing markers.
// ISO dates need no case of their own, as they order like text.
type ordering struct {
	table  Table
	column string
	isText bool
}

func orderingOf(column string, all Table) ordering {
	isText := slices.ContainsFunc(all.texts(column), func(cell string) bool {
		return !isMarker(cell) && !numberSyntax.MatchString(cell)
	})
	return ordering{all, column, isText}
}

func (o ordering) isMissing(cell string) bool { return cell == "" || !o.isText && isMarker(cell) }

func (o ordering) compare(a, b string) int {
	if o.isText {
		return strings.Compare(norm.NFC.String(a), norm.NFC.String(b))
	}
	return o.table.number(o.column, a).compare(o.table.number(o.column, b))
}

func (o ordering) print(cell string) string {
	if o.isText {
		return cell
	}
	return o.table.number(o.column, cell).String()
}

// extreme is min, max, or top with the largest first.
func extreme(function, column, count string, all Table) func(Table) string {
	order := orderingOf(column, all)
	keep := 1
	if function == "top" {
		keep, _ = strconv.Atoi(count)
	}
	return func(g Table) string {
		cells := slices.DeleteFunc(g.texts(column), order.isMissing)
		slices.SortFunc(cells, order.compare)
		if function != "min" {
			slices.Reverse(cells)
		}
		cells = cells[:min(keep, len(cells))]
		for i, cell := range cells {
			cells[i] = order.print(cell)
		}
		return strings.Join(cells, "|")
	}
}

func argExtreme(largest bool, column, by string, all Table) func(Table) string {
	order := orderingOf(by, all)
	return func(g Table) string {
		g = g.Where(func(row Row) bool { return row(column) != "" && !order.isMissing(row(by)) })
		if len(g.Rows) == 0 {
			return ""
		}
		pick := slices.MinFunc[[]string]
		if largest {
			pick = slices.MaxFunc[[]string]
		}
		best := pick(g.texts(by), order.compare)
		tied := g.Where(func(row Row) bool { return order.compare(row(by), best) == 0 })
		return slices.MinFunc(tied.texts(column), CompareKeys)
	}
}
