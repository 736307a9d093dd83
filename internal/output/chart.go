package output

import (
	"math"
	"strconv"
	"strings"

	"github.com/groupby-dev/groupby/internal/terminal"
	"github.com/groupby-dev/groupby/internal/usage"
)

// Bars take the room that the table leaves on a screen, within limits. The
// screen's real width is not asked for, so that the output is always the same.
const (
	screenWidth = 80
	minBarWidth = 16
	maxBarWidth = 40
)

// chart draws a column's values as bars from zero.
type chart struct {
	column    int     // -1 if there is no chart
	low, high float64 // the range of the finite values and zero
	width     int
}

func newChart(columns []Column, name string) (chart, error) {
	if name == "" {
		return chart{column: -1}, nil
	}
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	i, err := usage.FindColumn(names, name)
	if err != nil {
		return chart{}, usage.Errorf("--chart: %w", err)
	}
	if !columns[i].Type.IsNumber() {
		return chart{}, usage.Errorf("--chart needs numbers, and column %s is %s", usage.Quote(names[i]), columns[i].Type)
	}
	return chart{column: i}, nil
}

// chartValue returns a printed number, or 0 if it cannot be drawn.
func chartValue(cell []byte) float64 {
	if !isFinite(cell) {
		return 0
	}
	value, err := strconv.ParseFloat(string(cell), 64)
	if err != nil {
		return 0
	}
	return value
}

func (c *chart) include(value float64) { c.low, c.high = min(c.low, value), max(c.high, value) }

func (c *chart) fitBeside(widths []int) {
	room := screenWidth
	for _, width := range widths {
		room -= width + len(gap)
	}
	c.width = min(max(room, minBarWidth), maxBarWidth)
}

// bar draws negative values leftwards, in whole cells, since only the blocks
// that grow from the left come in eighths.
func (c *chart) bar(cell []byte, palette terminal.Palette) string {
	value := chartValue(cell)
	if value == 0 {
		return ""
	}
	largest := max(c.high, -c.low) // dividing by it first keeps the span finite
	zero := int(math.Ceil(-c.low / largest / (c.high/largest - c.low/largest) * float64(c.width)))
	if c.high > 0 {
		zero = min(zero, c.width-1)
	}
	if value > 0 {
		return strings.Repeat(" ", zero) + palette.Paint(terminal.Cyan, terminal.Bar(value/c.high, c.width-zero))
	}
	cells := max(1, int(math.Round(value/c.low*float64(zero))))
	return strings.Repeat(" ", max(0, zero-cells)) + palette.Paint(terminal.Red, strings.Repeat("▒", cells))
}
