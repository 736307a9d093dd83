//go:build !(amd64 || arm64) || purego

package mem

func prefetch(*uint64, int, []uint32) {}
