package parquet

import (
	"encoding/binary"
	"hash/crc32"
	"maps"
	"slices"
	"strings"
	"testing"
)

// field is a value in Thrift's compact protocol.
type field struct {
	wire  byte
	bytes []byte
}

type fields map[int]field

func intField[T int | int32 | int64](n T) field { return field{6, binary.AppendVarint(nil, int64(n))} }

func binaryField(s string) field {
	return field{8, append(binary.AppendUvarint(nil, uint64(len(s))), s...)}
}

func listField(structs ...fields) field {
	out := binary.AppendUvarint([]byte{0xfc}, uint64(len(structs)))
	for _, s := range structs {
		out = append(out, s.field().bytes...)
	}
	return field{9, out}
}

func (s fields) field() field {
	var out []byte
	for _, id := range slices.Sorted(maps.Keys(s)) {
		out = append(binary.AppendVarint(append(out, s[id].wire), int64(id)), s[id].bytes...)
	}
	return field{12, append(out, 0)}
}

// handmade is a file of one optional column, with what arrow-go does not write.
type handmade struct {
	groups     []int64
	pages      []byte // of every row group
	codec      int
	length     int // makes it a fixed-length array, not an INT32
	converted  int
	statistics fields
	footer     fields // overrides
}

func (h handmade) bytes() []byte {
	var groups []fields
	var total int64
	physical := intField(1)
	if h.length > 0 {
		physical = intField(7)
	}
	for _, rows := range h.groups {
		chunk := fields{1: physical, 4: intField(h.codec), 5: intField(rows), 7: intField(len(h.pages)), 9: intField(4), 12: h.statistics.field()}
		groups, total = append(groups, fields{1: listField(fields{3: chunk.field()}), 3: intField(rows)}), total+rows
	}
	leaf := fields{1: physical, 2: intField(h.length), 3: intField(1), 4: binaryField("v")}
	if h.converted != 0 {
		leaf[6] = intField(h.converted)
	}
	footer := fields{2: listField(fields{4: binaryField("schema"), 5: intField(1)}, leaf), 3: intField(total), 4: listField(groups...)}
	maps.Copy(footer, h.footer)
	encoded := footer.field().bytes
	return slices.Concat([]byte(magic), h.pages, encoded, binary.LittleEndian.AppendUint32(nil, uint32(len(encoded))), []byte(magic))
}

// dataPage returns a page of plain values, with the given header fields as well.
func dataPage(values, levelEncoding int, body string, extra fields) []byte {
	header := fields{
		1: intField(0), 2: intField(len(body)), 3: intField(len(body)),
		5: fields{1: intField(values), 2: intField(0), 3: intField(levelEncoding)}.field(),
	}
	maps.Copy(header, extra)
	return append(header.field().bytes, body...)
}

func TestHandmadeFiles(t *testing.T) {
	const values = "\x07\x00\x00\x00\x08\x00\x00\x00"
	const body = "\x02\x00\x00\x00\x03\x03" + values // the levels 1, 1, 0
	const rows = "7 8 " + null
	three, good := []int64{3}, dataPage(3, 3, body, nil)
	const prefixes, suffixes = "\x80\x01\x04\x02\x00\x02\x00\x00\x00\x00", "\x80\x01\x04\x02\x04\x01\x00\x00\x00\x00abc"
	deltas := dataPage(3, 3, body[:6]+prefixes+suffixes, fields{5: fields{1: intField(3), 2: intField(7), 3: intField(3)}.field()})
	sum := int32(crc32.ChecksumIEEE([]byte(body)))
	nested := slices.Repeat([]fields{{4: binaryField("s"), 5: intField(1)}}, 1000)
	for name, c := range map[string]struct {
		file handmade
		want string // the rows, or part of the error
	}{
		"good checksum":     {handmade{groups: three, pages: dataPage(3, 3, body, fields{4: intField(sum)})}, rows},
		"bad checksum":      {handmade{groups: three, pages: dataPage(3, 3, body, fields{4: intField(sum ^ 1)})}, "checksum"},
		"bit-packed levels": {handmade{groups: three, pages: dataPage(3, 4, "\xc0"+values, nil)}, rows},
		"long header":       {handmade{groups: three, pages: dataPage(3, 3, body, fields{20: binaryField(strings.Repeat("x", 1e5))})}, rows},
		"long footer":       {handmade{groups: three, pages: good, footer: fields{6: binaryField(strings.Repeat("x", 1e5))}}, rows},
		"empty page":        {handmade{groups: three, pages: append(dataPage(0, 3, "", nil), good...)}, rows},
		"fixed deltas":      {handmade{groups: three, length: 2, pages: deltas}, "ab ac " + null},
		"deltas too short":  {handmade{groups: three, length: 3, pages: deltas}, "2 bytes in place of 3"},
		"no total":          {handmade{groups: three, pages: good, footer: fields{3: intField(0)}}, rows},
		"wrong total":       {handmade{groups: three, pages: good, footer: fields{3: intField(6)}}, "claims 6 rows"},
		"too few values":    {handmade{groups: []int64{4}, pages: good}, "fewer values"},
		"too many values":   {handmade{groups: []int64{2}, pages: good}, "more values"},
		"short page":        {handmade{groups: three, pages: dataPage(3, 3, body[:len(body)-1], nil)}, "ends before"},
		"huge page":         {handmade{groups: three, codec: 4, pages: dataPage(3, 3, body, fields{2: intField(20 << 20)})}, "claims to hold"},
		"LZO":               {handmade{groups: three, codec: 3, pages: good}, "LZO"},
		"time out of range": {handmade{groups: three, converted: 7, pages: dataPage(3, 3, body[:len(body)-1]+"\x7f", nil)}, "time of day"},
		"text in integers":  {handmade{groups: three, converted: 19, pages: good}, "does not define"},
		"deep schema":       {handmade{footer: fields{2: listField(nested...)}}, "nested over 200"},
		"huge list":         {handmade{footer: fields{4: {9, []byte("\xfc\xff\xff\xff\xff\x07")}}}, "footer cannot be read"},
		"deep footer":       {handmade{footer: fields{20: {12, slices.Repeat([]byte{0x1c}, 1e4)}}}, "malformed"},
	} {
		printed, err := readFile(new(Decoder), c.file.bytes(), false)
		got := strings.Join(printed, " ")
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
