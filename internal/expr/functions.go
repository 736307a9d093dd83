package expr

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

// function is how one is called.
type function struct {
	name, parameters string
	fewest, most     int
	kind             kind
}

var functions = [...]function{
	{"year", "t", 1, 1, numberKind},
	{"quarter", "t", 1, 1, textKind},
	{"month", "t", 1, 1, textKind},
	{"week", "t", 1, 1, textKind},
	{"day", "t", 1, 1, timeKind},
	{"hour", "t", 1, 1, textKind},
	{"minute", "t", 1, 1, textKind},
	{"weekday", "t", 1, 1, numberKind},
	{"bin", "x, width", 2, 2, numberKind},
	{"round", "x[, decimals]", 1, 2, numberKind},
	{"abs", "x", 1, 1, numberKind},
	{"lower", "x", 1, 1, textKind},
	{"upper", "x", 1, 1, textKind},
	{"substr", "x, start[, length]", 2, 3, textKind},
	{"extract", "x, 'regexp'", 2, 2, textKind},
	{"coalesce", "x, y, ...", 1, math.MaxInt, nullKind},
	{"if", "condition, x[, y]", 2, 3, nullKind},
	{"text", "x", 1, 1, textKind},
	{"filename", "", 0, 0, textKind},
}

// call reads the arguments of a function, after the opening parenthesis.
func (p *parser) call(t token, name string) *Node {
	found := slices.IndexFunc(functions[:], func(f function) bool { return f.name == name })
	if found < 0 {
		return p.unknownFunction(t, name)
	}
	f := functions[found]
	node := p.node(t, callNode, f.kind, name)
	if !p.accept(")") {
		node.args = p.list()
	}
	if len(node.args) < f.fewest || len(node.args) > f.most {
		return p.fail(t, "wrong number of arguments: it is %s(%s)", name, f.parameters)
	}
	if name == "if" && len(node.args) == 2 {
		node.args = append(node.args, p.node(t, literalNode, nullKind, "null"))
	}
	for _, choice := range node.choices() {
		node.kind = joinKinds(node.kind, choice.kind)
	}
	return node
}

// choices returns the values that an if or a coalesce chooses among, and nil for other nodes.
func (n *Node) choices() []*Node {
	switch {
	case n.syntax == callNode && n.name == "if":
		return n.args[1:]
	case n.syntax == callNode && n.name == "coalesce":
		return n.args
	}
	return nil
}

func (p *parser) unknownFunction(t token, name string) *Node {
	var names []string
	for _, f := range functions {
		names = append(names, f.name)
	}
	return p.fail(t, "no function %s%s\nthe functions are: %s", usage.Quote(t.text), usage.Suggest(name, names), strings.Join(names, ", "))
}

// call compiles a function other than if and coalesce.
func (c compiler) call(n *Node) int {
	switch n.name {
	case "filename":
		return c.input(scan.Column{Origin: scan.FileName})
	case "text":
		return c.text(n.args[0])
	case "lower", "upper":
		return c.unary(n.name, c.text(n.args[0]), func() kernel { return newCaseChange(n.name == "upper") })
	case "substr":
		start, length := c.wholeLiteral(n, 1, 0, -math.MaxInt32, math.MaxInt32), c.wholeLiteral(n, 2, -1, 0, math.MaxInt32)
		return c.unary(n.signature(), c.text(n.args[0]), func() kernel { return newSubstring(start, length) })
	case "extract":
		return c.extract(n)
	case "abs":
		return c.unary(n.name, c.value(n.args[0], vector.AsNumber), func() kernel { return new(absolute) })
	case "round":
		decimals := c.wholeLiteral(n, 1, 0, -exact.MaxDigits, exact.MaxDigits)
		return c.unary(n.signature(), c.value(n.args[0], vector.AsNumber), func() kernel { return &rounding{decimals: decimals} })
	case "bin":
		if width := n.args[1]; width.isLiteral() && width.kind == numberKind && sign(width.number) <= 0 {
			c.fail(width, "the width must be above 0")
		}
		return c.arithmetic(n)
	}
	column := n.args[0].blamed()
	return c.unary(n.name, c.value(n.args[0], vector.AsTime), func() kernel { return newBucketing(n.name, column, c.zone) })
}

func (c compiler) extract(n *Node) int {
	pattern, err := regexp.Compile(c.textLiteral(n.args[1]))
	if err != nil {
		return c.fail(n.args[1], "%s", string(printable(err.Error())))
	}
	distinct := c.unary("distinct", c.text(n.args[0]), func() kernel { return new(interning) })
	return c.unary(n.signature(), distinct, func() kernel { return newExtraction(pattern) })
}

// signature tells apart the steps of nodes whose later arguments are literals.
func (n *Node) signature() string { return string(appendList([]byte(n.name), n.args[1:])) }

// blamed returns the column that a fault in the node's value names.
func (n *Node) blamed() string {
	if column := n.firstColumn(); column != nil {
		return column.label
	}
	return ""
}

// wholeLiteral returns an argument that must be a whole number as it stands.
func (c compiler) wholeLiteral(n *Node, position, absent, lowest, highest int) int {
	if position >= len(n.args) {
		return absent
	}
	arg := n.args[position]
	value := int(int64(arg.number.Coef.Lo))
	if !arg.isLiteral() || arg.kind != numberKind || arg.number != exact.Decimal(int64(value), 0) || value < lowest || value > highest {
		c.fail(arg, "%s needs a whole number from %d to %d here", n.name, lowest, highest)
	}
	return value
}

func (c compiler) textLiteral(n *Node) string {
	if !n.isQuotedText() {
		c.fail(n, "text in single quotes is needed here")
	}
	return n.name
}
