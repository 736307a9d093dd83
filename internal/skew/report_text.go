package skew

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/groupby-dev/groupby/internal/terminal"
)

// maxWorkersDrawn is how many workers get a bar each.
const maxWorkersDrawn = 16

func (r *keyReport) WriteText(w io.Writer, palette terminal.Palette) error {
	p, estimated := &page{palette: palette}, r.MaxCountError > 0
	p.heading(fmt.Sprintf("Skew of %s over %s", label(r.Key, 2*maxLabelWidth), count(r.Workers, "worker")))
	p.paragraph(terminal.Plain, fmt.Sprintf("%s, %s%s; an even share is %s rows.",
		count(r.Rows, "row"), estimateMark(estimated), count(r.DistinctKeys, "distinct key"), shareFigure(r.EvenShare)))
	if r.Rows > 0 {
		p.heading("Heavy keys, with over half an even share")
		p.heavyKeys(r.Key, r.HeavyKeys, estimated)
		r.writeWorkers(p)
		r.writePlans(p)
		r.writeScaling(p)
	}
	if r.Unfiltered != nil {
		r.writeFilter(p)
	}
	r.Join.writeText(p)
	p.heading("Advice")
	p.paragraph(terminal.Plain, r.advise())
	if r.Rows > 0 {
		p.WriteString("\n")
		p.paragraph(terminal.Dim, r.estimatesNote())
	}
	_, err := io.WriteString(w, p.String())
	return err
}

func (l *load) estimatesNote() string {
	if l.MaxCountError == 0 {
		return "~ marks an estimate; the other figures are exact."
	}
	return fmt.Sprintf("~ marks an estimate. A heavy key's rows are at most %s too low, and distinct counts have a standard error under 1%%.", humanize.Comma(l.MaxCountError))
}

func (r *keyReport) writeWorkers(p *page) {
	loads := r.Plans.Hash.WorkerRows
	workers := make([]int, len(loads))
	for i := range workers {
		workers[i] = i
	}
	slices.SortStableFunc(workers, func(a, b int) int { return cmp.Compare(loads[b], loads[a]) })
	p.heading("Rows of each worker when keys are hashed, busiest first")
	var rows []gridRow
	for rank, worker := range workers {
		switch rank := rank + 1; {
		case len(workers) <= maxWorkersDrawn, rank <= maxWorkersDrawn/2, rank == len(workers):
			rows = append(rows, loadRow(loads[worker], r.EvenShare, fmt.Sprint(worker+1), humanize.Comma(loads[worker]), r.times(loads[worker])))
		case rank == maxWorkersDrawn/2+1:
			rows = append(rows, gridRow{cells: []string{"…"}})
		}
	}
	p.grid([]string{"worker", "rows", "of even"}, rows)
}

func (r *keyReport) writePlans(p *page) {
	var rows []gridRow
	add := func(name string, plan *plan, loadEstimated, shuffleEstimated bool) {
		if plan != nil {
			rows = append(rows, loadRow(plan.BusiestRows, r.EvenShare, name, figure(plan.BusiestRows, loadEstimated), r.times(plan.BusiestRows),
				figure(plan.ShuffledRows, shuffleEstimated), "~"+humanize.Bytes(uint64(plan.ShuffledBytes))))
		}
	}
	add("hash", &r.Plans.Hash, false, false)
	add("salted", &r.Plans.Salted, r.MaxCountError > 0, false)
	add("value_salted", r.Plans.ValueSalted, false, false)
	add("combined", &r.Plans.Combined, true, true)
	p.heading("Busiest worker under each plan")
	p.grid([]string{"plan", "rows", "of even", "rows shuffled", "bytes"}, rows)
	legend := []string{"salted spreads each heavy key over its fan-out"}
	if r.Plans.ValueSalted != nil {
		legend = append(legend, "value_salted hashes key and value together")
	}
	p.paragraph(terminal.Dim, strings.Join(append(legend, "combined aggregates before the shuffle."), "; "))
}

func (r *keyReport) writeScaling(p *page) {
	var rows []gridRow
	for _, s := range r.Scaling {
		row := loadRow(s.Hash, s.EvenShare, humanize.Comma(int64(s.Workers)), shareFigure(s.EvenShare),
			figure(s.Salted, r.MaxCountError > 0), humanize.Comma(s.Hash), times(s.Hash, s.EvenShare))
		row.bar = float64(s.Hash)
		rows = append(rows, row)
	}
	p.heading("Busiest worker as workers are added")
	p.grid([]string{"workers", "even share", "salted", "hash", "of even"}, rows)
}

func (r *keyReport) writeFilter(p *page) {
	row := func(name string, l *load) gridRow {
		return loadRow(l.BusiestRows, l.EvenShare, name, humanize.Comma(l.Rows), humanize.Comma(int64(len(l.HeavyKeys))), humanize.Comma(l.BusiestRows), l.times(l.BusiestRows))
	}
	p.heading("With and without the filter")
	p.grid([]string{"", "rows", "heavy keys", "busiest", "of even"}, []gridRow{row("with", &r.load), row("without", r.Unfiltered)})
}
