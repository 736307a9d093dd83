package parquet

import (
	"bytes"
	"encoding/hex"
	"fmt"

	"github.com/segmentio/asm/utf8"

	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

// hexPrefix starts the printed form of a binary value that is not text. A value
// that starts with it is printed in hex too, so no two values print alike.
const hexPrefix = `\x`

// firstInvalid returns the first row that is not UTF-8, or -1. The texts fill
// their Data, end to end or each after its length, so one pass usually settles it.
func firstInvalid(texts *vector.Vector) int {
	if all := utf8.Validate(texts.Data); all.IsASCII() || all.IsUTF8() && !mayCutCharacters(texts.Views) {
		return -1
	}
	for i := range texts.Views {
		if !utf8.Valid(texts.Bytes(i)) {
			return i
		}
	}
	return -1
}

// mayCutCharacters reports whether a text, or the length before it, starts with
// a byte that could continue the character before.
func mayCutCharacters(views []vector.View) bool {
	const firstBytes = 0x80<<32 | 0x80
	var continues uint64
	for _, view := range views {
		continues |= view.Head &^ (view.Head << 1)
	}
	return continues&firstBytes != 0
}

func checkUTF8(texts *vector.Vector) error {
	if i := firstInvalid(texts); i >= 0 {
		return fmt.Errorf("%s is not UTF-8, as Parquet text must be; --encoding is for CSV alone", usage.Quote(string(texts.Bytes(i))))
	}
	return nil
}

// fromBinary returns the printed forms of byte arrays that have no annotation.
// Many writers store text so.
func (c *converter) fromBinary(arrays *vector.Vector) *vector.Vector {
	if firstInvalid(arrays) < 0 && !bytes.Contains(arrays.Data, []byte(hexPrefix)) {
		return arrays
	}
	c.own.Reset(vector.Text, vector.Views, 0)
	printed := append(make([]byte, 0, 128), hexPrefix...)
	for i := range arrays.Views {
		value := arrays.Bytes(i)
		if !utf8.Valid(value) || bytes.HasPrefix(value, []byte(hexPrefix)) {
			printed = hex.AppendEncode(printed[:len(hexPrefix)], value)
			value = printed
		}
		c.own.AppendBytes(value)
	}
	return &c.own
}

func (c *converter) fromUUIDs(plain []byte) {
	c.own.Reset(vector.Text, vector.Views, 0)
	printed := [36]byte{8: '-', 13: '-', 18: '-', 23: '-'}
	for ; len(plain) > 0; plain = plain[16:] {
		hex.Encode(printed[:], plain[:4])
		hex.Encode(printed[9:], plain[4:6])
		hex.Encode(printed[14:], plain[6:8])
		hex.Encode(printed[19:], plain[8:10])
		hex.Encode(printed[24:], plain[10:16])
		c.own.AppendBytes(printed[:])
	}
}
