package engine

import (
	"bytes"
	"slices"

	"github.com/groupby-dev/groupby/internal/collate"
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

// orderCheck follows the keys of input that claims to be sorted. Either the
// default order or that of bytes will do, but one of them must hold throughout.
type orderCheck struct {
	// last is the latest key, as one row.
	last vector.Vector
	// broken is set for the default order, and for that of bytes, once it fails.
	broken [2]bool
	types  []vector.Type

	encoder  key.Encoder
	splitter key.Splitter
	starts   []uint32
	firsts   vector.Vector // last, then the key of each run
	sorter   collate.Sorter
}

// terms returns the order that the keys have kept.
func (c *orderCheck) terms() []collate.Term { return c.termsFor(c.broken[0]) }

func (c *orderCheck) termsFor(byBytes bool) (terms []collate.Term) {
	for i, t := range c.types {
		terms = append(terms, collate.Term{Column: i, Type: t, ByBytes: byBytes})
	}
	return terms
}

// lastStart returns the last row that begins a group, or -1 if none does.
func (c *orderCheck) lastStart(rows *Rows) (int, error) {
	if c.types == nil {
		for _, column := range rows.Keys {
			c.types = append(c.types, column.Type)
		}
	}
	keys := c.encoder.Encode(rows.Keys, rows.Len)
	c.firsts.Reset(vector.Text, vector.Views, 0)
	c.firsts.Append(&c.last)
	c.starts = c.starts[:0]
	for row := range rows.Len {
		if row > 0 && keys.Views[row] == keys.Views[row-1] {
			continue
		}
		if n := c.firsts.Len(); n == 0 || !bytes.Equal(keys.Bytes(row), c.firsts.Bytes(n-1)) {
			c.firsts.AppendBytes(keys.Bytes(row))
			c.starts = append(c.starts, uint32(row))
		}
	}
	if len(c.starts) == 0 {
		return -1, nil
	}
	if err := c.verify(); err != nil {
		return 0, err
	}
	c.last.Reset(vector.Text, vector.Views, 0)
	c.last.AppendBytes(c.firsts.Bytes(c.firsts.Len() - 1))
	return int(c.starts[len(c.starts)-1]), nil
}

func (c *orderCheck) verify() error {
	n := c.firsts.Len()
	columns := c.splitter.Split(&c.firsts, len(c.types))
	var kept [2]int // how many of the keys each order holds for
	for i := range kept {
		if c.broken[i] {
			continue
		}
		c.sorter.Encode(c.termsFor(i == 1), columns, n)
		for kept[i] = 1; kept[i] < n && bytes.Compare(c.sorter.Key(kept[i]-1), c.sorter.Key(kept[i])) < 0; {
			kept[i]++
		}
	}
	if bad := slices.Max(kept[:]); bad < n {
		return &scan.Fault{
			Row: int(c.starts[bad-c.last.Len()]), Text: key.String(c.firsts.Bytes(bad)), Fatal: true,
			Problem: "is out of order: it follows " + usage.Quote(key.String(c.firsts.Bytes(bad-1))),
			Remedy:  "sort the input by key, or leave out --sorted",
		}
	}
	c.broken = [2]bool{kept[0] < n, kept[1] < n}
	return nil
}
