package output

import (
	"bufio"
	"encoding/binary"
	"io"

	"github.com/klauspost/compress/s2"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

const parquetMagic = "PAR1"

// Values of parquet.thrift's enums.
const (
	typeBoolean, typeInt32, typeInt64, typeFloat, typeDouble, typeByteArray, typeFixed = 0, 1, 2, 4, 5, 6, 7

	convertedUTF8, convertedDecimal, convertedDate, convertedTimestampMicros = 0, 5, 6, 10

	logicalString, logicalDecimal, logicalDate, logicalTime, logicalTimestamp = 1, 5, 6, 7, 8

	unitMicros, unitNanos                          = 2, 3
	encodingPlain, encodingRLE, encodingDictionary = 0, 3, 8
	pageData, pageDictionary                       = 0, 2
	repetitionOptional, codecSnappy                = 1, 1
)

// parquetFile writes its own headers and footer. Linking arrow-go's writer
// would add a millisecond and several MiB to every run.
type parquetFile struct {
	buffered *bufio.Writer // keeps its first error, so only Flush needs checking
	at       int
	columns  []declared
	groups   [][]byte
	rows     int
}

func newParquetFile(w io.Writer) *parquetFile {
	return &parquetFile{buffered: bufio.NewWriterSize(w, 1<<16)}
}

func (f *parquetFile) put(pieces ...[]byte) (err error) {
	for _, piece := range pieces {
		_, err = f.buffered.Write(piece)
		f.at += len(piece)
	}
	return err
}

func (f *parquetFile) begin(columns []declared) error {
	f.columns = columns
	return f.put([]byte(parquetMagic))
}

func physicalType(column *declared) int {
	switch column.storage {
	case asBool:
		return typeBoolean
	case asInt64, asTime, asTimestamp:
		return typeInt64
	case asDecimal:
		return typeFixed
	case asFloat32:
		return typeFloat
	case asFloat64:
		return typeDouble
	case asDate:
		return typeInt32
	}
	return typeByteArray
}

// schemaElement gives the logical type and, for older readers, the converted one.
func schemaElement(column *declared) []byte {
	element := thrift{}.int32(1, physicalType(column))
	if column.storage == asDecimal {
		element = element.int32(2, column.width())
	}
	element = element.int32(3, repetitionOptional).text(4, column.Name)
	unit := byte(unitMicros)
	if column.scale == nanoseconds {
		unit = unitNanos
	}
	clock := thrift{}.flag(1, column.Type == vector.Instant).child(2, thrift{}.child(unit, thrift{}))
	var logical thrift
	switch column.storage {
	case asBool, asInt64, asFloat32, asFloat64:
		return element.end()
	case asDecimal:
		element = element.int32(6, convertedDecimal).int32(7, column.scale).int32(8, exact.MaxDigits)
		logical = logical.child(logicalDecimal, thrift{}.int32(1, column.scale).int32(2, exact.MaxDigits))
	case asDate:
		element, logical = element.int32(6, convertedDate), logical.child(logicalDate, thrift{})
	case asTime:
		logical = logical.child(logicalTime, clock)
	case asTimestamp:
		if logical = logical.child(logicalTimestamp, clock); unit == unitMicros && column.Type == vector.Instant {
			element = element.int32(6, convertedTimestampMicros)
		}
	default:
		element, logical = element.int32(6, convertedUTF8), logical.child(logicalString, thrift{})
	}
	return element.child(10, logical).end()
}

func (f *parquetFile) end() error {
	schema := [][]byte{thrift{}.text(4, "schema").int32(5, len(f.columns)).end()}
	for i := range f.columns {
		schema = append(schema, schemaElement(&f.columns[i]))
	}
	footer := thrift{}.int32(1, 2).list(2, thriftStruct, schema...).int64(3, f.rows).
		list(4, thriftStruct, f.groups...).text(6, "groupby version 1").end()
	if err := f.put(footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))), []byte(parquetMagic)); err != nil {
		return err
	}
	return f.buffered.Flush()
}

// parquetGroup encodes a row group as a column chunk for each column.
type parquetGroup struct {
	file    *parquetFile
	chunks  []columnChunk
	encoder pageEncoder
}

func (f *parquetFile) newGroupEncoder() groupEncoder { return &parquetGroup{file: f} }

func (g *parquetGroup) encodeColumn(i int, values *stored) error {
	if i == len(g.chunks) {
		g.chunks = append(g.chunks, columnChunk{})
	}
	return g.encoder.encode(&g.chunks[i], values)
}

func (g *parquetGroup) write(rows int) error {
	var chunks [][]byte
	plainSize := 0
	for i := range g.chunks {
		chunk, size, err := g.file.writeChunk(&g.chunks[i], &g.file.columns[i], rows)
		if err != nil {
			return err
		}
		chunks, plainSize = append(chunks, chunk), plainSize+size
	}
	group := thrift{}.list(1, thriftStruct, chunks...).int64(2, plainSize).int64(3, rows)
	g.file.groups, g.file.rows = append(g.file.groups, group.end()), g.file.rows+rows
	return nil
}

// writeChunk returns what the footer says of the chunk, and its size uncompressed.
func (f *parquetFile) writeChunk(chunk *columnChunk, column *declared, rows int) (about []byte, plainSize int, err error) {
	writePage := func(kind int, packed []byte, size int, field byte, details thrift) {
		header := thrift{}.int32(1, kind).int32(2, size).int32(3, len(packed)).child(field, details).end()
		plainSize, err = plainSize+len(header)+size, f.put(header, packed)
	}
	start, encoding, encodings := f.at, encodingPlain, [][]byte{thriftInt(encodingPlain), thriftInt(encodingRLE)}
	if chunk.entries > 0 {
		writePage(pageDictionary, s2.EncodeSnappy(nil, chunk.dictionary), len(chunk.dictionary), 7, thrift{}.int32(1, chunk.entries).int32(2, encodingPlain))
		encoding, encodings = encodingDictionary, append(encodings, thriftInt(encodingDictionary))
	}
	dataStart := f.at
	for _, p := range chunk.pages {
		writePage(pageData, chunk.packed[p.start:p.end], p.plainSize, 5, thrift{}.int32(1, p.rows).int32(2, encoding).int32(3, encodingRLE).int32(4, encodingRLE))
	}
	meta := thrift{}.int32(1, physicalType(column)).list(2, thriftInt32, encodings...).list(3, thriftBinary, thriftText(column.Name)).
		int32(4, codecSnappy).int64(5, rows).int64(6, plainSize).int64(7, f.at-start).int64(9, dataStart)
	if chunk.entries > 0 {
		meta = meta.int64(11, start)
	}
	return thrift{}.int64(2, 0).child(3, meta.child(12, thrift{}.int64(3, chunk.missing))).end(), plainSize, err
}
