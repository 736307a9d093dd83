// Package codec decompresses Parquet pages into the caller's buffers. A page's
// size is known beforehand, and any other size is an error.
package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// Codec is a compression method.
type Codec int

// The codecs, by their numbers in the format.
const (
	None Codec = iota
	Snappy
	Gzip
	lzo
	Brotli
	HadoopLZ4
	Zstd
	LZ4
)

// maxRatios holds the most bytes that one compressed byte can stand for.
var maxRatios = [...]int{None: 1, Snappy: 22, Gzip: 1032, Brotli: 1 << 21, HadoopLZ4: 255, Zstd: 1 << 15, LZ4: 255}

var errSize = errors.New("it is not of the size that its header gives")

// Check returns an error for a codec that cannot be read.
func (c Codec) Check() error {
	switch {
	case c == lzo:
		return errors.New("LZO compression is not supported; write the file with snappy or zstd")
	case c > LZ4:
		return fmt.Errorf("compression codec %d is not known", c)
	}
	return nil
}

// MaxSize returns the most that n bytes can decompress to.
func (c Codec) MaxSize(n int) int { return n * maxRatios[c] }

// Decompressor keeps the codecs' state between pages. Its zero value is ready.
type Decompressor struct {
	snappy snappyDecoder
	source bytes.Reader
	gzip   gzip.Reader
	brotli *brotli.Reader
	zstd   *zstd.Decoder
}

// Decompress returns the len(dst) bytes that src stands for: in dst, whose
// spare capacity it may overwrite, or in src if they are there as they are.
func (d *Decompressor) Decompress(c Codec, dst, src []byte) ([]byte, error) {
	switch {
	case len(dst) == 0: // writers may put nothing at all for this
		return dst, nil
	case c == Snappy:
		return d.decodeSnappy(dst, src)
	case c == Zstd:
		return dst, d.decodeZstd(dst, src)
	case c == Gzip, c == Brotli:
		return dst, d.decodeStream(c, dst, src)
	case c == HadoopLZ4 && decodeHadoopFrames(dst, src):
		return dst, nil
	case c == HadoopLZ4, c == LZ4: // some writers put a bare block under Hadoop's number
		return dst, decodeLZ4(dst, src)
	}
	return src, checkSize(len(src), len(dst), nil)
}

func checkSize(got, want int, err error) error {
	if err == nil && got != want {
		return errSize
	}
	return err
}

func (d *Decompressor) decodeZstd(dst, src []byte) (err error) {
	if d.zstd == nil {
		d.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true))
		if err != nil {
			return err
		}
	}
	out, err := d.zstd.DecodeAll(src, dst[:0])
	if len(out) > 0 && &out[0] != &dst[0] {
		copy(dst, out)
	}
	return checkSize(len(out), len(dst), err)
}

func (d *Decompressor) decodeStream(c Codec, dst, src []byte) error {
	d.source.Reset(src)
	stream, err := d.openStream(c)
	if err != nil {
		return err
	}
	if _, err := io.ReadFull(stream, dst); err != nil {
		return err
	}
	// Reading on to the end verifies the stream's own checksum.
	extra, err := io.CopyN(io.Discard, stream, 1)
	if errors.Is(err, io.EOF) {
		return nil
	}
	return checkSize(int(extra), 0, err)
}

func (d *Decompressor) openStream(c Codec) (io.Reader, error) {
	if c == Gzip {
		return &d.gzip, d.gzip.Reset(&d.source)
	}
	if d.brotli == nil {
		d.brotli = new(brotli.Reader)
	}
	return d.brotli, d.brotli.Reset(&d.source)
}

func decodeLZ4(dst, src []byte) error {
	n, err := lz4.UncompressBlock(src, dst)
	return checkSize(n, len(dst), err)
}

// decodeHadoopFrames reports whether src was frames that fill dst. A frame is
// its decompressed size and then blocks, each after its compressed size.
func decodeHadoopFrames(dst, src []byte) bool {
	for len(src) >= 4 {
		size := int(binary.BigEndian.Uint32(src))
		if size > len(dst) {
			return false
		}
		frame := dst[:size]
		for dst, src = dst[size:], src[4:]; len(frame) > 0; {
			if len(src) < 4 || int(binary.BigEndian.Uint32(src)) > len(src)-4 {
				return false
			}
			end := 4 + int(binary.BigEndian.Uint32(src))
			n, err := lz4.UncompressBlock(src[4:end], frame)
			if err != nil {
				return false
			}
			frame, src = frame[n:], src[end:]
		}
	}
	return len(dst) == 0 && len(src) == 0
}
