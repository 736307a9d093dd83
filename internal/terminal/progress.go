package terminal

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	progressDelay    = time.Second
	progressInterval = 200 * time.Millisecond
	progressBarWidth = 16
)

// StartProgress keeps a line on the terminal w up to date with what read
// reports, once a second has passed. total is in bytes, or -1 if not known.
// stop clears the line, and may be called more than once.
func StartProgress(w io.Writer, total int64, read func() (bytes, rows int64)) (stop func()) {
	start, stopping := time.Now(), make(chan struct{})
	var painter sync.WaitGroup
	painter.Go(func() {
		// A terminal that cannot be written is no reason to fail the run.
		shown := 0
		for wait := progressDelay; ; wait = progressInterval {
			select {
			case <-time.After(wait):
				bytes, rows := read()
				line := AlignLeft(progressLine(bytes, rows, total, time.Since(start)), shown)
				shown = Width(line)
				_, _ = io.WriteString(w, "\r"+line)
			case <-stopping:
				if shown > 0 {
					_, _ = io.WriteString(w, "\r"+strings.Repeat(" ", shown)+"\r")
				}
				return
			}
		}
	})
	return sync.OnceFunc(func() {
		close(stopping)
		painter.Wait()
	})
}

func progressLine(bytes, rows, total int64, elapsed time.Duration) string {
	rate := float64(bytes) / elapsed.Seconds()
	counted, speed := humanize.Comma(rows)+" rows", humanize.Bytes(uint64(rate))+"/s"
	switch {
	case total <= 0 || bytes <= 0:
		return fmt.Sprintf("%s  %s  %s", counted, humanize.Bytes(uint64(bytes)), speed)
	case bytes >= total:
		return fmt.Sprintf("%s read, finishing  %s", counted, elapsed.Round(time.Second))
	}
	done := float64(bytes) / float64(total)
	left := time.Duration(float64(total-bytes)/rate+1) * time.Second
	return fmt.Sprintf("%2d%% ▕%s▏ %s  %s  %s left",
		int(100*done), AlignLeft(Bar(done, progressBarWidth), progressBarWidth), counted, speed, left)
}
