package mem

import "golang.org/x/sys/unix"

// adviseHuge is only advice: a kernel that refuses it gives ordinary pages.
func adviseHuge(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
