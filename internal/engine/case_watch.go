package engine

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/usage"
)

// smallResult is about as many groups as someone reads; among more, keys that
// differ by case are likely to be identifiers.
const smallResult = 1000

// caseWatch looks for keys of a small result that differ only by letter case.
type caseWatch struct {
	mu     sync.Mutex
	groups int
	keys   []string
}

func (c *caseWatch) watch(keys *key.Batch) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.groups += keys.Len(); c.groups > smallResult {
		c.keys = nil
		return
	}
	for i := range keys.Len() {
		c.keys = append(c.keys, key.String(keys.Bytes(i)))
	}
}

func (c *caseWatch) report(note func(string)) {
	slices.Sort(c.keys)
	seen := map[string]string{}
	for _, k := range c.keys {
		lower := strings.ToLower(k)
		if other, ok := seen[lower]; ok && other != k {
			note(fmt.Sprintf("the keys %s and %s differ only by letter case; group by lower(COLUMN) to count them together", usage.Quote(other), usage.Quote(k)))
			return
		}
		seen[lower] = k
	}
}
