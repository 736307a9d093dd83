package expr

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenClass uint8

const (
	endToken tokenClass = iota
	nameToken
	quotedNameToken
	numberToken
	textToken
	symbolToken // an operator, a keyword in lower case, or a stray character
	unclosedToken
)

type token struct {
	class tokenClass
	text  string
	at    int
}

// Words returns what could be column names in text that has not been parsed.
func Words(text string) []string {
	var words []string
	for _, t := range lex(text) {
		if t.class == nameToken || t.class == quotedNameToken {
			words = append(words, t.text)
		}
	}
	return words
}

// lex splits any text into tokens, of which the last is an endToken.
func lex(source string) []token {
	var tokens []token
	for rest := source; ; {
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
		if rest == "" {
			return append(tokens, token{at: len(source)})
		}
		t, size := lexOne(rest)
		t.at = len(source) - len(rest)
		tokens, rest = append(tokens, t), rest[size:]
	}
}

func lexOne(text string) (t token, size int) {
	word, number := nameLength(text), numberLength(text)
	switch {
	case text[0] == '\'':
		return lexQuoted(text, textToken)
	case text[0] == '"':
		return lexQuoted(text, quotedNameToken)
	case number > 0 && number >= word:
		return token{class: numberToken, text: text[:number]}, number
	case isKeyword(text[:word]):
		return token{class: symbolToken, text: strings.ToLower(text[:word])}, word
	case word > 0:
		return token{class: nameToken, text: text[:word]}, word
	}
	switch pair := text[:min(2, len(text))]; pair {
	case "<=", ">=", "!=":
		return token{class: symbolToken, text: pair}, 2
	case "<>":
		return token{class: symbolToken, text: "!="}, 2
	case "==":
		return token{class: symbolToken, text: "="}, 2
	}
	_, size = utf8.DecodeRuneInString(text)
	return token{class: symbolToken, text: text[:size]}, size
}

// lexQuoted reads up to the closing quote; a doubled one stands for itself.
func lexQuoted(text string, class tokenClass) (t token, size int) {
	quote := text[:1]
	for end := 1; end < len(text); end++ {
		if text[end] != quote[0] {
			continue
		}
		if !strings.HasPrefix(text[end+1:], quote) {
			return token{class: class, text: strings.ReplaceAll(text[1:end], quote+quote, quote)}, end + 1
		}
		end++
	}
	return token{class: unclosedToken, text: quote}, 1
}

func nameLength(text string) int {
	return len(text) - len(strings.TrimLeftFunc(text, func(r rune) bool {
		return r == '_' || r == '.' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	}))
}

func numberLength(text string) int {
	const digits = "0123456789"
	rest := strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(text, digits), "."), digits)
	if !strings.ContainsAny(text[:len(text)-len(rest)], digits) {
		return 0
	}
	if len(rest) > 1 && rest[0]|0x20 == 'e' {
		exponent := rest[1:]
		if exponent[0] == '+' || exponent[0] == '-' {
			exponent = exponent[1:]
		}
		if after := strings.TrimLeft(exponent, digits); len(after) < len(exponent) {
			rest = after
		}
	}
	return len(text) - len(rest)
}

func isKeyword(word string) bool {
	switch strings.ToLower(word) {
	case "and", "or", "not", "in", "between", "like", "is", "null", "true", "false":
		return true
	}
	return false
}

// isBareName reports whether a column's name needs no quotes.
func isBareName(name string) bool {
	first := lex(name)[0]
	return first.class == nameToken && first.text == name
}
