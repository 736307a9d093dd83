package decompress

import (
	"bytes"
	"compress/bzip2"
	"io"
	"runtime"
	"slices"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"github.com/groupby-dev/groupby/internal/reader/decompress/gunzip"
)

// startSize is how many bytes tell that a member starts.
const startSize = 10

// decoder reads all the members of a stream.
type decoder interface {
	io.Reader
	Reset(raw io.Reader) error
}

type format struct {
	name  string
	magic string
	// likely tells the startSize bytes that begin a member from most others that
	// have the magic number by chance.
	likely     func(start []byte) bool
	newDecoder func(single bool) decoder
}

var formats = []format{
	{"gzip", "\x1f\x8b", likelyGzip, func(bool) decoder { return new(gunzip.Reader) }},
	{"zstd", "\x28\xb5\x2f\xfd", func(start []byte) bool { return start[4]&0x18 == 0 }, newZstd},
	{"bzip2", "BZh", likelyBzip2, func(bool) decoder { return &reopened{open: openBzip2} }},
	{"xz", "\xfd7zXZ\x00", func(start []byte) bool { return start[6] == 0 }, func(bool) decoder { return &reopened{open: openXz} }},
}

func formatOf(head []byte) *format {
	// A zstd stream may open with a frame that is to be skipped, as pzstd's does.
	skippable := len(head) >= 4 && head[0]&0xf0 == 0x50 && string(head[1:4]) == "\x2a\x4d\x18"
	i := slices.IndexFunc(formats, func(f format) bool {
		return bytes.HasPrefix(head, []byte(f.magic)) || skippable && f.name == "zstd"
	})
	// Only bzip2's magic number could be the start of a header.
	if i < 0 || formats[i].name == "bzip2" && (len(head) < startSize || !likelyBzip2(head)) {
		return nil
	}
	return &formats[i]
}

// findStart returns where the first member in raw seems to start, or -1.
func (f *format) findStart(raw []byte) int {
	for at := 0; ; at++ {
		i := bytes.Index(raw[at:], []byte(f.magic))
		if at += i; i < 0 || at+startSize > len(raw) {
			return -1
		}
		if f.likely(raw[at:]) {
			return at
		}
	}
}

func likelyGzip(start []byte) bool {
	const deflate, lastSystem, unknownSystem = 8, 19, 255
	method, flags, level, system := start[2], start[3], start[8], start[9]
	return method == deflate && flags < 0x20 && level&^6 == 0 && (system <= lastSystem || system == unknownSystem)
}

func likelyBzip2(start []byte) bool {
	const block, end = "1AY&SY", "\x17\x72\x45\x38\x50\x90"
	return string(start[4:startSize]) == block || string(start[4:startSize]) == end
}

func newZstd(single bool) decoder {
	// The library can run the three steps of decoding one frame side by side.
	concurrency := 1
	if single {
		concurrency = min(4, runtime.GOMAXPROCS(0))
	}
	d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(concurrency)) // the option is valid
	return d
}

// reopened is a decoder from a library that has no Reset.
type reopened struct {
	io.Reader
	open func(io.Reader) (io.Reader, error)
}

func (r *reopened) Reset(raw io.Reader) (err error) {
	r.Reader, err = r.open(raw)
	return err
}

func openBzip2(raw io.Reader) (io.Reader, error) { return bzip2.NewReader(raw), nil }

func openXz(raw io.Reader) (io.Reader, error) { return xz.NewReader(raw) }
