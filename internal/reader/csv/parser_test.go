package csv

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A row is described by its offset and either its fields or one of these.
const (
	badRow  = "bad"
	badText = "not UTF-8"
)

// naiveRows reads text by regular expressions.
func naiveRows(text string, d *Dialect) (rows []string) {
	field, separator := commaField, commaSeparator
	if d.whitespace {
		field, separator = spaceField, spaceSeparator
	}
	if !strings.HasSuffix(text, "\n") && !strings.HasSuffix(text, "\r") && text != "" {
		text += "\n"
	}
	for rest := text; rest != ""; {
		start := len(text) - len(rest)
		if len(d.comment) > 0 && rest[0] == d.comment[0] {
			rest = rest[len(restOfLine.FindString(rest)):]
			continue
		}
		var fields []string
		bad := false
		for ended := false; !ended; {
			m := field.FindStringSubmatch(rest)
			quoted, plain := m[1], m[2]
			if unclosed := quoted == "" && strings.HasPrefix(strings.TrimLeft(plain, " \t"), `"`) || quoted != "" && strings.HasPrefix(plain, `"`); unclosed {
				bad, rest = true, rest[len(restOfLine.FindString(rest)):]
				break
			}
			bad = bad || quoted != "" && strings.Trim(plain, " \t") != ""
			fields = append(fields, naiveField(quoted, plain, d))
			end := separator.FindString(rest[len(m[0]):])
			rest, ended = rest[len(m[0])+len(end):], strings.ContainsAny(end, "\r\n")
		}
		filler := " \t\r\n\x1a,"
		if d.whitespace {
			filler = strings.TrimSuffix(filler, ",")
		}
		switch {
		case !bad && strings.Trim(text[start:len(text)-len(rest)], filler) == "":
		case bad || len(fields) != d.width:
			rows = append(rows, fmt.Sprintf("%06d %s", start, badRow))
		default:
			rows = append(rows, fmt.Sprintf("%06d %q", start, fields))
		}
	}
	return rows
}

var (
	commaField     = regexp.MustCompile(`^(?:[ \t]*("(?:[^"]|"")*"))?([^,\r\n]*)`)
	commaSeparator = regexp.MustCompile(`^(\r\n|[,\r\n])`)
	spaceField     = regexp.MustCompile(`^[ \t]*("(?:[^"]|"")*")?([^ \t\r\n]*)`)
	spaceSeparator = regexp.MustCompile(`^[ \t]*(\r\n|[\r\n])?`)
	restOfLine     = regexp.MustCompile(`^[^\r\n]*(\r\n|[\r\n])`)
)

func naiveField(quoted, plain string, d *Dialect) string {
	if quoted != "" {
		plain = strings.ReplaceAll(quoted[1:len(quoted)-1], `""`, `"`)
	}
	switch {
	case !utf8.ValidString(plain):
		return badText
	case d.raw:
		return plain
	case quoted == "":
		plain = strings.TrimFunc(plain, isSpace)
	}
	return norm.NFC.String(plain)
}

// parsedRows reads text in blocks of the given size.
func parsedRows(t *testing.T, text []byte, d *Dialect, k *kernels, size, limit int) (rows []string, lines int64) {
	var stitcher Stitcher
	var block Block
	p := Parser{kernels: k}
	for last := false; !last; {
		n := copy(block.Room(size), text)
		text, last = text[n:], n == len(text)
		block.Survey(d, n, last)
		if err := stitcher.Stitch(d, &block); err != nil {
			t.Fatal(err)
		}
		for p.Reset(d, []int{0, 1, 2}[:d.width], &block); p.Next(limit); {
			if len(p.Starts) > limit {
				t.Fatalf("%d rows in a batch of at most %d", len(p.Starts), limit)
			}
			for _, bad := range p.Bad {
				rows = append(rows, fmt.Sprintf("%06d %s", block.Offset+int64(bad.Start), badRow))
			}
			for row, start := range p.Starts {
				rows = append(rows, fmt.Sprintf("%06d %q", block.Offset+int64(start), fieldsOf(t, &p, row)))
			}
		}
		lines += p.Lines()
	}
	slices.Sort(rows)
	return rows, lines
}

