package collate

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/groupby-dev/groupby/internal/oracle"
	"github.com/groupby-dev/groupby/internal/vector"
)

func column(t vector.Type, cells []string) *vector.Vector {
	v := &vector.Vector{Type: t}
	for _, cell := range cells {
		if cell == "" {
			v.AppendMissing()
		} else {
			v.AppendBytes([]byte(cell))
		}
	}
	return v
}

func sorted(term Term, cells []string) (result []string) {
	var sorter Sorter
	for _, row := range sorter.Order([]Term{term}, []*vector.Vector{column(term.Type, cells)}) {
		result = append(result, cells[row])
	}
	return result
}

func TestKeysSortAsTheOracleSays(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"0", "0", "1", "9", "-", ".", "a", "\x00", "é", "12345678", strings.Repeat("7", 62)}
	for range 20 {
		cells := make([]string, r.IntN(1500))
		for i := range cells {
			for range r.IntN(5) {
				cells[i] += pieces[r.IntN(len(pieces))]
			}
		}
		want := slices.SortedFunc(slices.Values(cells), oracle.CompareKeys)
		if got := sorted(Term{}, cells); !slices.Equal(got, want) {
			t.Fatalf("got %q\nwant %q", got, want)
		}
		if missing := slices.Index(want, ""); missing >= 0 {
			slices.Reverse(want[:missing])
			if got := sorted(Term{Descending: true}, cells); !slices.Equal(got, want) {
				t.Fatalf("descending, got %q\nwant %q", got, want)
			}
		}
	}
}

func TestTypedKeysSortByValue(t *testing.T) {
	for kind, want := range map[vector.Type][]string{
		vector.Float64: {"-Inf", "-1e+21", "-2", "0", "1e-7", "0.5", "1e+21", "Inf", "NaN", ""},
		vector.Instant: {"-0044-03-15T00:00:00Z", "-0001-01-01T00:00:00Z", "2024-01-01T00:00:00Z", "2024-01-01T00:00:00.5Z", "+10000-01-01T00:00:00Z"},
	} {
		cells := slices.Clone(want)
		slices.Reverse(cells)
		if got := sorted(Term{Type: kind}, cells); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOnlyPlainWholeNumbersSortAsWords(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	wholes := []string{"0", "-9223372036854775808", "9223372036854775807"}
	for range 3000 {
		wholes = append(wholes, strconv.FormatInt(int64(r.Uint64())>>r.IntN(64), 10))
	}
	var sorter Sorter
	for _, odd := range []string{
		"5", "007", "-0", "-", "--1", "-07", "1.0", "1a", "+1", "1:", "/1", "12345678/", "123456789 12", "0123456789012",
		"9223372036854775808", "-9223372036854775809", "123456789012345678901", "",
	} {
		cells := append(slices.Clone(wholes), odd)
		if _, ok := sorter.Wholes([]Term{{}}, []*vector.Vector{column(vector.Text, cells)}); ok != (odd == "5") {
			t.Errorf("with %q, the column is whole numbers: %v", odd, ok)
		}
		want := slices.SortedFunc(slices.Values(cells), oracle.CompareKeys)
		if !slices.Equal(sorted(Term{}, cells), want) {
			t.Errorf("with %q, the order is wrong", odd)
		}
		ascends := func(cells []string) bool {
			return sorter.Ascending([]Term{{}}, []*vector.Vector{column(vector.Text, cells)})
		}
		if !ascends(want) || ascends(append(slices.Clone(want), "1")) {
			t.Errorf("with %q, Ascending is wrong", odd)
		}
		if slices.Reverse(want); odd != "" && !slices.Equal(sorted(Term{Descending: true}, cells), want) {
			t.Errorf("with %q, the descending order is wrong", odd)
		}
	}
}
