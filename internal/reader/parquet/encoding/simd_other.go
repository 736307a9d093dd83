//go:build !amd64 || purego

package encoding

func unpackGroups(dst []uint32, src []byte, width int) uint32 {
	return unpackPortable(dst, src, 0, width)
}
