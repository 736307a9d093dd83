package state

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/groupby-dev/groupby/internal/tempfile"
	"github.com/groupby-dev/groupby/internal/usage"
)

// saved is one state, of which only the header and the heads have been read.
type saved struct {
	header
	name       string // fit for a message
	file       io.ReaderAt
	frames     []frame // of groups
	subtracted bool
}

func (s *saved) blame(err error) error { return fmt.Errorf("%s: %w", s.name, err) }

// maxOpenFiles is within every system's limit. Further states are copied.
const maxOpenFiles = 200

// files opens states so that their frames can be read in any order. Those
// from a pipe are first copied to a temporary file.
type files struct {
	tempDir string
	open    []*os.File
	spool   *os.File
	spooled int64
}

// read returns the states that follow one another in a file, or on stdin for "-".
func (f *files) read(path string) ([]*saved, error) {
	name := usage.Quote(path)
	if path == "-" {
		name = "stdin"
	}
	content, err := f.content(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == path {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return scanStates(name, content)
}

func (f *files) content(path string) (*io.SectionReader, error) {
	if path == "-" {
		return f.copy(os.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && len(f.open) < maxOpenFiles {
		f.open = append(f.open, file)
		return io.NewSectionReader(file, 0, info.Size()), nil
	}
	defer func() { _ = file.Close() }() // only read from
	return f.copy(file)
}

func (f *files) copy(file *os.File) (*io.SectionReader, error) {
	source := bufio.NewReader(file)
	start, err := source.Peek(preambleSize)
	if err == nil || errors.Is(err, io.EOF) {
		err = checkPreamble(start)
	}
	if err != nil {
		return nil, err
	}
	if f.spool == nil {
		if f.spool, err = tempfile.New(f.tempDir); err != nil {
			return nil, err
		}
		f.open = append(f.open, f.spool)
	}
	size, err := io.Copy(f.spool, source)
	f.spooled += size
	return io.NewSectionReader(f.spool, f.spooled-size, size), err
}

func (f *files) close() {
	for _, file := range f.open {
		_ = file.Close() // nothing in it is needed any more
	}
}

func checkPreamble(start []byte) error {
	switch n := min(len(start), len(magic)); {
	case n == 0:
		return errors.New("it is empty, so the partial that should have written it has failed")
	case string(start[:n]) != magic[:n]:
		return errNotState
	case len(start) < preambleSize:
		return errCutOff
	}
	if found := binary.LittleEndian.Uint32(start[len(magic):]); found != version {
		return fmt.Errorf("the state is of version %d, and this groupby reads version %d; it is damaged or needs a newer groupby", found, version)
	}
	return nil
}

func scanStates(name string, content *io.SectionReader) (states []*saved, err error) {
	for at := int64(0); at < content.Size() || states == nil; {
		s := &saved{name: name, file: content}
		if states != nil {
			s.name = fmt.Sprintf("%s (state %d)", name, len(states)+1)
		}
		if at, err = s.scan(at, content.Size()); err != nil {
			return nil, s.blame(err)
		}
		states = append(states, s)
	}
	return states, nil
}

// scan follows the chain of heads from start, and returns where the state ends.
func (s *saved) scan(start, size int64) (end int64, err error) {
	raw := make([]byte, headSize)
	preamble := raw[:min(preambleSize, size-start)]
	if err = readAt(s.file, preamble, start); err == nil {
		err = checkPreamble(preamble)
	}
	var heads chain
	for at := start + preambleSize; err == nil; {
		f := frame{state: s, offset: at + headSize}
		if err := readAt(s.file, raw, at); err != nil {
			return 0, err
		}
		if f.head, err = heads.parse(raw); err != nil {
			return 0, err
		}
		switch at = f.offset + int64(f.size); {
		case at > size:
			err = errCutOff
		case f.kind == headerFrame && s.Runs == nil:
			err = s.readHeader(&f)
		case f.kind == groupsFrame && s.Runs != nil:
			s.frames = append(s.frames, f)
		case f.kind == trailerFrame && s.Runs != nil && f.size == 0:
			return at, nil
		default:
			err = malformed("a frame is out of place")
		}
	}
	return 0, err
}

func (s *saved) readHeader(f *frame) error {
	payload, err := new(payloadReader).read(f)
	if err == nil {
		s.header, err = parseHeader(payload)
	}
	return err
}
