//go:build unix

package tempfile

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantEntries(t *testing.T, dir string, want int) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	if len(entries) != want {
		t.Fatalf("the folder holds %v, want %d entries", entries, want)
	}
}

func wantText(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	must(t, err)
	if string(got) != want {
		t.Fatalf("%s holds %q, want %q", path, got, want)
	}
}

func start(t *testing.T, path, text string) *Pending {
	t.Helper()
	p, err := Replace(path)
	must(t, err)
	_, err = io.WriteString(p, text)
	must(t, err)
	return p
}

func TestScratchFilesArePrivateAndNameless(t *testing.T) {
	dir := t.TempDir()
	for _, open := range []func(string) (*os.File, error){New, func(dir string) (*os.File, error) { return openSelfDeleting(hiddenName(dir)) }} {
		file, err := open(dir)
		must(t, err)
		info, err := file.Stat()
		must(t, err)
		if info.Mode().Perm() != private {
			t.Errorf("mode %v", info.Mode())
		}
		wantEntries(t, dir, 0)
		must(t, file.Close())
	}
}

func TestAFileAppearsOnlyAtCommit(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out.csv")
	p := start(t, path, "dropped")
	if runtime.GOOS == "linux" {
		wantEntries(t, dir, 0)
	}
	p.Discard()
	if p.Commit() == nil {
		t.Error("a discarded file was committed")
	}
	wantEntries(t, dir, 0)

	p = start(t, path, "kept")
	must(t, p.Commit())
	p.Discard()
	wantText(t, path, "kept")
	wantEntries(t, dir, 1)
}

func TestReplaceFollowsLinksAndKeepsPermissions(t *testing.T) {
	dir := t.TempDir()
	target, alias := filepath.Join(dir, "target"), filepath.Join(dir, "alias")
	must(t, os.Symlink("target", alias))
	must(t, start(t, alias, "old").Commit())
	must(t, os.Chmod(target, 0o640))
	p := start(t, alias, "new")
	wantText(t, target, "old")
	must(t, p.Commit())
	wantText(t, target, "new")
	wantEntries(t, dir, 2)
	if info, err := os.Stat(target); err != nil || info.Mode().Perm() != 0o640 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestPipesAndOpenFilesAreWrittenInPlace(t *testing.T) {
	dir := t.TempDir()
	fifo := filepath.Join(dir, "fifo")
	must(t, syscall.Mkfifo(fifo, private))
	read := make(chan []byte)
	go func() {
		data, _ := os.ReadFile(fifo)
		read <- data
	}()
	must(t, start(t, fifo, "piped").Commit())
	if got := string(<-read); got != "piped" {
		t.Errorf("the pipe gave %q", got)
	}

	log, err := os.Create(filepath.Join(dir, "log"))
	must(t, err)
	_, err = log.WriteString("before ")
	must(t, err)
	must(t, start(t, fmt.Sprintf("/dev/fd/%d", log.Fd()), "after").Commit())
	must(t, log.Close())
	wantText(t, log.Name(), "before after")
}

func TestErrorsNameThePath(t *testing.T) {
	dir := t.TempDir()
	loop := filepath.Join(dir, "loop")
	must(t, os.Symlink("loop", loop))
	for _, path := range []string{dir, loop, filepath.Join(dir, "absent", "out.csv")} {
		if _, err := Replace(path); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}
