package main

import (
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/groupby-dev/groupby/internal/state"
	"github.com/groupby-dev/groupby/internal/usage"
)

// stateFlags say where to write states.
type stateFlags struct {
	path    string
	buckets int
}

func (s *stateFlags) registerBuckets(flags *pflag.FlagSet) {
	flags.IntVar(&s.buckets, "buckets", 0, "divide the keys among `N` states: DIR/0.state, ... for -o DIR")
}

// check refuses a wrong call before any input is opened.
func (s *stateFlags) check(flags *pflag.FlagSet) error {
	switch toStdout := s.path == "" || s.path == "-"; {
	case flags.Changed("buckets") && (s.buckets < 1 || s.buckets > state.MaxBuckets):
		return usage.Errorf("--buckets takes a number from 1 to %d", state.MaxBuckets)
	case toStdout && s.buckets > 0:
		return usage.Errorf("--buckets needs -o DIR")
	case toStdout && isTerminal(os.Stdout):
		return usage.Errorf("a state is not for a terminal; use -o FILE or a pipe")
	}
	return nil
}

// write hands save an output for each bucket. None appears unless save succeeds.
func (s *stateFlags) write(inputs []string, save func([]io.Writer) error) error {
	if s.buckets == 0 {
		return writeTo(s.path, inputs, func(w io.Writer) error { return save([]io.Writer{w}) })
	}
	if _, err := os.Stat(s.path); err != nil {
		if err := os.MkdirAll(s.path, 0o777); err != nil {
			return err
		}
		defer func() { _ = os.Remove(s.path) }() // which fails, as it should, once it has the states
	}
	return s.writeBuckets(nil, inputs, save)
}

func (s *stateFlags) writeBuckets(outputs []io.Writer, inputs []string, save func([]io.Writer) error) error {
	if len(outputs) == s.buckets {
		return save(outputs)
	}
	return writeTo(filepath.Join(s.path, strconv.Itoa(len(outputs))+".state"), inputs, func(w io.Writer) error {
		return s.writeBuckets(append(outputs, w), inputs, save)
	})
}
