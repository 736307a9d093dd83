package exact

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func randomBig(r *rand.Rand, maxBits int) *big.Int {
	z := new(big.Int)
	for range r.IntN(maxBits + 1) {
		z.Lsh(z, 1).SetBit(z, 0, uint(r.IntN(2)))
	}
	// Runs of zeros make the ties that rounding gets wrong.
	low := uint(r.IntN(z.BitLen() + 1))
	z.Rsh(z, low).Lsh(z, low)
	if r.IntN(2) == 0 {
		z.Neg(z)
	}
	return z
}

func randomDecimal(r *rand.Rand) Number {
	return Number{Coef: int128FromBig(randomBig(r, 126)), Scale: int64(r.IntN(1 + r.IntN(MaxDigits+1)))}
}

func nearest(x *big.Rat) float64 {
	f, _ := x.Float64()
	return f
}

func TestQuotientsRoundOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var divider Divider
	for range 20000 {
		num, den := randomBig(r, 191), max(r.Uint64()>>r.IntN(64), 1)
		exp := r.IntN(2400) - 1300
		exactly := new(big.Rat).SetFrac(
			new(big.Int).Lsh(num, uint(max(exp, 0))),
			new(big.Int).Lsh(new(big.Int).SetUint64(den), uint(max(-exp, 0))))
		var words [3]uint64
		for i, word := range new(big.Int).Mod(num, new(big.Int).Lsh(big.NewInt(1), 192)).Bits() {
			words[i] = uint64(word)
		}
		want := nearest(exactly)
		if got := Nearest(words[0], words[1], int64(words[2]), den, exp); got != want {
			t.Fatalf("Nearest(%v / %d * 2^%d) = %v, want %v", num, den, exp, got, want)
		}
		if got := divider.Nearest(num, new(big.Int).SetUint64(den), exp); got != want {
			t.Fatalf("Divider(%v / %d * 2^%d) = %v, want %v", num, den, exp, got, want)
		}
	}
}

func TestArithmeticAgreesWithFractions(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	check := func(op string, a, b, got Number, want *big.Rat) {
		t.Helper()
		if got.IsFloat() && got.Float64() != nearest(want) || !got.IsFloat() && got.Rat().Cmp(want) != 0 {
			t.Fatalf("%s %s %s = %s, want %s", a.Append(nil), op, b.Append(nil), got.Append(nil), want.FloatString(80))
		}
	}
	for range 10000 {
		a, b := randomDecimal(r), randomDecimal(r)
		check("+", a, b, Add(a, b), new(big.Rat).Add(a.Rat(), b.Rat()))
		check("*", a, b, Mul(a, b), new(big.Rat).Mul(a.Rat(), b.Rat()))
		check("as float", a, a, Float(a.Float64()), a.Rat())
		if b.Rat().Sign() != 0 {
			check("/", a, b, Float(Div(a, b)), new(big.Rat).Quo(a.Rat(), b.Rat()))
		}
		for _, other := range []Number{b, Float(a.Float64())} {
			if got, want := Compare(a, other), a.Rat().Cmp(other.Rat()); got != want {
				t.Fatalf("Compare(%s, %s) = %d", a.Append(nil), other.Append(nil), got)
			}
		}
		want := strings.TrimSuffix(strings.TrimRight(a.Rat().FloatString(40), "0"), ".")
		if got := string(a.Append([]byte("x"))); got != "x"+want {
			t.Fatalf("printed %s, want x%s", got, want)
		}
	}
}

func TestShortDecimalsPrintAsStrconvDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 50000 {
		f := float64(int64(r.Uint64())>>r.IntN(64)) / float64(Pow10[r.IntN(7)])
		if got, want := string(AppendFloat(nil, f, 64)), strconv.FormatFloat(f, 'f', -1, 64); got != want {
			t.Fatalf("printed %s, want %s", got, want)
		}
	}
}

func TestFloatsPrintShort(t *testing.T) {
	for want, f := range map[string]float64{
		"0": math.Copysign(0, -1), "1e+21": 1e21, "100000000000000000000": 1e20, "1e-7": 1e-7, "0.000001": 1e-6,
		"Inf": math.Inf(1), "-Inf": math.Inf(-1), "NaN": math.NaN(), "-1.5e-300": -1.5e-300, "-12": -12,
	} {
		if got := string(AppendFloat(nil, f, 64)); got != want {
			t.Errorf("printed %s, want %s", got, want)
		}
	}
}
