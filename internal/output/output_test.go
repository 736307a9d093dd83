package output

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"syscall"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

// missing stands for a missing value among printed ones.
const missing = "<missing>"

// result is some rows as printed forms, a list for each column.
type result struct {
	columns []Column
	printed [][]string
}

func (r result) with(name string, t vector.Type, scale int, printed ...string) result {
	return result{
		append(r.columns, Column{Field: vector.Field{Name: name, Type: t, Scale: scale}, Rounded: len(r.columns) > 0}),
		append(r.printed, printed),
	}
}

func (r result) piece(start, end int, typed bool) (vectors []*vector.Vector) {
	for i, column := range r.columns {
		v := &vector.Vector{Type: column.Type}
		for _, text := range r.printed[i][start:end] {
			if text == missing {
				v.AppendMissing()
			} else {
				v.AppendBytes([]byte(text))
			}
		}
		if typed {
			v = convert.Typed(v, new(vector.Vector))
		}
		vectors = append(vectors, v)
	}
	return vectors
}

// writeTo writes r in pieces, as printed forms and as values in turn.
func (r result) writeTo(w io.Writer, opts Options, pieceRows int) error {
	writer, err := NewWriter(w, r.columns, opts)
	if err != nil {
		return err
	}
	encoders := []*Encoder{writer.NewEncoder(), writer.NewEncoder(), writer.NewEncoder()}
	for n, rows := 0, len(r.printed[0]); n*pieceRows < rows; n++ {
		encoder := encoders[n%len(encoders)]
		if err := encoder.Encode(r.piece(n*pieceRows, min((n+1)*pieceRows, rows), n%2 == 1)); err != nil {
			return err
		}
		if err := encoder.Flush(); err != nil {
			return err
		}
	}
	return writer.Close()
}

// written returns r's output, which must not depend on how it is cut into pieces.
func (r result) written(t *testing.T, opts Options) string {
	t.Helper()
	var whole, pieces bytes.Buffer
	must(t, r.writeTo(&whole, opts, 1<<30))
	must(t, r.writeTo(&pieces, opts, len(r.printed[0])/7+1))
	if !bytes.Equal(whole.Bytes(), pieces.Bytes()) {
		t.Fatalf("%+v: the pieces show in the output", opts)
	}
	return whole.String()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func as(format string) Options { return Options{Format: format, Decimals: -1} }

// randomTexts has long stretches with nothing to escape, so that fast paths are taken and left.
func randomTexts(rows int) []string {
	random, texts := rand.New(rand.NewPCG(1, 2)), make([]string, rows)
	odd := []string{",", `"`, "\n", "\t", " ", `\`, "\x00", "\x1f", "é", "世", ";", "-"}
	for i := range texts {
		texts[i] = strings.Repeat("a", 1+random.IntN(20))
		if at := random.IntN(len(texts[i])); random.IntN(1500) == 0 {
			texts[i] = texts[i][:at] + odd[random.IntN(len(odd))] + texts[i][at:]
		}
	}
	return texts
}

func counting(rows int, format string) []string {
	texts := make([]string, rows)
	for i := range texts {
		texts[i] = fmt.Sprintf(format, i)
	}
	return texts
}

func TestFormatComesFromTheFlagThePathOrTheTerminal(t *testing.T) {
	for opts, want := range map[Options]string{
		{}: "csv", {Terminal: true}: "table", {Chart: "n"}: "table", {Terminal: true, Path: "out.txt"}: "csv",
		{Path: "a.b/OUT.JSONL.GZ"}: "jsonl", {Path: "out.md"}: "markdown", {Path: "out.csv", Format: "excel"}: "excel",
	} {
		if got := opts.format(); got != want || opts.Check() != nil {
			t.Errorf("%+v: got %s and %v, want %s", opts, got, opts.Check(), want)
		}
	}
}

func TestWrongCalls(t *testing.T) {
	for opts, want := range map[Options]string{
		{Format: "parqet"}: `"parquet"?`, {Path: "out.xlsx"}: "--format excel", {Path: "out.csv.xz"}: ".zst",
		{Decimals: -2}: "--decimals", {Chart: "n", Path: "out.csv"}: "--format table", {Format: "arrow", Terminal: true}: "-o",
		{Chart: "k"}: "needs numbers", {Chart: "m"}: `no column "m"`,
	} {
		err := result{}.with("k", vector.Text, 0, "a").writeTo(io.Discard, opts, 1)
		if !errors.As(err, new(usage.Error)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %s", opts, err, want)
		}
	}
}

func TestCompressedOutputHoldsThePlainOutput(t *testing.T) {
	for _, rows := range []int{0, 60000} {
		r := result{}.with("k", vector.Text, 0, counting(rows, "%0100d")...)
		want := r.written(t, Options{NoHeader: true})
		gzipped, err := gzip.NewReader(strings.NewReader(r.written(t, Options{Path: "out.gz", NoHeader: true})))
		must(t, err)
		zstded, err := zstd.NewReader(strings.NewReader(r.written(t, Options{Path: "out.csv.zst", NoHeader: true})))
		must(t, err)
		for _, reader := range []io.Reader{gzipped, zstded} {
			if got, err := io.ReadAll(reader); err != nil || string(got) != want {
				t.Errorf("%T of %d rows: got %d bytes and %v", reader, rows, len(got), err)
			}
		}
	}
}

type closedPipe struct{}

func (closedPipe) Write([]byte) (int, error) { return 0, syscall.EPIPE }

func TestAFailedWriteKeepsItsCause(t *testing.T) {
	r := result{}.with("k", vector.Text, 0, "a")
	for _, format := range Formats() {
		for _, path := range []string{"", "out.gz"} {
			if err := r.writeTo(closedPipe{}, Options{Format: format, Path: path}, 1); !errors.Is(err, syscall.EPIPE) {
				t.Errorf("%s %s: got %v", format, path, err)
			}
		}
	}
}
