package reader

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/groupby-dev/groupby/internal/reader/scan"
)

// report is what came of reading a piece.
type report struct {
	*reading
	piece int
	last  bool  // of its file
	lines int64 // or, in Parquet, rows
	rows  int64
	above int64 // lines before the first piece; set only if there is a spot

	fault *spot // ends the scan
	err   error // so does this, if there is no fault before it

	skipped, skippedLines int64
	firstSkipped          *spot
	rejects               []byte
	empty                 int64
	total                 *spot // its last row, if that looks like a total
	header                *spot // its first row that was counted, but reads as the header does
	sightings             []sighting
}

// spot is a fault on a line of a piece, counted from 0.
type spot struct {
	line int64
	scan.Fault
}

// reject records a bad row, and reports whether the scan can go on.
func (r *report) reject(opts *Options, fault scan.Fault, line func() int64) bool {
	if fault.Fatal || !opts.SkipBadRows {
		r.fault = &spot{line(), fault}
		return false
	}
	if r.skipped++; r.firstSkipped == nil {
		r.firstSkipped = &spot{line(), fault}
	}
	return true
}

type pieceID struct{ file, piece int }

// ledger takes the reports of all pieces in input order.
type ledger struct {
	scanner *scanner
	stop    context.CancelFunc
	failed  atomic.Int64 // the first file known to have a fault

	mutex     sync.Mutex
	turn      sync.Cond
	next      pieceID
	waiting   map[pieceID]*report
	lines     int64 // in the earlier pieces of the next one's file
	err       error
	sightings []sighting
	notes
}

func (l *ledger) begin(s *scanner, stop context.CancelFunc) {
	l.scanner, l.stop, l.turn.L = s, stop, &l.mutex
	l.next, l.waiting = pieceID{file: s.next}, map[pieceID]*report{}
	l.failed.Store(int64(len(s.entries)))
	if s.InOrder {
		context.AfterFunc(s.ctx, func() {
			l.mutex.Lock()
			defer l.mutex.Unlock()
			l.turn.Broadcast()
		})
	}
}

// wants reports whether more of a file could hold the first fault. Pieces are
// taken in order, so those before a bad one are all under way.
func (l *ledger) wants(file int) bool { return int64(file) < l.failed.Load() }

// awaitTurn returns when all pieces before r's are done, or the scan has ended.
func (l *ledger) awaitTurn(r *report) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for l.next != (pieceID{r.index, r.piece}) && l.scanner.ctx.Err() == nil {
		l.turn.Wait()
	}
}

func (l *ledger) enter(r *report) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if (r.err != nil || r.fault != nil) && l.wants(r.index) {
		l.failed.Store(int64(r.index))
	}
	l.waiting[pieceID{r.index, r.piece}] = r
	for r = l.waiting[l.next]; r != nil && l.err == nil; r = l.waiting[l.next] {
		delete(l.waiting, l.next)
		if l.err = l.fold(r); l.err != nil {
			l.stop()
		} else if l.next.piece, l.lines = r.piece+1, l.lines+r.lines; r.last {
			l.next, l.lines = pieceID{file: r.index + 1}, 0
		}
	}
	l.turn.Broadcast()
}

func (l *ledger) fold(r *report) error {
	if len(r.rejects) > 0 {
		if _, err := l.scanner.opts.Rejects.Write(r.rejects); err != nil {
			return fmt.Errorf("--rejects: %w", err)
		}
	}
	if l.findClash(r); r.fault != nil {
		fault := r.fault.Fault
		switch {
		case fault.Fatal:
		case fault.Remedy == "":
			fault.Remedy = "--on-error skip passes over bad rows"
		default:
			fault.Remedy += ", or pass over bad rows with --on-error skip"
		}
		return fmt.Errorf("%s: %s", l.place(r, r.fault), &fault)
	}
	if r.err == nil {
		l.note(r)
	}
	return r.err
}

// place names the file and the line of a spot in the piece being folded.
func (l *ledger) place(r *report, at *spot) string {
	unit := "line"
	if r.Parquet {
		unit = "row"
	}
	return fmt.Sprintf("%s: %s %d", r.label(), unit, r.above+l.lines+at.line+1)
}

// end gives the notes, or returns the first error.
func (l *ledger) end() error {
	if l.err == nil && l.scanner.opts.Note != nil {
		for _, note := range l.all(l.scanner) {
			l.scanner.opts.Note(note)
		}
	}
	return l.err
}
