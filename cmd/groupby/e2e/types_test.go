package e2e

import (
	"bytes"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"
)

// pastARowGroup is more groups than the first row group of a result holds.
const pastARowGroup = 140_000

// integers returns a Parquet file with the int64 columns k and v.
func integers(t *testing.T, k, v []int64) string {
	s, fields := sandbox{T: t}, schema.FieldList{}
	for _, name := range []string{"k", "v"} {
		fields = append(fields, schema.NewInt64Node(name, parquet.Repetitions.Required, -1))
	}
	var out bytes.Buffer
	writer := file.NewParquetWriter(&out, schema.MustGroup(schema.NewGroupNode("schema", parquet.Repetitions.Required, fields, -1)))
	group, err := writer.AppendRowGroupChecked()
	s.must(err)
	for _, values := range [][]int64{k, v} {
		column, err := group.NextColumn()
		s.must(err)
		_, err = column.(*file.Int64ColumnChunkWriter).WriteBatch(values, nil, nil)
		s.must(err)
	}
	s.must(writer.Close())
	return out.String()
}

func TestWrittenTypesHoldTheLastRowToo(t *testing.T) {
	var k, v []int64
	var text strings.Builder
	for i := range pastARowGroup {
		k, v = append(k, int64(i)), append(v, 1)
		text.WriteString(strconv.Itoa(i) + ",1\n")
	}
	small, large := integers(t, k, v), integers(t, append(k, 1<<40, 1<<40), append(v, 1<<62, 1<<62))
	const sum, theOddOne = "run in.csv -k k -a s=sum(v) -o o.parquet", "\nrun o.parquet -k s --where s!=1"
	nines := strings.Repeat("9", 38)
	check(t,
		shows("int64 where it will do", small, sum+"\ncolumns o.parquet", "k,integer", "s,integer"),
		prints("beyond int64", large, sum+theOddOne, "s,count\n9223372036854775808,1\n"),
		prints("beyond int64, unsorted", large, sum+" --sort none"+theOddOne, "s,count\n9223372036854775808,1\n"),
		prints("beyond 38 digits", "k,v\n"+text.String()+"z,"+nines+"\nz,"+nines+"\n", sum+theOddOne, "s,count\n1"+nines[1:]+"8,1\n"),
		prints("floats and long decimals", "k,v\n"+text.String()+"y,1e300\nz,0.12345678901234567891\n", sum+theOddOne, "s,count\n0.12345678901234567891,1\n1e+300,1\n"),
	)
}
