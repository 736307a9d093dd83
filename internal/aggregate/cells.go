package aggregate

import "github.com/groupby-dev/groupby/internal/vector"

// cells is the fixed-size state of a Set's sums and extremes, with all of one
// group's words side by side. In a table too large for the cache, a row then
// costs one miss, however many aggregates there are.
type cells struct {
	words  []uint64
	blank  []uint64 // a new group's words
	groups int
}

// celled is an accumulator that keeps state in its Set's cells.
type celled interface{ attach(c *cells) }

func (c *cells) stride() int { return len(c.blank) }

// at returns the words from a place in the first group on.
func (c *cells) at(offset int) []uint64 { return c.words[offset:] }

// add gives every group more words, and returns their place.
func (c *cells) add(width int, fill uint64) (offset int) {
	offset = c.stride()
	c.blank = resized(c.blank, offset+width, fill)
	c.words = vector.Sized(c.words, c.groups*c.stride())
	words, blank := c.words, c.blank
	for id := c.groups - 1; id >= 0; id-- {
		group := words[id*len(blank):][:len(blank)]
		for i := len(group) - 1; i >= offset; i-- {
			group[i] = fill
		}
		for i := offset - 1; i >= 0; i-- {
			group[i] = words[id*offset+i]
		}
	}
	return offset
}

func (c *cells) resize(groups int) {
	if c.groups = groups; groups == 0 {
		c.words, c.blank = c.words[:0], c.blank[:0]
	}
	old := len(c.words)
	c.words = vector.Sized(c.words, groups*c.stride())
	added := c.words[old:]
	for done := copy(added, c.blank); done < len(added); {
		done += copy(added[done:], added[:done])
	}
}
