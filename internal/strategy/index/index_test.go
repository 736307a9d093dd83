package index

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/groupby-dev/groupby/internal/key"
)

// hashes has the real hash, and worse ones that end in long chains, deep nodes and the table's edges.
var hashes = map[string]func(uint64) uint64{
	"real":      func(hash uint64) uint64 { return hash },
	"top bits":  func(hash uint64) uint64 { return hash >> 58 << 58 },
	"last slot": func(uint64) uint64 { return 1<<64 - 1 },
}

func batchOf(texts []string, rehash func(uint64) uint64) *key.Batch {
	keys := new(key.Batch)
	for _, text := range texts {
		keys.AppendBytes([]byte(text))
	}
	keys.Hash()
	for i, hash := range keys.Hashes {
		keys.Hashes[i] = rehash(hash)
	}
	return keys
}

// awkwardText gives keys that are prefixes of one another, end in zeros, and lie
// on both sides of the lengths that a rank and a view hold.
func awkwardText(random *rand.Rand) string {
	text := strings.Repeat("p", []int{0, 6, 10, 40}[random.IntN(4)])
	for range random.IntN(5) {
		text += []string{"\x00", "a", "p", "\xff"}[random.IntN(4)]
	}
	return text
}

func smallInteger(random *rand.Rand) string {
	return strconv.Itoa((random.IntN(1<<random.IntN(10)) + 1) * (200*random.IntN(2) - 100))
}

func randomTexts(random *rand.Rand, text func(*rand.Rand) string) []string {
	texts := make([]string, random.IntN(120))
	for i := range texts {
		texts[i] = text(random)
	}
	return texts
}

// numbering is the plain map that an index must agree with.
type numbering map[string]uint32

func (n numbering) check(t *testing.T, texts []string, ids []uint32, held *key.Batch) {
	t.Helper()
	for i, text := range texts {
		if id, ok := n[text]; ok && id != ids[i] {
			t.Fatalf("%q has number %d, and had %d", text, ids[i], id)
		}
		if n[text] = ids[i]; string(held.Bytes(int(ids[i]))) != text {
			t.Fatalf("%q has the number of %q", text, held.Bytes(int(ids[i])))
		}
	}
}

func fill(t *testing.T, x Index, random *rand.Rand, text func(*rand.Rand) string, rehash func(uint64) uint64) {
	t.Helper()
	want := numbering{}
	for range 30 {
		texts := randomTexts(random, text)
		ids := make([]uint32, len(texts))
		if err := x.Assign(batchOf(texts, rehash), ids); err != nil {
			t.Fatal(err)
		}
		want.check(t, texts, ids, x.Keys())
	}
	if x.Keys().Len() != len(want) {
		t.Fatalf("%d keys, want %d", x.Keys().Len(), len(want))
	}
}

func TestIndexesAgreeWithAMap(t *testing.T) {
	for name, rehash := range hashes {
		for _, x := range []Index{new(Hash), new(RobinHood), new(HAMT), new(Sorted), new(Tree), new(SkipList), new(Trie), new(Lookup)} {
			t.Run(fmt.Sprintf("%T/%s", x, name), func(t *testing.T) {
				random := rand.New(rand.NewPCG(3, 4))
				if _, ok := x.(*Lookup); !ok {
					fill(t, x, random, awkwardText, rehash)
					x.Reset()
				}
				for range 2 {
					fill(t, x, random, smallInteger, rehash)
					x.Reset()
				}
			})
		}
	}
}

func TestRangesHoldEachKeyOnce(t *testing.T) {
	type ranged interface {
		Index
		InRange(ids []uint32, part, parts int) []uint32
	}
	for name, rehash := range hashes {
		for _, x := range []ranged{new(Hash), new(RobinHood)} {
			fill(t, x, rand.New(rand.NewPCG(5, 6)), awkwardText, rehash)
			for _, parts := range []int{1, 2, 7, 100, 20_000} {
				var ids []uint32
				for part := range parts {
					ids = x.InRange(ids, part, parts)
				}
				found := len(ids)
				if slices.Sort(ids); found != x.Keys().Len() || len(slices.Compact(ids)) != found {
					t.Errorf("%T, %s: %d ranges hold %d of %d keys, or some twice", x, name, parts, found, x.Keys().Len())
				}
			}
		}
	}
}

func TestRunsNumbersNeighbours(t *testing.T) {
	ids := make([]uint32, 6)
	keys := batchOf([]string{"", "", "a", "a long key, no. 1", "a long key, no. 1", "a long key, no. 2"}, hashes["real"])
	if err := new(Runs).Assign(keys, ids); err != nil || !slices.Equal(ids, []uint32{0, 0, 1, 2, 2, 3}) {
		t.Errorf("got %v, %v", ids, err)
	}
}

func TestLookupTakesOnlyPlainNumbersOfSmallRange(t *testing.T) {
	for list, fits := range map[string]bool{
		"-32768,65535,0,\xff,": true, "20241231,20240101": true, "-999999999999999999": true, "-1,16777214": true,
		"-1,16777215": false, "0,9000000,-9000000": false, "1000000000000000000": false,
		"007": false, "-0": false, "+7": false, "-+7": false, "7.0": false, "1_0": false, "-": false, "1\xfe2": false,
	} {
		texts := strings.Split(list, ",")
		err := new(Lookup).Assign(batchOf(texts, hashes["real"]), make([]uint32, len(texts)))
		if fits && err != nil || !fits && !errors.Is(err, errNotLookup) {
			t.Errorf("%q: got %v", texts, err)
		}
	}
}

func TestSharedGivesAllWorkersOneNumbering(t *testing.T) {
	for name, rehash := range hashes {
		for _, protocol := range []Protocol{LockFree, Spin} {
			t.Run(fmt.Sprintf("%d/%s", protocol, name), func(t *testing.T) {
				var shared Shared
				var texts [4][]string
				var ids [4][]uint32
				var workers sync.WaitGroup
				for w := range texts {
					workers.Go(func() {
						random := rand.New(rand.NewPCG(7, uint64(w/2))) // pairs race for the same keys
						for range 12 {
							batch := randomTexts(random, awkwardText)
							numbers := make([]uint32, len(batch))
							if err := shared.Assign(protocol, batchOf(batch, rehash), numbers); err != nil {
								t.Error(err)
							}
							texts[w], ids[w] = append(texts[w], batch...), append(ids[w], numbers...)
						}
					})
				}
				workers.Wait()
				want := numbering{}
				want.check(t, slices.Concat(texts[:]...), slices.Concat(ids[:]...), shared.Keys())
				if used := shared.InRange(nil, 0, 1); len(used) != len(want) {
					t.Errorf("%d numbers in use, want %d", len(used), len(want))
				}
			})
		}
	}
}

func TestTryRefusesALockedCellAndALongProbe(t *testing.T) {
	var shared Shared
	keys, ids := batchOf(strings.Split("abcdefghij", ""), hashes["last slot"]), make([]uint32, 10)
	if err := shared.Assign(Try, keys, ids); err != nil || slices.Index(ids, Refused) != longProbe {
		t.Fatalf("got %v, %v", ids, err)
	}
	lock(shared.cell(keys.Hashes[0]+2), true)
	if err := shared.Assign(Try, keys, ids); err != nil || slices.Index(ids, Refused) != 2 {
		t.Fatalf("behind a locked cell: got %v, %v", ids, err)
	}
}
