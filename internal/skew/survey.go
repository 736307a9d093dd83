package skew

import (
	"runtime"

	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	// MaxWorkers is the largest cluster that can be modelled.
	MaxWorkers = 100_000
	// surveyCounters keeps a summary in the cache, and counts to within 0.013% of the rows.
	surveyCounters = 1 << 14
	// allCounters bounds the memory of a survey, however many threads or columns it has.
	allCounters = 1 << 18
)

// Question is what a survey is asked.
type Question struct {
	Workers      int
	Keys, Values []string // names, for the report
	Filtered     bool
}

// Sample is one batch of a survey's input.
type Sample struct {
	Rows         int
	Keys, Values []*vector.Vector
	// Kept is the rows that pass the filter, if the question has one.
	Kept []uint32
}

// Survey studies one key in one pass.
type Survey struct {
	Question
	threads []surveyThread
	values  *valueWatch // nil if there are no values
}

type surveyThread struct {
	encoder    key.Encoder
	kept, all  *Summary
	keptKeys   key.Batch
	keptValues []*vector.Vector
}

// NewSurvey returns a survey with no rows yet.
func NewSurvey(q Question) *Survey {
	s := &Survey{Question: q}
	threads := min(runtime.GOMAXPROCS(0), max(1, allCounters/max(surveyCounters, countersPerWorker*q.Workers)))
	for range threads {
		s.threads = append(s.threads, surveyThread{kept: NewSummary(q.Workers, surveyCounters), all: NewSummary(q.Workers, surveyCounters)})
	}
	if len(q.Values) > 0 {
		s.values = newValueWatch(q.Workers, len(q.Values))
	}
	return s
}

// Threads returns how many may call Add, and whether they must take turns in the order of the input.
func (s *Survey) Threads() (n int, inOrder bool) { return len(s.threads), s.values != nil }

// Add takes a batch from one of the threads.
func (s *Survey) Add(thread int, sample Sample) {
	if s.values != nil {
		thread = 0
	}
	t := &s.threads[thread]
	keys, values := t.encoder.Encode(sample.Keys, sample.Rows), sample.Values
	keys.Hash()
	if s.Filtered {
		t.all.Add(keys)
		t.keptKeys.Select(keys, sample.Kept)
		t.keptValues = vector.TakeAll(t.keptValues, values, sample.Kept)
		keys, values = &t.keptKeys, t.keptValues
	}
	if s.values != nil {
		s.values.add(t.kept, keys, values)
	} else {
		t.kept.Add(keys)
	}
}

// Report ends the survey.
func (s *Survey) Report() *Report {
	first := s.threads[0]
	for _, t := range s.threads[1:] {
		first.kept.Merge(t.kept)
		first.all.Merge(t.all)
	}
	r := newReport(s.Question, first.kept.Profile())
	if s.values != nil {
		r.addValues(s.values.distinct(first.kept), s.values.loads)
	}
	if s.Filtered {
		unfiltered := newLoad(first.all.Profile())
		r.Unfiltered = &unfiltered
	}
	return r
}
