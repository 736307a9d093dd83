package strategy

import (
	"strings"

	"github.com/groupby-dev/groupby/internal/strategy/index"
	"github.com/groupby-dev/groupby/internal/usage"
)

// Recipe is a strategy that users can name.
type Recipe struct {
	Name        string
	What        string
	Wins, Loses string
	New         func(*Config) Strategy
}

// Catalog lists the strategies, the default first.
func Catalog() []Recipe {
	return []Recipe{
		{
			Name: "auto", New: NewAuto,
			What:  "a direct or hash table for each worker, then 256 buckets as the groups grow",
			Wins:  "when you do not know the data, or the groups may not fit in memory",
			Loses: "little, to a strategy chosen for the data",
		},
		{
			Name: "sorted-array", New: newSortedArray,
			What:  "sorts the rows by key, then folds each run",
			Wins:  "when the rows are nearly in key order already",
			Loses: "on shuffled rows, however few the keys",
		},
		{
			Name: "hash-map", New: localTables(tableOver[index.Hash], mergePairs),
			What:  "open addressing with linear probing",
			Wins:  "with any kind of key, while the table fits in cache",
			Loses: "with millions of keys: it misses the cache, and the last merge is serial",
		},
		{
			Name: "lookup-table", New: localTables(lookupTable, mergePairs),
			What:  "an array indexed by a whole-number key of small range",
			Wins:  "with dense integers, above all from Parquet",
			Loses: "with sparse numbers; it refuses text and several keys",
		},
		{
			Name: "hamt", New: localTables(tableOver[index.HAMT], mergePairs),
			What:  "a hash array mapped trie: bitmap nodes, and no rehash",
			Wins:  "when the table must grow without a pause",
			Loses: "to hash-map, by a cache miss for each level",
		},
		{
			Name: "tree", New: localTables(tableOver[index.Tree], mergePairs),
			What:  "a B-tree",
			Wins:  "when keys come in clusters, or their hashes collide",
			Loses: "on shuffled keys, by a search at each level",
		},
		{
			Name: "skip-list", New: localTables(tableOver[index.SkipList], mergePairs),
			What:  "a skip list",
			Wins:  "only with a handful of keys",
			Loses: "with many keys, by a cache miss for nearly every link",
		},
		{
			Name: "trie", New: localTables(tableOver[index.Trie], mergePairs),
			What:  "a byte trie, with nodes only where keys part",
			Wins:  "with keys that differ in few bytes, such as codes and paths",
			Loses: "with many random keys",
		},
		{
			Name: "local-merge", New: localTables(tableOver[index.Hash], mergeIntoLargest),
			What:  "a table for each worker, merged one by one into the largest",
			Wins:  "with few keys, where the merge is nothing",
			Loses: "with many keys and workers, since one worker does all the merging",
		},
		{
			Name: "partitioning", New: newPartitioning,
			What:  "rows are scattered by key hash, and each worker aggregates the keys that it owns",
			Wins:  "with many even keys: each is held once, and there is no merge",
			Loses: "with few keys, or a heavy one that loads its owner",
		},
		{
			Name: "partition-scan", New: newPartitionScan,
			What:  "every worker sees every batch and keeps its own keys",
			Wins:  "with many even keys and few workers",
			Loses: "with many workers, since each looks at every row",
		},
		{
			Name: "radix", New: newRadix,
			What:  "a bounded table for each worker, flushed to radix partitions that merge in parallel",
			Wins:  "with many keys, some of them frequent; it spills to disk",
			Loses: "when the keys only just overflow the table, or never repeat",
		},
		{
			Name: "range-merge", New: localTables(tableOver[index.Hash], mergeRanges),
			What:  "equal-sized worker tables, merged in parallel by slot range",
			Wins:  "with many keys that repeat in each worker's rows",
			Loses: "in memory, since every table grows to the size of the largest",
		},
		{
			Name: "ordered-merge", New: localTables(tableOver[index.RobinHood], mergeOrdered),
			What:  "Robin Hood tables, kept in hash order and merged k-way",
			Wins:  "when merging is most of the work: it needs no probing",
			Loses: "when inserting is, since a new key moves its neighbours",
		},
		{
			Name: "shared-mutex", New: newSharedMutex,
			What:  "one table for all workers, under one lock",
			Wins:  "when reading takes far longer than grouping",
			Loses: "whenever grouping matters, since one worker does it at a time",
		},
		{
			Name: "shared-sharded", New: newSharedSharded,
			What:  "one table for all workers in 256 shards, with a lock for each",
			Wins:  "with many keys: each is held once, and there is no merge",
			Loses: "with few keys, or a heavy one, whose shards workers queue for",
		},
		{
			Name: "shared-spin", New: sharedIndex(index.Spin),
			What:  "one index for all workers, with a spin lock for each cell",
			Wins:  "with many long keys, which workers seldom want at once",
			Loses: "with few keys, or a heavy one, whose cells workers fight for",
		},
		{
			Name: "shared-lock-free", New: sharedIndex(index.LockFree),
			What:  "one index for all workers, filled by compare-and-swap",
			Wins:  "when all workers see the same keys: finding one writes nothing",
			Loses: "when most keys are new, since all workers wait while it grows",
		},
		{
			Name: "shared-local", New: sharedIndex(index.Try),
			What:  "a shared index, and a table for each worker that takes what it finds locked or far away",
			Wins:  "with a few heavy keys among many rare ones",
			Loses: "with even keys, which are looked up twice",
		},
		{
			Name: "two-level", New: newTwoLevel,
			What:  "256 tables for each worker, merged by bucket in parallel",
			Wins:  "with many keys and many workers",
			Loses: "with few keys, where dividing the rows buys nothing",
		},
		{
			Name: "salted", New: newSalted,
			What:  "partitioning that spreads heavy keys over several workers, and merges them again",
			Wins:  "over partitioning, when a few keys hold much of the input",
			Loses: "with even keys, where counting them buys nothing",
		},
	}
}

// Find returns the strategy of that name.
func Find(name string) (Recipe, error) {
	var names []string
	for _, recipe := range Catalog() {
		if recipe.Name == name {
			return recipe, nil
		}
		names = append(names, recipe.Name)
	}
	return Recipe{}, usage.Errorf("no strategy %s%s\nthe strategies are: %s", usage.Quote(name), usage.Suggest(name, names), strings.Join(names, ", "))
}
