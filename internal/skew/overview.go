package skew

import (
	"fmt"
	"io"
	"runtime"
	"sync"

	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/terminal"
)

// overview studies each of a Question's keys by itself, so that one can be chosen.
// Its threads share one summary for each, so that a wide file fits in memory.
type overview struct {
	Question
	columns []overviewColumn
	threads []overviewThread
}

type overviewColumn struct {
	sync.Mutex
	*Summary
}

type overviewThread struct {
	encoder key.Encoder
	kept    key.Batch
}

// NewOverview returns a study of each of the Question's keys by itself.
func NewOverview(q Question) Study {
	o := &overview{Question: q, columns: make([]overviewColumn, len(q.Keys)), threads: make([]overviewThread, runtime.GOMAXPROCS(0))}
	for i := range o.columns {
		o.columns[i].Summary = NewSummary(q.Workers, min(surveyCounters, allCounters/2/len(o.columns)))
	}
	return o
}

func (o *overview) Threads() (n int, inOrder bool) { return len(o.threads), false }

// Add starts each thread at another column, so that they seldom meet.
func (o *overview) Add(thread int, sample Sample) {
	t := &o.threads[thread]
	for n := range o.columns {
		i := (n + thread*len(o.columns)/len(o.threads)) % len(o.columns)
		keys := t.encoder.Encode(sample.Keys[i:i+1], sample.Rows)
		if keys.Hash(); o.Filtered {
			t.kept.Select(keys, sample.Kept)
			keys = &t.kept
		}
		o.columns[i].Lock()
		o.columns[i].Add(keys)
		o.columns[i].Unlock()
	}
}

// columnsReport is the answer of an overview.
type columnsReport struct {
	Rows      int64        `json:"rows"`
	Workers   int          `json:"workers"`
	EvenShare float64      `json:"even_share"`
	Columns   []columnLoad `json:"columns"`
	Join      *joinReport  `json:"join,omitempty"`
}

type columnLoad struct {
	Name string `json:"name"`
	load
}

func (o *overview) Report() Report {
	r := &columnsReport{Workers: o.Workers, Join: o.Join.report()}
	for i, name := range o.Keys {
		column := columnLoad{name, newLoad(o.columns[i].Profile())}
		r.Rows, r.EvenShare, r.Columns = column.Rows, column.EvenShare, append(r.Columns, column)
	}
	return r
}

func (r *columnsReport) WriteJSON(w io.Writer) error { return newJSONEncoder(w).Encode(r) }

func (r *columnsReport) WriteText(w io.Writer, palette terminal.Palette) error {
	const nameWidth, keyWidth = 24, 14
	var rows []gridRow
	for _, c := range r.Columns {
		heaviest, share := "", ""
		if len(c.HeavyKeys) > 0 {
			heaviest, share = c.HeavyKeys[0].label(keyWidth), estimateMark(c.MaxCountError > 0)+percent(c.HeavyKeys[0].Share)
		}
		rows = append(rows, loadRow(c.BusiestRows, c.EvenShare,
			label([]string{c.Name}, nameWidth), figure(c.DistinctKeys, c.MaxCountError > 0), heaviest, share, c.times(c.BusiestRows)))
	}
	p := &page{palette: palette}
	p.heading(fmt.Sprintf("Skew of each column over %s", count(r.Workers, "worker")))
	p.paragraph(terminal.Plain, fmt.Sprintf("%s; an even share is %s rows.", count(r.Rows, "row"), shareFigure(r.EvenShare)))
	p.WriteString("\n")
	p.grid([]string{"column", "distinct", "heavy key", "share", "busiest"}, rows)
	p.WriteString("\n")
	p.paragraph(terminal.Dim, "busiest is the busiest worker's rows over an even share; ~ marks an estimate. "+
		"Choose a column with --key for its heavy keys, plans and advice.")
	r.Join.writeText(p)
	_, err := io.WriteString(w, p.String())
	return err
}
