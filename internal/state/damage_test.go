package state

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// rawFrame is a frame with its payload decompressed.
type rawFrame struct {
	head
	payload []byte
}

func (b bench) content(path string) []byte {
	content, err := os.ReadFile(path)
	b.must(err)
	return content
}

func (b bench) json(h header) []byte {
	payload, err := json.Marshal(h)
	b.must(err)
	return payload
}

func (b bench) frames(path string) []rawFrame {
	content := b.content(path)
	states, err := scanStates(path, io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))))
	b.must(err)
	frames := []rawFrame{{head{kind: headerFrame}, b.json(states[0].header)}}
	for _, f := range states[0].frames {
		payload, err := new(payloadReader).read(&f)
		b.must(err)
		f.codec = stored
		frames = append(frames, rawFrame{f.head, payload})
	}
	return append(frames, rawFrame{head: head{kind: trailerFrame}})
}

// reframe returns a state of changed frames, with checksums that match.
func reframe(frames []rawFrame, change func(*rawFrame)) []byte {
	var state bytes.Buffer
	writer := newFrameWriter(&state)
	for _, f := range frames {
		f.payload = slices.Clone(f.payload)
		change(&f)
		_ = writer.write(f.head, f.payload) // to memory
	}
	return state.Bytes()
}

func TestEveryCutAndFlipIsRefused(t *testing.T) {
	b := newBench(t, "k", "count,distinct(j)")
	b.workers = 1
	whole := b.content(b.partial(table(6, 3)))
	refuse := func(content []byte) {
		t.Helper()
		path := b.file(content)
		if got, err := b.tryMerge(adding(path)); err == nil || got != "" || !strings.Contains(err.Error(), path[len(path)-8:]) {
			t.Fatalf("%d of %d bytes: got %q, %v", len(content), len(whole), got, err)
		}
	}
	for at := range whole {
		refuse(whole[:at])
		flipped := slices.Clone(whole)
		flipped[at] ^= 1 << (at % 8)
		refuse(flipped)
	}
	refuse(append(slices.Clone(whole), '\n'))

	// Whole frames that are lost or repeated break the chain.
	end := func(at int) int { return at + headSize + int(binary.LittleEndian.Uint32(whole[at+4:])) }
	second := end(preambleSize)
	refuse(slices.Concat(whole[:second], whole[end(second):]))
	refuse(slices.Concat(whole[:end(second)], whole[second:]))
}

// hostileSeeds are small states that have every kind of accumulator between them.
func hostileSeeds(t testing.TB) (seeds [][]rawFrame) {
	for _, aggregates := range []string{
		"sum(amt),share(wide),avg(amt/3)", "variance(wide),corr(amt,wide)", "distinct(tag),mode(tag)", "min(amt),max(day),min(tag),range(wide)",
		"approx_distinct(tag),approx_p95(amt)", "median(amt),p90(wide),p10(amt/3)", "arg_min(tag,amt),arg_max(amt,day)", "top(day,2),top(wide,2),top(tag,2)",
	} {
		b := newBench(t, "j,day(day)", aggregates)
		b.workers = 1
		seeds = append(seeds, b.frames(b.partial(slices.Repeat(table(15, 3), 2)[3:19])))
	}
	return seeds
}

// survive merges a state that may be anything. It must end in an error or in a
// result that is text, never in a panic.
func survive(b bench, state []byte, choice uint8) {
	path := b.file(state)
	defer func() { b.must(os.Remove(path)) }()
	b.workers, b.format = 1, []string{"csv", "json", "table", "parquet", "arrow"}[choice%5]
	b.shape.Rollup = choice&64 != 0
	c := call{way: Ways()[choice%3], add: []string{path}}
	result, err := b.tryMerge(c)
	if err == nil && choice%5 < 3 && !utf8.ValidString(result) {
		b.Errorf("the result is not UTF-8: %q", result)
	}
	if choice&128 != 0 {
		_ = b.open(c.less(path), func(m *Merge, way Way) error { return m.Save(b.Context(), way, b.resources(), []io.Writer{io.Discard}) })
	}
}

func TestChangedPayloadsWithMatchingChecksums(t *testing.T) {
	b, random := newBench(t, "", ""), rand.New(rand.NewPCG(1, 3))
	retype := func(payload []byte) []byte {
		h, err := parseHeader(payload)
		b.must(err)
		h.Observed[random.IntN(len(h.Observed))] = observed{[]string{typeNames[random.IntN(len(typeNames))]}, random.IntN(1 + random.IntN(40))}
		return b.json(h)
	}
	for _, frames := range hostileSeeds(t) {
		for round := range 400 {
			survive(b, reframe(frames, func(f *rawFrame) {
				if f.kind == headerFrame && round%2 == 0 {
					f.payload = retype(f.payload)
				}
				for i := random.IntN(3); i > 0 && f.kind == groupsFrame; i-- {
					f.payload[len(f.payload)-1-random.IntN(1+random.IntN(len(f.payload)))] = byte(random.Uint32() >> random.IntN(32))
				}
			}), uint8(random.Uint32()))
		}
	}
}

// FuzzMerge changes the header and one frame of a state, and repairs the checksums.
func FuzzMerge(f *testing.F) {
	seeds := hostileSeeds(f)
	for i, frames := range seeds {
		for target := 1; target < len(frames)-1; target++ {
			f.Add(uint8(i), uint8(target), uint8(37*i), frames[0].payload, frames[target].payload)
		}
	}
	base := newBench(f, "", "")
	f.Fuzz(func(t *testing.T, seed, target, choice uint8, header, groups []byte) {
		frames := slices.Clone(seeds[int(seed)%len(seeds)])
		frames[0].payload, frames[int(target)%len(frames)].payload = header, groups
		b := base
		b.TB = t
		survive(b, reframe(frames, func(*rawFrame) {}), choice)
	})
}
