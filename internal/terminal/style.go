package terminal

import (
	"math"
	"os"
	"strings"
)

// Bar draws a fraction of width cells, to an eighth of a cell. Any fraction
// above zero shows.
func Bar(fraction float64, width int) string {
	if !(fraction > 0) {
		return ""
	}
	eighths := max(1, int(math.Round(min(fraction, 1)*float64(8*width))))
	return strings.Repeat("█", eighths/8) + [8]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// Style is a way to show text, as a parameter of the SGR escape sequence.
type Style string

// The styles use the terminal's own colours, so they suit light and dark themes.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// Palette applies styles where they are wanted. The zero Palette applies none.
type Palette struct{ coloured bool }

// NewPalette returns the palette for a stream, honouring NO_COLOR.
func NewPalette(isTerminal bool) Palette {
	return Palette{coloured: isTerminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// Paint returns text in a style. Measure and pad text before painting it.
func (p Palette) Paint(style Style, text string) string {
	if !p.coloured || style == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}
