package main

import (
	"context"
	"io"
	"runtime"
	"slices"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/spf13/cobra"

	"github.com/groupby-dev/groupby/internal/engine"
	"github.com/groupby-dev/groupby/internal/query"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/skew"
	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

type skewFlags struct {
	query   queryFlags
	input   inputFlags
	workers int
	format  string
	output  string
}

func newSkewCommand() *cobra.Command {
	var f skewFlags
	cmd := &cobra.Command{
		Use:   "skew [INPUT...]",
		Short: "Show how unevenly a key would load a cluster, and what to do about it",
		Long: `Show how unevenly a key would load --workers workers, and what to do about it.

It reads the input once, in a few megabytes for each thread however many keys there
are. With no --key it gives a line for each column.`,
		Example: `  groupby skew clicks.csv --workers 16
  groupby skew clicks.csv --key page --value user --workers 16
  groupby skew sales/ -k 'month(day)' --where "day >= '2024-03-01'" --format json`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	f.query.registerKeys(flags)
	flags.Lookup("key").Usage = "study these `COLUMNS` or expressions as one key; none gives a line for each column"
	flags.Lookup("value").Usage = "count each heavy key's distinct values of these `COLUMNS`, and try salting by them"
	flags.IntVar(&f.workers, "workers", runtime.GOMAXPROCS(0), "model a cluster of `N` workers")
	flags.StringVar(&f.format, "format", "table", "`FORMAT`: table or json")
	flags.Lookup("format").Annotations = map[string][]string{choicesKey: {"table", "json"}}
	flags.StringVarP(&f.output, "output", "o", "", "write to `FILE`, whole or not at all")
	f.input.register(flags)
	return cmd
}

func (f *skewFlags) check() error {
	switch {
	case f.workers < 1 || f.workers > skew.MaxWorkers:
		return usage.Errorf("--workers must be from 1 to %d", skew.MaxWorkers)
	case f.format != "table" && f.format != "json":
		return usage.Errorf("--format is table or json, not %s", usage.Quote(f.format))
	case len(f.query.Values) > 0 && len(f.query.Keys) == 0:
		return usage.Errorf("--value needs a --key")
	}
	return nil
}

func (f *skewFlags) run(cmd *cobra.Command, paths []string) error {
	if err := f.check(); err != nil {
		return err
	}
	input, err := f.input.open(cmd, paths, f.query.Words(), "")
	if err != nil {
		return err
	}
	defer input.close()
	job, question, err := f.compile(input)
	if err != nil {
		return input.Explain(err)
	}
	if input.join != nil {
		question.Join = input.join.Study(f.workers)
	}
	study := skew.NewSurvey(question)
	if len(f.query.Keys) == 0 {
		study = skew.NewOverview(question)
	}
	return writeTo(f.output, input.Files(), func(w io.Writer) error {
		if err := input.read(func() error { return feedStudy(cmd.Context(), study, job, input) }); err != nil {
			return err
		}
		return writeReport(w, study.Report(), f.format == "json")
	})
}

// compile returns the job of an exact distinct count, whose rows hold the keys and the values as written.
func (f *skewFlags) compile(input *openInput) (*engine.Job, skew.Question, error) {
	flags, question := f.query.Flags, skew.Question{Workers: f.workers}
	if len(flags.Values) > 0 {
		flags.Aggregates = []string{"distinct"}
	}
	if len(flags.Keys) == 0 {
		flags.Keys = everyColumn(input)
	}
	q, err := query.Parse(flags, input.Columns())
	if err != nil {
		return nil, question, err
	}
	for _, key := range q.Keys {
		question.Keys = append(question.Keys, key.Name)
	}
	for _, a := range q.Aggregates {
		for _, value := range a.Args {
			question.Values = append(question.Values, value.Label())
		}
	}
	question.Filtered, q.Styles = q.Where != nil, input.styles
	job, err := engine.NewJob(q)
	return job, question, err
}

// everyColumn asks for each column that can be a key: by its name or, where
// that would not do, by its position.
func everyColumn(input *openInput) (keys []string) {
	uses, own := map[string]int{"": 1}, len(input.Input.Columns())
	for _, name := range input.Columns() {
		uses[name]++
	}
	for i, name := range input.Columns() {
		if uses[name] > 1 {
			name = strconv.Itoa(i + 1)
		}
		if i < own && input.CanRead(i) || i >= own && input.joined.CanRead(i-own) {
			keys = append(keys, name)
		}
	}
	return keys
}

func feedStudy(ctx context.Context, study skew.Study, job *engine.Job, source *openInput) error {
	threads, inOrder := study.Threads()
	marked := &markingSource{Source: source, joined: source.join != nil, kept: make([][]uint32, threads)}
	return job.Scan(ctx, marked, threads, inOrder, func(thread int, rows *engine.Rows) error {
		study.Add(thread, skew.Sample{Rows: rows.Len, Keys: rows.Keys, Values: rows.Paired, Kept: marked.kept[thread]})
		return nil
	})
}

// markingSource passes on every row, and only notes which the filter keeps, so
// that one pass gives the load both with the filter and without it.
type markingSource struct {
	engine.Source
	joined bool
	kept   [][]uint32 // of each worker's current batch
}

func (s *markingSource) Scan(ctx context.Context, request scan.Request) error {
	filter, consume := request.Filter, request.Consume
	if filter == nil {
		return s.Source.Scan(ctx, request)
	}
	// A bad key counts as missing in the load without the filter, and is a fault only in a row that is kept.
	asked := len(request.Columns)
	for i, column := range request.Columns {
		mayBeJoinKey := s.joined && column.Form == vector.AsWritten
		if column.Origin == scan.Named && !mayBeJoinKey && !slices.Contains(request.Columns[:filter.Columns], column) {
			request.Columns = append(request.Columns, scan.Column{Origin: scan.Flaw, Of: i})
		}
	}
	unwrappers, flaws := make([]vector.Unwrapper, request.Workers), make([][]*vector.Vector, request.Workers)
	request.Filter, request.Consume = nil, func(worker int, batch arrow.RecordBatch) (err error) {
		columns := unwrappers[worker].Unwrap(batch)
		if s.kept[worker], err = filter.Keep(worker, columns[:filter.Columns], int(batch.NumRows())); err != nil {
			return err
		}
		flaws[worker] = vector.TakeAll(flaws[worker], columns[asked:], s.kept[worker])
		if fault := scan.FirstFlaw(flaws[worker]); fault != nil {
			fault.Row = int(s.kept[worker][fault.Row])
			return fault
		}
		return consume(worker, batch)
	}
	return s.Source.Scan(ctx, request)
}
