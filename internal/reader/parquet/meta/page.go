package meta

// PageKind is what a page holds.
type PageKind int

// The kinds of page that hold values, by their numbers in the format.
const (
	DataPage       PageKind = 0
	DictionaryPage PageKind = 2
	DataPageV2     PageKind = 3
)

// Encoding is how a page's values or levels are laid out.
type Encoding int

// The encodings, by their numbers in the format.
const (
	Plain                Encoding = 0
	PlainDictionary      Encoding = 2
	RLE                  Encoding = 3
	BitPacked            Encoding = 4
	DeltaBinaryPacked    Encoding = 5
	DeltaLengthByteArray Encoding = 6
	DeltaByteArray       Encoding = 7
	RLEDictionary        Encoding = 8
	ByteStreamSplit      Encoding = 9
	ALP                  Encoding = 10
)

// Page is a page's header. No size or count in it is negative.
type Page struct {
	Kind                   PageKind
	Size, UncompressedSize int // of the body, which follows the header
	HasChecksum            bool
	Checksum               uint32
	Values                 int // nulls included
	Encoding               Encoding

	LevelEncoding Encoding // of a DataPage

	// A DataPageV2 starts with its levels, which are never compressed.
	RepetitionSize, DefinitionSize int
	Uncompressed                   bool
}

// ParsePage parses the header at the start of data, and returns its length.
func ParsePage(data []byte) (page Page, length int, err error) {
	t := atStruct(data)
	var seen fieldSet
	for id := range t.fields {
		switch seen.add(id); id {
		case 1:
			page.Kind = PageKind(t.size())
		case 2:
			page.UncompressedSize = t.size()
		case 3:
			page.Size = t.size()
		case 4:
			page.HasChecksum, page.Checksum = true, uint32(t.int64())
		case 5, 7:
			t.pageV1(&page, id == 5)
		case 8:
			t.pageV2(&page)
		}
	}
	t.require(seen.has(1, 2, 3) && seen.has(5) == (page.Kind == DataPage) &&
		seen.has(7) == (page.Kind == DictionaryPage) && seen.has(8) == (page.Kind == DataPageV2))
	return page, t.pos, t.err
}

func (t *thrift) pageV1(page *Page, hasLevels bool) {
	var seen fieldSet
	for id := range t.fields {
		switch seen.add(id); {
		case id == 1:
			page.Values = t.size()
		case id == 2:
			page.Encoding = Encoding(t.size())
		case id == 3 && hasLevels:
			page.LevelEncoding = Encoding(t.size())
		}
	}
	t.require(seen.has(1, 2))
}

func (t *thrift) pageV2(page *Page) {
	var seen fieldSet
	for id := range t.fields {
		switch seen.add(id); id {
		case 1:
			page.Values = t.size()
		case 4:
			page.Encoding = Encoding(t.size())
		case 5:
			page.DefinitionSize = t.size()
		case 6:
			page.RepetitionSize = t.size()
		case 7:
			page.Uncompressed = !t.bool()
		}
	}
	t.require(seen.has(1, 4, 5, 6))
}
