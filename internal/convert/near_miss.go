package convert

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

// withLeadingSign returns (4.25) or 4.25- as -4.25, and nil for any other text.
func withLeadingSign(text []byte) []byte {
	text = bytes.TrimSpace(text)
	var signed []byte
	if before, after, found := bytes.Cut(text, []byte("(")); found && bytes.HasSuffix(after, []byte(")")) && !bytes.ContainsAny(before, "0123456789") {
		signed = append(append([]byte("-"), before...), bytes.TrimSpace(after[:len(after)-1])...) // before is a currency sign, if anything
	} else if body, found := bytes.CutSuffix(text, []byte("-")); found {
		signed = append([]byte("-"), body...)
	}
	if signed == nil || !isNumber(signed) {
		return nil
	}
	return signed
}

// withLeadingSigns respells an accountant's negative numbers, if the user has said that there are any.
func (c *Converter) withLeadingSigns(in *vector.Vector) *vector.Vector {
	if !c.style.accounting || c.style.form != vector.AsNumber && c.style.form != vector.AsOrdered {
		return in
	}
	c.signed.Reset(in.Type, vector.Views, 0)
	for i := range in.Views {
		text := in.Bytes(i)
		if signed := withLeadingSign(text); signed != nil {
			text = signed
		}
		c.signed.AppendBytes(text)
	}
	c.signed.Valid = append(c.signed.Valid, in.Valid...)
	return &c.signed
}

// The patterns are compiled late, since most runs never meet a bad value.
var (
	shortYear = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d\d?[-/. ](\d\d?|[A-Za-z]{3})[-/. ]\d\d($| )`) })
	withUnit  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([A-Z]{1,3}\p{Sc}? ?)?(-?\d[\d.,]*) ?(%|\pL{1,3})?$`)
	})
)

// nearMiss says why text is not the number or the date that it looks like, and what to do.
func (s *Style) nearMiss(text []byte, problem string) (cause, remedy string) {
	if !bytes.ContainsAny(text, "0123456789") {
		return "", nameAsNull
	}
	switch text = bytes.TrimSpace(text); {
	case problem == notANumber && withLeadingSign(text) != nil:
		return "its sign is written as in accounts", "read (4.25) and 4.25- as negative with --accounting"
	case problem == notANumber:
		if parts := withUnit().FindSubmatch(text); parts != nil && len(parts[1])+len(parts[3]) > 0 {
			unit := strings.TrimSpace(string(parts[1]) + string(parts[3]))
			remedy = "take the number out with extract(" + identifier(s.column) + ", '-?[0-9][0-9.,]*')"
			if !s.markGiven {
				remedy += " and name its mark with --decimal-point or --decimal-comma"
			}
			return "it has the unit " + usage.Quote(unit), remedy
		}
	case problem == notADate && shortYear().Match(text):
		return "its year has two digits, and so no century", "save the file with years of four digits"
	case problem == notADate && isNumber(text):
		return "it is a number, perhaps a spreadsheet's count of days or a Unix time", "save the column as dates such as 2024-03-01"
	}
	return "", nameAsNull
}
