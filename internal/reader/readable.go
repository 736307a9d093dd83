package reader

// CanRead reports whether a Scan can ask for one of the Columns. It cannot for
// a Parquet list, map or unknown type.
func (in *Input) CanRead(column int) bool {
	if in.first.parquet == nil || column >= len(in.first.names) {
		return true
	}
	_, err := in.first.parquet.Field(column)
	return err == nil
}
