package tempfile

import (
	"io/fs"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// openUnnamed fails where the file system lacks O_TMPFILE, or where /proc is
// not there to give the file a name later.
func openUnnamed(dir string, perm fs.FileMode) (*os.File, error) {
	file, err := os.OpenFile(dir, os.O_RDWR|unix.O_TMPFILE, perm)
	if err != nil {
		return nil, err
	}
	if _, err := os.Lstat(procPath(file)); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}

// link gives a file from openUnnamed a name that is not yet taken.
func link(file *os.File, name string) error {
	return unix.Linkat(unix.AT_FDCWD, procPath(file), unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW)
}

func procPath(file *os.File) string { return "/proc/self/fd/" + strconv.Itoa(int(file.Fd())) }
