// Command duck runs the SQL in its one argument in DuckDB 2.0, of which conda-forge has no command-line build.
//
// It calls the C API, because database/sql binds a statement twice: that sniffs a CSV file twice and drains a pipe.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/duckdb/duckdb-go/v2/mapping"
)

func main() {
	if err := execute(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func execute(statements string) error {
	var db mapping.Database
	if mapping.Open("", &db) == mapping.StateError {
		return errors.New("cannot open an in-memory database")
	}
	defer mapping.Close(&db)
	var connection mapping.Connection
	if mapping.Connect(db, &connection) == mapping.StateError {
		return errors.New("cannot connect to the database")
	}
	defer mapping.Disconnect(&connection)
	var result mapping.Result
	defer mapping.DestroyResult(&result)
	if mapping.Query(connection, statements, &result) == mapping.StateError {
		return errors.New(mapping.ResultError(&result))
	}
	return nil
}
