package output

import (
	"bytes"
	"io"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// blockSize is how much is compressed by itself. Less would compress worse;
// more would leave workers idle on a result of middling size.
const blockSize = 1 << 20

// compressor compresses blocks in parallel, each as a gzip member or a zstd
// frame, which readers of both formats join up again.
type compressor struct {
	blocks  pipeline[*block]
	filling *block
}

func newCompressor(w io.Writer, extension string, workers *atomic.Int32) *compressor {
	newBlock := func() *block { return &block{w: w, isZstd: extension == ".zst"} }
	return &compressor{blocks: pipeline[*block]{workers: workers, newJob: newBlock}, filling: newBlock()}
}

func (c *compressor) Write(data []byte) (written int, err error) {
	for written < len(data) && err == nil {
		if len(c.filling.plain) == blockSize {
			c.filling, err = c.blocks.swap(c.filling)
		}
		n := min(len(data)-written, blockSize-len(c.filling.plain))
		c.filling.plain = append(c.filling.plain, data[written:written+n]...)
		written += n
	}
	return written, err
}

func (c *compressor) finish() error {
	c.blocks.start(c.filling)
	return c.blocks.drain()
}

type block struct {
	w      io.Writer
	isZstd bool
	plain  []byte
	packed bytes.Buffer
	gzip   *gzip.Writer
	zstd   *zstd.Encoder
}

func (b *block) encode() error {
	defer func() { b.plain = b.plain[:0] }()
	if b.isZstd {
		return b.encodeZstd()
	}
	if b.gzip == nil {
		b.gzip = gzip.NewWriter(nil)
	}
	b.gzip.Reset(&b.packed)
	if _, err := b.gzip.Write(b.plain); err != nil {
		return err
	}
	return b.gzip.Close()
}

func (b *block) encodeZstd() (err error) {
	if b.zstd == nil {
		b.zstd, err = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(blockSize), zstd.WithZeroFrames(true))
		if err != nil {
			return err
		}
	}
	_, err = b.packed.Write(b.zstd.EncodeAll(b.plain, b.packed.AvailableBuffer()))
	return err
}

func (b *block) write() error {
	_, err := b.packed.WriteTo(b.w)
	return err
}
