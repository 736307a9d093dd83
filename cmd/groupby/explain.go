package main

import (
	"cmp"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/groupby-dev/groupby/internal/engine"
	"github.com/groupby-dev/groupby/internal/mem"
	"github.com/groupby-dev/groupby/internal/skew"
	"github.com/groupby-dev/groupby/internal/terminal"
	"github.com/groupby-dev/groupby/internal/usage"
)

// explainFlag is "", "text" or "json".
type explainFlag string

func (e *explainFlag) register(flags *pflag.FlagSet) {
	flags.StringVar((*string)(e), "explain", "", "report the strategy, phases and skew on stderr, in `FORMAT` text or json")
	flags.Lookup("explain").NoOptDefVal = "text"
}

func (e explainFlag) check(workers int) error {
	switch {
	case e != "" && e != "text" && e != "json":
		return usage.Errorf("--explain is text or json, not %s", usage.Quote(string(e)))
	case e != "" && workers > skew.MaxWorkers:
		return usage.Errorf("--explain reports on at most %d workers", skew.MaxWorkers)
	}
	return nil
}

// runWatch gathers the figures of a run for --explain.
type runWatch struct {
	skew.Explanation
	start   time.Time
	census  *skew.Census
	result  io.Writer
	written int64
}

// watch starts the clock, and has the target's groups and bytes counted. The load
// is that of the workers asked for, which may be more than the threads used.
func (f *runFlags) watch(job *engine.Job, resources *engine.Resources, target *engine.Target) *runWatch {
	w := &runWatch{start: time.Now(), census: skew.NewCensus(f.limits.workers, resources.Workers), result: target.Writer}
	w.Strategy, w.Threads = resources.Strategy.Name, resources.Workers
	if f.sorted {
		w.Strategy, w.Reason = "sorted", "the input is sorted by key, so a group closes when the next begins"
	}
	for _, key := range job.Query.Keys {
		w.Key = append(w.Key, key.Name)
	}
	target.Observe, target.Writer = w.census.Observe, w
	return w
}

func (w *runWatch) Write(data []byte) (int, error) {
	w.written += int64(len(data))
	return w.result.Write(data)
}

func (w *runWatch) finish(input *openInput, grouping *engine.Grouping, resources *engine.Resources, summary engine.Summary) *skew.Explanation {
	w.census.Explain(&w.Explanation)
	w.Reason, w.PeakMemory, w.SpilledBytes = cmp.Or(w.Reason, grouping.Reason()), mem.Peak(), resources.Pool.Spilled()
	if input.join != nil {
		ran := input.join.Stats()
		w.SpilledBytes, w.Join = w.SpilledBytes+ran.SpilledBytes, &skew.JoinRun{
			Plan: string(ran.Plan), BusiestRows: slices.Max(ran.WorkerRows), WorkerRows: ran.WorkerRows, FileRows: ran.FileRows, CopiedRows: ran.CopiedRows,
		}
	}
	bytesRead, rowsRead := input.Progress()
	reading := time.Since(w.start) - summary.Merging - summary.Writing
	w.Phases = []skew.Phase{
		{Name: "read and group", Rows: rowsRead, Bytes: bytesRead, Seconds: reading.Seconds()},
		{Name: "merge", Rows: w.Rows, Groups: w.Groups, Seconds: summary.Merging.Seconds()},
		{Name: "sort and write", Rows: int64(summary.Rows), Bytes: w.written, Seconds: summary.Writing.Seconds()},
	}
	return &w.Explanation
}

func writeReport(w io.Writer, report skew.Report, asJSON bool) error {
	if asJSON {
		return report.WriteJSON(w)
	}
	file, isFile := w.(*os.File)
	return report.WriteText(w, terminal.NewPalette(isFile && isTerminal(file)))
}
