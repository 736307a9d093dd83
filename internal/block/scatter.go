package block

import "github.com/groupby-dev/groupby/internal/vector"

// Ways is how many destinations a Scatterer has.
const Ways = 256

// maxStaged, in bytes, gives each destination blocks of about a hundred rows,
// which nearly hides the cost of a block. More would leave the processor's cache.
const maxStaged = 1 << 20

// A Scatterer gathers one worker's rows, each bound for one of 256
// destinations, and sends them on as a block for each.
type Scatterer struct {
	// Send takes a block, which lasts only until it returns.
	Send func(to uint8, block []byte, rows int) error
	// Limit is about the most bytes to hold back.
	Limit int

	tag     int
	columns []*vector.Vector
	routes  []uint8
	order   []uint32
	encoder Encoder
}

// Add copies the rows of flat columns; row i goes to routes[i].
func (s *Scatterer) Add(tag int, columns []*vector.Vector, routes []uint8) error {
	if tag != s.tag || !Joinable(s.columns, columns) {
		if err := s.Flush(); err != nil {
			return err
		}
	}
	s.tag, s.columns = tag, vector.AppendAll(s.columns, columns)
	size := 0
	for _, column := range s.columns {
		size += column.Size()
	}
	if s.routes = append(s.routes, routes...); size >= min(maxStaged, s.Limit) {
		return s.Flush()
	}
	return nil
}

// Joinable reports whether the rows of columns can join those kept and still mean the same.
func Joinable(kept, columns []*vector.Vector) bool {
	if len(columns) != len(kept) {
		return false
	}
	for i, column := range columns {
		if held := kept[i]; held.Type != column.Type || (held.Layout == vector.Views) != (column.Layout == vector.Views) {
			return false
		}
	}
	return true
}

// Flush sends all rows that are held.
func (s *Scatterer) Flush() error {
	if len(s.routes) == 0 {
		return nil
	}
	var ends [Ways]uint32
	s.order = SortByRoute(s.order, s.routes, &ends)
	start := uint32(0)
	for to, end := range ends {
		if rows := s.order[start:end]; len(rows) > 0 {
			if err := s.Send(uint8(to), s.encoder.Encode(s.tag, s.columns, rows), len(rows)); err != nil {
				return err
			}
		}
		start = end
	}
	s.routes = s.routes[:0]
	for _, column := range s.columns {
		column.Reset(column.Type, column.Layout, column.Scale)
	}
	return nil
}

// SortByRoute returns the row numbers ordered by route, in the memory of
// order, and sets the zeroed ends to where each route's rows end.
func SortByRoute(order []uint32, routes []uint8, ends *[Ways]uint32) []uint32 {
	order = vector.Sized(order[:0], len(routes))
	for _, to := range routes {
		ends[to]++
	}
	total := uint32(0)
	for to, count := range ends {
		ends[to], total = total, total+count
	}
	for row, to := range routes {
		order[ends[to]] = uint32(row)
		ends[to]++
	}
	return order
}
