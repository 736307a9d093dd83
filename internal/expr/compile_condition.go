package expr

import (
	"fmt"
	"slices"

	"github.com/groupby-dev/groupby/internal/vector"
)

// condition compiles n to give booleans.
func (c compiler) condition(n *Node) int {
	switch {
	case n.syntax == operatorNode && n.kind == boolKind:
		return c.value(n, vector.AsWritten)
	case n.kind > boolKind && n.choices() == nil:
		return c.fail(n, "a condition is needed here, but this is %s", n.kind)
	}
	return c.unary("truth", c.value(n, vector.AsWritten), func() kernel { return &truth{column: n.blamed()} })
}

// test compiles an operator that gives booleans.
func (c compiler) test(n *Node) int {
	x := n.args[0]
	switch n.name {
	case "and", "or":
		return c.connect(n.name, c.condition(x), c.guard().condition(n.args[1]))
	case "not":
		return c.add(n.name, step{args: []int{c.condition(x)}, role: notRole, newKernel: func() kernel { return new(negation) }})
	case "is null":
		return c.add(n.name, step{args: []int{c.value(x, vector.AsWritten)}, role: nullRole, newKernel: func() kernel { return new(nullTest) }})
	case "like":
		return c.like(n)
	case "between":
		return c.connect("and", c.compare(x, above|equal, n.args[1]), c.compare(x, below|equal, n.args[2]))
	case "in":
		return c.in(x, n.args[1:])
	}
	return c.compare(x, relationOf(n.name), n.args[1])
}

func (c compiler) connect(operator string, a, b int) int {
	logic, role := connective{decisive: 0}, andRole
	if operator == "or" {
		logic.decisive, role = 1, orRole
	}
	return c.add(operator, step{args: []int{a, b}, role: role, needs: logic.needs, newKernel: func() kernel {
		return &connective{decisive: logic.decisive}
	}})
}

func (c compiler) like(n *Node) int {
	escape := rune(noEscape)
	if len(n.args) > 2 {
		runes := []rune(c.textLiteral(n.args[2]))
		if len(runes) != 1 {
			return c.fail(n.args[2], "the escape must be one character")
		}
		escape = runes[0]
	}
	matches, err := compileLike(c.textLiteral(n.args[1]), escape)
	if err != nil {
		return c.fail(n.args[1], "%v", err)
	}
	return c.unary(n.signature(), c.text(n.args[0]), func() kernel { return &textTest{matches: matches} })
}

// comparedAs returns the kind in which two expressions are compared.
func comparedAs(a, b *Node) kind {
	if a.kind > b.kind {
		a, b = b, a
	}
	switch {
	case a.kind == numberKind, a.kind == boolKind && b.kind != numberKind, a.kind == timeKind && !a.isLiteral():
		return a.kind
	case a.kind == nullKind && b.kind == columnKind:
		return textKind
	}
	return b.kind
}

func formOf(k kind) vector.Form {
	return [...]vector.Form{columnKind: vector.AsOrdered, numberKind: vector.AsNumber, timeKind: vector.AsTime, textKind: vector.AsWritten}[k]
}

func (c compiler) operand(n *Node, as kind) int {
	if as == boolKind {
		return c.condition(n)
	}
	return c.value(n, formOf(as))
}

func (c compiler) compare(a *Node, r relation, b *Node) int {
	if a.isLiteral() {
		a, r, b = b, r.flipped(), a
	}
	as := comparedAs(a, b)
	if isMatchable(b, as) {
		return c.match(a, r, []*Node{b}, as)
	}
	return c.add(fmt.Sprint("compare", r), step{args: []int{c.operand(a, as), c.operand(b, as)}, newKernel: func() kernel {
		return &comparison{relation: r, column: a.blamed(), clock: wallClock{zone: c.zone}}
	}})
}

func isMatchable(n *Node, as kind) bool { return n.isLiteral() && n.kind != nullKind && as != boolKind }

// match compiles a test of whether x has the relation to any of the literals.
func (c compiler) match(x *Node, r relation, literals []*Node, as kind) int {
	test := &literalTest{relation: r}
	for _, literal := range literals {
		test.literals = append(test.literals, c.literal(literal, formOf(as)))
	}
	return c.add(string(appendList(fmt.Append(nil, "match", r, as), literals)), step{
		args: []int{c.operand(x, as)}, role: matchRole, test: test,
		newKernel: func() kernel { return &matching{literalTest: test, column: x.blamed(), clock: wallClock{zone: c.zone}} },
	})
}

// in looks x up among the literals of each kind at once, and compares it with the rest.
func (c compiler) in(x *Node, list []*Node) int {
	var tests []int
	var literals [textKind + 1][]*Node
	// In a list of text, one that happens to be a date is text too.
	hasText := slices.ContainsFunc(list, func(n *Node) bool { return n.isLiteral() && comparedAs(x, n) == textKind && n.kind == textKind })
	for _, item := range list {
		switch as := comparedAs(x, item); {
		case !isMatchable(item, as):
			tests = append(tests, c.compare(x, equal, item))
		case as == timeKind && hasText:
			literals[textKind] = append(literals[textKind], item)
		default:
			literals[as] = append(literals[as], item)
		}
	}
	for as, group := range literals {
		if group != nil {
			tests = append(tests, c.match(x, equal, group, kind(as)))
		}
	}
	id := tests[0]
	for _, test := range tests[1:] {
		id = c.connect("or", id, test)
	}
	return id
}
