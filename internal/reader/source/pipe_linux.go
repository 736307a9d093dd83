package source

import (
	"os"

	"golang.org/x/sys/unix"
)

// pipeSize is the most that Linux allows a user by default. With the usual
// 64 KiB, the writer and the reader spend their time waking each other.
const pipeSize = 1 << 20

// widenPipe is only a wish: the file may not be a pipe, or the limit lower.
func widenPipe(file *os.File) {
	if conn, err := file.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, pipeSize) })
	}
}
