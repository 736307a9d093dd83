// Command race times groupby beside DuckDB and Polars, and beside itself under other settings. `make bench` runs it.
//
// workloads.go is the table of what is raced. Every entrant is a whole process that reads a file in the page cache
// and writes its answer to disk. Entrants take turns, the median counts, and each one's first answer is checked
// against DuckDB's. New figures replace those of the same workload in the results folder, from which the tables and
// the chart are then drawn, so a long race can be run in parts.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"
)

type settings struct {
	source, bin, tools, data, results string

	only       string
	who        string
	runs, rows int
	check      bool
}

func (s settings) times(e entrant) bool {
	return s.who == "all" || (s.who == "peers") == (e.field == peerField)
}

func main() {
	var s settings
	flag.StringVar(&s.source, "source", "bench", "the benchmark's source folder")
	flag.StringVar(&s.bin, "bin", "bin", "folder with groupby and the benchmark's programs")
	flag.StringVar(&s.tools, "tools", ".cache/tools", "folder with the peers and spark environments")
	flag.StringVar(&s.data, "data", ".cache/data", "folder for the data")
	flag.StringVar(&s.results, "results", "docs/results", "folder for the figures, tables and chart")
	flag.StringVar(&s.only, "only", "", "race only the workloads whose suite/name.type matches this regexp")
	flag.StringVar(&s.who, "who", "all", "time all, ours or peers; the others keep their saved figures")
	flag.IntVar(&s.runs, "runs", 5, "rounds; 0 only makes the data and DuckDB's answers")
	flag.IntVar(&s.rows, "rows", standardRows, "rows in a table")
	flag.BoolVar(&s.check, "check", true, "check the answers; without that nothing is saved")
	flag.Parse()
	if err := s.main(); err != nil {
		fmt.Fprintln(os.Stderr, "race:", err)
		os.Exit(1)
	}
}

func (s settings) main() error {
	chosen, err := s.chosen()
	if err != nil {
		return err
	}
	if err := s.settle(); err != nil {
		return err
	}
	all, err := loadResults(filepath.Join(s.results, "results.json"))
	if err != nil {
		return err
	}
	if all.Setup, err = s.setup(); err != nil {
		return err
	}
	var failures []error
	for _, w := range chosen {
		raced, err := s.race(w, all.Workloads[w.id()])
		if err != nil {
			return fmt.Errorf("%s: %w", w.id(), err)
		}
		if s.runs == 0 {
			continue
		}
		all.Workloads[w.id()] = raced
		fmt.Fprintln(os.Stderr, progress(w, raced))
		failures = append(failures, w.failures(raced)...)
		if err := s.publish(all); err != nil {
			return err
		}
	}
	if s.runs > 0 {
		fmt.Print(report(all, chosen))
	}
	return errors.Join(failures...)
}

func (s settings) chosen() ([]workload, error) {
	if !slices.Contains([]string{"all", "ours", "peers"}, s.who) {
		return nil, fmt.Errorf("-who %q is not all, ours or peers", s.who)
	}
	only, err := regexp.Compile(s.only)
	if err != nil {
		return nil, err
	}
	chosen := slices.DeleteFunc(workloads(), func(w workload) bool { return !only.MatchString(w.id()) })
	if len(chosen) == 0 {
		return nil, fmt.Errorf("no workload matches %q; they are named like core-csv/q1.csv", s.only)
	}
	return chosen, nil
}

// settle makes the folders absolute, as entrants run elsewhere, and lets them find Spark.
func (s *settings) settle() (err error) {
	s.results = forRows(s.results, s.rows)
	for _, folder := range []*string{&s.source, &s.bin, &s.tools, &s.data, &s.results} {
		if *folder, err = filepath.Abs(*folder); err != nil {
			return err
		}
	}
	return errors.Join(
		os.Setenv("PATH", filepath.Join(s.tools, "spark", "bin")+string(os.PathListSeparator)+os.Getenv("PATH")),
		os.Setenv("SPARK_LOCAL_IP", "127.0.0.1"),
		os.MkdirAll(s.results, 0o755))
}

func (s settings) setup() (string, error) {
	cli, cliErr := output(s.peer("duckdb"), "-noheader", "-list", "-c", "SELECT version()")
	polarsVersion, err := output(s.peer("python"), "-c", "import polars; print(polars.__version__)")
	return fmt.Sprintf("%s, %d cores, %s/%s; %d rows; %s, %s %s, Polars %s", cpuid.CPU.BrandName, runtime.NumCPU(),
		runtime.GOOS, runtime.GOARCH, s.rows, duckName, duckCLI, cli, polarsVersion), errors.Join(cliErr, err)
}

func (s settings) publish(all results) error {
	if !s.check {
		return nil
	}
	return errors.Join(
		all.save(filepath.Join(s.results, "results.json")),
		os.WriteFile(filepath.Join(s.results, "results.md"), []byte(report(all, workloads())), 0o644),
		os.WriteFile(filepath.Join(s.results, "chart.svg"), []byte(chart(all)), 0o644))
}

// failures are wrong answers, and errors from entrants that should have finished.
func (w workload) failures(raced figures) []error {
	var all []error
	for _, e := range w.entrants {
		f := raced.of(e.name)
		if f.Failure != "" && !f.Saved && (!e.mayFail || strings.HasPrefix(f.Failure, wrongAnswer)) {
			all = append(all, fmt.Errorf("%s: %s: %s", w.id(), e.name, f.Failure))
		}
	}
	return all
}
