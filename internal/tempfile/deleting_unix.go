//go:build !windows

package tempfile

import "os"

func openSelfDeleting(name string) (*os.File, error) {
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, private)
	if err != nil {
		return nil, err
	}
	if err := os.Remove(name); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}
