// Package join adds the columns of a second file to the rows of the input, by a
// hash join ahead of the grouping. A Join is a source of batches like the input
// that it wraps, so nothing after it knows that there are two sides.
//
// The joined file is read first, into a table. Under the broadcast plan each of
// the input's workers probes that one table with the batch that it has just
// read. Under shuffle both sides are divided by the hash of the key into
// partitions, which wait in a spill pool, and each worker joins those that it
// owns. Salted is shuffle with a step between, which takes the heavy keys out of
// their partitions and deals them to the idlest workers.
//
// All plans share the table and the prober, so they differ only in who meets
// which rows, and when.
package join

import (
	"context"
	"slices"
	"strings"

	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/skew"
	"github.com/groupby-dev/groupby/internal/usage"
)

// Plan is a way to bring the rows of the two sides together.
type Plan string

// The plans. Auto is Broadcast while one table fits its memory and pays, and else Shuffle.
const (
	Auto      Plan = "auto"
	Broadcast Plan = "broadcast"
	Shuffle   Plan = "shuffle"
	Salted    Plan = "salted"
)

// Plans returns the names that ParsePlan takes.
func Plans() []string {
	return []string{string(Auto), string(Broadcast), string(Shuffle), string(Salted)}
}

// ParsePlan returns the plan of that name.
func ParsePlan(name string) (Plan, error) {
	if !slices.Contains(Plans(), name) {
		return "", usage.Errorf("no join plan %s%s\nthe plans are: %s", usage.Quote(name), usage.Suggest(name, Plans()), strings.Join(Plans(), ", "))
	}
	return Plan(name), nil
}

// Side is one of the two sets of rows to join.
type Side interface {
	Columns() []string
	Scan(ctx context.Context, request scan.Request) error
	// EstimateRows returns about how many rows there are, or 0.
	EstimateRows() int64
}

// Input is the side whose rows are all kept by a left join.
type Input interface {
	Side
	// Blame takes faults that were found after the Scan of a request had returned,
	// each with its row's scan.Position for a Row, ascending. It returns the first
	// as an error with file and line, or nil if it has passed over them all.
	Blame(ctx context.Context, request scan.Request, faults []scan.Fault) error
}

// Options says how to join.
type Options struct {
	Path  string   // of the joined file
	On    []string // lists of COL or COL=COL, as the user wrote them
	Inner bool
	Plan  Plan
	// SkipBadRows passes over a joined row in which the request finds a fault.
	SkipBadRows bool
	// Workers is how many own the partitions; the threads of a Scan share their work.
	Workers int
	// Memory is the limit of the whole run, of which the join takes a share.
	Memory  int
	TempDir string
	Note    func(string)
}

// A Join is the input's rows, each paired with its matches in the joined file.
type Join struct {
	options   Options
	input     Input
	file      Side
	names     []string
	inputKeys []scan.Column
	fileKeys  []scan.Column
	study     *skew.JoinStudy
	stats     Stats
}

// Stats is how one Scan went.
type Stats struct {
	Plan Plan // never Auto
	// WorkerRows is how many of the input's rows each worker has joined.
	WorkerRows []int64
	// FileRows is the rows of the joined file that have a key, and CopiedRows how
	// many more than one of each the workers have had.
	FileRows, CopiedRows int64
	SpilledBytes         int64
}

// New binds the options to the columns of both sides.
func New(input Input, file Side, options Options) (*Join, error) {
	j := &Join{options: options, input: input, file: file, names: Names(input.Columns(), file.Columns(), options.Path)}
	return j, j.bindKeys()
}

// Columns returns the input's columns and then the joined file's.
func (j *Join) Columns() []string { return j.names }

// Study has the next Scan fill a study of each plan's load on so many workers.
func (j *Join) Study(workers int) *skew.JoinStudy {
	var on []string
	for _, column := range j.inputKeys {
		on = append(on, column.Name)
	}
	j.study = skew.NewJoinStudy(workers, on)
	return j.study
}

// Stats returns how the last Scan went.
func (j *Join) Stats() Stats { return j.stats }

// Scan reads both sides once. With request.InOrder, which no partitions could
// keep, the plan is always Broadcast.
func (j *Join) Scan(ctx context.Context, request scan.Request) error {
	r, err := j.newRun(request)
	if err != nil {
		return err
	}
	defer r.pool.Close()
	if err := r.readFile(ctx); err != nil {
		return err
	}
	if r.shuffle == nil {
		err = r.broadcast(ctx)
	} else {
		err = r.shuffle.join(ctx)
	}
	if err != nil {
		return err
	}
	r.noteRepeats()
	j.stats.SpilledBytes = r.pool.Spilled()
	return nil
}
