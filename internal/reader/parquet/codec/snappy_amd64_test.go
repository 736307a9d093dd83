//go:build !purego

package codec

import (
	"bytes"
	"encoding/binary"
	"testing"

	"github.com/klauspost/compress/s2"
	"golang.org/x/sys/cpu"
)

// The library would hide a decoder that declined everything.
func TestAssemblyTakesOrdinaryBlocks(t *testing.T) {
	if !cpu.X86.HasAVX2 {
		t.Skip("needs AVX2")
	}
	var s snappyDecoder
	for name, want := range columns(60_000) {
		block := padded(s2.EncodeSnappy(nil, want))
		_, n := binary.Uvarint(block)
		if got := padded(make([]byte, len(want))); !s.decode(got, block[n:]) || !bytes.Equal(got, want) {
			t.Errorf("%s is declined or wrong", name)
		}
	}
}
