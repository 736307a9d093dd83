// Package tempfile makes files that a run cannot leave behind: scratch files
// that never have a name, and results that appear whole or not at all.
//
// Both rest on the system rather than on clean-up code, which kill -9 would
// skip: Linux opens a file with no name (O_TMPFILE), other Unix systems unlink
// it at once, and Windows deletes it when its last handle closes.
package tempfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const private = 0o600

// New returns a scratch file in dir, or in the system's folder if dir is "".
// Only this user can read it, and closing it, however the process ends, frees it.
func New(dir string) (*os.File, error) {
	if dir == "" {
		dir = os.TempDir()
	}
	file, err := openUnnamed(dir, private)
	if err != nil {
		file, err = openSelfDeleting(hiddenName(dir))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary file in %q: %w", dir, cause(err))
	}
	return file, nil
}

// hiddenName starts with a dot, so that a run over the folder passes it by.
func hiddenName(dir string) string { return filepath.Join(dir, ".groupby-"+rand.Text()) }

// cause drops the name of a temporary file, which means nothing to the user, from err.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}
