package output

import "github.com/groupby-dev/groupby/internal/terminal"

func markdownSyntax(columns []Column, opts Options) *syntax {
	s := newSyntax(columns, opts, "| ", " | ", " |\n")
	s.appendText = appendMarkdown
	if opts.NoHeader {
		return s
	}
	rule := []byte(s.names())
	for i, column := range columns {
		if rule = append(append(rule, s.leads[i]...), "---"...); column.Type.IsNumber() {
			rule = append(rule, ':')
		}
	}
	s.header = string(rule) + s.rowEnd
	return s
}

// appendMarkdown writes text so that it renders as the table would show it.
func appendMarkdown(dst, text []byte) []byte {
	// The escaped text is put at the end of dst, and its markup behind that.
	start := len(dst)
	dst = terminal.AppendEscaped(dst, text)
	text = dst[start:]
	for i, b := range text {
		switch b {
		case '<':
			dst = append(dst, "&lt;"...)
		case '>':
			dst = append(dst, "&gt;"...)
		case '&':
			dst = append(dst, "&amp;"...)
		case '_':
			// Inside a word, as in amt_sum, an underscore is not markup.
			if i == 0 || i == len(text)-1 || !isAlphanumeric(text[i-1]) || !isAlphanumeric(text[i+1]) {
				dst = append(dst, '\\')
			}
			dst = append(dst, b)
		case '\\', '|', '`', '*', '~', '[', ']', '$':
			dst = append(dst, '\\', b)
		default:
			dst = append(dst, b)
		}
	}
	return append(dst[:start], dst[start+len(text):]...)
}

func isAlphanumeric(b byte) bool { return b-'0' <= 9 || (b|0x20)-'a' < 26 }
