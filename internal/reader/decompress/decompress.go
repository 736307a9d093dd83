// Package decompress reads gzip, zstd, bzip2 and xz streams.
package decompress

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

func name(head []byte) string {
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return "gzip"
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")):
		return "zstd"
	case bytes.HasPrefix(head, []byte("BZh")) && len(head) >= 10 && string(head[4:10]) == "1AY&SY":
		return "bzip2"
	case bytes.HasPrefix(head, []byte("\xfd7zXZ\x00")):
		return "xz"
	}
	return ""
}

// Knows reports whether a stream that begins with head is compressed.
func Knows(head []byte) bool { return name(head) != "" }

// Reader is a decompressed stream.
type Reader struct {
	name string
	raw  io.Reader
	text io.Reader
}

// NewReader reads a stream that begins with head.
func NewReader(head []byte, raw io.Reader) *Reader {
	return &Reader{name: name(head), raw: bufio.NewReaderSize(raw, 64<<10)}
}

func (r *Reader) Read(p []byte) (n int, err error) {
	if r.text == nil {
		switch r.name {
		case "gzip":
			r.text, err = gzip.NewReader(r.raw)
		case "zstd":
			r.text, err = zstd.NewReader(r.raw, zstd.WithDecoderConcurrency(1))
		case "xz":
			r.text, err = xz.NewReader(r.raw)
		default:
			r.text = bzip2.NewReader(r.raw)
		}
	}
	if err == nil {
		n, err = r.text.Read(p)
	}
	switch {
	case err == nil || err == io.EOF:
		return n, err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return n, fmt.Errorf("the %s stream is cut off", r.name)
	}
	return n, fmt.Errorf("the %s stream is damaged: %w", r.name, err)
}

// Close ends the reading.
func (r *Reader) Close() error { return nil }
