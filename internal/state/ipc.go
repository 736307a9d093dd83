package state

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	flatbuffers "github.com/google/flatbuffers/go"
)

// Arrow's reader allocates by the lengths that it reads and follows nested
// fields without end. Running out of memory or stack cannot be recovered from,
// so it is shown only messages that have none of the parts that could cause it.

var errIPC = errors.New("a frame is not a plain Arrow stream of the query's columns")

// Places in the vtables of Arrow's Message.fbs and Schema.fbs.
const (
	messageHeader, messageMetadata = 8, 12
	schemaFields, schemaMetadata   = 6, 8
	fieldType, fieldDictionary     = 8, 12
	fieldChildren, fieldMetadata   = 14, 16
	batchCompression               = 10
)

// plainTypes are the tags of Int, FloatingPoint, Binary, Decimal and FixedSizeBinary.
var plainTypes = []byte{2, 3, 4, 7, 15}

// readBatch returns the record batch of a stream, which it borrows from.
func readBatch(stream []byte, columns int) (arrow.RecordBatch, error) {
	split, ok := splitMessages(stream, columns)
	if !ok {
		return nil, errIPC
	}
	reader, err := ipc.NewReaderFromMessageReader(&split)
	if err != nil {
		return nil, errIPC
	}
	if !reader.Next() || !reader.Schema().IsNativeEndian() {
		return nil, errIPC
	}
	return reader.RecordBatch(), nil
}

// splitMessages returns the schema and the batch, if both are safe to parse.
func splitMessages(stream []byte, columns int) (split messages, ok bool) {
	// Flatbuffers panic on an offset out of bounds, as do the slices here.
	defer func() { ok = recover() == nil && ok }()
	schema, rest := cutMetadata(stream)
	batch, body := cutMetadata(rest)
	split = messages{
		ipc.NewMessage(memory.NewBufferBytes(schema), memory.NewBufferBytes(nil)),
		ipc.NewMessage(memory.NewBufferBytes(batch), memory.NewBufferBytes(slices.Clip(body))),
	}
	schemaHeader, plainSchema := headerOf(schema)
	batchHeader, plainBatch := headerOf(batch)
	return split, split[0].Type() == ipc.MessageSchema && plainSchema && hasPlainFields(schemaHeader, columns) &&
		split[1].Type() == ipc.MessageRecordBatch && plainBatch && batchHeader.Offset(batchCompression) == 0
}

// cutMetadata passes over a message's marker and length.
func cutMetadata(stream []byte) (metadata, rest []byte) {
	end := 8 + int(binary.LittleEndian.Uint32(stream[4:]))
	return stream[8:end:end], stream[end:]
}

func headerOf(metadata []byte) (header flatbuffers.Table, plain bool) {
	message := flatbuffers.Table{Bytes: metadata, Pos: flatbuffers.GetUOffsetT(metadata)}
	at := flatbuffers.UOffsetT(message.Offset(messageHeader))
	message.Union(&header, at)
	return header, at != 0 && lengthAt(message, messageMetadata) == 0
}

func lengthAt(table flatbuffers.Table, place flatbuffers.VOffsetT) int {
	if at := table.Offset(place); at != 0 {
		return table.VectorLen(flatbuffers.UOffsetT(at))
	}
	return 0
}

func hasPlainFields(schema flatbuffers.Table, columns int) bool {
	if lengthAt(schema, schemaFields) != columns || lengthAt(schema, schemaMetadata) != 0 {
		return false
	}
	fields := schema.Vector(flatbuffers.UOffsetT(schema.Offset(schemaFields)))
	for i := range flatbuffers.UOffsetT(columns) {
		field := flatbuffers.Table{Bytes: schema.Bytes, Pos: schema.Indirect(fields + 4*i)}
		if !slices.Contains(plainTypes, field.GetByteSlot(fieldType, 0)) || field.Offset(fieldDictionary) != 0 ||
			lengthAt(field, fieldChildren) != 0 || lengthAt(field, fieldMetadata) != 0 {
			return false
		}
	}
	return true
}

// messages is an ipc.MessageReader over memory that the collector frees.
type messages []*ipc.Message

func (m *messages) Message() (*ipc.Message, error) {
	if len(*m) == 0 {
		return nil, io.EOF
	}
	next := (*m)[0]
	*m = (*m)[1:]
	return next, nil
}

func (*messages) Retain()  {}
func (*messages) Release() {}
