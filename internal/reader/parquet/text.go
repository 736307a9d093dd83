package parquet

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"unicode/utf8"

	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

// hexPrefix starts the printed form of a binary value that is not text. A value
// that starts with it is printed in hex too, so no two values print alike.
const hexPrefix = `\x`

const highBits = 0x8080808080808080

func isASCII(data []byte) bool {
	var seen uint64
	words := vector.Cast[uint64](data)
	for _, b := range data[8*len(words):] {
		seen |= uint64(b)
	}
	for ; len(words) >= 8; words = words[8:] {
		seen |= words[0] | words[1] | words[2] | words[3] | words[4] | words[5] | words[6] | words[7]
	}
	for _, word := range words {
		seen |= word
	}
	return seen&highBits == 0
}

// firstInvalid returns the first row that is not UTF-8, or -1.
func firstInvalid(texts *vector.Vector) int {
	if isASCII(texts.Data) {
		return -1
	}
	for i, view := range texts.Views {
		shortASCII := view.Len() <= vector.MaxInline && (view.Head|view.Tail)&highBits == 0
		if !shortASCII && !utf8.Valid(texts.Bytes(i)) {
			return i
		}
	}
	return -1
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
