package main

import (
	"io"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"

	"github.com/groupby-dev/groupby/internal/tempfile"
	"github.com/groupby-dev/groupby/internal/usage"
)

// pending is what an interrupt must take away.
var pending struct {
	sync.Mutex
	discards []func()
}

// guarded calls start, and the function that it returns if the run is
// interrupted. Until then an interrupt needs no handler: scratch files have no names.
func guarded(start func() (discard func(), err error)) error {
	pending.Lock()
	defer pending.Unlock()
	if pending.discards == nil {
		interrupts := make(chan os.Signal, 1)
		for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
			if !signal.Ignored(s) { // as under nohup
				signal.Notify(interrupts, s)
			}
		}
		go discardOn(interrupts)
	}
	discard, err := start()
	if err == nil {
		pending.discards = append(pending.discards, discard)
	}
	return err
}

func discardOn(interrupts <-chan os.Signal) {
	number, _ := (<-interrupts).(syscall.Signal)
	pending.Lock()
	for _, discard := range slices.Backward(pending.discards) {
		discard()
	}
	os.Exit(128 + int(number))
}

// replaceFile starts a file that appears whole or not at all.
func replaceFile(path string) (file *tempfile.Pending, err error) {
	err = guarded(func() (func(), error) {
		file, err = tempfile.Replace(path)
		return file.Discard, err
	})
	return file, err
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
