//go:build !amd64 || purego

package codec

// snappyDecoder leaves every block to the library.
type snappyDecoder struct{}

func (*snappyDecoder) decode(_, _ []byte) bool { return false }
