package output

import (
	"io"
	"sort"
	"sync/atomic"

	"github.com/groupby-dev/groupby/internal/vector"
)

// A row group ends at the first of these limits. Smaller groups compress worse
// and make a longer footer; larger ones take memory for each worker.
const (
	maxGroupRows  = 1 << 17
	maxGroupCells = 1 << 21
	maxGroupText  = 32 << 20
)

// A container is a file of typed columns in row groups.
type container interface {
	// begin comes first, once the types are settled.
	begin(columns []declared) error
	newGroupEncoder() groupEncoder
	end() error
}

// A groupEncoder encodes one row group at a time, beside others of its kind.
type groupEncoder interface {
	encodeColumn(i int, values *stored) error
	write(rows int) error
}

// columnar cuts pieces into row groups for a container. A flush moves no rows:
// it only notes which groups its chunk belongs to.
type columnar struct {
	file    container
	columns []declared
	surveys []*survey
	// surveyed says that all rows were seen before the first was flushed.
	surveyed atomic.Bool
	begun    bool
	groups   pipeline[*group]
	filling  *group
	spare    []*chunk
}

func newColumnar(file container, columns []Column, opts Options, workers *atomic.Int32) *columnar {
	c := &columnar{file: file}
	for _, column := range columns {
		first := declare(column, opts.Decimals)
		c.columns, c.surveys = append(c.columns, first), append(c.surveys, newSurvey(first))
	}
	c.groups = pipeline[*group]{workers: workers, newJob: func() *group { return &group{of: c, encoder: file.newGroupEncoder()} }}
	c.filling = c.groups.newJob()
	return c
}

// chunk is a copy of the rows of one piece.
type chunk struct {
	columns []vector.Vector
	// textBefore has, for each row and for the end, the bytes of long text in
	// the rows before it. It is empty if there is no long text.
	textBefore []int
}

func (c *chunk) fill(columns []*vector.Vector, surveys []*survey) {
	c.columns, c.textBefore = vector.Sized(c.columns, len(columns)), c.textBefore[:0]
	for i, v := range columns {
		own := &c.columns[i]
		own.Reset(v.Type, v.Layout, v.Scale)
		if own.Append(v); !surveys[i].isText() || len(own.Data) == 0 {
			continue
		}
		if len(c.textBefore) == 0 {
			c.textBefore = vector.Sized(c.textBefore, v.Len()+1)
			clear(c.textBefore)
		}
		total := 0
		for row, view := range own.Views {
			if view.Len() > vector.MaxInline {
				total += view.Len()
			}
			c.textBefore[row+1] += total
		}
	}
}

func (c *chunk) rows() int { return c.columns[0].Len() }

func (c *chunk) textIn(start, end int) int {
	if len(c.textBefore) == 0 {
		return 0
	}
	return c.textBefore[end] - c.textBefore[start]
}

type columnarPiece struct {
	file  *columnar
	chunk *chunk
}

func (c *columnar) newPiece() piece { return &columnarPiece{file: c, chunk: new(chunk)} }

func (p *columnarPiece) encode(columns []*vector.Vector) error {
	p.chunk.fill(columns, p.file.surveys)
	return nil
}

func (p *columnarPiece) flush() error {
	c := p.file
	for start := 0; start < p.chunk.rows(); {
		if c.filling.isFull() {
			err := c.begin(true)
			if err == nil {
				c.filling, err = c.groups.swap(c.filling)
			}
			if err != nil {
				return err
			}
		}
		start = c.filling.take(p.chunk, start)
	}
	if last := len(c.spare) - 1; last >= 0 {
		p.chunk, c.spare = c.spare[last], c.spare[:last]
	} else {
		p.chunk = new(chunk)
	}
	return nil
}

func (c *columnar) survey(columns []*vector.Vector, scratch *stored) {
	c.surveyed.Store(true)
	for i, v := range columns {
		c.surveys[i].see(v, scratch)
	}
}

// begin settles the types. Without a survey it goes by the first row group and,
// if more follow, gives a sum of integers all the room that it could need.
func (c *columnar) begin(more bool) error {
	if c.begun {
		return nil
	}
	c.begun = true
	for i, s := range c.surveys {
		if !c.surveyed.Load() && c.filling.rows > 0 {
			s.see(c.filling.gather(i), &c.filling.values)
		}
		if c.columns[i] = s.result(); !c.surveyed.Load() && more && c.columns[i].storage == asInt64 && c.columns[i].Unbounded {
			c.columns[i] = c.columns[i].wider()
		}
	}
	return c.file.begin(c.columns)
}

func (c *columnar) finish() error {
	if err := c.begin(false); err != nil {
		return err
	}
	if c.filling.rows > 0 {
		c.groups.start(c.filling)
	}
	if err := c.groups.drain(); err != nil {
		return err
	}
	return c.file.end()
}

// group is the job of one row group.
type group struct {
	of         *columnar
	spans      []span
	rows, text int

	gathered vector.Vector
	values   stored
	encoder  groupEncoder
}

type span struct {
	chunk      *chunk
	start, end int
}

func (g *group) roomForRows() int {
	return min(maxGroupRows, max(1, maxGroupCells/len(g.of.columns))) - g.rows
}

func (g *group) isFull() bool { return g.roomForRows() == 0 || g.text >= maxGroupText }

// take adds rows of c, from start on, until g is full, and returns where it stopped.
func (g *group) take(c *chunk, start int) (end int) {
	rows := sort.Search(min(c.rows()-start, g.roomForRows()), func(rows int) bool {
		return g.text+c.textIn(start, start+rows) >= maxGroupText
	})
	end = start + rows
	g.spans = append(g.spans, span{c, start, end})
	g.rows, g.text = g.rows+rows, g.text+c.textIn(start, end)
	return end
}

// gather returns one column of the group's rows.
func (g *group) gather(column int) *vector.Vector {
	g.gathered.Reset(vector.Text, vector.Views, 0)
	for _, s := range g.spans {
		source, offset := &s.chunk.columns[column], g.gathered.Len()-s.start
		part := window(source, s.start, s.end)
		part.Valid = nil // the span need not start at a whole byte of it
		g.gathered.Append(&part)
		for row := s.start; source.HasMissing() && row < s.end; row++ {
			if source.IsMissing(row) {
				g.gathered.SetMissing(offset + row)
			}
		}
	}
	return &g.gathered
}

func (g *group) encode() error {
	for i := range g.of.columns {
		if err := g.values.set(g.gather(i), &g.of.columns[i]); err != nil {
			return err
		}
		if err := g.encoder.encodeColumn(i, &g.values); err != nil {
			return err
		}
	}
	return nil
}

func (g *group) write() error {
	for _, s := range g.spans {
		if s.end == s.chunk.rows() {
			g.of.spare = append(g.of.spare, s.chunk)
		}
	}
	rows := g.rows
	g.spans, g.rows, g.text = g.spans[:0], 0, 0
	return g.encoder.write(rows)
}

// stickyWriter keeps its first error, which arrow-go does not always pass on as it is.
type stickyWriter struct {
	w   io.Writer
	err error
}

func (c *stickyWriter) Write(data []byte) (n int, _ error) {
	if c.err == nil {
		n, c.err = c.w.Write(data)
	}
	return n, c.err
}
