package expr

import (
	"fmt"
	"slices"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

// A compiler adds steps to a program. Its methods return the number of a step;
// after an error, which the program keeps, that number means nothing.
type compiler struct {
	*Program
	guarded bool // some rows may not need the value
}

// request is a node in a context. Each is compiled once: between and in name
// their operand several times, which nesting would make exponential.
type request struct {
	node    *Node
	form    vector.Form
	guarded bool
}

func (c compiler) guard() compiler { return compiler{c.Program, true} }

func (c compiler) fail(n *Node, format string, args ...any) int {
	if c.err == nil {
		c.err = n.errorf(format, args...)
	}
	return c.constant(cell{Type: vector.Marker, missing: true})
}

// add returns the step that does the named work on s.args, making it if it is new.
func (c compiler) add(name string, s step) int {
	key := fmt.Sprint(s.args, name)
	if _, ok := c.known[key]; !ok {
		c.known[key], c.steps = len(c.steps), append(c.steps, s)
	}
	return c.known[key]
}

// unary adds a step that is done once for each entry of a dictionary.
func (c compiler) unary(name string, arg int, newKernel func() kernel) int {
	return c.add(name, step{args: []int{arg}, newKernel: newKernel})
}

func (c compiler) input(column scan.Column) int {
	id := c.add(fmt.Sprintf("%d %d %s", column.Origin, column.Form.Strict(), column.Name), step{input: len(c.inputs)})
	if position := c.steps[id].input; position == len(c.inputs) {
		c.inputs = append(c.inputs, column)
	} else if column.Form == column.Form.Strict() {
		c.inputs[position].Form = column.Form
	}
	return id
}

func (c compiler) constant(value cell) int {
	return c.add(value.key(), step{newKernel: func() kernel { return &constant{value: value} }})
}

// value compiles n to give values of the form.
func (c compiler) value(n *Node, form vector.Form) int {
	r := request{n, form, c.guarded}
	if _, ok := c.compiled[r]; !ok {
		id := c.newValue(n, form)
		c.compiled[r] = id
	}
	return c.compiled[r]
}

func (c compiler) newValue(n *Node, form vector.Form) int {
	switch {
	case n.isLiteral():
		return c.constant(c.literal(n, form))
	case n.syntax == columnNode && c.guarded && form.Guarded() != form:
		column := c.input(scan.Column{Name: n.name, Form: form.Guarded()})
		return c.convert(n, column, form)
	case n.syntax == columnNode:
		return c.input(scan.Column{Name: n.name, Form: form})
	case n.choices() != nil:
		return c.choice(n, form)
	case !n.converts(form):
		return c.mismatch(n, form)
	}
	var id int
	switch {
	case n.syntax == callNode:
		id = c.call(n)
	case n.kind == numberKind:
		id = c.arithmetic(n)
	default:
		id = c.test(n)
	}
	if form == vector.AsWritten {
		return id
	}
	return c.convert(n, id, form)
}

// converts reports whether the values of an operator or a function could have the form.
func (n *Node) converts(form vector.Form) bool {
	isPeriod := slices.Contains([]string{"quarter", "month", "week"}, n.name)
	switch form {
	case vector.AsNumber:
		return n.kind != timeKind && !isPeriod && n.name != "hour" && n.name != "minute"
	case vector.AsTime:
		return n.kind >= timeKind && !isPeriod
	}
	return true
}

func (c compiler) mismatch(n *Node, form vector.Form) int {
	needed := numberKind
	if form == vector.AsTime {
		needed = timeKind
	}
	if example := bucketExample(n.name); n.syntax == callNode && example != "" {
		return c.fail(n, "%s is needed here, but %s gives values such as '%s'", needed, n.name, example)
	}
	return c.fail(n, "%s is needed here, but this is %s", needed, n.kind)
}

func (c compiler) convert(n *Node, arg int, form vector.Form) int {
	styles := c.styles
	if n.syntax == columnNode {
		styles = convert.Options{} // it is guarded, and so has been read and printed plainly
	}
	// With no sample of the column, no reading can be in doubt.
	style, _ := convert.Settle(n.blamed(), form, nil, false, styles)
	return c.add(fmt.Sprint("convert", form), step{
		args: []int{arg}, role: convertRole,
		newKernel: func() kernel { return conversion{form, style.NewConverter()} },
	})
}

// literal returns a literal's value in the form.
func (c compiler) literal(n *Node, form vector.Form) cell {
	value := n.cell()
	switch {
	case value.missing:
		value.Type = missingType(form)
	case form == vector.AsNumber && n.kind == boolKind:
		value.Type = vector.Integer
	case form == vector.AsNumber && n.isQuotedText():
		value = value.readAs(vector.Decimal)
	case form == vector.AsTime && n.isQuotedText():
		value = value.readAs(vector.Date)
	}
	if form == vector.AsNumber && !value.Type.IsNumber() || form == vector.AsTime && !value.Type.IsTemporal() {
		c.mismatch(n, form)
	}
	return value
}

// missingType is the type of a column of that form with no values.
func missingType(form vector.Form) vector.Type {
	switch form.Strict() {
	case vector.AsNumber:
		return vector.Integer
	case vector.AsTime:
		return vector.Date
	}
	return vector.Marker
}

func (c compiler) text(n *Node) int {
	return c.unary("text", c.value(n, vector.AsWritten), func() kernel { return new(printing) })
}

func (c compiler) arithmetic(n *Node) int {
	args := []int{c.value(n.args[0], vector.AsNumber), c.value(n.args[1], vector.AsNumber)}
	return c.add(n.name, step{args: args, newKernel: func() kernel { return &arithmetic{operator: n.name[0]} }})
}

// choice compiles an if or a coalesce, whose branches all take the form.
func (c compiler) choice(n *Node, form vector.Form) int {
	if form == vector.AsOrdered {
		if form = formOf(n.kind); form == vector.AsTime {
			return c.convert(n, c.choice(n, form), vector.AsOrdered)
		}
	}
	newKernel := func() kernel { return &choosing{column: n.blamed(), ordered: form == vector.AsOrdered} }
	if n.name == "if" {
		args := []int{c.condition(n.args[0]), c.guard().value(n.args[1], form), c.guard().value(n.args[2], form)}
		return c.add(fmt.Sprint(n.name, form), step{args: args, newKernel: newKernel, needs: ifNeeds})
	}
	id := c.value(n.args[0], form)
	for _, arg := range n.args[1:] {
		id = c.add(fmt.Sprint(n.name, form), step{args: []int{id, c.guard().value(arg, form)}, newKernel: newKernel, needs: coalesceNeeds})
	}
	return id
}
