package parquet

import (
	"math/rand/v2"
	"runtime/metrics"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/groupby-dev/groupby/internal/reader/parquet/encoding"
	"github.com/groupby-dev/groupby/internal/reader/parquet/meta"
)

const (
	smallRows = 60
	// maxAllocation leaves room for the largest window that a brotli stream may ask for.
	maxAllocation = 40 << 20
)

// smallFiles returns a file for each type and encoding, in all codecs and page versions.
func smallFiles(t testing.TB) (files [][]byte) {
	for _, s := range allSamples() {
		for _, e := range s.encodings() {
			i := len(files)
			x := fixture{sample: s, encoding: e, version: pageVersions[i/3%2], optionals: i % 3, groups: []int{smallRows - 10, 10}, pageSize: 200}
			if i%5 == 0 { // most are not compressed, so that damage reaches the decoders
				x.codec = allCodecs[i/5%len(allCodecs)]
			}
			data, _ := x.write(t)
			files = append(files, data)
		}
	}
	return files
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// readDamaged fails unless data gives an error or sound text, in little memory.
func readDamaged(t *testing.T, d *Decoder, data []byte) ([]string, error) {
	before := allocated()
	rows, err := readFile(d, data, len(data)%2 == 0)
	if used := allocated() - before; used > maxAllocation {
		t.Fatalf("%d bytes were allocated for %x", used, data)
	}
	if slices.ContainsFunc(rows, func(row string) bool { return !utf8.ValidString(row) }) {
		t.Fatalf("invalid UTF-8 came from %x", data)
	}
	return rows, err
}

func TestDamagedFiles(t *testing.T) {
	var d Decoder
	r := rand.New(rand.NewPCG(3, 3))
	for _, data := range smallFiles(t) {
		for range 20 {
			if _, err := readDamaged(t, &d, data[:r.IntN(len(data))]); err == nil {
				t.Fatal("a cut-off file was read")
			}
		}
		for i := range 300 {
			damaged, at := slices.Clone(data), r.IntN(len(data))
			switch i % 6 {
			case 0:
				damaged = slices.Delete(damaged, at, min(at+1+r.IntN(20), len(data)))
			case 1:
				copy(damaged[at:], "\xfe\xff\xff\xff\x07") // a huge count
			default:
				damaged[at] ^= 1 << r.IntN(8)
			}
			if rows, err := readDamaged(t, &d, damaged); err == nil && len(rows) != smallRows {
				t.Fatalf("got %d rows from %x", len(rows), damaged)
			}
		}
	}
}

func FuzzFile(f *testing.F) {
	for _, data := range smallFiles(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := open(data)
		if err != nil || file.Rows() > 10_000 { // a few bytes can rightly stand for millions
			return
		}
		if rows, err := readDamaged(t, new(Decoder), data); err == nil && int64(len(rows)) != file.Rows() {
			t.Fatalf("got %d of %d rows", len(rows), file.Rows())
		}
	})
}

// FuzzPage goes straight to the decoders of levels and values.
func FuzzPage(f *testing.F) {
	var columns []*column
	for i, data := range smallFiles(f) {
		file, err := open(data)
		must(f, err)
		columns = append(columns, &file.columns[0])
		var d Decoder
		_, err = printRows(&d, file, []Part{{Rows: 1}}, Want{})
		must(f, err)
		c := d.cursors[0]
		must(f, c.open(c.id))
		pg, err := c.pages.header()
		must(f, err)
		_, body, err := c.pages.body(&pg)
		must(f, err)
		f.Add(uint8(i), uint8(pg.Encoding), uint8(pg.Values/2), slices.Clone(body))
	}
	f.Fuzz(func(t *testing.T, which, e, n uint8, data []byte) {
		data = append(encoding.Buffer(nil, len(data))[:0], data...)
		data = data[: len(data) : len(data)+encoding.Slack]
		var c cursor
		c.column = columns[int(which)%len(columns)]
		c.values.column = c.column
		c.levels.Reset(data, c.column.present)
		if _, count, err := c.levels.Read(int(n)); err == nil && count > int(n) {
			t.Fatalf("%d of %d rows are present", count, n)
		}
		if c.values.start(meta.Encoding(e), data) != nil {
			return
		}
		for range 3 {
			v, err := c.values.read(int(n))
			if err != nil {
				return
			}
			for i := range int(n) {
				if !utf8.ValidString(printRow(v, i)) {
					t.Fatalf("row %d is not UTF-8", i)
				}
			}
		}
	})
}
