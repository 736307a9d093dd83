//go:build !amd64 || purego

package vector

func printShort(views []View, values []int64) int { return printShortPortable(views, values) }

func printHalves(views []View, scale int) { printHalvesPortable(views, scale) }
