// Package spark runs a query on Apache Spark.
//
// Spark supplies scheduling, retries and the shuffle, and sees only bytes. A
// thin PySpark driver ships this program to the executors, where map tasks run
// "partial --shard --buckets" and reduce tasks run "merge". Each shard's run has
// an id fixed by the job, so whichever attempt a reducer hears from, merge can
// tell that every shard is there exactly once.
package spark

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed" // for the driver
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/groupby-dev/groupby/internal/state"
)

//go:embed driver.py
var driver []byte

const (
	// shardBytes is a task of about a second, beside which its start-up is small.
	shardBytes = 256 << 20
	// maxDefaultBuckets is as many reducers as Spark SQL starts with.
	maxDefaultBuckets = 200
	// stopDelay is how long an interrupted Spark has to stop by itself.
	stopDelay = 700 * time.Millisecond
)

var errNoSpark = errors.New("cannot find spark-submit on PATH or in SPARK_HOME; install Spark with " +
	"`conda install -c conda-forge pyspark openjdk=17`, or with `pip install pyspark` where there is Java 17")

// Job is a query to run.
type Job struct {
	Master string
	Conf   []string
	Binary string // "" is this program

	Inputs     []string
	InputBytes int64
	// PartialFlags and MergeFlags are passed to the map and reduce tasks.
	PartialFlags, MergeFlags []string
	Shards, Buckets          int // 0 chooses by InputBytes

	// Collect brings the reducers' states here, rather than having them write results.
	Collect bool
	// Folder, if not "", gets the part files, whose names end in Extension.
	Folder, Extension string

	TempDir string
	Note    func(string)
}

// plan is a Job as driver.py reads it.
type plan struct {
	ID           string   `json:"id"`
	Binary       string   `json:"binary"`
	WorkingDir   string   `json:"working_dir"`
	Inputs       []string `json:"inputs"`
	PartialFlags []string `json:"partial_flags"`
	MergeFlags   []string `json:"merge_flags"`
	Shards       int      `json:"shards"`
	Buckets      int      `json:"buckets"`
	// Parts has each reducer's file, or nothing if the states are collected.
	Parts []string `json:"parts"`
}

// report is what driver.py leaves behind.
type report struct {
	Notes   []string `json:"notes"`
	Failure string   `json:"failure"`
	Status  int      `json:"status"`
}

// A Session is one run of spark-submit.
type Session struct {
	job     Job
	scratch string
	folder  *folder // nil without a Job.Folder
	log     logWatch

	stop   func()
	wait   func() error
	closed sync.Once
}

// Start submits a job. The caller closes the Session.
func Start(job Job) (*Session, error) {
	submit, err := findSubmit()
	if err != nil {
		return nil, err
	}
	job.Shards = cmp.Or(job.Shards, int(min(max(job.InputBytes/shardBytes+1, 2), state.MaxShards)))
	job.Buckets = cmp.Or(job.Buckets, min(job.Shards, maxDefaultBuckets))
	s := &Session{job: job, log: logWatch{note: job.Note}}
	if err := s.prepare(); err != nil {
		s.Close()
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	cmd := exec.CommandContext(ctx, submit, s.arguments()...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &s.log, &s.log, stopDelay
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	s.stop, s.wait = stop, sync.OnceValue(cmd.Wait)
	if err := cmd.Start(); err != nil {
		s.Close()
		return nil, fmt.Errorf("cannot start Spark: %w", err)
	}
	return s, nil
}

func findSubmit() (string, error) {
	name := "spark-submit"
	if home := os.Getenv("SPARK_HOME"); home != "" {
		if path, err := exec.LookPath(filepath.Join(home, "bin", name)); err == nil {
			return path, nil
		}
	}
	if path, err := exec.LookPath(name); err == nil {
		return path, nil
	}
	return "", errNoSpark
}

func (s *Session) prepare() (err error) {
	job := &s.job
	p := plan{
		ID: rand.Text(), Inputs: job.Inputs, PartialFlags: job.PartialFlags, MergeFlags: job.MergeFlags,
		Shards: job.Shards, Buckets: job.Buckets,
	}
	if p.Binary, err = binaryPath(job.Binary); err != nil {
		return err
	}
	if p.WorkingDir, err = os.Getwd(); err != nil {
		return err
	}
	if job.Folder != "" {
		parts := job.Buckets
		if job.Collect {
			parts = 1
		}
		if s.folder, err = newFolder(job.Folder, parts, job.Extension); err != nil {
			return err
		}
	}
	if !job.Collect {
		p.Parts = s.folder.parts
	}
	if s.scratch, err = os.MkdirTemp(job.TempDir, "groupby-spark-"); err != nil {
		return err
	}
	encoded, err := json.Marshal(p)
	return errors.Join(err, os.WriteFile(s.file("plan.json"), encoded, 0o600), os.WriteFile(s.file("driver.py"), driver, 0o600))
}

func binaryPath(asked string) (string, error) {
	if asked == "" {
		return os.Executable()
	}
	if _, err := os.Stat(asked); err != nil {
		return "", fmt.Errorf("--executor-binary: %w", err)
	}
	return filepath.Abs(asked)
}

func (s *Session) file(name string) string { return filepath.Join(s.scratch, name) }

// arguments puts the user's settings last, where they win. The driver must run
// here, since it talks to this process through files.
func (s *Session) arguments() []string {
	args := []string{"--name", "groupby", "--deploy-mode", "client", "--conf", "spark.ui.enabled=false", "--conf", "spark.ui.showConsoleProgress=false"}
	if s.job.Master != "" {
		args = append(args, "--master", s.job.Master)
	}
	for _, setting := range s.job.Conf {
		args = append(args, "--conf", setting)
	}
	return append(args, s.file("driver.py"))
}

// Wait returns when all tasks have ended, and passes on their notes.
func (s *Session) Wait() error {
	ended := s.wait()
	var r report
	encoded, err := os.ReadFile(s.file("report.json"))
	if err == nil {
		err = json.Unmarshal(encoded, &r)
	}
	if err != nil {
		return s.log.failure(cmp.Or(ended, err))
	}
	for _, note := range r.Notes {
		s.job.Note(note)
	}
	return r.err()
}

// States returns the file in which the collected states follow one another.
func (s *Session) States() string { return s.file("reduced.state") }

// OnlyPart returns where the result of collected states goes; "" is stdout.
func (s *Session) OnlyPart() string {
	if s.folder == nil {
		return ""
	}
	return s.folder.parts[0]
}

// Commit puts the part files in their place.
func (s *Session) Commit() error {
	if s.folder == nil {
		return nil
	}
	return s.folder.commit()
}

// Close stops Spark and removes all that was not committed. Any goroutine may
// call it at any time.
func (s *Session) Close() {
	s.closed.Do(func() {
		if s.stop != nil {
			s.stop()
			_ = s.wait() // Wait has reported it, or it was stopped just now
		}
		if s.folder != nil {
			s.folder.discard()
		}
		_ = os.RemoveAll(s.scratch) // nothing in it is needed any more
	})
}
