package parquet

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	pq "github.com/apache/arrow-go/v18/parquet"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

func isBelow(a *vector.Vector, i int, b *vector.Vector, j int) bool {
	if a.Layout == vector.Views {
		return bytes.Compare(a.Bytes(i), b.Bytes(j)) < 0
	}
	return exact.Compare(a.Number(i), b.Number(j)) < 0
}

func TestBoundsHoldEveryValue(t *testing.T) {
	var d Decoder
	for _, s := range allSamples() {
		data, rows := fixture{sample: s, optionals: 1, groups: append(slices.Repeat([]int{3}, 12), 200), pageSize: 1000}.write(t)
		f, err := open(data)
		must(t, err)
		hasRange := !s.want.IsFloat() && s.name != "binary" && !strings.HasPrefix(s.name, "int96")
		for _, part := range f.Parts(1) {
			bounds, want := f.Bounds(part, 0), rows[part.FirstRow:][:part.Rows]
			all := !slices.ContainsFunc(want, func(row string) bool { return row != null })
			none := !slices.Contains(want, null) && !s.want.IsFloat()
			if s.physical != pq.Types.Int96 && (bounds.AllMissing != all || bounds.NoneMissing != none) || (bounds.Range != nil) != (hasRange && !all) {
				t.Fatalf("%s: %+v for %q", s.name, bounds, want)
			}
			must(t, d.Read(f, part, []Want{{}}, func(columns []*vector.Vector, n int) error {
				for i, v := 0, columns[0]; i < n && bounds.Range != nil; i++ {
					if !v.IsMissing(i) && (isBelow(v, i, bounds.Range, 0) || isBelow(bounds.Range, 1, v, i)) {
						t.Errorf("%s: %s is outside %s to %s", s.name, printRow(v, i), printRow(bounds.Range, 0), printRow(bounds.Range, 1))
					}
				}
				return nil
			}))
		}
	}
}

func TestDoubtfulStatisticsAreIgnored(t *testing.T) {
	one, two, minusOne := binaryField("\x01\x00\x00\x00"), binaryField("\x02\x00\x00\x00"), binaryField("\xff\xff\xff\xff")
	for name, c := range map[string]struct {
		file     handmade
		hasRange bool
	}{
		"old pair, signed type":   {handmade{statistics: fields{2: one, 1: two}}, true},
		"old pair, unsigned type": {handmade{statistics: fields{2: minusOne, 1: minusOne}, converted: 13}, false},
		"no declared order":       {handmade{statistics: fields{6: one, 5: two}, converted: 13}, false},
		"upside down":             {handmade{statistics: fields{6: two, 5: one}}, false},
		"wrong width":             {handmade{statistics: fields{6: binaryField("\x01"), 5: two}}, false},
	} {
		c.file.groups = []int64{2}
		f, err := open(c.file.bytes())
		must(t, err)
		if got := f.Bounds(f.Parts(1)[0], 0).Range != nil; got != c.hasRange {
			t.Errorf("%s: has a range: %v", name, got)
		}
	}
	for createdBy, hasRange := range map[string]bool{
		"parquet-cpp version 1.5.1-SNAPSHOT": false, "parquet-cpp-arrow version 3.0.0": false, "parquet-cpp-arrow version 21.0.0": true,
	} {
		data, _ := fixture{sample: fixedDecimal(5, 40, 2), groups: []int{9}, pageSize: 1000, extra: []pq.WriterProperty{pq.WithCreatedBy(createdBy)}}.write(t)
		f, err := open(data)
		must(t, err)
		if got := f.Bounds(f.Parts(1)[0], 0).Range != nil; got != hasRange {
			t.Errorf("decimals by %s: has a range: %v", createdBy, got)
		}
	}
}
