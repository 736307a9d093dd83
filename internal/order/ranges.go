package order

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sort"
	"sync/atomic"

	"github.com/groupby-dev/groupby/internal/block"
	"github.com/groupby-dev/groupby/internal/collate"
	"github.com/groupby-dev/groupby/internal/spill"
	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	maxRanges = block.Ways
	// maxRangeRows is where dividing a range again beats sorting it out of cache.
	maxRangeRows = 1 << 19
)

// keyRange is the rows between two borders, in a queue or held as they are.
type keyRange struct {
	queue *spill.Queue
	held  rows
	rows  atomic.Int64
}

func (r *keyRange) size() int64 {
	if r.queue == nil {
		return int64(r.held.size())
	}
	return r.queue.Size()
}

// division is a set of ranges and the borders between them.
type division struct {
	ranges []*keyRange
	// terms are as few of the first as it takes to tell the borders apart.
	terms   []collate.Term
	borders [][]byte // range i+1 starts at borders[i]
	// prefix starts every border, and words has the eight bytes after it of each.
	prefix []byte
	words  fence
	// wholes has the borders as whole numbers, if they are such.
	wholes *fence
}

// divide returns at most n ranges that share a sample, of a row or more, evenly.
func divide(config *Config, sample rows, n int) *division {
	var keys collate.Sorter
	sorted := keys.Order(config.Terms, sample)
	n = max(min(n, len(sorted)), 2)
	d := new(division)
	var places []uint32
	for i := range n {
		d.ranges, places = append(d.ranges, &keyRange{queue: config.Pool.NewQueue()}), append(places, sorted[i*len(sorted)/n])
	}
	firsts := vector.TakeAll(nil, sample, places)
	d.setBorders(config.Terms, firsts)
	for d.prefix = d.borders[0]; !bytes.HasPrefix(d.borders[n-2], d.prefix); {
		d.prefix = d.prefix[:len(d.prefix)-1]
	}
	var words []uint64
	for _, border := range d.borders {
		words = append(words, collate.Word(border, len(d.prefix)))
	}
	d.words.set(words)
	if words, ok := keys.Wholes(d.terms, firsts); ok && words[1] > 0 {
		for i := range words {
			words[i]-- // a row that equals a border belongs after it
		}
		d.wholes = new(fence)
		d.wholes.set(words[1:])
	}
	return d
}

// setBorders takes the first row of each range.
func (d *division) setBorders(terms []collate.Term, firsts rows) {
	var keys collate.Sorter
	for used, distinct := 1, false; used <= len(terms) && !distinct; used++ {
		d.terms, d.borders, distinct = terms[:used], nil, true
		keys.Encode(d.terms, firsts, firsts.len())
		for i := 1; i < firsts.len(); i++ {
			d.borders = append(d.borders, slices.Clone(keys.Key(i)))
			distinct = distinct && !bytes.Equal(keys.Key(i), keys.Key(i-1))
		}
	}
}

// settle returns the range of a sort key, given what search made of its word.
func (d *division) settle(key []byte, word uint64, below uint8) uint8 {
	if len(d.prefix) > 0 {
		if order := bytes.Compare(key[:min(len(key), len(d.prefix))], d.prefix); order != 0 {
			return uint8(max(order, 0) * len(d.borders))
		}
	}
	if d.words.posts[below] != word {
		return below
	}
	tied := d.borders[below:]
	return below + uint8(sort.Search(len(tied), func(i int) bool {
		return d.words.posts[int(below)+i] != word || bytes.Compare(tied[i], key) > 0
	}))
}

// router sends one worker's rows to their ranges.
type router struct {
	scatterer block.Scatterer
	words     []uint64
	routes    []uint8
}

