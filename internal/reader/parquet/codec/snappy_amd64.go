//go:build !purego

package codec

import (
	"math"

	"golang.org/x/sys/cpu"
)

const (
	// snappySlack is how far the assembly may read and write beyond the ends.
	snappySlack = 128
	// snappyMove is how many bytes are moved for any short literal or copy.
	snappyMove = 32
)

// snappyDecoder is made for columns, which compress to a few bytes a tag in no
// predictable order. The library's decoder branches on each tag's kind; this
// one treats literals and copies alike, through tables indexed by the tag.
type snappyDecoder struct {
	// A copy's offset is the bytes after its tag, & offsetMask, | offsetHigh.
	offsetMask, offsetHigh [256]uint32
	// A tag needs more than one move if its offset is below minOffset.
	minOffset [256]uint32
	length    [256]uint32
}

func (s *snappyDecoder) fillTables() {
	for tag := range uint32(256) {
		length := tag>>2 + 1
		switch tag & 3 {
		case 1:
			length = tag>>2&7 + 4
			s.offsetMask[tag], s.offsetHigh[tag], s.minOffset[tag] = 0xff, tag>>5<<8, length
		case 2:
			s.offsetMask[tag], s.minOffset[tag] = 0xffff, length
		}
		if s.length[tag] = length; length > snappyMove || tag&3 == 3 {
			s.minOffset[tag] = math.MaxUint32
		}
	}
}

// decode reports whether it could fill dst from tags. It declines what is
// damaged, and copies from over 64 KiB back, which few encoders make.
func (s *snappyDecoder) decode(dst, tags []byte) bool {
	if !cpu.X86.HasAVX2 || min(cap(dst)-len(dst), cap(tags)-len(tags)) < snappySlack {
		return false
	}
	if s.length[0] == 0 {
		s.fillTables()
	}
	return decodeSnappyAVX2(s, dst, tags)
}

//go:noescape
func decodeSnappyAVX2(s *snappyDecoder, dst, tags []byte) bool
