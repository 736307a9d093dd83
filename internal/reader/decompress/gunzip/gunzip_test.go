package gunzip

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"
	"testing/iotest"

	klauspost "github.com/klauspost/compress/gzip"
)

// sampleText has rows, runs and noise, whose skew gives some bytes long codes.
func sampleText(random *rand.Rand, size int) []byte {
	var text []byte
	for len(text) < size {
		switch random.IntN(200) {
		case 0:
			text = append(text, bytes.Repeat([]byte("abcdefghijklmnopqrst")[:1+random.IntN(20)], random.IntN(300))...)
		case 1:
			for range random.IntN(500) {
				text = append(text, byte(random.ExpFloat64()*20))
			}
		default:
			text = fmt.Appendf(text, "%d,region%d,%.2f\n", len(text), random.IntN(50), random.ExpFloat64()*30)
		}
	}
	return text[:size]
}

func compress(t testing.TB, text []byte, level int, header gzip.Header) []byte {
	var out bytes.Buffer
	w, err := gzip.NewWriterLevel(&out, level)
	if err != nil {
		t.Fatal(err)
	}
	w.Header = header
	if _, err := w.Write(text); errors.Join(err, w.Close()) != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func (r *Reader) readAll(raw io.Reader) ([]byte, error) {
	if err := r.Reset(raw); err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

func TestReadsWhatTheLibraryWrites(t *testing.T) {
	random, r := rand.New(rand.NewPCG(1, 2)), new(Reader)
	for trial := range 60 {
		var want, stream []byte
		for range 1 + random.IntN(3) {
			text := sampleText(random, random.IntN(1<<random.IntN(21)))
			header := gzip.Header{Name: "f.csv"[:random.IntN(2)*5], Extra: make([]byte, random.IntN(2)*5000)}
			want, stream = append(want, text...), append(stream, compress(t, text, random.IntN(10)-2, header)...)
		}
		raw := io.Reader(bytes.NewReader(append(stream, make([]byte, trial%3)...)))
		if trial%4 == 0 {
			raw = iotest.DataErrReader(iotest.OneByteReader(raw))
		}
		if got, err := r.readAll(raw); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("trial %d: got %d bytes and %v, want %d", trial, len(got), err, len(want))
		}
	}
}

func TestEveryCutAndFlippedBitIsNoticed(t *testing.T) {
	text, r := sampleText(rand.New(rand.NewPCG(3, 4)), 2000), new(Reader)
	for _, level := range []int{gzip.NoCompression, gzip.DefaultCompression} {
		stream := compress(t, text, level, gzip.Header{Name: "name"})
		for size := range stream {
			if got, err := r.readAll(bytes.NewReader(stream[:size])); !errors.Is(err, io.ErrUnexpectedEOF) || !bytes.HasPrefix(text, got) {
				t.Fatalf("cut at %d: %v", size, err)
			}
			damaged := bytes.Clone(stream)
			damaged[size] ^= 1 << (size % 8)
			if got, err := r.readAll(bytes.NewReader(damaged)); err == nil && !bytes.Equal(got, text) {
				t.Fatalf("flip at %d went unnoticed", size)
			}
		}
	}
}

func FuzzAgainstTheLibrary(f *testing.F) {
	for _, size := range []int{20, 1000} {
		f.Add(compress(f, sampleText(rand.New(rand.NewPCG(5, 6)), size), gzip.BestCompression, gzip.Header{})[10:])
	}
	r := new(Reader)
	f.Fuzz(func(t *testing.T, body []byte) {
		stream := append([]byte("\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03"), body...)
		got, err := r.readAll(bytes.NewReader(stream))
		library, _ := gzip.NewReader(bytes.NewReader(stream)) // the header is good
		want, wantErr := io.ReadAll(library)
		both := min(len(got), len(want))
		if !bytes.Equal(got[:both], want[:both]) || wantErr == nil && (err != nil || len(got) != len(want)) {
			t.Fatalf("got %d bytes and %v, want %d and %v", len(got), err, len(want), wantErr)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	text := sampleText(rand.New(rand.NewPCG(7, 8)), 8<<20)
	stream := compress(b, text, gzip.DefaultCompression, gzip.Header{})
	for name, r := range map[string]interface {
		io.Reader
		Reset(io.Reader) error
	}{"own": new(Reader), "klauspost": new(klauspost.Reader)} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if err := r.Reset(bytes.NewReader(stream)); err != nil {
					b.Fatal(err)
				}
				if _, err := io.Copy(io.Discard, r); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
