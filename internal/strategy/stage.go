package strategy

import (
	"cmp"

	"github.com/groupby-dev/groupby/internal/block"
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/vector"
)

// copied is a Batch that owns its rows.
type copied struct {
	Batch
	keys key.Batch
}

// append copies the rows of an encoded batch.
func (c *copied) append(batch *Batch) {
	c.keys.Append(&batch.Keys.Vector)
	c.keys.Hashes = append(c.keys.Hashes, batch.Keys.Hashes...)
	c.Rows, c.Keys, c.Feed, c.Columns = c.Rows+batch.Rows, &c.keys, batch.Feed, vector.AppendAll(c.Columns, batch.Columns)
}

func (c *copied) clear() {
	c.Rows = 0
	c.keys.Clear()
	for _, column := range c.Columns {
		column.Reset(column.Type, column.Layout, column.Scale)
	}
}

func (c *copied) size() int {
	size := c.keys.Size() + 8*c.Rows
	for _, column := range c.Columns {
		size += column.Size()
	}
	return size
}

// stage joins one worker's batches into larger ones.
type stage struct {
	config *Config
	send   func(*Batch) error
	held   copied
}

// stageRows is some hundred rows for each of 256 tables, and stays in cache.
const stageRows = 1 << 16

// add holds a batch back, unless that makes stageRows and at least so many.
func (s *stage) add(batch *Batch, atLeast int) error {
	if batch.Feed != s.held.Feed || !block.Joinable(s.held.Columns, batch.Columns) {
		if err := s.flush(); err != nil {
			return err
		}
	}
	batch.Encode(s.config)
	s.held.append(batch)
	if s.held.Rows < max(cmp.Or(s.config.TableGroups, stageRows), atLeast) && s.held.size() < s.config.WorkerBytes/4 {
		return nil
	}
	return s.flush()
}

func (s *stage) flush() error {
	if s.held.Rows == 0 {
		return nil
	}
	defer s.held.clear()
	return s.send(&s.held.Batch)
}
