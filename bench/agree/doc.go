// Package agree tests that groupby and DuckDB give the same answers, to random queries and to the cookbook's.
// It is here because DuckDB needs cgo, which groupby's own module does without.
package agree
