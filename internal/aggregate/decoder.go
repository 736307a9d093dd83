package aggregate

import "encoding/binary"

// decoder reads exported state. Past a fault it returns zeros and sets failed,
// so callers check once.
type decoder struct {
	rest   []byte
	failed bool
}

func (d *decoder) more() bool { return len(d.rest) > 0 && !d.failed }

func (d *decoder) bytes(n int) []byte {
	if n < 0 || n > len(d.rest) {
		d.failed = true
		return nil
	}
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) varint() int64 {
	value, n := binary.Varint(d.rest)
	if n <= 0 {
		d.failed = true
		return 0
	}
	d.rest = d.rest[n:]
	return value
}
