// Package mem allocates large pointer-free slices on huge pages, where the
// system has them: fewer page faults, and fewer TLB misses for random access.
package mem

import "unsafe"

// hugePage is the size of a huge page on amd64, and on arm64 with 4 KiB pages.
const hugePage = 2 << 20

// Make is make([]T, n).
func Make[T any](n int) []T {
	s := make([]T, n)
	var item T
	if size := uintptr(n) * unsafe.Sizeof(item); size >= hugePage {
		adviseHuge(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), size))
	}
	return s
}
