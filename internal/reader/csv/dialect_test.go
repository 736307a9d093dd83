package csv

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestDetect(t *testing.T) {
	many := strings.Repeat("a,1,2\n", 400)
	for _, test := range []struct {
		name, text string
		opts       Options
		want       string // separator, names, width and titles; or part of the error
	}{
		{"commas", "k,v\na,1\n", Options{}, `, ["k" "v"] 2 0`},
		{"header alone", "k;v", Options{}, `; ["k" "v"] 2 0`},
		{"decimal commas", "k;v\na;1,5\nb;2,5\n", Options{}, `; ["k" "v"] 2 0`},
		{"commas in every row", "x, EUR;y, EUR\n1,5;2,5\n", Options{}, `; ["x, EUR" "y, EUR"] 2 0`},
		{"semicolons in values", "k,v\na;b,1\nc;d,2\n", Options{}, `, ["k" "v"] 2 0`},
		{"quoted tabs", "\"k\"\t\"v,w\"\n\"a\"\t\"1\"\n", Options{}, "\t " + `["k" "v,w"] 2 0`},
		{"one column of lists", "tags\na|b\nc|d\n", Options{Wanted: []string{"tags"}}, `, ["tags"] 1 0`},
		{"sep line", "sep=|\r\nk,x|v\n", Options{}, `| ["k,x" "v"] 2 0`},
		{"titles", "Report\nMade: today, by hand\n\nk,v,w\na,1,2\nb,3,4\n", Options{}, `, ["k" "v" "w"] 3 2`},
		{"padded titles over sparse rows", "From;January;\nk;v;note\na;1;\nb;2;\n", Options{}, `; ["k" "v" "note"] 3 1`},
		{"many titles", strings.Repeat("key,value\n", 200) + "k,v,w\n" + many, Options{Wanted: []string{"k"}}, `, ["k" "v" "w"] 3 200`},
		{"title with a word of the query", "Sum\nk,v\na,1\n", Options{Wanted: []string{"sum", "v"}}, `, ["k" "v"] 2 1`},
		{"wanted row is never passed over", "k,v\na,1,2\nb,3,4\n", Options{Wanted: []string{"k"}}, `, ["k" "v"] 2 0`},
		{"two rows could be the header", "k\nk,v\na,1\n", Options{Wanted: []string{"k"}}, "--skip-rows 1"},
		{"skipped lines", "\"open\nk,v\n" + many, Options{SkipRows: 1}, `, ["k" "v"] 2 0`},
		{"comments", "#a,b\nk,v\n", Options{Comment: "#"}, `, ["k" "v"] 2 0`},
		{"unnamed column", ",k\n0,a\n", Options{}, `, ["c1" "k"] 2 0`},
		{"spare field in rows", "k,v\na,1,\nb,2,\n", Options{}, `, ["k" "v"] 3 0`},
		{"spare field in header", "k,v,\na,1\nb,2\n", Options{}, `, ["k" "v"] 2 0`},
		{"no header", "a|1\nb|2\n", Options{NoHeader: true}, `| ["c1" "c2"] 2 0`},
		{"UTF-16 with no mark", "k\x00,\x00v\x00", Options{}, "--encoding"},
		{"unclosed header", "\"k,v", Options{}, "quote"},
		{"too many columns", strings.Repeat("c,", maxColumns) + "c\n", Options{}, "100,000"},
	} {
		test.opts.MaxRowSize = 1 << 20
		d, err := Detect([]byte(test.text), true, test.opts)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%c %q %d %d", d.separator, d.Names, d.width, d.Titles)
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestDetectAsksForMoreOfALongHeader(t *testing.T) {
	top := []byte("k,\"a name\nthat goes on")
	if _, err := Detect(top, false, Options{MaxRowSize: 100}); !errors.Is(err, ErrShortTop) {
		t.Errorf("got %v", err)
	}
	if _, err := Detect(top, false, Options{MaxRowSize: 10}); err == nil || !strings.Contains(err.Error(), "--max-row-size") {
		t.Errorf("got %v", err)
	}
}

func FuzzDetect(f *testing.F) {
	f.Add([]byte("sep=;\ntitle;;\n\"k\";v;\r\na;1;\n"), uint8(1))
	f.Add([]byte("# x\nk v\n \"a\n\" 1"), uint8(0xfe))
	f.Fuzz(func(t *testing.T, top []byte, flags uint8) {
		opts := Options{Whitespace: flags&2 != 0, NoHeader: flags&4 != 0, SkipRows: int(flags >> 6), MaxRowSize: 1 << 20, Wanted: []string{"k"}}
		if flags&8 != 0 {
			opts.Comment = "#"
		}
		d, err := Detect(top, flags&1 != 0, opts)
		if err != nil {
			return
		}
		if d.Body > len(top) || d.width < len(d.Names) || d.Body > 0 && d.Body < len(top) && !isBreak(top[d.Body-1]) {
			t.Fatalf("body at %d, width %d, names %q", d.Body, d.width, d.Names)
		}
		if above := d.LinesAbove(top, "k"); above > CountLines(top) {
			t.Fatalf("%d lines above", above)
		}
	})
}
