package codec

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

const slack = 128

func padded(data []byte) []byte { return append(make([]byte, 0, len(data)+slack), data...) }

// columns returns size bytes of each of several kinds of page.
func columns(size int) map[string][]byte {
	r := rand.New(rand.NewPCG(1, 1))
	le := binary.LittleEndian
	noise := func(page []byte, n int) []byte {
		for range n {
			page = append(page, byte(r.Uint32()))
		}
		return page
	}
	pages := map[string][]byte{}
	for name, add := range map[string]func([]byte) []byte{
		"integers": func(page []byte) []byte { return le.AppendUint64(page, r.Uint64N(2e6)) },
		"counter":  func(page []byte) []byte { return le.AppendUint64(page, uint64(len(page)/8)) },
		"codes":    func(page []byte) []byte { return fmt.Appendf(le.AppendUint32(page, 12), "id%010d", r.IntN(1e5)) },
		"noise":    func(page []byte) []byte { return noise(page, 8) },
		"patterns": func(page []byte) []byte {
			return append(page, bytes.Repeat(noise(nil, 1+r.IntN(400)>>r.IntN(8)), 1+r.IntN(9))...)
		},
	} {
		r = rand.New(rand.NewPCG(1, 1))
		for len(pages[name]) < size {
			pages[name] = add(pages[name])
		}
		pages[name] = pages[name][:size]
	}
	return pages
}

// checkSnappy compares with the library, and checks that nothing is written beyond the slack.
func checkSnappy(t *testing.T, d *Decompressor, block []byte) {
	size, err := s2.DecodedLen(block)
	if err != nil || size == 0 || size > 1<<20 {
		return
	}
	want, wantErr := s2.Decode(nil, block)
	memory := make([]byte, size+2*slack)
	got, err := d.Decompress(Snappy, memory[:size:size+slack], padded(block))
	if (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(got, want) || slices.Max(memory[size+slack:]) != 0 {
		t.Fatalf("%x: got error %v, want %v, or the bytes differ", block, err, wantErr)
	}
}

func TestSnappyAgreesWithTheLibrary(t *testing.T) {
	var d Decompressor
	r := rand.New(rand.NewPCG(2, 2))
	for _, page := range columns(300_000) {
		checkSnappy(t, &d, s2.EncodeSnappyBetter(nil, page))
		for range 1000 {
			block := s2.EncodeSnappy(nil, page[:1+r.IntN(5000)])
			checkSnappy(t, &d, block)
			checkSnappy(t, &d, block[:r.IntN(len(block))])
			block[r.IntN(len(block))] = byte(r.Uint32())
			checkSnappy(t, &d, block)
		}
	}
}

func FuzzSnappy(f *testing.F) {
	for _, page := range columns(300) {
		f.Add(s2.EncodeSnappy(nil, page))
	}
	var d Decompressor
	f.Fuzz(func(t *testing.T, block []byte) { checkSnappy(t, &d, block) })
}

func lz4Block(t *testing.T, data []byte) []byte {
	block := make([]byte, lz4.CompressBlockBound(len(data)))
	n, err := lz4.CompressBlock(data, block, nil)
	if err != nil {
		t.Fatal(err)
	}
	return block[:n]
}

func hadoopFrame(t *testing.T, pieces ...[]byte) []byte {
	frame := binary.BigEndian.AppendUint32(nil, uint32(len(slices.Concat(pieces...))))
	for _, piece := range pieces {
		block := lz4Block(t, piece)
		frame = append(binary.BigEndian.AppendUint32(frame, uint32(len(block))), block...)
	}
	return frame
}

func gzipMember(t *testing.T, data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	if _, err := w.Write(data); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestFramingsAndSizes(t *testing.T) {
	page := columns(3000)["codes"]
	a, b, c := page[:1000], page[1000:2000], page[2000:]
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	var d Decompressor
	for _, x := range []struct {
		codec Codec
		src   []byte
	}{
		{None, page},
		{Snappy, s2.EncodeSnappy(nil, page)},
		{LZ4, lz4Block(t, page)},
		{HadoopLZ4, lz4Block(t, page)},
		{HadoopLZ4, append(hadoopFrame(t, a, b), hadoopFrame(t, c)...)},
		{Gzip, append(gzipMember(t, a), gzipMember(t, page[1000:])...)},
		{Zstd, encoder.EncodeAll(page[1000:], encoder.EncodeAll(a, nil))},
	} {
		for size := len(page) - 1; size <= len(page)+1; size++ {
			got, err := d.Decompress(x.codec, padded(make([]byte, size)), padded(x.src))
			if (err == nil) != (size == len(page)) || err == nil && !bytes.Equal(got, page) {
				t.Errorf("codec %d into %d bytes: error %v, or the bytes differ", x.codec, size, err)
			}
		}
	}
}

func BenchmarkSnappy(b *testing.B) {
	var d Decompressor
	for name, page := range columns(1 << 20) {
		// Parquet's writers compress 64 KiB at a time.
		block := binary.AppendUvarint(nil, uint64(len(page)))
		for piece := range slices.Chunk(page, 1<<16) {
			block = append(block, s2.EncodeSnappy(nil, piece)[3:]...)
		}
		block, dst := padded(block), padded(page)
		for decoder, decode := range map[string]func(dst, src []byte) ([]byte, error){"own": d.decodeSnappy, "library": s2.Decode} {
			b.Run(name+"/"+decoder, func(b *testing.B) {
				b.SetBytes(int64(len(page)))
				for b.Loop() {
					if _, err := decode(dst, block); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
