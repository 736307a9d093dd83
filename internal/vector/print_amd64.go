//go:build !purego

package vector

import (
	"sync"

	"golang.org/x/sys/cpu"
)

// printShortAVX2 is printShortPortable for four values at a time.
//
//go:noescape
func printShortAVX2(views []View, values []int64) int

func printShort(views []View, values []int64) (done int) {
	if cpu.X86.HasAVX2 {
		done = printShortAVX2(views[:len(values)], values)
	}
	return done + printShortPortable(views[done:], values[done:])
}

// printHalvesAVX2 is printHalvesPortable for pairs of views. The bit units
// stands for the last digit before the point.
//
//go:noescape
func printHalvesAVX2(views []View, recipes *recipes, units uint64)

func printHalves(views []View, scale int) {
	const worthRecipes = 32
	done := 0
	if cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && len(views) >= worthRecipes {
		done = len(views) &^ 1
		made := &recipesByScale[scale]
		made.once.Do(func() { made.recipes = newRecipes(scale) })
		printHalvesAVX2(views[:done], made.recipes, 1<<(halvesDigits-1-scale))
	}
	printHalvesPortable(views[done:], scale)
}

// recipes say how to make a view of sixteen digits, by their sign and by the first
// and the last that are printed. A byte is a digit's place, or literal and itself.
type recipes [2][halvesDigits][halvesDigits][16]byte

const literal = 0x80

var recipesByScale [halvesDigits]struct {
	once    sync.Once
	recipes *recipes
}

func newRecipes(scale int) *recipes {
	all, units := new(recipes), halvesDigits-1-scale
	for sign := range all {
		for first := range units + 1 {
			for last := units; last < halvesDigits; last++ {
				all[sign][first][last] = recipe(sign == 1, first, units, last)
			}
		}
	}
	return all
}

func recipe(negative bool, first, units, last int) (view [16]byte) {
	text := make([]byte, 0, halvesDigits+len("-."))
	if negative {
		text = append(text, literal|'-')
	}
	for place := first; place <= last; place++ {
		if place == units+1 {
			text = append(text, literal|'.')
		}
		text = append(text, byte(place))
	}
	for i := range view {
		view[i] = literal
	}
	if view[0] |= byte(min(len(text), unprinted.Len())); len(text) <= MaxInline {
		copy(view[4:], text)
	}
	return view
}
