//go:build !amd64 || purego

package aggregate

var (
	addInts     = addIntsPortable
	addProducts = addProductsPortable
	addWindow   = addWindowPortable
	addSquares  = addSquaresPortable
	lower       = lowerPortable
	readPrints  = readPrintsPortable
)
