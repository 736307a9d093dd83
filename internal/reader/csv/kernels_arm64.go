//go:build !purego

package csv

// supported returns the kernels that this processor can run, best first.
func supported() []kernels {
	neon := portable
	neon.name, neon.scan = "neon", classifier(classifyNEON).scan
	return []kernels{neon, portable}
}

//go:noescape
func classifyNEON(text []byte, separator byte, out *maskGroup) bool
