package gunzip

import "encoding/binary"

const (
	lengthSymbols   = 288
	distanceSymbols = 32
)

// block reads the header of the next block.
func (r *Reader) block() error {
	const stored, fixed, dynamic = 0, 1, 2
	if r.final {
		return r.trailer()
	}
	r.final, r.step = r.take(1) == 1, (*Reader).inflate
	ok := false
	switch r.take(2) {
	case stored:
		r.take(r.count % 8)
		r.stored, r.step = int(r.take(16)), (*Reader).copyStored
		ok = r.take(16) == uint32(r.stored)^0xffff
	case fixed:
		ok = r.fixedCodes()
	case dynamic:
		ok = r.dynamicCodes()
	}
	if !ok {
		return errCorrupt
	}
	return nil
}

func (r *Reader) copyStored() error {
	r.putBack()
	// A byte beyond the input's end lets Read see that the stream is cut off.
	n := copy(r.window[r.written:windowSize], r.input[r.at:][:min(r.stored, max(r.left(), 1))])
	if r.at, r.written, r.stored = r.at+n, r.written+n, r.stored-n; r.stored == 0 {
		r.step = (*Reader).block
	}
	return nil
}

func (r *Reader) fixedCodes() bool {
	var lengths [lengthSymbols + distanceSymbols]uint8
	at := 0
	for _, run := range [][2]int{{144, 8}, {256, 9}, {280, 7}, {lengthSymbols, 8}, {len(lengths), 5}} {
		for ; at < run[0]; at++ {
			lengths[at] = uint8(run[1])
		}
	}
	return r.setCodes(lengths[:], lengthSymbols)
}

func (r *Reader) setCodes(lengths []uint8, split int) bool {
	return r.lengths.build(lengths[:split], lengthMeaning) && r.distances.build(lengths[split:], distanceMeaning)
}

// dynamicCodes reads a block's two codes, which are written in a third.
func (r *Reader) dynamicCodes() bool {
	split, distances, listed := int(r.take(5))+257, int(r.take(5))+1, r.take(4)+4
	var third [19]uint8
	for _, symbol := range []uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}[:listed] {
		third[symbol] = uint8(r.take(3))
	}
	if split > 286 || distances > 30 || !r.lengths.build(third[:], literalMeaning) {
		return false
	}
	lengths := make([]uint8, 0, lengthSymbols+distanceSymbols)
	for len(lengths) < split+distances {
		e := r.lengths[r.peek()%(1<<rootBits)]
		r.take(uint(e & 63))
		length, times := uint8(e>>16), uint32(1)
		switch {
		case e == invalid || length == 16 && len(lengths) == 0:
			return false
		case length == 16:
			length, times = lengths[len(lengths)-1], 3+r.take(2)
		case length == 17:
			length, times = 0, 3+r.take(3)
		case length == 18:
			length, times = 0, 11+r.take(7)
		}
		for range times {
			lengths = append(lengths, length)
		}
	}
	return len(lengths) == split+distances && r.setCodes(lengths, split)
}

// inflate decodes until the block ends, the input runs low or the window is full.
func (r *Reader) inflate() error {
	const root = 1 << rootBits
	bits, count, at, out := r.bits, r.count, r.at, r.written
	var err error
	limit := r.filled - 8
	if r.rawErr != nil {
		limit = r.filled + 8
	}
	for at <= limit && out < windowSize-windowMargin {
		bits |= binary.LittleEndian.Uint64(r.input[uint16(at):][:8]) << (count & 63)
		at, count = at+int(^count>>3&7), count|56
		e := r.lengths[bits%root]
		if e&isOther != 0 {
			if e = r.lengths.second(e, bits); e&isOther != 0 {
				bits, count, r.step = bits>>(e&63), count-uint(e&63), (*Reader).block
				if e>>16 != endOfBlock>>16 {
					err = errCorrupt
				}
				break
			}
		}
		length := e.value(bits)
		bits, count = bits>>(e&63), count-uint(e&63)
		if e&isLiteral != 0 {
			r.window[uint(out)%windowSize] = byte(e >> 16)
			out++
			continue
		}
		if e = r.distances[bits%root]; e&isOther != 0 {
			e = r.distances.second(e, bits)
		}
		distance := e.value(bits)
		bits, count = bits>>(e&63), count-uint(e&63)
		if e&isOther != 0 || out-distance < r.start {
			err = errCorrupt
			break
		}
		from, end := out-distance, out+length
		if distance >= 16 {
			for ; out < end; from, out = from+16, out+16 {
				word := *(*[16]byte)(r.window[uint(from)%windowSize:])
				*(*[16]byte)(r.window[uint(out)%windowSize:]) = word
			}
		}
		for ; out < end; from, out = from+1, out+1 {
			r.window[uint(out)%windowSize] = r.window[uint(from)%windowSize]
		}
		out = end
	}
	r.bits, r.count, r.at, r.written = bits, count, at, out
	return err
}
