package skew

import (
	"io"

	"github.com/groupby-dev/groupby/internal/terminal"
	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	// MaxWorkers is the largest cluster that can be modelled.
	MaxWorkers = 100_000
	// surveyCounters keeps a summary in the cache, and counts to within 0.013% of the rows.
	surveyCounters = 1 << 14
	// allCounters bounds the memory of a Study, however many threads or columns it has.
	allCounters = 1 << 18
)

// Question is what a Study is asked.
type Question struct {
	Workers      int
	Keys, Values []string // names, for the report
	Filtered     bool
	Join         *JoinStudy // filled beside the Study; nil if there is no join
}

// Sample is one batch of a Study's input.
type Sample struct {
	Rows         int
	Keys, Values []*vector.Vector
	// Kept is the rows that pass the filter, if the question has one.
	Kept []uint32
}

// A Study answers a Question in one pass and bounded memory.
type Study interface {
	// Threads returns how many may call Add, and whether they must take turns in the order of the input.
	Threads() (n int, inOrder bool)
	Add(thread int, sample Sample)
	// Report ends the study.
	Report() Report
}

// A Report is written for people, in 80 columns, or for programs, as one line.
type Report interface {
	WriteText(w io.Writer, palette terminal.Palette) error
	WriteJSON(w io.Writer) error
}
