package skew

import (
	"fmt"
	"slices"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/terminal"
)

// JoinStudy studies the key of a join, which need not be the key of the grouping.
type JoinStudy struct {
	on []string

	mu           sync.Mutex
	input        *Summary
	fileHashes   []uint64
	fileKeyBytes int64
}

// NewJoinStudy returns a study of a join on the input's named columns.
func NewJoinStudy(workers int, on []string) *JoinStudy {
	return &JoinStudy{on: on, input: NewSummary(workers, surveyCounters)}
}

// AddInputKeys takes the hashed keys of some input rows, from any thread.
func (s *JoinStudy) AddInputKeys(keys *key.Batch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.input.Add(keys)
}

// AddFileKeys takes the hashed keys of some rows of the joined file, from any thread.
func (s *JoinStudy) AddFileKeys(keys *key.Batch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fileHashes = append(s.fileHashes, keys.Hashes...)
	for _, view := range keys.Views {
		s.fileKeyBytes += int64(view.Len())
	}
}

// joinReport has the input rows of each worker under each join plan.
type joinReport struct {
	On []string `json:"on"`
	load
	FileRows int64 `json:"file_rows"`
	Plans    struct {
		Shuffle   plan `json:"shuffle"`
		Salted    plan `json:"salted"`
		Broadcast plan `json:"broadcast"`
	} `json:"plans"`
}

// report returns nil for a nil study.
func (s *JoinStudy) report() *joinReport {
	if s == nil {
		return nil
	}
	p := s.input.Profile()
	r, salting := &joinReport{On: s.on, load: newLoad(p), FileRows: int64(len(s.fileHashes))}, p.Salting()
	var copied int64
	for _, hash := range s.fileHashes {
		copied += int64(max(0, len(salting.Workers(hash))-1))
	}
	withFile := func(input plan, moved, copied int64) plan {
		input.ShuffledRows += moved + copied
		input.ShuffledBytes += (moved + copied) * (s.fileKeyBytes/max(1, r.FileRows) + wordBytes)
		input.CopiedRows = &copied
		return input
	}
	unmoved := evenLoads(p.Rows, p.workers)
	r.Plans.Shuffle = withFile(p.shuffle(p.Loads(), 1), r.FileRows, 0)
	r.Plans.Salted = withFile(p.shuffle(salting.Loads, 1), r.FileRows, copied)
	r.Plans.Broadcast = withFile(plan{BusiestRows: slices.Max(unmoved), WorkerRows: unmoved}, 0, r.FileRows*int64(p.workers-1))
	return r
}

func (r *joinReport) writeText(p *page) {
	if r == nil {
		return
	}
	row := func(name string, plan plan, estimated bool) gridRow {
		return loadRow(plan.BusiestRows, r.EvenShare, name, figure(plan.BusiestRows, estimated), r.times(plan.BusiestRows),
			humanize.Comma(plan.ShuffledRows), humanize.Comma(*plan.CopiedRows))
	}
	p.heading(fmt.Sprintf("Busiest worker of the join on %s, with a file of %s", label(r.On, maxLabelWidth), count(r.FileRows, "row")))
	p.grid([]string{"plan", "rows", "of even", "rows shuffled", "rows copied"}, []gridRow{
		row("shuffle", r.Plans.Shuffle, false), row("salted", r.Plans.Salted, r.MaxCountError > 0), row("broadcast", r.Plans.Broadcast, false),
	})
	p.paragraph(terminal.Dim, "broadcast copies the whole file to every worker, salted only the matches of heavy keys.")
}

func (r *joinReport) advise() string {
	switch {
	case r.Plans.Broadcast.ShuffledRows <= r.Plans.Shuffle.ShuffledRows:
		return "For the join, broadcast: it moves the fewest rows, and no key can load one worker."
	case r.isSkewed() && len(r.HeavyKeys) > 0:
		return fmt.Sprintf("For the join, salt: that copies %s of the file.", count(*r.Plans.Salted.CopiedRows, "row"))
	}
	return "For the join, a plain shuffle will do."
}
