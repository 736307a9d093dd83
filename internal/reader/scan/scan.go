// Package scan is the contract between the readers and the rest of groupby:
// what a query asks of its inputs, and how batches and faults come back.
package scan

import (
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

// BatchRows is about the most rows in a batch. More would push a batch's
// columns out of the second-level cache; fewer would let the cost of a batch show.
const BatchRows = 4096

// Origin says where a requested column's values come from.
type Origin uint8

const (
	// Named is a column of the file, or of its name=value folders.
	Named Origin = iota
	// FileName is the name of the input, as Text.
	FileName
	// Position is an Integer that grows from each row to the next, and from
	// each file to the next.
	Position
	// Flaw takes the faults of an earlier column, which then stop nothing: their
	// rows arrive with that column missing, for FirstFlaw to find if they matter.
	Flaw
	// JoinedFlaw is Flaw that also names the file and the line. It needs InOrder.
	JoinedFlaw
)

// Column is one column of the batches that a Request asks for.
type Column struct {
	Origin Origin
	Name   string // as the user wrote it; bound in each file with usage.FindColumn
	Form   vector.Form
	Of     int // for a flaw, the place of its column in the request
}

// Request is one pass over the inputs.
//
// Batches have the requested columns, in order, and are good only until the
// function that they are handed to returns. Their text is valid UTF-8. Only
// AsWritten and AsTime columns may have the Codes layout. Calls for one worker
// never overlap; with one worker, rows arrive in input order.
type Request struct {
	Columns []Column // may be empty: the batches then only have a length
	Workers int
	// InOrder makes calls of Consume follow one another in input order, while
	// the workers still decode in parallel.
	InOrder bool
	Filter  *Filter // nil keeps every row
	// Consume takes the rows that pass the filter. It may return a *Fault, if
	// it has taken none of them, or Taken.
	Consume func(worker int, batch arrow.RecordBatch) error
}

// Filter chooses rows before the other columns are converted, so that a bad
// value in a row that is not wanted is no error.
type Filter struct {
	// Columns is how many of the request's columns, from the first, it reads.
	Columns int
	// Keep returns the numbers of the rows that pass, ascending. It may return a *Fault.
	Keep func(worker int, columns []*vector.Vector, rows int) ([]uint32, error)
	// MayMatch reports whether a row within the bounds, one for each column,
	// could pass. It lets readers pass over folders and row groups, and may be
	// called by several at once.
	MayMatch func(bounds []Bounds) bool
}

// Bounds is what is known of a column's values without reading them.
type Bounds struct {
	// Range has two rows, in the column's form: no value is below the first or
	// above the second. It is nil if that is not known.
	Range *vector.Vector
	// NoneMissing and AllMissing are false if not known.
	NoneMissing, AllMissing bool
}

// Fault is a bad value in one row of a batch. The reader that made the batch
// turns it into an error that names the file and the line.
type Fault struct {
	Row     int
	Column  string // "" if no one column is to blame
	Text    string
	Problem string // follows the text: "is not a number"
	Remedy  string // the flag that would get past it, if there is one
	// Fatal is set where passing over the row would not make the result right.
	Fatal bool
}

func (f *Fault) Error() string {
	message := usage.Quote(f.Text) + " " + f.Problem
	if f.Column != "" {
		message = fmt.Sprintf("column %s: %s", usage.Quote(f.Column), message)
	}
	if f.Remedy != "" {
		message += "; " + f.Remedy
	}
	return message
}

// Taken is the faults of a batch whose other rows must not be offered again,
// since they have been counted.
type Taken []Fault

func (t Taken) Error() string { return t[0].Error() }
