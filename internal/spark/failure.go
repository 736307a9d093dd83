package spark

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/groupby-dev/groupby/internal/usage"
)

// wrongCall is the exit status of a task that was called wrongly.
const wrongCall = 2

func (r *report) err() error {
	switch {
	case r.Failure == "":
		return nil
	case r.Status == wrongCall:
		return usage.Errorf("%s", r.Failure)
	}
	return errors.New(r.Failure)
}

const (
	keptLines   = 15
	longestLine = 400
)

// waitingNotes explain Spark's log lines after which it may wait without end.
var waitingNotes = [...]struct{ logged, note string }{
	{"has not accepted any resources", "Spark is waiting for executors; check that the cluster has workers with free cores and memory"},
	{"Failed to connect to master", "Spark cannot reach the master, and is trying again"},
	{"Lost executor", "Spark lost an executor, and is running its tasks again"},
}

// logWatch takes Spark's log, which is mostly noise. It keeps the end, for a
// failure that no task explains.
type logWatch struct {
	note    func(string)
	noted   [len(waitingNotes)]bool
	partial []byte
	last    []string
}

func (l *logWatch) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		l.partial = append(l.partial, piece[:min(len(piece), longestLine-len(l.partial))]...)
		if piece[len(piece)-1] == '\n' {
			l.add(strings.TrimRight(string(l.partial), "\r\n"))
			l.partial = l.partial[:0]
		}
	}
	return len(data), nil
}

func (l *logWatch) add(line string) {
	for i, waiting := range waitingNotes {
		if !l.noted[i] && strings.Contains(line, waiting.logged) {
			l.noted[i] = true
			l.note(waiting.note)
		}
	}
	if line == "" || strings.HasPrefix(line, "\t") || strings.Contains(line, " INFO ") { // a tab starts a Java stack frame
		return
	}
	l.last = append(slices.Delete(l.last, 0, max(len(l.last)+1-keptLines, 0)), line)
}

func (l *logWatch) failure(cause error) error {
	l.add(string(l.partial))
	return fmt.Errorf("spark-submit failed: %w; its log ends:\n%s", cause, strings.Join(l.last, "\n"))
}
