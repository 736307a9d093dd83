package spark

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/groupby-dev/groupby/internal/usage"
)

// folder is where the part files go. As with Spark's own output, they wait
// under _temporary until all are there, and _SUCCESS says that they are.
type folder struct {
	path, staging string
	made          bool
	parts         []string // in staging
}

func newFolder(asked string, parts int, extension string) (*folder, error) {
	path, err := filepath.Abs(asked)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(path)
	f := &folder{path: path, staging: filepath.Join(path, "_temporary"), made: errors.Is(err, fs.ErrNotExist)}
	if len(entries) > 0 || err != nil && !f.made {
		return nil, usage.Errorf("-o %s must be a new or empty folder, or old parts could be taken for this result's", usage.Quote(asked))
	}
	for i := range parts {
		f.parts = append(f.parts, filepath.Join(f.staging, fmt.Sprintf("part-%05d%s", i, extension)))
	}
	return f, os.MkdirAll(f.staging, 0o777)
}

func (f *folder) commit() error {
	for _, part := range f.parts {
		if _, err := os.Stat(part); err != nil {
			return fmt.Errorf("a reducer's file cannot be seen from here; -o must be on a file system that the executors share: %w", err)
		}
	}
	for _, part := range f.parts {
		if err := os.Rename(part, filepath.Join(f.path, filepath.Base(part))); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(f.path, "_SUCCESS"), nil, 0o666)
}

// discard removes what was not committed.
func (f *folder) discard() {
	_ = os.RemoveAll(f.staging) // readers pass over it in any case
	if f.made {
		_ = os.Remove(f.path) // which fails, as it should, after a commit
	}
}
