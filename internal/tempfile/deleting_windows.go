package tempfile

import (
	"os"

	"golang.org/x/sys/windows"
)

func openSelfDeleting(name string) (*os.File, error) {
	return os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, private)
}
