package aggregate

import (
	"math"
	"slices"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

var sum = Function{Name: "sum", Forms: oneNumber, states: sumStates, field: arithmeticField, finalize: finalizeSum}

func sumStates(c Call) []state { return []state{missingState(c.Args[0]), sumState(c.Args[0], nil)} }

func sumState(arg int, within []int) state {
	return state{kind: "sum", args: []int{arg}, within: within, make: func() accumulator { return new(summer) }}
}

// summer adds a column exactly. Missing rows hold zero and need no test.
type summer struct{ lanes }

func (s *summer) update(ids []uint32, args []*vector.Vector) {
	switch v := args[0]; v.Layout {
	case vector.Ints:
		l := s.lane(unit{tens: int16(v.Scale), width: 2})
		addInts(l.at(l.offset), l.stride(), ids, v.Ints[:len(ids)])
	case vector.Floats:
		s.addFloats(ids, v)
	case vector.Numbers:
		s.addNumbers(ids, v.Numbers)
	}
}

func (s *summer) addFloats(ids []uint32, v *vector.Vector) {
	tally := s.lane(floatTally)
	v.EachMissing(func(row int) { tally.of(ids[row])[0]-- })
	for row := 0; row < len(ids); {
		f := v.Floats[row]
		s.addNumber(ids[row], exact.Float(f))
		_, window, _ := splitFloat(f)
		row++
		if l := s.find(unit{twos: windowTwos(window), width: 3}); l != nil {
			row += addWindow(l.at(l.offset), l.at(tally.offset), l.stride(), window, ids[row:], v.Floats[row:len(ids)])
		}
	}
}

func (s *summer) addNumbers(ids []uint32, numbers []exact.Number) {
	tens := commonScale(numbers)
	l := s.lane(unit{tens: int16(tens), width: 3})
	words, stride := l.at(l.offset), l.stride()
	for i, id := range ids {
		if term, ok := atScale(&numbers[i], tens); ok {
			add192(words[int(id)*stride:], term)
			continue
		}
		s.addNumber(id, numbers[i])
		words, stride = l.at(l.offset), l.stride()
	}
}

func (s *summer) addNumber(id uint32, n exact.Number) {
	if n.IsFloat() {
		s.lane(floatTally).of(id)[0]++
		if f := n.Float64(); !n.IsFinite() {
			s.addInfinity(id, f)
			return
		}
	}
	if term, u := fixedPoint(n); term != (exact.Int128{}) {
		u.width = 3
		add192(s.lane(u).of(id), term)
	}
}

// addInfinity counts a NaN as both infinities, whose sum it is.
func (s *summer) addInfinity(id uint32, f float64) {
	if !math.IsInf(f, -1) {
		s.lane(plusInfTally).of(id)[0]++
	}
	if !math.IsInf(f, 1) {
		s.lane(minusInfTally).of(id)[0]++
	}
}

// narrow sets out to the groups' sums and reports true, if they all fit Ints.
func (s *summer) narrow(ids []uint32, out *vector.Vector) bool {
	if len(s.all) != 1 || s.all[0].width != 2 || s.all[0].twos != 0 || int(s.all[0].tens) >= len(exact.Pow10) {
		return false
	}
	out.Make(vector.Decimal, vector.Ints, int(s.all[0].tens), len(ids))
	for i, id := range ids {
		sum := int128Of(s.all[0].of(id))
		if !sum.IsInt64() {
			return false
		}
		out.Ints[i] = int64(sum.Lo)
	}
	return true
}

func (s *summer) export(ids []uint32, state *vector.Vector) {
	if !s.narrow(ids, state) && !s.exportFloats(ids, state) {
		s.lanes.export(ids, state)
	}
}

func (s *summer) merge(ids []uint32, state *vector.Vector) error {
	if state.Layout == vector.Views {
		return s.lanes.merge(ids, state)
	}
	if state.Layout == vector.Numbers {
		s.mergeFloats(ids, state.Numbers)
	} else {
		s.update(ids, []*vector.Vector{state})
	}
	return nil
}

func finalizeSum(f *finisher, out *vector.Vector) error {
	s := f.states[1].(*summer)
	if !s.narrow(f.ids, out) && !f.floatSums(s, out) && !f.wideSums(s, out) {
		f.printedSums(s, out)
	}
	out.Type = arithmeticField(f.args).Type
	for i, id := range f.ids {
		if f.present(id) == 0 {
			out.SetMissing(i)
		}
	}
	return nil
}

// floatSums sets out to Floats and reports true, if the column is all floats.
func (f *finisher) floatSums(s *summer, out *vector.Vector) bool {
	if f.args[0].Types&^(1<<vector.Float32|1<<vector.Float64) != 0 || slices.ContainsFunc(s.all, func(l *lane) bool { return l.width > 1 && l.twos == 0 }) {
		return false
	}
	out.Make(vector.Float64, vector.Floats, 0, len(f.ids))
	for i, id := range f.ids {
		out.Floats[i] = f.over(&s.lanes, id, 1)
	}
	return true
}

// wideSums sets out to Numbers and reports true, unless a sum is too long for one.
func (f *finisher) wideSums(s *summer, out *vector.Vector) bool {
	out.Make(vector.Decimal, vector.Numbers, 0, len(f.ids))
	for i, id := range f.ids {
		var ok bool
		if out.Numbers[i], ok = f.sumOf(s, id); !ok {
			return false
		}
	}
	return true
}

// sumOf returns a group's sum or, if that is too long, leaves it in f.left.
func (f *finisher) sumOf(s *summer, id uint32) (exact.Number, bool) {
	if s.tally(floatTally, id) != 0 {
		return exact.Float(f.over(&s.lanes, id, 1)), true
	}
	total := f.total(&f.left, &s.lanes, id)
	if total.twos != 0 || total.tens > exact.MaxDigits {
		return exact.Float(f.over(&s.lanes, id, 1)), true
	}
	return exact.FitBig(&total.coef, total.tens)
}

func (f *finisher) printedSums(s *summer, out *vector.Vector) {
	out.Reset(vector.Decimal, vector.Views, 0)
	var text []byte
	for _, id := range f.ids {
		if n, ok := f.sumOf(s, id); ok {
			text = n.Append(text[:0])
		} else {
			text = exact.AppendBig(text[:0], &f.left.coef, f.left.tens)
		}
		out.AppendBytes(text)
	}
}
