package convert

import (
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// column returns texts as a CSV reader would: an empty one is missing.
func column(texts ...string) *vector.Vector {
	v := new(vector.Vector)
	for _, text := range texts {
		if text == "" {
			v.AppendMissing()
		} else {
			v.AppendBytes([]byte(text))
		}
	}
	return v
}

func randomDigits(r *rand.Rand, most int) string {
	digits := make([]byte, r.IntN(most+1))
	for i := range digits {
		digits[i] = "00123456789"[r.IntN(11)]
	}
	return string(digits)
}

// randomNumber returns a plain number of up to most digits on each side of the point, or a near miss.
func randomNumber(r *rand.Rand, most int) string {
	text := []string{"", "", "-"}[r.IntN(3)] + randomDigits(r, most)
	if r.IntN(3) > 0 {
		text += "." + randomDigits(r, most)
	}
	if r.IntN(20) == 0 {
		text += "e" + strconv.Itoa(r.IntN(90)-45)
	}
	if r.IntN(10) == 0 {
		at := r.IntN(len(text) + 1)
		text = text[:at] + []string{"-", "+", ".", "/", ":", "\x00", "\xb0", "x"}[r.IntN(8)] + text[at:]
	}
	return text
}

func TestKernelMatchesItsPortableTwin(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for round := range 4000 {
		in := new(vector.Vector)
		for range r.IntN(40) {
			in.AppendBytes([]byte(randomNumber(r, 1+round%13/(1+round%3))))
		}
		in.AppendBytes([]byte(strings.Repeat("1", 250+r.IntN(20))))
		r.Shuffle(in.Len(), func(i, j int) { in.Views[i], in.Views[j] = in.Views[j], in.Views[i] })
		views, scale := in.Views[r.IntN(in.Len()):], r.IntN(19)
		got, want := make([]int64, len(views)), make([]int64, len(views))
		all := readShort(views, '.', scale, got)
		if readShortPortable(views, '.', scale, want) != all || !slices.Equal(got, want) {
			t.Fatalf("scale %d, views %x:\n got %d\nwant %d", scale, views, got, want)
		}
	}
}

var plainSyntax = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// checkAgainstBig converts plain numbers, and compares each with its value by math/big.
func checkAgainstBig(t *testing.T, c *Converter, texts []string) {
	t.Helper()
	out, _ := c.Convert(column(texts...))
	for i, text := range texts {
		if valid := plainSyntax.MatchString(text); valid == out.IsMissing(i) {
			t.Fatalf("%q: missing is %v", text, valid)
		} else if !valid {
			continue
		}
		want, _ := new(big.Rat).SetString(text)
		decimals, _ := want.FloatPrec()
		digits := strings.TrimLeft(strings.Replace(want.FloatString(decimals), ".", "", 1), "-0")
		got := out.Number(i)
		if len(digits) > exact.MaxDigits || decimals > exact.MaxDigits {
			if nearest, _ := want.Float64(); !got.IsFloat() || got.Float64() != nearest {
				t.Fatalf("%q is %s, want the float %v", text, got.Append(nil), nearest)
			}
		} else if got.IsFloat() || got.Rat().Cmp(want) != 0 {
			t.Fatalf("%q is %s", text, got.Append(nil))
		}
	}
}

func plainConverter(form vector.Form) *Converter {
	style, _ := Settle("x", form, nil, false, Options{})
	return style.NewConverter()
}

func TestNumbersMatchBig(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	c := plainConverter(vector.AsNumber)
	for range 1500 {
		texts, most := make([]string, r.IntN(30)), []int{2, 4, 6, 9, 12, 25, 45}[r.IntN(7)]
		for i := range texts {
			texts[i] = randomNumber(r, most)
		}
		checkAgainstBig(t, c, texts)
	}
}

func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"1.5", "-0.25e3", "9223372036854775808", "$1,234.50", "1 234,5 €", strings.Repeat("9", 39)} {
		f.Add(seed)
	}
	beyondOracle := regexp.MustCompile(`(?i)inf|e[-+]?\d{4}|−`)
	f.Fuzz(func(t *testing.T, text string) {
		in := column(text, text, text, text)
		for _, form := range []vector.Form{vector.AsNumber, vector.AsOrdered} {
			if style, fault := Settle("x", form, in, true, Options{}); fault == nil {
				if out, faults := style.NewConverter().Convert(in); len(faults) > 0 && !out.IsMissing(0) {
					t.Fatalf("%q has both a fault and a value", text)
				}
			}
		}
		if text == strings.TrimSpace(text) && !beyondOracle.MatchString(text) {
			checkAgainstBig(t, plainConverter(vector.AsNumber), []string{text, "1.25", text, "7"})
		}
	})
}

func TestLongKernelMatchesItsPortableTwin(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	in := column(strings.Repeat("padding ", 5))
	for i := range 50000 {
		in.AppendBytes([]byte(randomNumber(r, 1+i%20)))
	}
	got, want := make([]exact.Number, in.Len()), make([]exact.Number, in.Len())
	readLong(in.Views, in.Data, '.', got)
	readLongPortable(in.Views, in.Data, '.', want)
	for i := range got {
		if got[i] != want[i] && (got[i].Scale != unread || want[i].Scale != unread && in.Views[i].Len() <= 32) {
			t.Fatalf("%q: got %v, want %v", in.Bytes(i), got[i], want[i])
		}
	}
}

func TestShortCutAgreesWithTheParser(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	pieces := []string{"-", "€", " ", ",", ".", ",123", ",000", " 456", "0", "1", "27", "999", "e", "e-2", "e17"}
	read := 0
	for range 200000 {
		var text []byte
		for range r.IntN(8) {
			text = append(text, pieces[r.IntN(len(pieces))]...)
		}
		style := numberStyle{mark: ".,"[r.IntN(2)], grouped: r.IntN(2) == 0, currency: []string{"", "€"}[r.IntN(2)]}
		got, ok := style.readUsual(text)
		if !ok {
			continue
		}
		read++
		want, ok := parseWritten(text, style.mark)
		if !ok || exact.Compare(got, want.value) != 0 || want.grouped && !style.grouped || len(want.currency) > len(style.currency) {
			t.Fatalf("%q in %+v: got %s", text, style, got.Append(nil))
		}
	}
	if read < 10000 {
		t.Errorf("the short cut read only %d numbers", read)
	}
}