// route must be followed by scatterer.Flush before it is given another division.
func (r *router) route(config *Config, d *division, keys *collate.Sorter, columns []*vector.Vector) error {
	r.routes = vector.Sized(r.routes[:0], columns[0].Len())
	if !r.findWholes(d, keys, columns) {
		r.find(d, keys, columns)
	}
	r.scatterer.Limit = config.WorkerBytes / 8
	r.scatterer.Send = func(to uint8, packed []byte, rows int) error {
		d.ranges[to].rows.Add(int64(rows))
		_, err := d.ranges[to].queue.Add(packed)
		return err
	}
	return r.scatterer.Add(0, columns, r.routes)
}

func (r *router) findWholes(d *division, keys *collate.Sorter, columns []*vector.Vector) bool {
	if d.wholes == nil {
		return false
	}
	words, ok := keys.Wholes(d.terms, columns)
	if ok {
		d.wholes.search(words, r.routes)
	}
	return ok
}

func (r *router) find(d *division, keys *collate.Sorter, columns []*vector.Vector) {
	keys.Encode(d.terms, columns, len(r.routes))
	r.words = vector.Sized(r.words[:0], len(r.routes))
	for row := range r.words {
		r.words[row] = collate.Word(keys.Key(row), len(d.prefix))
	}
	d.words.search(r.words, r.routes)
	for row, word := range r.words {
		if below := r.routes[row]; len(d.prefix) > 0 || d.words.posts[below] == word {
			r.routes[row] = d.settle(keys.Key(row), word, below)
		}
	}
}

// loader reads ranges back for one worker.
type loader struct {
	reader  spill.Reader
	decoder block.Decoder
	loaded  rows
}

func (l *loader) each(r *keyRange, visit func(columns []*vector.Vector) error) error {
	return l.reader.Each(r.queue, func(packed []byte) error {
		_, columns := l.decoder.Decode(packed)
		return visit(columns)
	})
}

// load returns the ranges' rows, which last until the next call, and empties them.
func (l *loader) load(ranges []*keyRange) (rows, error) {
	if ranges[0].queue == nil {
		return ranges[0].held, nil
	}
	l.loaded.clear()
	for _, r := range ranges {
		err := l.each(r, func(columns []*vector.Vector) error {
			l.loaded.append(columns)
			return nil
		})
		if r.queue.Release(); err != nil {
			return nil, err
		}
	}
	return l.loaded, nil
}

// subdivide returns a range as ranges that are small enough to sort.
func (w *worker) subdivide(ctx context.Context, config *Config, r *keyRange) ([]*keyRange, error) {
	// A row takes about this much to unpack, sort and format, beside thrice its packed size.
	const rowBytes = 160
	count := int(r.rows.Load())
	excess := max(count/maxRangeRows, (rowBytes*count+3*int(r.queue.Size()))/config.WorkerBytes)
	if excess == 0 || count < 4 {
		return []*keyRange{r}, ctx.Err()
	}
	ways := min(4*excess, maxRanges)
	sample, err := w.sampleOf(r, max(count/(32*ways), 2))
	if err != nil {
		return nil, err
	}
	divided := divide(config, sample, ways)
	err = w.each(r, func(columns []*vector.Vector) error {
		return errors.Join(ctx.Err(), w.route(config, divided, &w.keys, columns))
	})
	if err := errors.Join(err, w.scatterer.Flush()); err != nil {
		return nil, err
	}
	r.queue.Release()
	var parts []*keyRange
	for _, part := range divided.ranges {
		smaller, err := w.subdivide(ctx, config, part)
		if err != nil {
			return nil, err
		}
		parts = append(parts, smaller...)
	}
	return parts, nil
}

// sampleOf returns every stride-th row of a range.
func (l *loader) sampleOf(r *keyRange, stride int) (sample rows, err error) {
	var chosen []uint32
	var taken []*vector.Vector
	next := 0
	err = l.each(r, func(columns []*vector.Vector) error {
		for chosen = chosen[:0]; next < columns[0].Len(); next += stride {
			chosen = append(chosen, uint32(next))
		}
		next -= columns[0].Len()
		taken = vector.TakeAll(taken, columns, chosen)
		sample.append(taken)
		return nil
	})
	return sample, err
}
