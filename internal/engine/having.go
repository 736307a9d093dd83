package engine

import (
	"fmt"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/expr"
	"github.com/groupby-dev/groupby/internal/query"
	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

// havingFilter applies --having for one worker.
type havingFilter struct {
	evaluator    *expr.Selector
	columns      []int
	converters   []*convert.Converter
	inputs, kept []*vector.Vector
}

func newHavingFilter(shape *query.Shape) (*havingFilter, error) {
	h := &havingFilter{evaluator: shape.Having.NewEvaluator()}
	for _, input := range shape.Having.Inputs() {
		column, err := usage.FindColumn(shape.Names, input.Name)
		if err != nil {
			return nil, fmt.Errorf("--having: %w", err)
		}
		style, fault := convert.Settle(input.Name, input.Form, nil, false, convert.Options{})
		if fault != nil {
			return nil, havingError(fault)
		}
		h.columns, h.converters = append(h.columns, column), append(h.converters, style.NewConverter())
	}
	return h, nil
}

// havingError does not wrap a fault, which a reader would take for one in its rows.
func havingError(fault error) error { return fmt.Errorf("--having: %s", fault.Error()) }

func (h *havingFilter) apply(row []*vector.Vector) ([]*vector.Vector, error) {
	h.inputs = h.inputs[:0]
	for i, column := range h.columns {
		input, faults := h.converters[i].Convert(row[column])
		if len(faults) > 0 {
			return nil, havingError(&faults[0])
		}
		h.inputs = append(h.inputs, input)
	}
	rows, err := h.evaluator.Keep(h.inputs, row[0].Len())
	if err != nil {
		return nil, havingError(err)
	}
	h.kept = vector.TakeAll(h.kept, row, rows)
	return h.kept, nil
}
