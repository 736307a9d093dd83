package output

import "encoding/binary"

// thrift builds a struct in Thrift's compact protocol, as Parquet's headers and
// footer are written. Fields are added in the order of their numbers, which are
// those of parquet.thrift and never more than 15 apart.
type thrift struct {
	data []byte
	last byte
}

// The protocol's types.
const (
	thriftTrue   = 1
	thriftFalse  = 2
	thriftInt32  = 5
	thriftInt64  = 6
	thriftBinary = 8
	thriftList   = 9
	thriftStruct = 12
)

func (t thrift) field(number, kind byte, value []byte) thrift {
	return thrift{append(append(t.data, (number-t.last)<<4|kind), value...), number}
}

func thriftInt(value int) []byte { return binary.AppendVarint(nil, int64(value)) }

func thriftText(text string) []byte {
	return append(binary.AppendUvarint(nil, uint64(len(text))), text...)
}

func (t thrift) int32(number byte, value int) thrift {
	return t.field(number, thriftInt32, thriftInt(value))
}
func (t thrift) int64(number byte, value int) thrift {
	return t.field(number, thriftInt64, thriftInt(value))
}
func (t thrift) text(number byte, text string) thrift {
	return t.field(number, thriftBinary, thriftText(text))
}
func (t thrift) child(number byte, child thrift) thrift {
	return t.field(number, thriftStruct, child.end())
}

func (t thrift) flag(number byte, set bool) thrift {
	if set {
		return t.field(number, thriftTrue, nil)
	}
	return t.field(number, thriftFalse, nil)
}

func (t thrift) list(number, kind byte, items ...[]byte) thrift {
	const long = 15
	if t = t.field(number, thriftList, []byte{byte(min(len(items), long))<<4 | kind}); len(items) >= long {
		t.data = binary.AppendUvarint(t.data, uint64(len(items)))
	}
	for _, item := range items {
		t.data = append(t.data, item...)
	}
	return t
}

func (t thrift) end() []byte { return append(t.data, 0) }
