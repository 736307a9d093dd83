package parquet

import (
	"errors"
	"hash/crc32"

	"github.com/groupby-dev/groupby/internal/reader/parquet/codec"
	"github.com/groupby-dev/groupby/internal/reader/parquet/encoding"
	"github.com/groupby-dev/groupby/internal/reader/parquet/meta"
)

const (
	// readSize is the least that is read for a page's body. Less would let system
	// calls show; more would push the batch out of the second-level cache.
	readSize = 64 << 10
	// headerSize holds a page header, unless that has long statistics.
	headerSize    = 512
	maxHeaderSize = 16 << 20
	// overrun is how far a last page may reach beyond its chunk: early versions
	// of parquet-mr left the dictionary's header out of the chunk's size.
	overrun = 100
	// A page of over trustedSize is allocated only if the footer agrees that
	// the chunk is as large.
	trustedSize = 4 << 20
)

// page is a header, and where its body is.
type page struct {
	meta.Page
	offset int64
}

// pages reads the pages of one column chunk through a window on the file.
type pages struct {
	decompressor *codec.Decompressor
	file         *File
	codec        codec.Codec
	next         int64 // where the next header is
	end, limit   int64 // where the chunk ends, without and with the overrun
	maxPageSize  int64

	window       []byte
	windowOffset int64
	decompressed []byte
}

func (p *pages) reset(f *File, chunk *meta.Chunk) error {
	p.file, p.codec, p.next, p.end = f, codec.Codec(chunk.Codec), chunk.Offset, chunk.Offset+chunk.Size
	p.limit, p.maxPageSize = min(p.end+overrun, f.dataEnd), max(chunk.UncompressedSize, trustedSize)
	p.window = p.window[:0]
	if err := p.codec.Check(); err != nil || chunk.Size > readSize {
		return err
	}
	_, err := p.bytes(p.next, int(chunk.Size), overrun)
	return err
}

// bytes returns at least the n bytes at offset, which lie within the limit. If
// it has to read, it reads ahead as well.
func (p *pages) bytes(offset int64, n, ahead int) ([]byte, error) {
	var kept []byte
	if start := offset - p.windowOffset; start >= 0 && start <= int64(len(p.window)) {
		if kept = p.window[start:]; len(kept) >= n && kept != nil {
			return kept, nil
		}
	}
	p.window, p.windowOffset = encoding.Buffer(p.window, int(min(int64(n+ahead), p.limit-offset))), offset
	copy(p.window, kept)
	return p.window, p.file.readAt(p.window[len(kept):], offset+int64(len(kept)))
}

// header returns the next page, and moves beyond it without reading its body.
func (p *pages) header() (page, error) {
	if p.next >= p.end {
		return page{}, damaged("the column has fewer values than its row group has rows")
	}
	rest := int(p.limit - p.next)
	for size := 1; ; {
		data, err := p.bytes(p.next, min(size, rest), headerSize)
		if err != nil {
			return page{}, err
		}
		header, length, err := meta.ParsePage(data)
		switch {
		case errors.Is(err, meta.ErrTruncated) && len(data) < min(rest, maxHeaderSize):
			size = 4 * len(data)
			continue
		case err != nil:
			return page{}, damaged("the page header at byte %d cannot be read: %w", p.next, err)
		case header.Size > rest-length:
			return page{}, damaged("the page at byte %d reaches beyond its column", p.next)
		}
		offset := p.next + int64(length)
		p.next = offset + int64(header.Size)
		return page{header, offset}, nil
	}
}

// body returns a page's checked and decompressed contents, which are good until
// the next call of header or body. Only a DataPageV2 has its levels apart.
func (p *pages) body(pg *page) (levels, data []byte, err error) {
	if data, err = p.bytes(pg.offset, pg.Size, max(headerSize, readSize-pg.Size)); err != nil {
		return nil, nil, err
	}
	data = data[:pg.Size]
	if pg.HasChecksum && crc32.ChecksumIEEE(data) != pg.Checksum {
		return nil, nil, damaged("the page at byte %d does not match its checksum", pg.offset)
	}
	apart := pg.RepetitionSize + pg.DefinitionSize
	if apart > min(pg.Size, pg.UncompressedSize) {
		return nil, nil, damaged("the levels of the page at byte %d are longer than the page", pg.offset)
	}
	levels, data = data[pg.RepetitionSize:apart], data[apart:]
	if p.codec == codec.None || pg.Uncompressed {
		return levels, data, nil
	}
	size := pg.UncompressedSize - apart
	if size > p.codec.MaxSize(len(data)) || int64(size) > p.maxPageSize {
		return nil, nil, damaged("the page at byte %d claims to hold %d bytes", pg.offset, size)
	}
	p.decompressed = encoding.Buffer(p.decompressed, size)
	if data, err = p.decompressor.Decompress(p.codec, p.decompressed, data); err != nil {
		return nil, nil, damaged("the page at byte %d cannot be decompressed: %w", pg.offset, err)
	}
	return levels, data, nil
}
