package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A field is a set of entrants of which only the fastest matters, so that the slow ones need not be repeated.
type field string

const (
	peerField     field = "peer"
	strategyField field = "strategy"
)

// An entrant is one way to answer a query.
type entrant struct {
	name  string
	field field
	// commands run one after another and leave the answer at output.
	commands func(s settings, q query, output string) [][]string

	mayFail     bool
	ifFailed    string // takes part only where this entrant did not finish
	timesItself bool   // prints its own seconds first
	noAnswer    bool
	tenfold     bool
}

const (
	ours      = "groupby"
	duckName  = "DuckDB 2.0"
	duckCLI   = "DuckDB CLI"
	sparkSQL  = "Spark SQL"
	twoWorker = "local-cluster[2,1,2048]"
)

func (s settings) tool(name string) string   { return filepath.Join(s.bin, name) }
func (s settings) peer(name string) string   { return filepath.Join(s.tools, "peers", "bin", name) }
func (s settings) script(name string) string { return filepath.Join(s.source, "scripts", name) }

func runCommand(program, command string, q query, output string, flags ...string) [][]string {
	return [][]string{slices.Concat([]string{program, command, "--agg", string(q.Aggs)}, q.rowArgs(), q.resultArgs(output), flags)}
}

// groupby is `groupby run`, named for its extra flags if it has any.
func groupby(flags ...string) entrant {
	name := ours
	if len(flags) > 0 {
		name = strings.Join(flags, " ")
	}
	return entrant{name: name, commands: func(s settings, q query, output string) [][]string {
		return runCommand(s.tool("groupby"), "run", q, output, flags...)
	}}
}

func namedStrategies() []entrant {
	var all []entrant
	for name := range strings.FieldsSeq(`hash-map lookup-table local-merge two-level radix partitioning partition-scan
		salted range-merge ordered-merge shared-mutex shared-sharded shared-spin shared-lock-free shared-local
		sorted-array hamt tree skip-list trie`) {
		e := groupby("--strategy", name)
		e.name, e.field, e.mayFail = name, strategyField, true
		all = append(all, e)
	}
	return all
}

var (
	tenfold = entrant{name: "10x rows", commands: groupby().commands, tenfold: true}

	portable = entrant{name: "purego", commands: func(s settings, q query, output string) [][]string {
		return runCommand(s.tool("groupby-purego"), "run", q, output)
	}}

	skew = entrant{name: "skew", noAnswer: true, commands: func(s settings, q query, _ string) [][]string {
		return [][]string{append([]string{s.tool("groupby"), "skew", "--workers", "16"}, q.rowArgs()...)}
	}}

	partialAndMerge = entrant{name: "partial + merge", commands: func(s settings, q query, output string) [][]string {
		state := output + ".state"
		return [][]string{
			append([]string{s.tool("groupby"), "partial", "--agg", string(q.Aggs), "-o", state}, q.rowArgs()...),
			append([]string{s.tool("groupby"), "merge", state}, q.resultArgs(output)...),
		}
	}}

	inflate = entrant{name: "decompression alone", noAnswer: true, commands: func(s settings, q query, _ string) [][]string {
		return [][]string{{s.tool("inflate"), q.Input}}
	}}

	groupbyOnSpark = entrant{name: ours, commands: func(s settings, q query, output string) [][]string {
		return runCommand(s.tool("groupby"), "spark", q, output, "--master", twoWorker)
	}}

	spark = entrant{name: sparkSQL, field: peerField, commands: func(s settings, q query, output string) [][]string {
		return [][]string{{"spark-submit", "--master", twoWorker, s.script("run_spark.py"), q.Input, q.sql("input"), output}}
	}}
)

func duck(name, setup string) entrant {
	return entrant{name: name, field: peerField, commands: func(s settings, q query, output string) [][]string {
		return [][]string{{s.tool("duck"), setup + globbed(q).duckCopy(output)}}
	}}
}

// duckWithin is DuckDB under the first of the memory limits that is enough for it.
func duckWithin(limits ...string) []entrant {
	var all []entrant
	previous := ""
	for _, limit := range limits {
		e := duck(duckName+" in "+limit, "SET memory_limit = '"+limit+"'; ")
		e.mayFail, e.ifFailed, previous = true, previous, e.name
		all = append(all, e)
	}
	return all
}

// drawnModes are the DuckDB CLI's names for the formats that COPY lacks.
var drawnModes = map[string]string{"table": "column", "markdown": "markdown"}

var duckCommandLine = entrant{name: duckCLI, field: peerField, commands: func(s settings, q query, output string) [][]string {
	if mode, drawn := drawnModes[q.Format]; drawn {
		return [][]string{{s.peer("duckdb"), "-" + mode, "-c", ".once " + quoted(output), "-c", globbed(q).duckSQL()}}
	}
	return [][]string{{s.peer("duckdb"), "-c", globbed(q).duckCopy(output)}}
}}

func polars(engine string) entrant {
	return entrant{name: "Polars " + engine, field: peerField, timesItself: true,
		commands: func(s settings, q query, output string) [][]string {
			return [][]string{{s.peer("python"), s.script("run_polars.py"), engine, globbed(q).json(), output}}
		}}
}

// peersFor gives the peers that can write the format.
func peersFor(format string) []entrant {
	if _, drawn := drawnModes[format]; drawn {
		return []entrant{duckCommandLine}
	}
	peers := []entrant{polars("streaming"), polars("in-memory")}
	if format != "arrow" {
		peers = append(peers, duck(duckName, ""), duckCommandLine)
	}
	return peers
}

// globbed turns a folder, which is named like its files, into the pattern that the peers need.
func globbed(q query) query {
	if info, err := os.Stat(q.Input); err == nil && info.IsDir() {
		q.Input = filepath.Join(q.Input, "*"+filepath.Ext(q.Input))
	}
	return q
}
