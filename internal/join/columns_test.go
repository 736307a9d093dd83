package join

import (
	"slices"
	"strings"
	"testing"

	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

func TestNamesThatClash(t *testing.T) {
	input, file := []string{"ID", "x", "shops.x"}, []string{"id", "x", "y"}
	for path, want := range map[string]string{
		"data/shops.csv.gz": "shops.id shops.shops.x y",
		"/dev/fd/63":        "joined.id joined.x y",
	} {
		if got := strings.Join(Names(input, file, path)[len(input):], " "); got != want {
			t.Errorf("%s gives %q, want %q", path, got, want)
		}
	}
}

type header struct {
	Input
	names []string
	rows  int64
}

func (h header) Columns() []string { return h.names }

func (h header) EstimateRows() int64 { return h.rows }

func TestAutoShufflesALargeFileUnlessTheInputIsMuchLarger(t *testing.T) {
	for _, c := range []struct {
		input, file int64
		want        bool
	}{{10e6, 10e6, true}, {1e3, 10e6, true}, {1e9, 10e6, false}, {0, 10e6, false}, {1e6, 1e6, false}} {
		r := run{Join: &Join{options: Options{Plan: Auto}, input: header{rows: c.input}}}
		if got := r.prefersShuffle(c.file); got != c.want {
			t.Errorf("%d rows joined to %d: got %v", c.input, c.file, got)
		}
	}
}

func TestOnLists(t *testing.T) {
	input, file := header{names: []string{"a", "b", "x,y", "p=q"}}, header{names: []string{"A", "c", "x,y"}}
	for on, want := range map[string]string{
		"a": "a:A", "a, b = c": "a:A b:c", "x,y": "x,y:x,y", "p=q=c": "p=q:c", "2=1": "b:A", "b": "", "c=a": "", "a,": "",
	} {
		var got []string
		if j, err := New(input, file, Options{On: []string{on}}); err == nil {
			for i, column := range j.inputKeys {
				got = append(got, column.Name+":"+j.fileKeys[i].Name)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("--on %s joins %q, want %q", on, got, want)
		}
	}
}

func TestValuesSurviveAChangeOfType(t *testing.T) {
	text := func(kind vector.Type, value string) *vector.Vector {
		v := &vector.Vector{Type: kind}
		v.AppendBytes([]byte(value))
		return v
	}
	whole := func(kind vector.Type, value int64) *vector.Vector {
		return &vector.Vector{Type: kind, Layout: vector.Ints, Ints: []int64{value}}
	}
	for _, c := range []struct {
		form vector.Form
		a, b *vector.Vector
		want []string // nil for an error
	}{
		{vector.AsOrdered, text(vector.Marker, "NA"), whole(vector.Decimal, 7), []string{"", "7"}},
		{vector.AsOrdered, text(vector.Marker, "NA"), text(vector.Text, "x"), []string{"NA", "x"}},
		{vector.AsOrdered, text(vector.Text, "x"), whole(vector.Decimal, 7), nil},
		{vector.AsWritten, whole(vector.Date, 0), whole(vector.Timestamp, 1), []string{"1970-01-01", "1970-01-01T00:00:01"}},
		{vector.AsWritten, whole(vector.Integer, 7), text(vector.Text, "007"), []string{"7", "007"}},
		{vector.AsTime, whole(vector.Timestamp, 0), whole(vector.Instant, 0), []string{"1970-01-01T00:00:00", "1970-01-01T00:00:00Z"}},
	} {
		for range 2 {
			held, column := newBlank(scan.Column{Form: c.form}), scan.Column{Form: c.form}
			held.AppendMissing()
			var got []string
			if extend(held, c.a, column) == nil && extend(held, c.b, column) == nil {
				got = []string{cell(held, 1), cell(held, 2)}
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("%v then %v gives %q, want %q", c.a.Type, c.b.Type, got, c.want)
			}
			c.a, c.b = c.b, c.a
			slices.Reverse(c.want)
		}
	}
}
