package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"time"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"
	"github.com/google/uuid"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// sample is a type of column, and a source of its values.
type sample struct {
	name     string
	want     vector.Type
	physical pq.Type
	logical  schema.LogicalType
	length   int
	// write writes a value for each seed, and returns how they should print.
	write writeFunc
}

type writeFunc func(w file.ColumnChunkWriter, seeds []uint64, levels []int16) ([]string, error)

func writing[T any](draw func(r *rand.Rand) (stored T, printed string)) writeFunc {
	return func(w file.ColumnChunkWriter, seeds []uint64, levels []int16) ([]string, error) {
		stored, printed := make([]T, len(seeds)), make([]string, len(seeds))
		for i, seed := range seeds {
			stored[i], printed[i] = draw(rand.New(rand.NewPCG(seed, seed)))
		}
		_, err := w.(interface {
			WriteBatch(values []T, definitions, repetitions []int16) (int64, error)
		}).WriteBatch(stored, levels, nil)
		return printed, err
	}
}

func anyInt64(r *rand.Rand) int64 { return int64(r.Uint64()) >> r.IntN(64) }

func anyInt32(r *rand.Rand) int32 { return int32(r.Uint32()) >> r.IntN(32) }

func anyFloat(r *rand.Rand) float64 {
	if r.IntN(8) == 0 {
		return []float64{math.NaN(), math.Inf(1), r.NormFloat64()}[r.IntN(3)]
	}
	return float64(r.IntN(1e6)-5e5) / 100
}

func anyText(r *rand.Rand) string {
	return "a common prefix that is quite long, to share"[:r.IntN(45)>>r.IntN(4)] + []string{"", "x", "é", "日本"}[r.IntN(4)]
}

// printDecimal is the oracle for decimals.
func printDecimal(coef *big.Int, scale int) string {
	value := new(big.Rat).SetFrac(coef, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil))
	text := strings.TrimSuffix(strings.TrimRight(value.FloatString(scale), "0"), ".")
	if len(strings.TrimLeft(strings.Replace(text, ".", "", 1), "-0")) > exact.MaxDigits {
		nearest, _ := value.Float64()
		return printFloat(nearest, 64)
	}
	return text
}

func printFloat(f float64, bits int) string { return string(exact.AppendFloat(nil, f, bits)) }

// anyDecimal draws a two's complement number of up to the given bits.
func anyDecimal(r *rand.Rand, length, bits, scale int) ([]byte, string) {
	coef := new(big.Int)
	for range r.IntN(bits) {
		coef.SetBit(coef.Lsh(coef, 1), 0, r.UintN(2))
	}
	stored := coef.FillBytes(make([]byte, length))
	if r.IntN(2) == 0 {
		coef.Not(coef)
		for i := range stored {
			stored[i] = ^stored[i]
		}
	}
	return stored, printDecimal(coef, scale)
}

func fixedDecimal(length, bits, scale int) sample {
	return sample{
		fmt.Sprintf("decimal of %d bits in %d bytes", bits, length), vector.Decimal, pq.Types.FixedLenByteArray,
		schema.NewDecimalLogicalType(int32(2*length), int32(scale)), length,
		writing(func(r *rand.Rand) (pq.FixedLenByteArray, string) { return anyDecimal(r, length, bits, scale) }),
	}
}

const isoTime = "2006-01-02T15:04:05.999999999"

func int96Sample(lastYear int) sample {
	return sample{fmt.Sprint("int96 to ", lastYear), vector.Timestamp, pq.Types.Int96, nil, 0, writing(func(r *rand.Rand) (stored pq.Int96, _ string) {
		day, nanos := time.Date(1900+r.IntN(lastYear-1899), 1, 1+r.IntN(365), 0, 0, 0, 0, time.UTC), r.Int64N(86400e9)
		binary.LittleEndian.PutUint64(stored[:], uint64(nanos))
		binary.LittleEndian.PutUint32(stored[8:], uint32(day.Unix()/86400+2440588))
		return stored, day.Add(time.Duration(nanos)).Format(isoTime)
	})}
}

