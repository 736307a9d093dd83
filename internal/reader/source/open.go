package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"sync/atomic"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/groupby-dev/groupby/internal/reader/decompress"
	"github.com/groupby-dev/groupby/internal/tempfile"
)

// Options says how to open files.
type Options struct {
	Encoding encoding.Encoding // nil for UTF-8
	TempDir  string
	// Streamed counts the bytes taken from inputs that are read as streams.
	Streamed *atomic.Int64
}

// File is an open input. One of At and Stream is set.
type File struct {
	Parquet bool
	At      *io.SectionReader
	Stream  io.Reader
	// Split says that At is the entry's own bytes, not a copy.
	Split bool
	// Recoded says that Stream was turned into UTF-8 from another encoding.
	Recoded bool

	files []*os.File
}

// Open opens the entry. For a pipe, it can block for any length of time.
func (e Entry) Open(opts Options) (*File, error) {
	f, file := new(File), e.stdin
	if file == nil {
		var err error
		if file, err = os.Open(e.Path); err != nil {
			return nil, withoutPath(err)
		}
		f.files = append(f.files, file)
	}
	if err := f.open(file, opts); err != nil {
		return nil, errors.Join(withoutPath(err), f.Close())
	}
	return f, nil
}

// headSize is enough of a file to know its kind by.
const headSize = 16

func (f *File) open(file *os.File, opts Options) error {
	whole := section(file)
	if whole == nil {
		return f.openStream(&counter{f.pipeReader(file), opts.Streamed}, opts)
	}
	head := make([]byte, min(headSize, whole.Size()))
	if _, err := whole.ReadAt(head, 0); err != nil {
		return err
	}
	mark, text := byteOrderMark(head, opts.Encoding)
	if f.Parquet = isParquet(head); f.Parquet || text == nil && !decompress.Knows(head) {
		f.At, f.Split = io.NewSectionReader(whole, int64(mark), whole.Size()-int64(mark)), true
		return refuseOthers(head)
	}
	return f.openStream(&counter{whole, opts.Streamed}, opts)
}

// section returns the rest of a file, or nil if it must be read as a stream.
// Files such as those under /proc claim to be empty.
func section(file *os.File) *io.SectionReader {
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil
	}
	at, err := file.Seek(0, io.SeekCurrent)
	if err != nil || at >= info.Size() {
		return nil
	}
	return io.NewSectionReader(file, at, info.Size()-at)
}

func (f *File) openStream(raw io.Reader, opts Options) error {
	stream, head, err := peek(raw)
	if err == nil && decompress.Knows(head) {
		stream, head, err = peek(decompress.NewReader(head, stream))
	}
	if err != nil {
		return err
	}
	if f.Parquet = isParquet(head); f.Parquet {
		return f.spool(stream, opts.TempDir)
	}
	mark, text := byteOrderMark(head, opts.Encoding)
	if _, err := stream.Discard(mark); err != nil {
		return err
	}
	if f.Stream = stream; text != nil {
		f.Stream, f.Recoded = transform.NewReader(stream, newStrictDecoder(text)), true
	}
	return refuseOthers(head)
}

// peek returns the first bytes of r, and a reader that still has them. Its
// buffer is so small that later reads pass it by.
func peek(r io.Reader) (*bufio.Reader, []byte, error) {
	stream := bufio.NewReaderSize(r, headSize)
	head, err := stream.Peek(headSize)
	if err == io.EOF {
		err = nil
	}
	return stream, bytes.Clone(head), err
}

// spool copies Parquet, which is read from its end, to a temporary file.
func (f *File) spool(stream io.Reader, dir string) error {
	file, err := tempfile.New(dir)
	if err != nil {
		return err
	}
	f.files = append(f.files, file)
	size, err := io.Copy(file, stream)
	f.At = io.NewSectionReader(file, 0, size)
	return err
}

// Close closes the file; stdin stays open.
func (f *File) Close() error {
	var err error
	for _, file := range f.files {
		err = errors.Join(err, file.Close())
	}
	f.files = nil
	return err
}

// isParquet also looks at the byte after the magic number, which in Parquet is
// never text: a CSV file may have a first column named PAR1.
func isParquet(head []byte) bool {
	if !bytes.HasPrefix(head, []byte("PAR1")) && !bytes.HasPrefix(head, []byte("PARE")) {
		return false
	}
	return bytes.ContainsFunc(head, func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' })
}

// refuseOthers names the kinds of file that are most often taken for CSV.
func refuseOthers(head []byte) error {
	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return errors.New("this is a ZIP archive or an Excel workbook; unpack it, or save it as CSV")
	case bytes.HasPrefix(head, []byte("\xd0\xcf\x11\xe0")):
		return errors.New("this is an Excel workbook; save it as CSV")
	case bytes.HasPrefix(head, []byte("\x89GBSTATE")):
		return errors.New("this is a state; groupby merge reads those")
	case bytes.HasPrefix(head, []byte("ARROW1\x00")):
		return errors.New("this is an Arrow file; only CSV and Parquet can be read")
	}
	return nil
}

type counter struct {
	io.Reader
	bytes *atomic.Int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes.Add(int64(n))
	return n, withoutPath(err)
}
