package tempfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// maxLinks is how many symbolic links Linux itself follows.
const maxLinks = 40

// Pending is a file being written, which takes its place only at Commit.
type Pending struct {
	file   *os.File
	asked  string // the path as the user gave it
	target string // "" if file is the destination itself, such as a FIFO
	hidden string // the file's name for now, if it has one

	mu       sync.Mutex
	finished bool
}

// Replace starts a file that will take the place of path, or of what path
// links to, with the permissions of the file that is there. Devices and pipes
// cannot be replaced, and are written as they are.
func Replace(path string) (*Pending, error) {
	p := &Pending{asked: path}
	if err := p.open(); err != nil {
		p.Discard()
		return nil, p.explain(err)
	}
	return p, nil
}

func (p *Pending) open() error {
	target, err := followLinks(p.asked)
	if err != nil {
		return err
	}
	old, err := os.Stat(target)
	if errors.Is(err, fs.ErrNotExist) && !isDescriptor(target) {
		return p.create(target, 0o666)
	}
	if err != nil {
		return err
	}
	// Opening it also honours a file that was made read-only, which a rename would not.
	if p.file, err = os.OpenFile(target, os.O_WRONLY|os.O_APPEND, 0); err != nil {
		return err
	}
	if !old.Mode().IsRegular() || isDescriptor(target) {
		return nil
	}
	_ = p.file.Close()
	if err := p.create(target, private); err != nil {
		return err
	}
	// A file system without permissions refuses this, and has none to keep.
	_ = p.file.Chmod(old.Mode().Perm())
	return nil
}

func (p *Pending) create(target string, perm fs.FileMode) (err error) {
	p.target = target
	if p.file, err = openUnnamed(filepath.Dir(target), perm); err == nil {
		return nil
	}
	p.hidden = hiddenName(filepath.Dir(target))
	p.file, err = os.OpenFile(p.hidden, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	return err
}

// followLinks returns what path links to, which need not exist yet.
func followLinks(path string) (string, error) {
	for range maxLinks {
		if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, nil
		}
		dir, name := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(dir + ".")
		if err != nil {
			return "", err
		}
		if path = filepath.Join(dir, name); isDescriptor(path) {
			return path, nil
		}
		if path, err = os.Readlink(path); err != nil {
			return "", err
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
	}
	return "", syscall.ELOOP
}

// isDescriptor reports whether path stands for an open file, as /dev/stdout
// does. The shell may have other output in that file, so it is not replaced.
func isDescriptor(path string) bool {
	return strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/")
}

func (p *Pending) Write(data []byte) (int, error) {
	n, err := p.file.Write(data)
	return n, p.explain(err)
}

// Commit puts the file in its place.
func (p *Pending) Commit() error {
	defer p.Discard()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.finished {
		return p.explain(fs.ErrClosed)
	}
	if p.target != "" && p.hidden == "" {
		// A link cannot take the place of another file, as a rename can.
		err := link(p.file, p.target)
		if errors.Is(err, fs.ErrExist) {
			p.hidden = hiddenName(filepath.Dir(p.target))
			err = link(p.file, p.hidden)
		}
		if err != nil {
			return p.explain(err)
		}
	}
	err := p.file.Close()
	if err == nil && p.hidden != "" {
		err = os.Rename(p.hidden, p.target)
	}
	p.finished = err == nil
	return p.explain(err)
}

// Discard drops the file unless it was committed. Any goroutine may call it at any time.
func (p *Pending) Discard() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.finished || p.file == nil {
		return
	}
	p.finished = true
	_ = p.file.Close()
	if p.hidden != "" {
		_ = os.Remove(p.hidden)
	}
}

func (p *Pending) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %q: %w", p.asked, cause(err))
}
