// Package expr is the expression language of filters, keys and aggregate
// arguments.
//
// Parse makes a tree of Nodes. A Program compiles trees into one list of steps,
// in which equal work appears once, and asks for each column in the form that
// its context needs: x as a number in x > 5, as text in x = 'a'. An Evaluator
// runs the steps a column at a time. A column's type is only known when a batch
// arrives, so each step's kernel chooses its loop from the vectors it is given.
//
// Every step runs on every row. A bad value does not stop the evaluation: it
// becomes a missing value with a fault attached, and if, coalesce, and and or
// drop the faults of the rows for which they do not need that operand.
package expr

import (
	"strings"

	"github.com/groupby-dev/groupby/internal/exact"
)

// kind is what is known of an expression's values before any data is read.
type kind uint8

const (
	nullKind   kind = iota
	columnKind      // whatever the context asks for
	boolKind
	numberKind
	timeKind // also a text literal that is an ISO date
	textKind
)

func (k kind) String() string {
	return [...]string{"null", "a column", "a condition", "a number", "a date", "text"}[k]
}

// joinKinds returns the kind of a choice between two expressions.
func joinKinds(a, b kind) kind {
	low, high := min(a, b), max(a, b)
	if low <= columnKind || low == high || high == numberKind {
		return high
	}
	return textKind
}

type syntax uint8

const (
	columnNode syntax = iota
	literalNode
	operatorNode
	callNode
)

// Node is a parsed expression.
type Node struct {
	syntax syntax
	kind   kind
	name   string // of the column, operator or function; a literal's text
	label  string // of a column
	number exact.Number
	args   []*Node
	place
}

func (n *Node) isLiteral() bool { return n.syntax == literalNode }

func (n *Node) isQuotedText() bool { return n.isLiteral() && n.kind >= timeKind }

// String returns the expression in a spelling that equal expressions share.
func (n *Node) String() string { return string(n.appendText(nil)) }

func (n *Node) appendText(dst []byte) []byte {
	switch {
	case n.syntax == columnNode && !isBareName(n.name):
		return appendQuoted(dst, n.name, `"`)
	case n.isQuotedText():
		return appendQuoted(dst, n.name, "'")
	case n.syntax == callNode:
		return appendList(append(dst, n.name...), n.args)
	case n.syntax != operatorNode:
		return append(dst, n.name...)
	case n.name == "not":
		return n.args[0].appendOperand(append(dst, "not "...))
	}
	dst = append(append(n.args[0].appendOperand(dst), ' '), n.name...)
	if n.name == "in" {
		return appendList(append(dst, ' '), n.args[1:])
	}
	for i, arg := range n.args[1:] {
		switch {
		case i == 0:
			dst = append(dst, ' ')
		case n.name == "like":
			dst = append(dst, " escape "...)
		default:
			dst = append(dst, " and "...)
		}
		dst = arg.appendOperand(dst)
	}
	return dst
}

func (n *Node) appendOperand(dst []byte) []byte {
	if n.syntax != operatorNode {
		return n.appendText(dst)
	}
	return append(n.appendText(append(dst, '(')), ')')
}

func appendList(dst []byte, nodes []*Node) []byte {
	dst = append(dst, '(')
	for i, node := range nodes {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		dst = node.appendText(dst)
	}
	return append(dst, ')')
}

func appendQuoted(dst []byte, text, quote string) []byte {
	return append(dst, quote+strings.ReplaceAll(text, quote, quote+quote)+quote...)
}

// Label returns the name of the expression's output column: day for day,
// day_month for month(day) and qty_times_amt for qty * amt.
func (n *Node) Label() string {
	column := n.firstColumn()
	switch {
	case n.syntax == columnNode:
		return n.label
	case column == nil && n.syntax == callNode:
		return n.name
	case column == nil:
		return "value"
	}
	label := column.label + "_" + operatorWord(n.name)
	if n.syntax == operatorNode && len(n.args) == 2 && n.args[0] == column && n.args[1].syntax == columnNode {
		label += "_" + n.args[1].label
	}
	return label
}

func operatorWord(operator string) string {
	return strings.NewReplacer("+", "plus", "-", "minus", "*", "times", "/", "over", "%", "mod",
		"!=", "ne", "<=", "le", ">=", "ge", "=", "eq", "<", "lt", ">", "gt", " ", "_").Replace(operator)
}

func (n *Node) firstColumn() *Node {
	if n.syntax == columnNode {
		return n
	}
	for _, arg := range n.args {
		if column := arg.firstColumn(); column != nil {
			return column
		}
	}
	return nil
}
