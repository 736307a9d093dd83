//go:build !linux

package source

import (
	"io"
	"os"
)

func (*File) pipeReader(file *os.File) io.Reader { return file }
