package csv

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/unicode/norm"

	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/usage"
)

const (
	maxColumns = 100_000
	// glanceRows is how many rows settle the dialect if they all agree; looking
	// at the whole top would double the time for a small file.
	glanceRows = 128
	// separators are those that are found by themselves. Of two that fit alike
	// the earlier wins, as commas are the likeliest to be part of the text.
	separators = "\t;|,"
)

// Options is what the user has said about the files.
type Options struct {
	Separator          byte // 0 to find it
	Whitespace         bool
	NoHeader           bool
	SkipRows           int // lines
	Comment            string
	Raw, KeepEmptyRows bool
	MaxRowSize         int64
	DecimalComma       bool
	Recoded            bool // from another encoding than UTF-8
	// Wanted are names that may be columns, for telling the header from titles.
	Wanted []string

	cut bool // the text at hand may end inside a row
}

// Dialect is how one file is written.
type Dialect struct {
	// Names are the columns, as the file spells them; none if it has no rows.
	Names []string
	// Body is where the rows below the header start.
	Body int
	// Titles counts the rows above the header that were passed over unasked.
	Titles int
	// Header is that row as it was written, if there is one.
	Header string
	// Ruled says that a line of dashes under it was passed over.
	Ruled bool
	// HeaderLooksLikeData says that it has a number wherever the row below it does.
	HeaderLooksLikeData bool

	*syntax
	width           int // fields in a row: the columns, then any that are always empty
	raw, keepEmpty  bool
	recoded         bool
	headerStandsOut bool // it has a word above a number
	maxRowSize      int64
}

// ErrShortTop means that Detect must be given more of the file.
var ErrShortTop = errors.New("no header in the top of the file")

// A LineError is a fault in the top of a file.
type LineError struct {
	Line  int64
	Fault scan.Fault
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, &e.Fault) }

func errorAt(top []byte, start int, fault scan.Fault) error {
	fault.Text = excerpt(top[start:])
	if end := strings.IndexAny(fault.Text, "\r\n"); end >= 0 {
		fault.Text = fault.Text[:end]
	}
	return &LineError{CountLines(top[:start]) + 1, fault}
}

// Detect finds the dialect of the file that begins with top, or is top if whole is set.
func Detect(top []byte, whole bool, opts Options) (*Dialect, error) {
	lines := WholeLines(top)
	if whole && len(lines) < len(top) {
		lines = append(slices.Clip(top), '\n')
	}
	opts.cut = !whole
	start := 0
	for skipped := 0; skipped < opts.SkipRows && start < len(lines); skipped++ {
		start = lineEnd(lines, start)
	}
	if separator, end := separatorLine(lines[start:]); end > 0 {
		if start += end; opts.Separator == 0 {
			opts.Separator = separator
		}
	}
	t := bestTable(lines, start, glanceRows, opts)
	if len(t.rows) == glanceRows && !t.isPlain(opts) {
		t = bestTable(lines, start, len(lines), opts)
	}
	// A header with no row below it may be a title, and rows may have spare fields.
	if !whole && len(t.rows) < 2 {
		if start = t.end; int64(len(top)-start) > opts.MaxRowSize {
			return nil, errorAt(top, start, longRow(nil, opts.MaxRowSize))
		}
		if len(t.rows) == 0 || t.rows[0].width <= maxColumns {
			return nil, ErrShortTop
		}
	}
	d := &Dialect{syntax: t.syntax, Body: len(top), raw: opts.Raw, keepEmpty: opts.KeepEmptyRows, recoded: opts.Recoded, maxRowSize: opts.MaxRowSize}
	if len(t.rows) == 0 {
		return d, nil
	}
	if err := t.checkHeader(opts); err != nil {
		return nil, err
	}
	d.name(t, opts.NoHeader)
	below := t.rows[t.header+1:]
	if d.Ruled = !opts.NoHeader && len(d.Names) > 1 && len(below) > 0 && d.isRule(lines[below[0].start:below[0].end]); d.Ruled {
		d.Body, below = below[0].end, below[1:]
	}
	if !opts.NoHeader && len(below) > 0 {
		named := slices.ContainsFunc(t.holds(t.header, opts.Wanted), func(name string) bool { return !isNumeric(name) })
		d.compareHeader(t.cells(lines, below[0].start), named)
	}
	d.Body = min(d.Body, len(top))
	return d, nil
}

// separatorLine reads the line "sep=;" that Excel understands, and returns its length or 0.
func separatorLine(lines []byte) (separator byte, length int) {
	if len(lines) == 0 {
		return 0, 0
	}
	length = lineEnd(lines, 0)
	line := bytes.TrimPrefix(bytes.TrimRight(lines[:length], "\r\n\""), []byte{quote})
	const prefix = "sep="
	if len(line) <= len(prefix) || !bytes.EqualFold(line[:len(prefix)], []byte(prefix)) {
		return 0, 0
	}
	separator = line[len(prefix)]
	if !CanSeparate(separator) || len(bytes.Trim(line[len(prefix):], string(separator)+"\" ")) > 0 {
		return 0, 0
	}
	return separator, length
}

