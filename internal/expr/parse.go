package expr

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

// maxDepth bounds how deep parentheses, calls and signs may nest.
const maxDepth = 200

// How tightly operators bind.
const (
	orLevel = iota + 1
	andLevel
	notLevel
	comparisonLevel
	sumLevel
	productLevel
	signLevel
)

// A parser keeps its first error, and from then on sees only the end of the text.
type parser struct {
	source  string
	tokens  []token
	columns []string
	resolve Resolver
	depth   int
	err     error
}

// Parse reads text as the name or position of one of the columns or, failing
// that, as an expression over them.
func Parse(text string, columns []string) (*Node, error) { return ParseWith(text, columns, nil) }

// A Resolver returns the column that a call, such as sum(amt), stands for, or -1.
type Resolver func(call string) (column int, err error)

// ParseWith is Parse for columns that may also be named by how they were computed.
func ParseWith(text string, columns []string, resolve Resolver) (*Node, error) {
	p := parser{source: text, tokens: lex(text), columns: columns, resolve: resolve}
	position, err := usage.FindColumn(columns, text)
	if err == nil {
		return p.columnAt(position, token{text: text}), nil
	}
	if len(usage.Named(columns, text)) > 0 || p.isOnlyAName() {
		return nil, err
	}
	node := p.expression(orLevel)
	if p.peek().class != endToken {
		p.unexpected("an operator")
	}
	if p.err == nil {
		return node, nil
	}
	// The text may be a slip for a name that only looks like an expression.
	if hint := usage.Suggest(text, slices.DeleteFunc(slices.Clone(columns), isBareName)); hint != "" {
		return nil, usage.Errorf("%w\nno column has that whole name either%s", p.err, hint)
	}
	return nil, p.err
}

// isOnlyAName reports whether the text is a position, or words with no operator.
func (p *parser) isOnlyAName() bool {
	if first := p.tokens[0]; first.class == numberToken && len(p.tokens) == 2 {
		return strings.Trim(first.text, "0123456789") == ""
	}
	return !slices.ContainsFunc(p.tokens, func(t token) bool { return t.class != nameToken && t.class != endToken })
}

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) next() token {
	t := p.peek()
	if t.class != endToken {
		p.tokens = p.tokens[1:]
	}
	return t
}

