package query

import (
	"strings"

	"github.com/groupby-dev/groupby/internal/expr"
	"github.com/groupby-dev/groupby/internal/usage"
)

func isColumn(text string, columns []string) bool { return len(usage.Named(columns, text)) > 0 }

func splitAll(texts, columns []string) (items []string) {
	for _, text := range texts {
		items = append(items, splitList(text, columns)...)
	}
	return items
}

// splitList splits at the commas that are not inside brackets, quotes or the
// name of a column.
func splitList(text string, columns []string) (items []string) {
	for text != "" {
		end := itemEnd(text, columns)
		item := text[:end]
		if !isColumn(item, columns) {
			item = strings.TrimSpace(item)
		}
		if item != "" {
			items = append(items, item)
		}
		text = text[min(end+1, len(text)):]
	}
	return items
}

func itemEnd(text string, columns []string) int {
	end := topLevelComma(text)
	for _, name := range columns {
		// Only a name with a comma, a quote or a bracket can end anywhere else.
		if n := len(name); n <= len(text) && (n == len(text) || text[n] == ',') && strings.ContainsAny(name, ",'\"()") && strings.EqualFold(text[:n], name) {
			return n
		}
		// The same, as the argument of an aggregate.
		if open := strings.IndexByte(text[:end], '('); open >= 0 && strings.HasPrefix(text[open+1:], name+")") {
			if n := open + len(name) + 2; n == len(text) || text[n] == ',' {
				return n
			}
		}
	}
	return end
}

func topLevelComma(text string) int {
	depth, quote := 0, rune(0)
	for i, c := range text {
		switch {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',' && depth <= 0:
			return i
		}
	}
	return len(text)
}

// cutName takes "name=" off an item. A column compared with a constant, as in
// region='east', is not a naming.
func cutName(item string, columns []string) (name, rest string) {
	name, rest, found := strings.Cut(item, "=")
	name, rest = strings.TrimSpace(name), strings.TrimSpace(rest)
	quoted := len(name) > 2 && strings.Count(name, "\"") == 2 && name[0] == '"' && name[len(name)-1] == '"'
	if quoted {
		name = name[1 : len(name)-1]
	}
	switch {
	case !found, name == "", strings.HasPrefix(rest, "="), isColumn(item, columns):
	case !quoted && strings.ContainsAny(name, "()'\"<>!+*/"):
	case isColumn(name, columns) && !isColumn(rest, columns) && len(expr.Words(rest)) == 0 && !strings.Contains(rest, "("):
	default:
		return name, rest
	}
	return "", item
}

// cutCall takes name(args) apart.
func cutCall(text string) (name, args string, ok bool) {
	name, args, opens := strings.Cut(text, "(")
	args, closes := strings.CutSuffix(args, ")")
	if !opens || !closes {
		return text, "", false
	}
	return strings.TrimSpace(name), args, true
}

// closesEarly reports whether the first call ends within what cutCall took for
// its arguments, as in sum(a)/sum(b).
func closesEarly(args string) bool {
	before, _, closes := strings.Cut(args, ")")
	return closes && !strings.ContainsAny(before, `('"`)
}
