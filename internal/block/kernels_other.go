//go:build !amd64 || purego

package block

var (
	copyTexts = copyTextsPortable
	viewTexts = viewTextsPortable
	narrow    = narrowPortable
	widen     = widenPortable
	bounds    = boundsPortable
)
