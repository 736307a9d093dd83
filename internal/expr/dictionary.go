package expr

import "github.com/groupby-dev/groupby/internal/vector"

// maxInterned bounds the dictionary of a text column, and maxInternedBytes its
// text. More would save work only where values repeat very far apart.
const (
	maxInterned      = 1 << 16
	maxInternedBytes = 4 << 20
)

// perEntry runs a kernel of one operand on the entries of a dictionary, once
// each, in place of the rows.
type perEntry struct {
	kernel
	source  *vector.Vector // the dictionary
	results *vector.Vector // one for each entry seen so far
	faulty  bool           // only rows can be blamed, so an entry's fault sends us back to them

	inner        batch
	rows         []uint32
	operand, out vector.Vector
}

func (k *perEntry) apply(b *batch) *vector.Vector {
	in := b.args[0]
	if in.Layout != vector.Codes {
		return k.kernel.apply(b)
	}
	if in.Dict != k.source {
		k.source, k.results, k.faulty = in.Dict, new(vector.Vector), false
		k.extend()
	} else if !k.faulty && k.results.Len() < in.Dict.Len() {
		k.extend()
	}
	if k.faulty {
		b.args[0] = in.Flat(&k.operand)
		return k.kernel.apply(b)
	}
	k.out = vector.Vector{Type: k.results.Type, Layout: vector.Codes, Scale: k.results.Scale, Codes: in.Codes, Dict: k.results}
	return &k.out
}

// extend computes the results for the entries that have none yet.
func (k *perEntry) extend() {
	k.rows = vector.Span(k.rows, k.results.Len(), k.source.Len())
	k.operand.Take(k.source, k.rows)
	k.inner = batch{args: append(k.inner.args[:0], &k.operand), rows: len(k.rows)}
	added := k.kernel.apply(&k.inner).Flat(new(vector.Vector))
	k.faulty = len(k.inner.faults) > 0
	if !k.results.SameShape(added) {
		// Entries must not change under those who hold the dictionary.
		previous := k.results
		k.results = new(vector.Vector)
		k.results.Append(previous)
	}
	k.results.Append(added)
}

// interning gives text a dictionary, for the sake of a costly step after it.
type interning struct {
	dict  *vector.Vector
	codes map[string]uint32
	out   vector.Vector
}

func (k *interning) apply(b *batch) *vector.Vector {
	if k.dict == nil || k.dict.Len() > maxInterned || len(k.dict.Data) > maxInternedBytes {
		k.dict, k.codes = new(vector.Vector), map[string]uint32{}
		k.dict.AppendMissing()
	}
	in := b.args[0]
	k.out.Make(vector.Text, vector.Codes, 0, b.rows)
	k.out.Dict = k.dict
	for i := range k.out.Codes {
		text := in.Bytes(i)
		code, ok := k.codes[string(text)]
		if !ok {
			code = uint32(k.dict.Len())
			k.codes[string(text)] = code
			k.dict.AppendBytes(text)
		}
		k.out.Codes[i] = code
	}
	in.EachMissing(func(i int) { k.out.Codes[i] = 0 })
	return &k.out
}
