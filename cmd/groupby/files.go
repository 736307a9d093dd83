package main

import (
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/groupby-dev/groupby/internal/tempfile"
	"github.com/groupby-dev/groupby/internal/usage"
)

// pending is the files that an interrupt must take away.
var pending struct {
	sync.Mutex
	files []*tempfile.Pending
}

// replaceFile starts a file that appears whole or not at all. Until there is
// one, an interrupt needs no handler: scratch files have no names.
func replaceFile(path string) (*tempfile.Pending, error) {
	pending.Lock()
	defer pending.Unlock()
	if pending.files == nil {
		interrupts := make(chan os.Signal, 1)
		for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
			if !signal.Ignored(s) { // as under nohup
				signal.Notify(interrupts, s)
			}
		}
		go discardOn(interrupts)
	}
	file, err := tempfile.Replace(path)
	if err == nil {
		pending.files = append(pending.files, file)
	}
	return file, err
}

func discardOn(interrupts <-chan os.Signal) {
	number, _ := (<-interrupts).(syscall.Signal)
	pending.Lock()
	for _, file := range pending.files {
		file.Discard()
	}
	os.Exit(128 + int(number))
}

// refuseInput refuses to write over one of the inputs, under whatever name.
func refuseInput(flag, path string, inputs []string) error {
	target, err := os.Stat(path)
	if err != nil || !target.Mode().IsRegular() {
		return nil
	}
	for _, input := range inputs {
		info, err := os.Stat(input)
		if input == "-" {
			info, err = os.Stdin.Stat()
		}
		if err == nil && os.SameFile(target, info) {
			return usage.Errorf("%s %s would overwrite an input", flag, usage.Quote(path))
		}
	}
	return nil
}

// writeTo hands write the file at path, or stdout if there is none. The file
// appears only if write succeeds.
func writeTo(path string, inputs []string, write func(io.Writer) error) error {
	if path == "" || path == "-" {
		return write(os.Stdout)
	}
	if err := refuseInput("-o", path, inputs); err != nil {
		return err
	}
	file, err := replaceFile(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if err := write(file); err != nil {
		return err
	}
	return file.Commit()
}
