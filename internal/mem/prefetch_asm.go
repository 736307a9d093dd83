//go:build (amd64 || arm64) && !purego

package mem

// prefetch asks for the first and the last byte of each row of size bytes.
//
//go:noescape
func prefetch(table *uint64, size int, rows []uint32)
