package skew

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/groupby-dev/groupby/internal/key"
)

// wordBytes is what a value, or a partial aggregate, is taken to add to a shuffled row.
const wordBytes = 8

// keyReport is the answer of a survey.
type keyReport struct {
	Key []string `json:"key"`
	load
	Plans struct {
		Hash        plan  `json:"hash"`
		Salted      plan  `json:"salted"`
		ValueSalted *plan `json:"value_salted,omitempty"`
		Combined    plan  `json:"combined"`
		Broadcast   *plan `json:"broadcast,omitempty"`
	} `json:"plans"`
	Scaling    []scale     `json:"scaling"`
	Unfiltered *load       `json:"unfiltered,omitempty"`
	Join       *joinReport `json:"join,omitempty"`
	// Advice is set as the report is written.
	Advice string `json:"advice"`

	values  []string
	profile *Profile
}

// load is how a key falls on the workers if nothing is done about it.
type load struct {
	Rows          int64      `json:"rows"`
	Workers       int        `json:"workers"`
	EvenShare     float64    `json:"even_share"`
	BusiestRows   int64      `json:"busiest_rows"`
	DistinctKeys  int64      `json:"distinct_keys"`
	MaxCountError int64      `json:"max_count_error"`
	HeavyKeys     []heavyKey `json:"heavy_keys"`
}

type heavyKey struct {
	Key            []*string `json:"key"` // nil is a missing part
	Rows           int64     `json:"rows"`
	Share          float64   `json:"share"`
	Fanout         int       `json:"fanout"`
	DistinctValues *int64    `json:"distinct_values,omitempty"`
}

type plan struct {
	BusiestRows   int64   `json:"busiest_rows"`
	WorkerRows    []int64 `json:"worker_rows"`
	ShuffledRows  int64   `json:"shuffled_rows"`
	ShuffledBytes int64   `json:"shuffled_bytes"`
	CopiedRows    *int64  `json:"copied_rows,omitempty"` // of a joined file
}

// scale is the busiest worker's rows for one number of workers.
type scale struct {
	Workers   int     `json:"workers"`
	EvenShare float64 `json:"even_share"`
	Hash      int64   `json:"hash"`
	Salted    int64   `json:"salted"`
}

func evenShare(rows int64, workers int) float64 { return float64(rows) / float64(workers) }

func newLoad(p *Profile) load {
	return load{
		Rows: p.Rows, Workers: p.workers, EvenShare: evenShare(p.Rows, p.workers), BusiestRows: slices.Max(p.Loads()),
		DistinctKeys: p.distinctKeys(), MaxCountError: p.CountError, HeavyKeys: describe(p.Heavy(), p.Rows),
	}
}

func describe(heavy []Heavy, rows int64) []heavyKey {
	described := make([]heavyKey, len(heavy))
	for i, k := range heavy {
		described[i] = heavyKey{Rows: k.Rows, Share: float64(k.Rows) / float64(rows), Fanout: k.Fanout}
		for _, part := range key.Parts(k.Key) {
			var text *string
			if part != nil {
				text = new(string(part))
			}
			described[i].Key = append(described[i].Key, text)
		}
	}
	return described
}

func newReport(q Question, p *Profile) *keyReport {
	r := &keyReport{Key: q.Keys, load: newLoad(p), values: q.Values, profile: p}
	r.Plans.Hash = p.shuffle(p.Loads(), len(q.Values))
	r.Plans.Salted = p.shuffle(p.Salting().Loads, len(q.Values))
	r.Plans.Combined = p.shuffle(p.combinedLoads(), 1+len(q.Values))
	for workers := p.workers; workers <= p.maxWorkers(); workers *= 2 {
		r.Scaling = append(r.Scaling, scale{workers, evenShare(p.Rows, workers), slices.Max(p.loads(workers)), slices.Max(p.salting(workers).Loads)})
	}
	if r.Join = q.Join.report(); r.Join != nil {
		r.Plans.Broadcast = &r.Join.Plans.Broadcast
		if slices.Equal(r.Key, r.Join.On) {
			r.Plans.Hash.CopiedRows, r.Plans.Salted.CopiedRows = r.Join.Plans.Shuffle.CopiedRows, r.Join.Plans.Salted.CopiedRows
		}
	}
	return r
}

// shuffle returns the plan that sends the workers these rows, each a key and some words.
func (p *Profile) shuffle(loads []int64, words int) plan {
	rows := sum(loads)
	keyBytes := float64(p.tally.keyBytes) * (float64(rows) / float64(max(1, p.Rows)))
	return plan{
		BusiestRows: slices.Max(loads), WorkerRows: loads,
		ShuffledRows: rows, ShuffledBytes: int64(keyBytes) + rows*int64(words*wordBytes),
	}
}

func sum(loads []int64) (total int64) {
	for _, load := range loads {
		total += load
	}
	return total
}

func (r *keyReport) addValues(distinct map[uint64]int64, loads []int64) {
	r.Plans.ValueSalted = new(r.profile.shuffle(loads, len(r.values)))
	for i, k := range r.profile.Heavy() {
		r.HeavyKeys[i].DistinctValues = new(min(distinct[k.Hash], k.Rows+r.MaxCountError))
	}
}

func (r *keyReport) WriteJSON(w io.Writer) error {
	r.Advice = r.advise()
	return newJSONEncoder(w).Encode(r)
}

func newJSONEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}
