package skew

import (
	"runtime"

	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/vector"
)

// survey studies one key in one pass.
type survey struct {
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

// NewSurvey returns a study of the Question's keys, taken together.
func NewSurvey(q Question) Study {
	s := &survey{Question: q}
	threads := min(runtime.GOMAXPROCS(0), max(1, allCounters/max(surveyCounters, countersFor(q.Workers))))
	for range threads {
		s.threads = append(s.threads, surveyThread{kept: NewSummary(q.Workers, surveyCounters), all: NewSummary(q.Workers, surveyCounters)})
	}
	if len(q.Values) > 0 {
		s.values = newValueWatch(q.Workers, len(q.Values))
	}
	return s
}

func (s *survey) Threads() (n int, inOrder bool) { return len(s.threads), s.values != nil }

func (s *survey) Add(thread int, sample Sample) {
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

func (s *survey) Report() Report {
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
