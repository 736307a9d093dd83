package decompress

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

var writers = map[string]func(io.Writer) (io.WriteCloser, error){
	"gzip": func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriterLevel(w, gzip.NoCompression) },
	"zstd": func(w io.Writer) (io.WriteCloser, error) {
		return zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest))
	},
	"xz": func(w io.Writer) (io.WriteCloser, error) { return xz.WriterConfig{DictCap: 4096}.NewWriter(w) },
}

func member(t *testing.T, name string, text []byte) []byte {
	var out bytes.Buffer
	w, err := writers[name](&out)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := w.Write(text); errors.Join(err, w.Close()) != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// noise does not shrink, so a member holds it as it is.
func noise(size int) []byte {
	text := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(text) // never fails
	return text
}

func read(stream []byte) ([]byte, error) {
	return io.ReadAll(NewReader(stream, bytes.NewReader(stream)))
}

func TestManyMembers(t *testing.T) {
	for name := range writers {
		text := noise(40_000)
		stream := bytes.Repeat(member(t, name, text), 20)
		if got, err := read(stream); err != nil || !bytes.Equal(got, bytes.Repeat(text, 20)) {
			t.Errorf("%s: got %d bytes and %v", name, len(got), err)
		}
		if _, err := read(stream[:len(stream)-100]); err == nil || !strings.Contains(err.Error(), "cut off") {
			t.Errorf("%s, cut off: %v", name, err)
		}
		stream[len(stream)/2+100]++
		if _, err := read(stream); err == nil {
			t.Errorf("%s: damage went unnoticed", name)
		}
	}
}

func TestWhatOnlyLooksLikeAMemberIsText(t *testing.T) {
	for _, name := range []string{"gzip", "zstd"} {
		text := slices.Concat(noise(minSegment+100), member(t, name, []byte("hidden")), noise(100))
		if got, err := read(bytes.Repeat(member(t, name, text), 3)); err != nil || !bytes.Equal(got, bytes.Repeat(text, 3)) {
			t.Errorf("%s: got %d bytes and %v", name, len(got), err)
		}
	}
}

func TestBzip2IsToldFromAHeader(t *testing.T) {
	if Knows([]byte("BZh9,other\n1,2\n")) {
		t.Error("a CSV header was taken for bzip2")
	}
	if got, err := read([]byte("\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x49\x84\x0b\xbf\x00\x00\x00\xc1\x00\x00\x10\x00\x08\x20\x00\x21\x00\x82\xb1\x77\x24\x53\x85\x09\x04\x98\x40\xbb\xf0")); err != nil || string(got) != "k\n" {
		t.Errorf("got %q and %v", got, err)
	}
}