func fieldsOf(t *testing.T, p *Parser, row int) (fields []string) {
	for i := range p.Columns {
		column := &p.Columns[i]
		text := string(column.Vector.Bytes(row))
		if column.Vector.IsMissing(row) != (text == "") {
			t.Fatalf("%q is missing, or empty and not missing", text)
		}
		for _, fault := range column.Faults {
			if fault.Row == row {
				text = badText
			}
		}
		fields = append(fields, text)
	}
	return fields
}

func checkParser(t *testing.T, text []byte, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 0))
	d := &Dialect{
		syntax: newSyntax(',', random.IntN(8) == 0, []string{"", "", "", "#"}[random.IntN(4)]),
		width:  1 + int(seed%3), raw: random.IntN(4) == 0, maxRowSize: 1 << 30,
	}
	d.Names = make([]string, d.width)
	want := naiveRows(string(text), d)
	wantLines := CountLines(text)
	if len(text) > 0 && !isBreak(text[len(text)-1]) {
		wantLines++
	}
	for _, k := range supported() {
		size := 1 + random.IntN(1<<random.IntN(15))
		got, lines := parsedRows(t, text, d, &k, size, 1+random.IntN(300))
		if !slices.Equal(got, want) || lines != wantLines {
			t.Fatalf("%s, seed %d, blocks of %d, on %q:\n got %d lines, %q\nwant %d lines, %q", k.name, seed, size, text, lines, got, wantLines, want)
		}
	}
}

// tidyText is rows of the given width, with the odd flaw.
func tidyText(random *rand.Rand, width, rows int) []byte {
	values := []string{"a", "exactly 12 b", "thirteen byte", `"q"`, "", "São Paulo do Norte", `"two` + "\n" + `lines, ""quoted"""`, `""`, " x ", "!", "東京", `3"`}
	values = values[:2+random.IntN(len(values)-1)]
	end := []string{"\n", "\r\n", "\r"}[random.IntN(3)]
	var text []byte
	for range rows {
		for i := range width {
			if text = append(text, values[random.IntN(len(values))]...); i < width-1 {
				text = append(text, ',')
			}
		}
		if text = append(text, end...); random.IntN(500) == 0 {
			text = append(text, randomText(random, 10)...)
		}
	}
	return text
}

func TestParserAgreesWithNaiveOne(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for seed := range uint64(1500) {
		checkParser(t, randomText(random, 200), seed)
		if seed%16 == 0 {
			checkParser(t, tidyText(random, 1+int(seed%3), random.IntN(1500)), seed)
		}
	}
	long := strings.Repeat("long\n", 9000)
	checkParser(t, []byte("a,\""+long+"\"\nb,c\n"+strings.Repeat("x", 40000)+",d"), 1)
}

func FuzzParser(f *testing.F) {
	f.Add([]byte("a,b\r\n\"c\n\"\"\", d \n#\"\n,\ne\u0301,3\"\r"), uint64(1))
	f.Fuzz(checkParser)
}

func TestRowStartIsTheSameFromAnywhere(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for trial := range 60 {
		d := &Dialect{syntax: newSyntax(',', false, ""), maxRowSize: 600 << random.IntN(12)}
		// These quotes look the same whether they open or close.
		text := bytes.Repeat([]byte("\"\n\",\"\n,\"\r\n"), 2000)
		if trial%4 > 0 {
			text = bytes.ReplaceAll(tidyText(random, 2, 2000), []byte(`"q"`), []byte("q"))
		}
		text = append(text, '\n')
		starts := []int{0}
		for at := 0; at < len(text); starts = append(starts, at) {
			fields, kind := d.splitRow(text, at, nil)
			if end := int(fields[len(fields)-1]); kind != unclosedQuote && end-at < 600 {
				at = end
			} else {
				text = text[:at]
			}
		}
		for range min(40, len(text)) {
			offset := random.IntN(len(text))
			got, err := d.RowStart(bytes.NewReader(text), int64(offset))
			after, _ := slices.BinarySearch(starts, offset+1)
			want := starts[after-1]
			if want == offset && offset > 0 && text[offset-1] == '\r' {
				want = starts[after-2] // the CR alone does not show that the row has ended
			}
			if err != nil || got != int64(want) {
				t.Fatalf("trial %d: the row at %d starts at %d, not %d (%v)", trial, offset, want, got, err)
			}
		}
	}
}
