package meta

// Footer is a file's metadata.
type Footer struct {
	Schema    []Node
	Rows      int64
	RowGroups []RowGroup
	CreatedBy string
	// TypeOrdered says of each leaf whether its statistics follow its type's
	// own order. Old writers leave it empty.
	TypeOrdered []bool

	data   []byte
	chunks []uint32 // where each column chunk is described in data
}

// RowGroup is a run of rows, with a chunk for each leaf of the schema.
type RowGroup struct {
	Rows       int64
	Chunks     int
	firstChunk int
}

// Chunk describes the pages of one column in one row group.
type Chunk struct {
	Physical Physical
	Codec    int
	Values   int64
	// Offset and Size give the pages' place in the file.
	Offset, Size     int64
	UncompressedSize int64
	// Encrypted and Elsewhere (in another file) chunks have none of the above.
	Encrypted, Elsewhere bool
	Statistics           Statistics
}

// Statistics is what a writer says of a chunk. Absent values are nil, and
// absent counts negative.
type Statistics struct {
	Min, Max []byte
	// SignedMin and SignedMax are the older pair, found by comparing as signed.
	SignedMin, SignedMax []byte
	Nulls, NaNs          int64
}

// ParseFooter parses data, which is under 4 GiB and which the Footer keeps.
func ParseFooter(data []byte) (*Footer, error) {
	f, t := &Footer{data: data}, atStruct(data)
	var seen fieldSet
	for id := range t.fields {
		switch seen.add(id); id {
		case 2:
			for range t.elements {
				f.Schema = append(f.Schema, t.node())
			}
		case 3:
			f.Rows = t.int64()
		case 4:
			for range t.elements {
				f.RowGroups = append(f.RowGroups, f.rowGroup(&t))
			}
		case 6:
			f.CreatedBy = string(t.bytes())
		case 7:
			for range t.elements {
				f.TypeOrdered = append(f.TypeOrdered, t.isTypeOrder())
			}
		}
	}
	t.require(seen.has(2, 3, 4) && len(f.Schema) > 0)
	return f, t.err
}

func (f *Footer) rowGroup(t *thrift) RowGroup {
	group := RowGroup{Rows: -1, firstChunk: len(f.chunks)}
	for id := range t.fields {
		switch id {
		case 1:
			for range t.elements {
				f.chunks = append(f.chunks, uint32(t.pos))
				group.Chunks++
			}
		case 3:
			group.Rows = t.int64()
		}
	}
	t.require(group.Rows >= 0)
	return group
}

func (t *thrift) isTypeOrder() (is bool) {
	for id := range t.fields {
		is = id == 1
	}
	return is
}

// Chunk parses the description of a leaf's chunk in a row group.
func (f *Footer) Chunk(group, leaf int) (Chunk, error) {
	t := atStruct(f.data[f.chunks[f.RowGroups[group].firstChunk+leaf]:])
	chunk := Chunk{Statistics: Statistics{Nulls: -1, NaNs: -1}}
	var seen fieldSet
	for id := range t.fields {
		switch seen.add(id); id {
		case 1:
			chunk.Elsewhere = len(t.bytes()) > 0
		case 3:
			t.columnMetadata(&chunk)
		}
	}
	chunk.Encrypted = seen.has(8)
	t.require(seen.has(3) || chunk.Encrypted)
	return chunk, t.err
}

func (t *thrift) columnMetadata(chunk *Chunk) {
	var seen fieldSet
	var dictionaryOffset int64
	for id := range t.fields {
		switch seen.add(id); id {
		case 1:
			chunk.Physical = Physical(t.size())
		case 4:
			chunk.Codec = t.size()
		case 5:
			chunk.Values = t.int64()
		case 6:
			chunk.UncompressedSize = t.int64()
		case 7:
			chunk.Size = t.int64()
		case 9:
			chunk.Offset = t.int64()
		case 11:
			dictionaryOffset = t.int64()
		case 12:
			t.statistics(&chunk.Statistics)
		}
	}
	t.require(seen.has(1, 4, 5, 7, 9))
	// Some writers put 0 for "no dictionary".
	if dictionaryOffset > 0 && dictionaryOffset < chunk.Offset {
		chunk.Offset = dictionaryOffset
	}
}

func (t *thrift) statistics(s *Statistics) {
	for id := range t.fields {
		switch id {
		case 1:
			s.SignedMax = t.bytes()
		case 2:
			s.SignedMin = t.bytes()
		case 3:
			s.Nulls = t.int64()
		case 5:
			s.Max = t.bytes()
		case 6:
			s.Min = t.bytes()
		case 9:
			s.NaNs = t.int64()
		}
	}
}
