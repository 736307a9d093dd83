package reader

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/parquet"
	pqfile "github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

// countingFile returns a Parquet file whose column v counts from 0, with ten
// rows in each row group, and those rows.
func countingFile(t *testing.T, groups int) (files map[string]string, rows []string) {
	fields := schema.FieldList{schema.NewInt64Node("v", parquet.Repetitions.Required, -1)}
	var out bytes.Buffer
	w := pqfile.NewParquetWriter(&out, schema.MustGroup(schema.NewGroupNode("schema", parquet.Repetitions.Required, fields, -1)))
	for range groups {
		var values []int64
		for range 10 {
			values, rows = append(values, int64(len(rows))), append(rows, fmt.Sprint(len(rows)))
		}
		group, err := w.AppendRowGroupChecked()
		if err != nil {
			t.Fatal(err)
		}
		column, err := group.NextColumn()
		if err == nil {
			_, err = column.(*pqfile.Int64ColumnChunkWriter).WriteBatch(values, nil, nil)
		}
		if err := errors.Join(err, group.Close()); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return map[string]string{"f": out.String()}, rows
}

var number = []scan.Column{{Name: "v", Form: vector.AsNumber}}

func TestParquetShardsHaveEachRowOnce(t *testing.T) {
	files, want := countingFile(t, 7)
	for _, files := range []map[string]string{files, {"f": zipped(files["f"])}} {
		var all []string
		for shard := 1; shard <= 3; shard++ {
			request := scan.Request{Columns: number, Workers: shard, InOrder: true}
			rows, _, err := trial{files: files, opts: Options{Shard: shard, Shards: 3}, request: request}.run(t)
			if all = append(all, rows...); err != nil {
				t.Fatal(err)
			}
		}
		if !slices.Equal(all, want) {
			t.Errorf("got %q", all)
		}
	}
}

func TestParquetRowsAreNumberedPastSkippedGroups(t *testing.T) {
	files, want := countingFile(t, 3)
	filter := without("")
	filter.MayMatch = func(bounds []scan.Bounds) bool { return bounds[0].Range == nil || bounds[0].Range.Ints[1] >= 20 }
	var rejects strings.Builder
	rows, notes, err := trial{
		files: files, opts: Options{SkipBadRows: true, Rejects: &rejects}, request: scan.Request{Columns: number, Filter: filter},
		check: func(columns []*vector.Vector, _ int) error {
			if row := slices.Index(columns[0].Ints, 29); row >= 0 {
				return &scan.Fault{Row: row}
			}
			return nil
		},
	}.run(t)
	if err != nil || !slices.Equal(rows, want[20:29]) || rejects.String() != "29\n" || !strings.Contains(notes, "f: row 30:") {
		t.Errorf("got %q, rejects %q, notes %q, %v", rows, &rejects, notes, err)
	}
}
