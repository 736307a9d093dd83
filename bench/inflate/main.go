// Command inflate decompresses a .gz or .zst file and discards it: the floor for any query on that file.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

func main() {
	if err := inflate(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func inflate(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	compressed := bufio.NewReaderSize(file, 1<<18)
	var plain io.Reader
	if strings.HasSuffix(path, ".gz") {
		plain, err = gzip.NewReader(compressed)
	} else {
		plain, err = zstd.NewReader(compressed)
	}
	if err == nil {
		_, err = io.Copy(io.Discard, plain)
	}
	return errors.Join(err, file.Close())
}
