package csv

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// randomText joins snippets at random. Some texts draw on only a few of them,
// so that the fast paths are met as well.
func randomText(random *rand.Rand, size int) []byte {
	snippets := []string{
		",", "\n", "a", "some longer text", "\r\n", `,"x",`, "é", ",\"y\n,\"\"\"\n", "\r", " ", `"`, "#", "\t",
		"e\u0301", "\u00a0", "\xe4", "東", "\xc3", "\x80", "Ж", "!",
	}
	snippets = snippets[:3+random.IntN(len(snippets)-2)]
	var text []byte
	for size = random.IntN(size); len(text) < size; {
		text = append(text, snippets[random.IntN(len(snippets))]...)
	}
	return text
}

func checkScanners(t *testing.T, text []byte) {
	padded := append(slices.Clone(text), make([]byte, stride)...)
	chunk := padded[:len(text)/stride*stride]
	want := make([]uint32, len(chunk)+stride)
	wantFields, wantRows, wantSaw := portable.scan(chunk, 7, ',', want)
	simple := portable.simpleText(chunk)
	if whole := chunk[:lastLineEnd(chunk)]; simple && (!utf8.Valid(whole) || !norm.NFC.IsNormal(whole)) {
		t.Fatalf("%q is called simple", chunk)
	}
	for _, k := range supported() {
		got := make([]uint32, len(chunk)+stride)
		fields, rows, saw := k.scan(chunk, 7, ',', got)
		if rows != wantRows || saw != wantSaw || !slices.Equal(got[:fields], want[:wantFields]) {
			t.Fatalf("%s on %q: got %v, %d rows, saw %b; want %v, %d, %b", k.name, chunk, got[:fields], rows, saw, want[:wantFields], wantRows, wantSaw)
		}
		if k.simpleText(chunk) != simple {
			t.Fatalf("%s on %q: simple is not %v", k.name, chunk, simple)
		}
	}
}

func TestScannersAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		checkScanners(t, randomText(random, 400))
	}
	checkScanners(t, bytes.Repeat([]byte(",\n"), 5000))
}

func TestSimpleTextOnAllPairsOfBytes(t *testing.T) {
	text := bytes.Repeat([]byte{'\n'}, stride)
	for first := 0x7f; first < 256; first++ {
		for second := 0x7f; second < 256; second++ {
			text[31], text[32] = byte(first), byte(second)
			checkScanners(t, text)
		}
	}
}

func FuzzScanners(f *testing.F) {
	f.Add(bytes.Repeat([]byte("a,\"b\"\"\r\n\",é\r"), 12))
	f.Fuzz(checkScanners)
}
