package order

import (
	"math"
	"math/bits"
)

// cellBits is enough that evenly spread posts seldom share a cell.
const cellBits = 11

// A fence is some ascending words, its posts, among which others are placed.
type fence struct {
	posts [2 * maxRanges]uint64 // padded with the greatest word
	// The span of the posts is cut into cells; before has how many lie before each.
	low, high uint64
	shift     uint
	before    [1 << cellBits]uint8
	// crowd is the most posts in one cell.
	crowd int
}

// set takes one post or more, but fewer than maxRanges.
func (f *fence) set(posts []uint64) {
	for i := copy(f.posts[:], posts); i < len(f.posts); i++ {
		f.posts[i] = math.MaxUint64
	}
	f.low, f.high = posts[0], posts[len(posts)-1]
	f.shift = uint(max(bits.Len64(f.high-f.low)-cellBits, 0))
	passed := 0
	for cell := range f.before {
		f.before[cell] = uint8(passed)
		for passed < len(posts) && (posts[passed]-f.low)>>f.shift == uint64(cell) {
			passed++
		}
		f.crowd = max(f.crowd, passed-int(f.before[cell]))
	}
}

// search sets each place to how many posts are less than the word. Taking each
// step of the binary search for all words at once lets their loads overlap.
func (f *fence) search(words []uint64, places []uint8) {
	places = places[:len(words)]
	low, high, shift := f.low, f.high, f.shift&63
	for i, word := range words {
		_, under := bits.Sub64(word, low, 0)
		beyond, inside := bits.Sub64(word, high, 0)
		offset := (high + beyond&-inside - low) & (under - 1)
		places[i] = f.before[offset>>shift%(1<<cellBits)]
	}
	for step := 1 << (bits.Len(uint(f.crowd)) - 1); step > 0; step /= 2 {
		for i, word := range words {
			_, less := bits.Sub64(f.posts[uint(int(places[i])+step-1)%(2*maxRanges)], word, 0)
			places[i] += uint8(step) & -uint8(less)
		}
	}
}