func numberSamples() []sample {
	types := pq.Types
	return []sample{
		{"bool", vector.Bool, types.Boolean, nil, 0, writing(func(r *rand.Rand) (bool, string) { v := r.IntN(2) == 0; return v, fmt.Sprint(v) })},
		{"int32", vector.Integer, types.Int32, nil, 0, writing(func(r *rand.Rand) (int32, string) { v := anyInt32(r); return v, fmt.Sprint(v) })},
		{"int64", vector.Integer, types.Int64, nil, 0, writing(func(r *rand.Rand) (int64, string) { v := anyInt64(r); return v, fmt.Sprint(v) })},
		{"uint32", vector.Integer, types.Int32, schema.NewIntLogicalType(32, false), 0, writing(func(r *rand.Rand) (int32, string) {
			v := anyInt32(r)
			return v, fmt.Sprint(uint32(v))
		})},
		{"uint64", vector.Integer, types.Int64, schema.NewIntLogicalType(64, false), 0, writing(func(r *rand.Rand) (int64, string) {
			v := anyInt64(r)
			return v, fmt.Sprint(uint64(v))
		})},
		{"float", vector.Float32, types.Float, nil, 0, writing(func(r *rand.Rand) (float32, string) {
			v := float32(anyFloat(r))
			return v, printFloat(float64(v), 32)
		})},
		{"double", vector.Float64, types.Double, nil, 0, writing(func(r *rand.Rand) (float64, string) { v := anyFloat(r); return v, printFloat(v, 64) })},
		{"half", vector.Float32, types.FixedLenByteArray, schema.Float16LogicalType{}, 2, writing(func(r *rand.Rand) (pq.FixedLenByteArray, string) {
			i := r.IntN(7)
			half := [...]uint16{0, 0x3c00, 0xc100, 1, 0x7bff, 0xfc00, 0x7e00}[i]
			return binary.LittleEndian.AppendUint16(nil, half), printFloat([...]float64{0, 1, -2.5, 0x1p-24, 65504, math.Inf(-1), math.NaN()}[i], 32)
		})},
		{"decimal64", vector.Decimal, types.Int64, schema.NewDecimalLogicalType(18, 4), 0, writing(func(r *rand.Rand) (int64, string) {
			v := anyInt64(r) / 10
			return v, printDecimal(big.NewInt(v), 4)
		})},
		{"decimal array", vector.Decimal, types.ByteArray, schema.NewDecimalLogicalType(30, 3), 0, writing(func(r *rand.Rand) (pq.ByteArray, string) {
			length := 1 + r.IntN(9)
			return anyDecimal(r, length, 8*length, 3)
		})},
		fixedDecimal(5, 40, 2), fixedDecimal(16, 64, 2), fixedDecimal(9, 66, 1), fixedDecimal(16, 128, 20), fixedDecimal(32, 200, 5),
	}
}

func timeSamples() []sample {
	return []sample{
		{"date", vector.Date, pq.Types.Int32, schema.DateLogicalType{}, 0, writing(func(r *rand.Rand) (int32, string) {
			days := r.IntN(1e5) - 5e4
			return int32(days), time.Date(1970, 1, 1+days, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		})},
		{"time", vector.Time, pq.Types.Int32, schema.NewTimeLogicalType(true, schema.TimeUnitMillis), 0, writing(func(r *rand.Rand) (int32, string) {
			v := r.Int32N(86400e3)
			return v, time.UnixMilli(int64(v)).UTC().Format("15:04:05.999")
		})},
		{"timestamp", vector.Timestamp, pq.Types.Int64, schema.NewTimestampLogicalType(false, schema.TimeUnitNanos), 0, writing(func(r *rand.Rand) (int64, string) {
			v := anyInt64(r)
			return v, time.Unix(0, v).UTC().Format(isoTime)
		})},
		{"instant", vector.Instant, pq.Types.Int64, schema.NewTimestampLogicalType(true, schema.TimeUnitMicros), 0, writing(func(r *rand.Rand) (int64, string) {
			v := anyInt64(r) >> 10
			return v, time.UnixMicro(v).UTC().Format(time.RFC3339Nano)
		})},
		int96Sample(2100), int96Sample(9999),
	}
}

func textSample(name string, draw func(*rand.Rand) string) sample {
	return sample{name, vector.Text, pq.Types.ByteArray, schema.StringLogicalType{}, 0, writing(func(r *rand.Rand) (pq.ByteArray, string) {
		text := draw(r)
		return []byte(text), text
	})}
}

func textSamples() []sample {
	return []sample{
		textSample("text", anyText),
		textSample("short codes", func(r *rand.Rand) string { return fmt.Sprintf("%06d", r.IntN(1e6)) }),
		textSample("long codes", func(r *rand.Rand) string { return fmt.Sprintf("%013d", r.IntN(1e6)) }),
		{"binary", vector.Text, pq.Types.ByteArray, nil, 0, writing(func(r *rand.Rand) (pq.ByteArray, string) {
			pair := [][2]string{{"é", "é"}, {"\xff", `\xff`}, {`\xff`, `\x5c786666`}, {`C:\xyz`, `C:\xyz`}, {"", ""}}[r.IntN(5)]
			return []byte(pair[0]), pair[1]
		})},
		{"uuid", vector.Text, pq.Types.FixedLenByteArray, schema.UUIDLogicalType{}, 16, writing(func(r *rand.Rand) (pq.FixedLenByteArray, string) {
			stored := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, r.Uint64()), r.Uint64())
			return stored, uuid.UUID(stored).String()
		})},
	}
}

func allSamples() []sample {
	return append(append(numberSamples(), timeSamples()...), textSamples()...)
}

// encodings lists what a sample's type can be written in. PlainDict stands for a dictionary.
func (s sample) encodings() []pq.Encoding {
	e := pq.Encodings
	switch s.physical {
	case pq.Types.Boolean:
		return []pq.Encoding{e.Plain, e.RLE}
	case pq.Types.Int32, pq.Types.Int64:
		return []pq.Encoding{e.Plain, e.PlainDict, e.DeltaBinaryPacked, e.ByteStreamSplit}
	case pq.Types.Float, pq.Types.Double:
		return []pq.Encoding{e.Plain, e.PlainDict, e.ByteStreamSplit, e.ALP}
	case pq.Types.ByteArray:
		return []pq.Encoding{e.Plain, e.PlainDict, e.DeltaLengthByteArray, e.DeltaByteArray}
	case pq.Types.FixedLenByteArray:
		return []pq.Encoding{e.Plain, e.PlainDict, e.ByteStreamSplit}
	}
	return []pq.Encoding{e.Plain, e.PlainDict}
}