func (p *parser) accept(symbol string) bool {
	found := p.peek().class == symbolToken && p.peek().text == symbol
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(symbol string) {
	if !p.accept(symbol) {
		p.unexpected(usage.Quote(symbol))
	}
}

func (p *parser) fail(t token, format string, args ...any) *Node {
	if p.err == nil {
		p.err = place{p.source, t.at}.errorf(format, args...)
	}
	p.tokens = p.tokens[len(p.tokens)-1:]
	return p.node(t, literalNode, nullKind, "null")
}

func (p *parser) unexpected(wanted string) *Node {
	switch t := p.peek(); t.class {
	case endToken:
		return p.fail(t, "the expression ends where %s should follow", wanted)
	case unclosedToken:
		return p.fail(t, "this quote is never closed")
	default:
		return p.fail(t, "found %s where %s should be", usage.Quote(t.text), wanted)
	}
}

func (p *parser) node(t token, s syntax, k kind, name string, args ...*Node) *Node {
	return &Node{syntax: s, kind: k, name: name, args: args, place: place{p.source, t.at}}
}

func level(t token) int {
	if t.class != symbolToken {
		return 0
	}
	switch t.text {
	case "or":
		return orLevel
	case "and":
		return andLevel
	case "=", "!=", "<", "<=", ">", ">=", "is", "in", "between", "like", "not":
		return comparisonLevel
	case "+", "-":
		return sumLevel
	case "*", "/", "%":
		return productLevel
	}
	return 0
}

// expression reads operands joined by operators of at least the given level.
func (p *parser) expression(lowest int) *Node {
	left, compared := p.operand(), false
	for level(p.peek()) >= lowest {
		switch t := p.next(); level(t) {
		case comparisonLevel:
			if compared && t.text != "is" {
				return p.fail(t, "comparisons cannot be chained; join them with and")
			}
			left, compared = p.comparison(left, t), true
		case orLevel, andLevel:
			left = p.node(t, operatorNode, boolKind, t.text, left, p.expression(level(t)+1))
		default:
			left = p.node(t, operatorNode, numberKind, t.text, left, p.expression(level(t)+1))
		}
	}
	return left
}

func (p *parser) nested(lowest int) *Node {
	if p.depth == maxDepth {
		return p.fail(p.peek(), "the expression is nested over %d deep", maxDepth)
	}
	p.depth++
	defer func() { p.depth-- }()
	return p.expression(lowest)
}

func (p *parser) comparison(left *Node, t token) *Node {
	negated := t.text == "not"
	if negated {
		if t = p.peek(); t.class != symbolToken || t.text != "in" && t.text != "between" && t.text != "like" {
			return p.unexpected("in, between or like")
		}
		p.next()
	}
	node := p.node(t, operatorNode, boolKind, t.text, left)
	switch t.text {
	case "is":
		node.name, negated = "is null", p.accept("not")
		p.expect("null")
	case "in":
		p.expect("(")
		node.args = append(node.args, p.list()...)
	case "between":
		node.args = append(node.args, p.expression(sumLevel))
		p.expect("and")
		node.args = append(node.args, p.expression(sumLevel))
	default:
		node.args = append(node.args, p.expression(sumLevel))
		if word := p.peek(); t.text == "like" && word.class == nameToken && strings.EqualFold(word.text, "escape") {
			p.next()
			node.args = append(node.args, p.operand())
		}
	}
	if negated {
		return p.node(t, operatorNode, boolKind, "not", node)
	}
	return node
}

// list reads one or more expressions, and the closing parenthesis.
func (p *parser) list() []*Node {
	nodes := []*Node{p.nested(orLevel)}
	for p.accept(",") {
		nodes = append(nodes, p.nested(orLevel))
	}
	p.expect(")")
	return nodes
}

func (p *parser) operand() *Node {
	switch t := p.peek(); {
	case t.class == numberToken:
		return p.number(p.next(), t.text)
	case t.class == textToken:
		return p.text(p.next())
	case t.class == nameToken || t.class == quotedNameToken:
		return p.named(p.next())
	case p.accept("null"):
		return p.node(t, literalNode, nullKind, t.text)
	case p.accept("true") || p.accept("false"):
		return p.node(t, literalNode, boolKind, t.text)
	case p.accept("not"):
		return p.node(t, operatorNode, boolKind, t.text, p.nested(notLevel))
	case p.accept("-") || p.accept("+"):
		if p.peek().class == numberToken {
			return p.number(t, t.text+p.next().text)
		}
		return p.node(t, operatorNode, numberKind, t.text, p.number(t, "0"), p.nested(signLevel))
	case p.accept("("):
		node := p.nested(orLevel)
		p.expect(")")
		return node
	}
	return p.unexpected("a column or a value")
}

func (p *parser) number(t token, text string) *Node {
	value, _ := convert.ParseNumber([]byte(text))
	if !value.IsFinite() {
		return p.fail(t, "this number is too large")
	}
	node := p.node(t, literalNode, numberKind, string(value.Append(nil)))
	node.number = value
	return node
}

func (p *parser) text(t token) *Node {
	if !utf8.ValidString(t.text) {
		return p.fail(t, "this text is not valid UTF-8")
	}
	node := p.node(t, literalNode, textKind, norm.NFC.String(t.text))
	if _, class, ok := convert.ParseTime([]byte(t.text)); ok && class != vector.Time {
		node.kind = timeKind
	}
	return node
}

// named reads what starts with a name: a call, a date as SQL writes it, or a column.
func (p *parser) named(t token) *Node {
	word := strings.ToLower(t.text)
	switch {
	case t.class == nameToken && p.accept("("):
		if column := p.computed(t); column != nil {
			return column
		}
		return p.call(t, word)
	case t.class == nameToken && p.peek().class == textToken && (word == "date" || word == "timestamp"):
		if node := p.text(p.next()); node.kind == timeKind {
			return node
		}
		return p.fail(t, "a date is written as '2024-03-01' or '2024-03-01 14:05:00'")
	}
	position, err := usage.FindColumn(p.columns, t.text)
	if err != nil && t.class == quotedNameToken {
		return p.fail(t, "%v\ndouble quotes enclose a column's name; text goes in single quotes", err)
	} else if err != nil && t.at > 0 {
		return p.fail(t, "%v\nif it is text, write it in single quotes: '%s'", err, t.text)
	} else if err != nil {
		return p.fail(t, "%v", err)
	}
	return p.columnAt(position, t)
}

// computed takes the rest of a call, and returns its column, if the resolver knows one.
func (p *parser) computed(name token) *Node {
	if p.resolve == nil {
		return nil
	}
	open := 1
	end := slices.IndexFunc(p.tokens, func(t token) bool {
		if t.class == symbolToken {
			open += strings.Count(t.text, "(") - strings.Count(t.text, ")")
		}
		return open == 0
	})
	if end < 0 {
		return nil
	}
	column, err := p.resolve(p.source[name.at : p.tokens[end].at+1])
	if err != nil {
		return p.fail(name, "%v", err)
	} else if column < 0 {
		return nil
	}
	p.tokens, name.text = p.tokens[end+1:], p.columns[column]
	return p.columnAt(column, name)
}

func (p *parser) columnAt(position int, asked token) *Node {
	node := p.node(asked, columnNode, columnKind, p.columns[position])
	node.label = asked.text
	if len(usage.Named(p.columns, asked.text)) == 0 {
		node.name, node.label = strings.TrimSpace(asked.text), p.columns[position]
	}
	return node
}
