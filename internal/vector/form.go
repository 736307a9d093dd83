package vector

// Form is what a query needs a column to be. It decides how text is read, so
// that no type is ever guessed from a sample.
type Form uint8

const (
	// AsWritten is text from CSV, and a Parquet column's own type.
	AsWritten Form = iota
	// AsNumber is an Integer, Decimal or float. NaN and the missing markers are missing.
	AsNumber
	// AsTime is a Date, Time, Timestamp or Instant. The missing markers are missing.
	AsTime
	// AsOrdered is what min and max compare. A CSV column is settled as all
	// numbers, all dates or all text, and is of type Marker until it shows
	// which. A Parquet column keeps its own type, with NaN missing.
	AsOrdered
)
