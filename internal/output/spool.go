package output

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/groupby-dev/groupby/internal/tempfile"
)

// spoolMemory is more than anyone reads on a screen, so most tables never touch the disk.
const spoolMemory = 4 << 20

// spool keeps lines for one later reading, all but the newest in a temporary file.
type spool struct {
	dir    string
	file   *os.File
	newest []byte
}

func (s *spool) write(lines []byte) (err error) {
	if s.newest = append(s.newest, lines...); len(s.newest) < spoolMemory {
		return nil
	}
	if s.file == nil {
		if s.file, err = tempfile.New(s.dir); err != nil {
			return err
		}
	}
	if _, err := s.file.Write(s.newest); err != nil {
		return fmt.Errorf("cannot keep the table until it is aligned: %w; use --temp-dir or --format csv", err)
	}
	s.newest = s.newest[:0]
	return nil
}

func (s *spool) lines() (*bufio.Scanner, error) {
	var all io.Reader = bytes.NewReader(s.newest)
	if s.file != nil {
		if _, err := s.file.Seek(0, io.SeekStart); err != nil {
			return nil, err
		}
		all = io.MultiReader(bufio.NewReaderSize(s.file, 1<<16), all)
	}
	lines := bufio.NewScanner(all)
	lines.Buffer(nil, math.MaxInt)
	return lines, nil
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is wanted any more
	}
}
