// Package e2e tests the real binary from outside, as a user meets it: arguments and files in, bytes and an exit code out.
//
// The tables of cases state each documented rule once. The property tests compare random queries with package oracle.
// The binary is built like the tests themselves (architecture, tags, race detector), and GROUPBY_TEST_EXEC names an
// emulator to start it with.
package e2e
