package output

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"io"

	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	parquetMagic = "PAR1"
	noFieldID    = -1
)

// parquetFile leaves page headers and the footer to arrow-go. The pages are
// our own, since its column writers encode one row group at a time.
type parquetFile struct {
	buffered *bufio.Writer // keeps its first error, so only Flush needs checking
	sink     countingWriter
	footer   *metadata.FileMetaDataBuilder
	groups   int
}

func newParquetFile(w io.Writer) *parquetFile {
	buffered := bufio.NewWriterSize(w, 1<<16)
	return &parquetFile{buffered: buffered, sink: countingWriter{w: buffered}}
}

func (f *parquetFile) begin(columns []declared) (err error) {
	fields := make(schema.FieldList, len(columns))
	for i := range columns {
		logical, physical := parquetType(&columns[i])
		fields[i], err = schema.NewPrimitiveNodeLogical(columns[i].Name, parquet.Repetitions.Optional, logical, physical, columns[i].width(), noFieldID)
		if err != nil {
			return err
		}
	}
	root, err := schema.NewGroupNode("schema", parquet.Repetitions.Required, fields, noFieldID)
	if err != nil {
		return err
	}
	properties := parquet.NewWriterProperties(parquet.WithCompression(compress.Codecs.Snappy), parquet.WithCreatedBy("groupby version 1"))
	f.footer = metadata.NewFileMetadataBuilder(schema.NewSchema(root), properties, nil)
	_, err = f.sink.Write([]byte(parquetMagic))
	return err
}

func parquetType(column *declared) (schema.LogicalType, parquet.Type) {
	unit := schema.TimeUnitMicros
	if column.scale == nanoseconds {
		unit = schema.TimeUnitNanos
	}
	switch column.storage {
	case asBool:
		return schema.NoLogicalType{}, parquet.Types.Boolean
	case asInt64:
		return schema.NoLogicalType{}, parquet.Types.Int64
	case asDecimal:
		return schema.NewDecimalLogicalType(exact.MaxDigits, int32(column.scale)), parquet.Types.FixedLenByteArray
	case asFloat32:
		return schema.NoLogicalType{}, parquet.Types.Float
	case asFloat64:
		return schema.NoLogicalType{}, parquet.Types.Double
	case asDate:
		return schema.DateLogicalType{}, parquet.Types.Int32
	case asTime:
		return schema.NewTimeLogicalType(false, unit), parquet.Types.Int64
	case asTimestamp:
		return schema.NewTimestampLogicalType(column.Type == vector.Instant, unit), parquet.Types.Int64
	}
	return schema.StringLogicalType{}, parquet.Types.ByteArray
}

func (f *parquetFile) end() error {
	footer, err := f.footer.Finish()
	if err != nil {
		return err
	}
	start := f.sink.written
	if _, err = footer.WriteTo(&f.sink, nil); err == nil {
		_, err = f.sink.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(f.sink.written-start)), parquetMagic...))
	}
	return cmp.Or(f.buffered.Flush(), err)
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
	f := g.file
	group := f.footer.AppendRowGroup()
	group.SetNumRows(rows)
	for i := range g.chunks {
		if err := f.writeChunk(&g.chunks[i], group.NextColumnChunk()); err != nil {
			return cmp.Or(f.sink.err, err)
		}
	}
	f.groups++
	return group.Finish(0, int16(f.groups-1))
}

func (f *parquetFile) writeChunk(chunk *columnChunk, about *metadata.ColumnChunkMetaDataBuilder) error {
	// The two ordinals matter only to encryption.
	pages, err := file.NewPageWriter(&f.sink, compress.Codecs.Snappy, compress.DefaultCompressionLevel, about, 0, 0, nil, false, nil, nil)
	if err != nil {
		return err
	}
	encoding := parquet.Encodings.Plain
	if chunk.entries > 0 {
		page := file.NewDictionaryPage(memory.NewBufferBytes(chunk.dictionary), int32(chunk.entries), encoding)
		if _, err := pages.WriteDictionaryPage(page); err != nil {
			return err
		}
		encoding = parquet.Encodings.RLEDict
	}
	for _, p := range chunk.pages {
		page := file.NewDataPageV1(memory.NewBufferBytes(chunk.packed[p.start:p.end]), int32(p.rows),
			encoding, parquet.Encodings.RLE, parquet.Encodings.RLE, int32(p.plainSize))
		if _, err := pages.WriteDataPage(page); err != nil {
			return err
		}
	}
	about.SetStats(metadata.EncodedStatistics{HasNullCount: true, NullCount: int64(chunk.missing)})
	return pages.Close(chunk.entries > 0, false)
}
