package strategy

import (
	"fmt"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"github.com/groupby-dev/groupby/internal/strategy/index"
)

// budget is the memory of a strategy that cannot spill.
type budget struct {
	config *Config
	used   atomic.Int64
}

// overhead is the memory for each byte in use: arrays grow by doubling, and the
// old one stays until it is collected.
const overhead = 2

// account is the part of a budget that one table holds.
type account struct {
	budget *budget
	held   atomic.Int64
}

// newTable returns a table whose Fold fails once the budget is spent.
func (b *budget) newTable(over index.Index) *Table {
	table := NewTable(b.config, over)
	table.account = &account{budget: b}
	return table
}

// hold records how many bytes the account's owner now has.
func (a *account) hold(bytes int) error {
	growth, limit := int64(bytes)-a.held.Swap(int64(bytes)), a.budget.config.TotalBytes
	if growth == 0 || overhead*a.budget.used.Add(growth) <= int64(limit) {
		return nil
	}
	return fmt.Errorf("the groups need over %s of memory, and this strategy cannot spill to disk; use --strategy auto, or raise --memory",
		humanize.Bytes(uint64(limit)))
}

// close gives back all that the account holds.
func (a *account) close() { a.budget.used.Add(-a.held.Swap(0)) }
