package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	// outOfReach is how many times slower than the best of its field an entrant must be to run only once.
	outOfReach = 1.5
	// hopeless is how many times slower than auto a named strategy must be to be stopped.
	hopeless   = 5
	longestRun = 10 * time.Minute
)

// A lane is an entrant with its query located.
type lane struct {
	entrant
	query     query
	reference string
}

// A contest is the racing of one workload.
type contest struct {
	settings
	scratch string
	figures figures
	checked map[[sha256.Size]byte]bool // answers known to be right
}

// race times a workload's entrants in turn, round after round. Those left out keep their earlier figures.
func (s settings) race(w workload, earlier figures) (_ figures, err error) {
	lanes, err := s.lanes(w)
	if err != nil {
		return nil, err
	}
	c := contest{settings: s, checked: map[[sha256.Size]byte]bool{}}
	if c.scratch, err = os.MkdirTemp(s.data, "scratch"); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(c.scratch)) }()

	for _, l := range lanes {
		f := figure{Name: l.name, Field: l.field}
		if saved := earlier.of(l.name); !s.times(l.entrant) && saved.Name != "" {
			f, f.Saved = saved, true
		}
		c.figures = append(c.figures, f)
	}
	for round := range s.runs {
		for i, l := range lanes {
			if f := &c.figures[i]; c.due(l, *f) {
				if err := c.run(l, f, round == 0); err != nil {
					f.Failure = err.Error()
				}
			}
		}
	}
	return c.figures, nil
}

func (s settings) lanes(w workload) ([]lane, error) {
	located := map[bool]lane{}
	var lanes []lane
	for _, e := range w.entrants {
		l, known := located[e.tenfold]
		if !known {
			var err error
			l.query = w.query
			l.query.tenfold = w.query.tenfold || e.tenfold
			if l.query, err = s.locate(l.query); err != nil {
				return nil, err
			}
			if l.reference, err = s.reference(l.query); err != nil {
				return nil, err
			}
			located[e.tenfold] = l
		}
		l.entrant = e
		lanes = append(lanes, l)
	}
	return lanes, nil
}

func (c *contest) due(l lane, f figure) bool {
	switch {
	case !c.times(l.entrant), f.Failure != "":
		return false
	case l.ifFailed != "" && c.figures.of(l.ifFailed).Failure == "":
		return false
	case l.field != "" && len(f.Seconds) == 1:
		return f.seconds() <= outOfReach*c.figures.fastest(l.field).seconds()
	}
	return true
}

func (c *contest) run(l lane, f *figure, check bool) error {
	folder := filepath.Join(c.scratch, "run")
	if err := errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o755)); err != nil {
		return err
	}
	answer := filepath.Join(folder, "answer")
	total := 0.0
	for _, command := range l.commands(c.settings, l.query, answer) {
		seconds, peak, err := c.measure(l, command, folder)
		if err != nil {
			return err
		}
		total, f.Peak = total+seconds, max(f.Peak, peak)
	}
	f.Seconds = append(f.Seconds, total)
	if check && c.check && !l.noAnswer {
		return c.verify(l, answer)
	}
	return nil
}

func (c *contest) measure(l lane, command []string, folder string) (seconds float64, peak int64, err error) {
	timeout := longestRun
	if auto := c.figures.of(ours); l.field == strategyField && auto.finished() {
		timeout = time.Duration((hopeless*auto.seconds() + 1) * float64(time.Second))
	}
	args := append([]string{c.tool("meter"), timeout.String()}, command...)
	if l.query.Pipe {
		args = append([]string{"sh", "-c", `cat "$0" | "$@"`, l.query.Input}, args...)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = folder // DuckDB spills into its working folder
	printed, err := outputOf(cmd)
	if err != nil {
		return 0, 0, err
	}
	lines := strings.Split(printed, "\n")
	if _, err = fmt.Sscan(lines[len(lines)-1], &seconds, &peak); err == nil && l.timesItself {
		seconds, err = strconv.ParseFloat(lines[0], 64)
	}
	return seconds, peak, err
}

const wrongAnswer = "wrong answer"

// verify compares an answer with DuckDB's, unless the same bytes have passed already.
func (c *contest) verify(l lane, answer string) error {
	digest, isFile := digestOf(answer)
	if isFile && c.checked[digest] {
		return nil
	}
	whose := "ours"
	if l.field == peerField {
		whose = "peer"
	}
	if _, err := output(c.peer("python"), c.script("check.py"), l.query.json(), l.reference, answer, whose); err != nil {
		return fmt.Errorf("%s: %w", wrongAnswer, err)
	}
	c.checked[digest] = true
	return nil
}

func digestOf(path string) (digest [sha256.Size]byte, ok bool) {
	file, err := os.Open(path)
	if err != nil {
		return digest, false
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	hash.Sum(digest[:0])
	return digest, errors.Join(err, file.Close()) == nil
}
