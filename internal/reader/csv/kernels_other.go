//go:build purego || !(amd64 || arm64)

package csv

func supported() []kernels { return []kernels{portable} }
