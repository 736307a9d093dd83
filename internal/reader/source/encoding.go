package source

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"

	"github.com/groupby-dev/groupby/internal/usage"
)

// Encoding returns the encoding of the given name: nil for "" and UTF-8.
func Encoding(name string) (encoding.Encoding, error) {
	if name == "" {
		return nil, nil
	}
	// The library has the web's names; these are what DOS and Python users type.
	switch strings.ToLower(name) {
	case "cp437":
		return charmap.CodePage437, nil
	case "cp850":
		return charmap.CodePage850, nil
	case "cp852":
		return charmap.CodePage852, nil
	case "utf-32", "utf-32le":
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), nil
	case "utf-32be":
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), nil
	case "mac-roman", "mac_roman", "macroman":
		name = "macintosh"
	case "cp932":
		name = "shift_jis"
	case "latin-1", "latin_1":
		name = "latin1"
	case "utf-8-sig":
		name = "utf-8"
	}
	found, err := htmlindex.Get(name)
	switch {
	case err != nil || found == encoding.Replacement:
		common := []string{"utf-8", "utf-16le", "utf-16be", "latin1", "windows-1252", "windows-1251", "macintosh", "shift_jis", "gbk"}
		return nil, usage.Errorf("--encoding: unknown encoding %s%s", usage.Quote(name), usage.Suggest(name, common))
	case found == unicode.UTF8:
		return nil, nil
	}
	return found, nil
}

// byteOrderMark returns the length of the mark that head begins with, and the
// text's encoding: the mark's, or else the given one.
func byteOrderMark(head []byte, given encoding.Encoding) (int, encoding.Encoding) {
	switch text := string(head); {
	case len(text) >= 3 && text[:3] == "\xef\xbb\xbf":
		return 3, nil
	case len(text) >= 4 && text[:4] == "\xff\xfe\x00\x00":
		return 4, utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case len(text) >= 4 && text[:4] == "\x00\x00\xfe\xff":
		return 4, utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case len(text) >= 2 && text[:2] == "\xff\xfe":
		return 2, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case len(text) >= 2 && text[:2] == "\xfe\xff":
		return 2, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return 0, given
}

const replacement = "\ufffd"

// strictDecoder leaves bytes that are not UTF-8 where the library would put
// U+FFFD, which would make different keys one. They are then an error like any
// other bad text: only where the query uses them, and with their line.
type strictDecoder struct {
	transform.Transformer
	genuine []byte // U+FFFD in the encoding, if it has that
}

func newStrictDecoder(e encoding.Encoding) strictDecoder {
	genuine, _ := e.NewEncoder().Bytes([]byte(replacement))
	return strictDecoder{e.NewDecoder(), genuine}
}

func (d strictDecoder) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	written, read, err = d.Transformer.Transform(dst, src, atEOF)
	text := dst[:written]
	if found := bytes.Count(text, []byte(replacement)); found > 0 && (len(d.genuine) == 0 || found > bytes.Count(src[:read], d.genuine)) {
		copy(text, bytes.ReplaceAll(text, []byte(replacement), []byte("\xff\xff\xff")))
	}
	return written, read, err
}
