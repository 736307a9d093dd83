package source

import (
	"cmp"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// pipeSize is the most that Linux allows a user by default. With the usual
// 64 KiB, the writer and the reader spend their time waking each other.
const pipeSize = 1 << 20

// pipeReader returns the quickest way to read a file that may be a pipe.
func (f *File) pipeReader(file *os.File) io.Reader {
	if !widen(file) {
		return file
	}
	out, in, err := os.Pipe()
	if err != nil {
		return file
	}
	f.files = append(f.files, out, in)
	widen(in)
	return &relay{pipe: file, in: in, out: out}
}

// widen reports whether file is a pipe that could be made larger.
func widen(file *os.File) bool {
	return control(file, func(fd int) error {
		_, err := unix.FcntlInt(uintptr(fd), unix.F_SETPIPE_SZ, pipeSize)
		return err
	}) == nil
}

func control(file *os.File, use func(fd int) error) error {
	conn, err := file.SyscallConn()
	if err != nil {
		return err
	}
	var failed error
	err = conn.Control(func(fd uintptr) { failed = use(int(fd)) })
	return cmp.Or(err, failed)
}

// relay reads a pipe by way of a second, private one. A pipe is locked while
// bytes are copied in or out, so its writer and reader would take turns; moving
// its pages to another pipe holds the lock for only a moment.
type relay struct {
	pipe, in, out *os.File
	held          int64
}

func (r *relay) Read(p []byte) (int, error) {
	if r.held == 0 {
		err := control(r.pipe, func(from int) error {
			return control(r.in, func(to int) (err error) {
				r.held, err = unix.Splice(from, nil, to, nil, pipeSize, unix.SPLICE_F_NONBLOCK)
				return err
			})
		})
		// An ordinary read waits for the writer, and says what is wrong if anything is.
		if err != nil || r.held == 0 {
			r.held = 0
			return r.pipe.Read(p)
		}
	}
	n, err := r.out.Read(p)
	r.held -= int64(n)
	return n, err
}