// CanSeparate reports whether c can be the separator.
func CanSeparate(c byte) bool { return c != 0 && c < 0x80 && c != quote && !isBreak(c) }

// bestTable reads up to limit rows with the separator that suits them best.
func bestTable(lines []byte, start, limit int, opts Options) *table {
	read := func(separator byte) *table {
		return readTable(newSyntax(separator, opts.Whitespace, opts.Comment), lines, start, limit, opts)
	}
	if opts.Separator != 0 || opts.Whitespace {
		return read(opts.Separator)
	}
	commas := read(',')
	best := commas
	for _, separator := range slices.Backward([]byte(separators[:len(separators)-1])) {
		if bytes.IndexByte(lines[start:max(commas.end, min(len(lines), start+minChunk))], separator) < 0 && len(commas.rows) > 0 {
			continue
		}
		if t := read(separator); t.isSplit() && (!best.isSplit() || t.compare(best) >= 0) {
			best = t
		}
	}
	if opts.DecimalComma && best == commas && best.wanted > 0 && !best.isSplit() {
		return read(';') // one column, whose commas are in its numbers
	}
	return best
}

func (t *table) checkHeader(opts Options) error {
	header := t.rows[t.header]
	var fault scan.Fault
	switch text := t.lines[header.start:header.end]; {
	case bytes.IndexByte(text, 0) >= 0:
		fault = scan.Fault{Problem: "is not text", Remedy: "if the file is UTF-16 without a byte-order mark, use --encoding utf-16le"}
	case header.width > maxColumns:
		fault.Problem = fmt.Sprintf("has over %s columns, which is the limit", humanize.Comma(maxColumns))
	case int64(len(bytes.TrimRight(text, "\r\n"))) > opts.MaxRowSize:
		fault = longRow(text, opts.MaxRowSize)
	case header.kind != wellFormed && !opts.NoHeader && LooksLikeJSON(string(text)):
		fault.Problem = "looks like JSON, and groupby reads CSV and Parquet"
	case header.kind != wellFormed && !opts.NoHeader:
		fault = scan.Fault{Problem: "has a quote that is not closed at the end of its field", Remedy: "if this is not the header, use --skip-rows"}
	case t.rival > 0:
		skip := CountLines(t.lines[:t.rows[t.rival].start])
		fault = scan.Fault{
			Problem: fmt.Sprintf("holds a column that was asked for, but line %d looks like the header", skip+1),
			Remedy:  fmt.Sprintf("if it is, use --skip-rows %d", skip),
		}
	default:
		return nil
	}
	return errorAt(t.lines, header.start, fault)
}

func longRow(start []byte, limit int64) scan.Fault {
	return scan.Fault{
		Text:    excerpt(start),
		Problem: "starts a row of over " + humanize.IBytes(uint64(limit)),
		Remedy:  "look for a quote that is never closed, or raise --max-row-size",
		Fatal:   true,
	}
}

// name sets the columns. One that has no name is named for its position.
func (d *Dialect) name(t *table, noHeader bool) {
	header := t.rows[t.header]
	if noHeader {
		d.width, d.Body = header.width, t.start
		d.Names = make([]string, d.width)
	} else {
		d.width, d.Body, d.Titles = t.bodyWidth(), header.end, t.header
		d.Header = string(bytes.TrimRight(t.lines[header.start:header.end], "\r\n"))
		d.Names = t.cells(t.lines, header.start)[:min(header.width, d.width)]
	}
	for i, name := range d.Names {
		if name == "" {
			d.Names[i] = "c" + strconv.Itoa(i+1)
		}
	}
}

// cells returns the texts of the row that starts at lines[start].
func (s *syntax) cells(lines []byte, start int) []string {
	starts, _ := s.splitRow(lines, start, []uint32{uint32(start)})
	cells := make([]string, len(starts)-1)
	for i := range cells {
		from, to, quoted := s.content(lines, int(starts[i]), int(starts[i+1]), true)
		text := bytes.TrimFunc(lines[from:to], isSpace)
		if quoted {
			text = appendUnescaped(nil, lines[from:to])
		}
		cells[i] = norm.NFC.String(string(text))
	}
	return cells
}

// Semicolons reports whether they are the separator, as is usual where the
// decimal mark is a comma.
func (d *Dialect) Semicolons() bool { return d.separator == ';' }

// LinesAbove returns how many lines of top lie above the first row below the
// header that holds the column name, or 0 if none does.
func (d *Dialect) LinesAbove(top []byte, name string) int64 {
	lines := append(slices.Clip(top), '\n')
	for _, separator := range append([]byte{d.separator}, separators...) {
		t := readTable(newSyntax(separator, d.whitespace, string(d.comment)), lines, d.Body, len(lines), Options{NoHeader: true})
		for _, r := range t.rows {
			if len(usage.Named(t.cells(lines, r.start), name)) > 0 {
				return CountLines(lines[:r.start])
			}
		}
	}
	return 0
}
