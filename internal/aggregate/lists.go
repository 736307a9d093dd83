package aggregate

import "github.com/groupby-dev/groupby/internal/vector"

// span is one group's stretch of a lists' items: 2^class of them, or none at class 0.
type span struct {
	start int
	count int32 // how many are in use; its owner's to keep
	class uint8
}

// lists gives each group a stretch of one flat slice, which can be exchanged
// for a larger one. Stretches that are given up serve other groups.
type lists[T any] struct {
	spans []span
	items []T
	free  [32][]int
}

func (l *lists[T]) resize(groups int) {
	if l.spans = resized(l.spans, groups, span{}); groups == 0 {
		l.items = l.items[:0]
		for class := range l.free {
			l.free[class] = l.free[class][:0]
		}
	}
}

// room returns all of a span's items.
func (l *lists[T]) room(s *span) []T { return l.items[s.start:][:1<<s.class&^1] }

// enlarge gives a span a zeroed stretch of a larger class. It returns the old
// one, which is good until the next call.
func (l *lists[T]) enlarge(s *span, class uint8) (old []T) {
	if old = l.room(s); s.class > 0 {
		l.free[s.class] = append(l.free[s.class], s.start)
	}
	if free := l.free[class]; len(free) > 0 {
		s.start, l.free[class] = free[len(free)-1], free[:len(free)-1]
	} else {
		s.start = len(l.items)
		l.items = vector.Sized(l.items, s.start+1<<class)
	}
	s.class = class
	clear(l.room(s))
	return old
}

// push adds an item after those in use.
func (l *lists[T]) push(s *span, item T) {
	if int(s.count) == len(l.room(s)) {
		old := l.enlarge(s, s.class+1)
		copy(l.room(s), old)
	}
	l.room(s)[s.count] = item
	s.count++
}

func (l *lists[T]) used(id uint32) []T { return l.room(&l.spans[id])[:l.spans[id].count] }
