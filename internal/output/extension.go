package output

import "cmp"

// Extension returns the ending of a file's name that suits the format, with
// that of Path's compression.
func (o Options) Extension() string {
	format := o.format()
	_, compression := o.extensions()
	return "." + cmp.Or(map[string]string{"table": "txt", "markdown": "md", "excel": "csv"}[format], format) + compression
}
