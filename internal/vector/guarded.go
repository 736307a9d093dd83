package vector

// guarded is added to AsNumber or AsTime for a column whose bad values the
// query may never look at, as in if(x = 'unknown', 0, x). A batch that holds
// such text is then no fault: it arrives as Text, with its numbers or times in
// their printed forms, and whoever needs a row converts it.
const guarded Form = 1 << 4

// Guarded returns the form in which text that is no number, or no time, is let through.
func (f Form) Guarded() Form {
	if f == AsNumber || f == AsTime {
		return f | guarded
	}
	return f
}

// Strict undoes Guarded. Code that asks whether a requested column is AsNumber
// or AsTime must ask it of this.
func (f Form) Strict() Form { return f &^ guarded }
