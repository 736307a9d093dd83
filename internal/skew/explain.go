package skew

import (
	"fmt"
	"io"

	"github.com/dustin/go-humanize"

	"github.com/groupby-dev/groupby/internal/terminal"
)

// Explanation is the report of one run. A Census fills in the rows and their skew.
type Explanation struct {
	Strategy string   `json:"strategy"`
	Reason   string   `json:"reason"`
	Key      []string `json:"key"`
	Threads  int      `json:"threads"`
	Phases   []Phase  `json:"phases"`
	Join     *JoinRun `json:"join,omitempty"`

	PeakMemory   int64 `json:"peak_memory_bytes"`
	SpilledBytes int64 `json:"spilled_bytes"`

	Rows                 int64      `json:"rows"`
	Groups               int64      `json:"groups"`
	Workers              int        `json:"workers"`
	EvenShare            float64    `json:"even_share"`
	HeavyKeys            []heavyKey `json:"heavy_keys"`
	BusiestPartitionRows int64      `json:"busiest_partition_rows"`
}

// Phase is one step of a run. A figure that does not apply to it is 0.
type Phase struct {
	Name    string  `json:"name"`
	Rows    int64   `json:"rows"`
	Groups  int64   `json:"groups"`
	Bytes   int64   `json:"bytes"`
	Seconds float64 `json:"seconds"`
}

// JoinRun is how the join of a run went.
type JoinRun struct {
	Plan        string  `json:"plan"`
	BusiestRows int64   `json:"busiest_rows"`
	WorkerRows  []int64 `json:"worker_rows"`
	FileRows    int64   `json:"file_rows"`
	CopiedRows  int64   `json:"copied_rows"`
}

// WriteJSON writes the explanation as one line.
func (e *Explanation) WriteJSON(w io.Writer) error { return newJSONEncoder(w).Encode(e) }

// WriteText writes the explanation for people.
func (e *Explanation) WriteText(w io.Writer, palette terminal.Palette) error {
	p := &page{palette: palette}
	p.heading(fmt.Sprintf("Strategy %s on %s", e.Strategy, count(e.Threads, "thread")))
	p.paragraph(terminal.Plain, "Why: "+terminal.Escape(e.Reason)+".")
	p.paragraph(terminal.Plain, fmt.Sprintf("%s in %s; peak memory %s; %s spilled.",
		count(e.Rows, "row"), count(e.Groups, "group"), humanize.Bytes(uint64(e.PeakMemory)), humanize.Bytes(uint64(e.SpilledBytes))))
	e.writePhases(p)
	if j := e.Join; j != nil {
		p.heading("Join by " + j.Plan)
		p.paragraph(terminal.Plain, fmt.Sprintf("The busiest worker joined %s, where an even share is %s. The joined file has %s; %s copied.",
			count(j.BusiestRows, "row"), shareFigure(evenShare(sum(j.WorkerRows), len(j.WorkerRows))), count(j.FileRows, "row"), count(j.CopiedRows, "row")))
	}
	if len(e.Key) > 0 {
		p.heading("Heavy keys, with over half an even share")
		p.heavyKeys(e.Key, e.HeavyKeys, false)
	}
	p.heading(fmt.Sprintf("Rows of a partition when keys are hashed to %s", count(e.Workers, "worker")))
	even := gridRow{cells: []string{"even share", shareFigure(e.EvenShare)}, bar: e.EvenShare, style: terminal.Cyan}
	busiest := loadRow(e.BusiestPartitionRows, e.EvenShare, "busiest", humanize.Comma(e.BusiestPartitionRows), times(e.BusiestPartitionRows, e.EvenShare))
	busiest.bar, even.cells = float64(e.BusiestPartitionRows), append(even.cells, "")
	p.grid([]string{"", "rows", "of even"}, []gridRow{busiest, even})
	_, err := io.WriteString(w, p.String())
	return err
}

func (e *Explanation) writePhases(p *page) {
	unlessZero := func(n int64, text string) string {
		if n == 0 {
			return "-"
		}
		return text
	}
	var rows []gridRow
	for _, phase := range e.Phases {
		rows = append(rows, gridRow{bar: phase.Seconds, style: terminal.Cyan, cells: []string{
			phase.Name, unlessZero(phase.Rows, humanize.Comma(phase.Rows)), unlessZero(phase.Groups, humanize.Comma(phase.Groups)),
			unlessZero(phase.Bytes, humanize.Bytes(uint64(phase.Bytes))), fmt.Sprintf("%.3f s", phase.Seconds),
		}})
	}
	p.heading("Phases")
	p.grid([]string{"phase", "rows", "groups", "bytes", "time"}, rows)
}
