// Package meta parses Parquet's footer and page headers, which are written in
// Thrift's compact protocol.
//
// Generated Thrift code allocates whatever a list's header claims, and builds
// an object for every field of every column chunk. This parser allocates only
// for bytes that it has seen, and parses a chunk when it is asked for.
package meta

import (
	"encoding/binary"
	"errors"
	"math"
)

// ErrTruncated means that the bytes end before the structure does.
var ErrTruncated = errors.New("it is cut off")

var errMalformed = errors.New("it is malformed")

// The compact protocol's types.
const (
	wireNone = iota // ends a struct; also marks a value as read
	wireTrue
	wireFalse
	wireByte
	wireInt16
	wireInt32
	wireInt64
	wireDouble
	wireBinary
	wireList
	wireSet
	wireMap
	wireStruct
	wireUUID
)

// maxNesting is several times the depth of any Parquet structure.
const maxNesting = 32

// thrift is a cursor before a value. Its first error sticks and ends all loops.
type thrift struct {
	data  []byte
	pos   int
	wire  byte // the type of the value at pos
	depth int
	err   error
}

func atStruct(data []byte) thrift { return thrift{data: data, wire: wireStruct} }

func (t *thrift) fail(err error) {
	if t.err == nil {
		t.err = err
	}
	t.pos = len(t.data)
}

func (t *thrift) require(ok bool) {
	if !ok {
		t.fail(errMalformed)
	}
}

func (t *thrift) take(n uint64) []byte {
	if n > uint64(len(t.data)-t.pos) {
		t.fail(ErrTruncated)
		return nil
	}
	t.pos += int(n)
	return t.data[t.pos-int(n) : t.pos]
}

func (t *thrift) byte() byte {
	if t.pos >= len(t.data) {
		t.fail(ErrTruncated)
		return 0
	}
	t.pos++
	return t.data[t.pos-1]
}

func (t *thrift) uvarint() uint64 {
	value, n := binary.Uvarint(t.data[t.pos:])
	if n == 0 {
		t.fail(ErrTruncated)
	} else if t.require(n > 0); n > 0 {
		t.pos += n
	}
	return value
}

func (t *thrift) varint() int64 {
	zigzag := t.uvarint()
	return int64(zigzag>>1) ^ -int64(zigzag&1)
}

// consume marks the value as read, and checks its type against a range.
func (t *thrift) consume(first, last byte) {
	t.require(t.wire >= first && t.wire <= last)
	t.wire = wireNone
}

func (t *thrift) bool() bool {
	value := t.wire == wireTrue
	t.consume(wireTrue, wireFalse)
	return value
}

func (t *thrift) int64() int64 {
	t.consume(wireInt16, wireInt64)
	return t.varint()
}

// size reads a 32-bit integer that may not be negative.
func (t *thrift) size() int {
	value := t.int64()
	t.require(value >= 0 && value <= math.MaxInt32)
	return int(value & math.MaxInt32)
}

func (t *thrift) bytes() []byte {
	t.consume(wireBinary, wireBinary)
	return t.take(t.uvarint())
}

// fields yields the id of each field of a struct, and skips those that the
// loop does not read. The loop must not be left early.
func (t *thrift) fields(yield func(id int) bool) {
	t.consume(wireStruct, wireStruct)
	t.depth++
	t.require(t.depth <= maxNesting)
	for id := 0; ; {
		header := t.byte()
		if header == wireNone {
			break
		}
		if id += int(header >> 4); header>>4 == 0 {
			id = int(t.varint())
		}
		t.wire = header & 15
		t.require(t.wire != wireNone)
		yield(id)
		t.skip()
	}
	t.depth--
}

// elements is fields for a list.
func (t *thrift) elements(yield func() bool) {
	t.consume(wireList, wireSet)
	header := t.byte()
	count := uint64(header >> 4)
	if count == 15 {
		count = t.uvarint()
	}
	for ; count > 0 && t.err == nil; count-- {
		t.element(header&15, yield)
	}
}

func (t *thrift) element(wire byte, yield func() bool) {
	t.depth++
	t.require(wire != wireNone && t.depth <= maxNesting)
	// Only a struct's booleans are held in their headers.
	t.wire = max(wire, wireByte)
	yield()
	t.skip()
	t.depth--
}

func unread() bool { return true }

// skip passes over the value, unless it has been read.
func (t *thrift) skip() {
	switch t.wire {
	case wireNone, wireTrue, wireFalse:
	case wireByte:
		t.byte()
	case wireInt16, wireInt32, wireInt64:
		t.uvarint()
	case wireDouble:
		t.take(8)
	case wireUUID:
		t.take(16)
	case wireBinary:
		t.bytes()
	case wireList, wireSet:
		t.elements(unread)
	case wireMap:
		t.skipMap()
	case wireStruct:
		t.fields(func(int) bool { return true })
	default:
		t.fail(errMalformed)
	}
	t.wire = wireNone
}

func (t *thrift) skipMap() {
	count := t.uvarint()
	if count == 0 {
		return
	}
	for types := t.byte(); count > 0 && t.err == nil; count-- {
		t.element(types>>4, unread)
		t.element(types&15, unread)
	}
}

// fieldSet records which fields of a struct were there.
type fieldSet uint64

func (s *fieldSet) add(id int) { *s |= 1 << uint(id) }

func (s fieldSet) has(ids ...int) bool {
	for _, id := range ids {
		if s>>id&1 == 0 {
			return false
		}
	}
	return true
}
