package parquet

import (
	"github.com/groupby-dev/groupby/internal/reader/parquet/encoding"
	"github.com/groupby-dev/groupby/internal/reader/parquet/meta"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

// dictionary is a chunk's dictionary, and the decoder of its pages of codes.
type dictionary struct {
	keepCodes bool
	page      page
	hasPage   bool
	loaded    bool
	entries   *vector.Vector
	size      uint32 // the entries in the file; the missing entry comes after them

	runs         encoding.Runs
	dense, codes []uint32
	coded, flat  vector.Vector
}

func (d *dictionary) reset(keepCodes bool) {
	// Another dictionary is another pointer, though it may have the last one's memory.
	next := new(vector.Vector)
	if d.entries != nil {
		*next = *d.entries
	}
	d.entries = next
	d.keepCodes, d.page, d.hasPage, d.loaded = keepCodes, page{}, false, false
}

// found notes the dictionary's page. It is read only when codes need it: a
// part may lie wholly beyond the point where the writer went over to plain pages.
func (d *dictionary) found(pg page) error {
	if d.hasPage || d.loaded {
		return damaged("the column has a dictionary out of place")
	}
	if pg.Encoding != meta.Plain && pg.Encoding != meta.PlainDictionary {
		return unsupported(pg.Encoding)
	}
	d.page, d.hasPage = pg, true
	return nil
}

// load decodes the entries, once. A chunk of nulls alone may have none.
func (d *dictionary) load(p *pages, v *values) (err error) {
	if d.loaded {
		return nil
	}
	var data []byte
	if d.hasPage {
		if _, data, err = p.body(&d.page); err != nil {
			return err
		}
	}
	if err := v.start(meta.Plain, data); err != nil {
		return err
	}
	size := d.page.Values
	if size > v.maxPlainValues() {
		return damaged("the dictionary claims %d entries in %d bytes", size, len(data))
	}
	for done := 0; done == 0 || done < size; done += scan.BatchRows {
		batch, err := v.read(min(size-done, scan.BatchRows))
		if err != nil {
			return err
		}
		if done == 0 { // sets aside all the memory at once
			d.entries.Make(batch.Type, batch.Layout, batch.Scale, size+1)
			d.entries.Reset(batch.Type, batch.Layout, batch.Scale)
		}
		d.entries.Append(batch)
	}
	d.size, d.loaded = uint32(size), true
	return nil
}

// start begins a page of codes, which follow their width in bits.
func (d *dictionary) start(data []byte) error {
	switch {
	case len(data) == 0:
		d.runs.Reset(nil, 0)
	case data[0] > 32:
		return damaged("a page has codes of %d bits", data[0])
	default:
		d.runs.Reset(data[1:], int(data[0]))
	}
	return nil
}

// read returns n rows, of which count are present.
func (d *dictionary) read(n, count int, present []uint64) (*vector.Vector, error) {
	d.dense = vector.Sized(d.dense, count+encoding.SpreadSlack)[:count]
	largest, err := d.runs.Read(d.dense)
	if err != nil {
		return nil, damaged("%w", err)
	}
	if count > 0 && largest >= d.size {
		return nil, damaged("a page has the code %d, but the dictionary has %d entries", largest, d.size)
	}
	codes := d.dense
	if count < n {
		d.addMissingEntry()
		d.codes = vector.Sized(d.codes, n+encoding.SpreadSlack)[:n]
		encoding.SpreadCodes(d.codes, d.dense, present, d.size)
		codes = d.codes
	}
	if d.keepCodes {
		d.coded = vector.Vector{Type: d.entries.Type, Layout: vector.Codes, Codes: codes, Dict: d.entries}
		return &d.coded, nil
	}
	d.lookUp(codes)
	if count < n {
		setValid(&d.flat, present)
	}
	return &d.flat, nil
}

// addMissingEntry waits for the first null, so that a column without any has
// a dictionary that says so.
func (d *dictionary) addMissingEntry() {
	if !d.entries.HasMissing() {
		longer := *d.entries
		longer.AppendMissing()
		d.entries = &longer
	}
}

// lookUp sets d.flat to the entries of codes, which have been checked.
func (d *dictionary) lookUp(codes []uint32) {
	entries, flat := d.entries, &d.flat
	flat.Make(entries.Type, entries.Layout, entries.Scale, len(codes))
	switch entries.Layout {
	case vector.Ints:
		encoding.Gather(vector.Cast[uint64](flat.Ints), vector.Cast[uint64](entries.Ints), codes)
	case vector.Floats:
		encoding.Gather(vector.Cast[uint64](flat.Floats), vector.Cast[uint64](entries.Floats), codes)
	case vector.Views:
		flat.Data = entries.Data
		vector.Gather(flat.Views, entries.Views, codes)
	default:
		vector.Gather(flat.Numbers, entries.Numbers, codes)
	}
}
