package key

import "testing"

func TestKeysFromOutside(t *testing.T) {
	for key, parts := range map[string]int{
		"a": 1, "é": 1, "\xff": 1, "a\xfeb": 2, "\xff\xfe": 2, "a rather long one\xfeé\xfe\xff": 3,
		"a\xff": -1, "\xc3": -1, "a rather\x80long": -1, "\xc3\xfe\xa9": -1,
	} {
		var b Batch
		b.AppendBytes([]byte(key))
		for n := range 4 {
			if b.IsValid(n) != (n == parts) {
				t.Errorf("%q as %d parts: valid is %v", key, n, n != parts)
			}
		}
	}
}
