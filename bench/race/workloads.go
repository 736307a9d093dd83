package main

import (
	"cmp"
	"slices"
)

const (
	sevenDefaults terms = "count,sum(amt),min(amt),max(amt),avg(amt),variance(amt),approx_distinct(amt)"
	countAndSum   terms = "count,sum(amt)"
	sixIDs        terms = "id1,id2,id3,id4,id5,id6"
)

// questions are the queries by name. An input with no extension gets one from the suite.
var questions = map[string]query{
	"card":     {Input: "sales", Keys: "region", Aggs: sevenDefaults},
	"q1":       {Input: "h2o", Keys: "id1", Aggs: "sum(v1)"},
	"q2":       {Input: "h2o", Keys: "id1,id2", Aggs: "sum(v1)"},
	"q3":       {Input: "h2o", Keys: "id3", Aggs: "sum(v1),avg(v3)"},
	"q4":       {Input: "h2o", Keys: "id4", Aggs: "avg(v1),avg(v2),avg(v3)"},
	"q5":       {Input: "h2o", Keys: "id6", Aggs: "sum(v1),sum(v2),sum(v3)"},
	"q10":      {Input: "h2o", Keys: sixIDs, Aggs: "sum(v3),count", Unsorted: true},
	"users":    {Input: "sales", Keys: "user", Aggs: countAndSum},
	"stations": {Input: "stations", Keys: "name", Aggs: "min(temperature),avg(temperature),max(temperature)", Separator: ";"},
	"pipe":     {Input: "sales", Keys: "region", Aggs: countAndSum, Pipe: true},
	"small":    {Input: "small", Keys: "region", Aggs: sevenDefaults},

	"line-breaks":    {Input: "notes", Keys: "region", Aggs: countAndSum},
	"crlf":           {Input: "sales.crlf", Keys: "region", Aggs: countAndSum},
	"decimal-commas": {Input: "sales.commas", Keys: "region", Aggs: countAndSum, Separator: ";", DecimalComma: true},
	"120-columns":    {Input: "wide", Keys: "region", Aggs: countAndSum},
	"500-files":      {Input: "sales.parts", Keys: "region", Aggs: countAndSum},
	"regions":        {Input: "sales", Keys: "region", Aggs: countAndSum},

	"q6":          {Input: "h2o", Keys: "id4,id5", Aggs: "median(v3),stddev(v3)"},
	"distinct":    {Input: "sales", Keys: "page", Aggs: "distinct(user)"},
	"filter":      {Input: "orders", Keys: "region", Aggs: "sum(price*qty)", Where: "status = 'paid' and qty < 15"},
	"monthly":     {Input: "sales", Keys: "month(day)", Aggs: countAndSum},
	"top-ten":     {Input: "sales", Keys: "user", Aggs: "sum(amt)", Top: 10},
	"join":        {Input: "sales", Keys: "team", Aggs: countAndSum, Join: "pages", On: "page"},
	"10M-csv":     {Input: "sales", Keys: "order_id", Aggs: countAndSum},
	"10M-parquet": {Input: "sales", Keys: "order_id", Aggs: countAndSum, Format: "parquet"},

	"uuids":         {Input: "uuids", Keys: "key", Aggs: countAndSum},
	"urls":          {Input: "urls", Keys: "key", Aggs: countAndSum},
	"sparse-ints":   {Input: "sparse", Keys: "key", Aggs: countAndSum},
	"dates":         {Input: "sales", Keys: "day,region", Aggs: countAndSum},
	"many-keys":     {Input: "h2o", Keys: "id1,id4,v1,v2", Aggs: "count,max(v3)"},
	"sorted":        {Input: "ordered", Keys: "key", Aggs: countAndSum},
	"clustered":     {Input: "clustered", Keys: "key", Aggs: countAndSum},
	"few-then-many": {Input: "shifting", Keys: "key", Aggs: countAndSum},
	"nulls":         {Input: "nulls", Keys: "key", Aggs: "count,sum(amt),min(amt),avg(amt)"},
	"floats":        {Input: "floats", Keys: "key", Aggs: "sum(amt),avg(amt),variance(amt)"},
	"decimals":      {Input: "decimals", Keys: "key", Aggs: "sum(amt),min(amt),max(amt)"},
	"seven-by-user": {Input: "sales", Keys: "user", Aggs: sevenDefaults},

	"by-duckdb":     {Input: "sales.duckdb", Keys: "page", Aggs: countAndSum},
	"by-polars":     {Input: "sales.polars", Keys: "page", Aggs: countAndSum},
	"like-spark":    {Input: "sales.spark", Keys: "page", Aggs: countAndSum},
	"no-dictionary": {Input: "sales.plain", Keys: "region", Aggs: countAndSum},
	"one-row-group": {Input: "sales.onegroup", Keys: "region", Aggs: countAndSum},

	"to-tsv":      {Input: "ordered", Keys: "key", Aggs: countAndSum, Format: "tsv"},
	"to-json":     {Input: "ordered", Keys: "key", Aggs: countAndSum, Format: "json"},
	"to-jsonl":    {Input: "ordered", Keys: "key", Aggs: countAndSum, Format: "jsonl"},
	"to-arrow":    {Input: "ordered", Keys: "key", Aggs: countAndSum, Format: "arrow"},
	"to-excel":    {Input: "ordered", Keys: "key", Aggs: countAndSum, Format: "excel"},
	"to-markdown": {Input: "ordered", Keys: "key", Aggs: countAndSum, Format: "markdown"},
	"to-table":    {Input: "ordered", Keys: "key", Aggs: countAndSum, Format: "table"},

	"uniform-10":   {Input: "uniform1", Keys: "key", Aggs: countAndSum},
	"uniform-1k":   {Input: "uniform3", Keys: "key", Aggs: countAndSum},
	"uniform-100k": {Input: "uniform5", Keys: "key", Aggs: countAndSum},
	"uniform-10M":  {Input: "uniform7", Keys: "key", Aggs: countAndSum},
	"zipf-10":      {Input: "zipf1", Keys: "key", Aggs: countAndSum},
	"zipf-1k":      {Input: "zipf3", Keys: "key", Aggs: countAndSum},
	"zipf-100k":    {Input: "zipf5", Keys: "key", Aggs: countAndSum},
	"zipf-10M":     {Input: "zipf7", Keys: "key", Aggs: countAndSum},

	"pages":     {Input: "sales", Keys: "page", Aggs: "count"},
	"orders":    {Input: "sales", Keys: "order_id", Aggs: "count"},
	"100M-keys": {Input: "unique", Keys: "key", Aggs: "count", tenfold: true},
	"q3-parts":  {Input: "h2o.spark", Keys: "id3", Aggs: "sum(v1),avg(v3)", Unsorted: true},
}

// A heat asks some questions of some file types. Heats that share a name make one suite of the report.
type heat struct {
	suite      string
	questions  []string
	extensions []string
	entrants   []entrant
	withPeers  bool
	goals      []goal
}

var (
	csv, parquet, both = []string{"csv"}, []string{"parquet"}, []string{"csv", "parquet"}

	core   = []string{"card", "q1", "q2", "q3", "q4", "q5", "q10", "users"}
	shapes = []string{"uuids", "urls", "sparse-ints", "dates", "many-keys", "sorted", "clustered", "few-then-many",
		"nulls", "floats", "decimals", "seven-by-user"}
)

func race(suite string, extensions []string, leastRatio float64, names ...string) heat {
	return heat{suite, names, extensions, []entrant{groupby()}, true, []goal{beatsPeers(leastRatio), leanest}}
}

// meanTargets are the least geometric means of the ratio, by suite and over all races on a file type.
var meanTargets = map[string]float64{"core-csv": 3, "core-parquet": 2, "query": 2, "all CSV": 3, "all Parquet": 2}

var heats = []heat{
	race("core-csv", csv, 1.3, append(core, "stations", "pipe")...),
	race("core-parquet", parquet, 1.3, core...),
	{"startup", []string{"small"}, csv, []entrant{groupby(), duckCommandLine}, false, []goal{beatsPeers(3)}},

	race("input", csv, 2, "line-breaks", "crlf", "decimal-commas", "120-columns", "500-files"),
	{"compressed", []string{"regions"}, []string{"csv.gz", "csv.zst"}, []entrant{groupby(), inflate}, true,
		[]goal{timeRatio(ours, inflate.name, 1.15), timeRatio(ours, duckName, 1), leanest}},

	race("query", both, 1.2, "q6", "distinct", "filter", "monthly", "top-ten", "join", "10M-csv", "10M-parquet"),

	race("shapes", both, 1.2, shapes...),
	race("shapes", parquet, 1.2, "by-duckdb", "by-polars", "like-spark", "no-dictionary", "one-row-group"),
	race("output", parquet, 1.2, "to-tsv", "to-json", "to-jsonl", "to-arrow", "to-excel", "to-markdown", "to-table"),

	{"strategies", []string{"uniform-10", "uniform-1k", "uniform-100k", "uniform-10M", "zipf-10", "zipf-1k", "zipf-100k", "zipf-10M"},
		parquet, append([]entrant{groupby()}, namedStrategies()...), false, []goal{nearBestStrategy(1.15)}},

	{"skew", []string{"pages", "orders"}, both, []entrant{groupby(), skew, groupby("--explain")}, false,
		[]goal{timeRatio(skew.name, ours, 1.5), peakUnder(skew.name, 100), timeRatio("--explain", ours, 1.1)}},

	{"memory", []string{"q10", "distinct"}, csv,
		append([]entrant{groupby(), groupby("--memory", "256MB")}, duckWithin("256MB", "512MB", "1GB", "2GB")...), false,
		[]goal{peakUnder("--memory 256MB", 320), timeRatio("--memory 256MB", ours, 2), variantBeatsPeers("--memory 256MB", 1)}},
	{"memory", []string{"q10"}, parquet, []entrant{groupby("--memory", "256MB", "--workers", "64")}, false,
		[]goal{peakUnder("--memory 256MB --workers 64", 320)}},
	{"memory", []string{"100M-keys"}, parquet, []entrant{groupby("--memory", "1GB")}, false,
		[]goal{peakUnder("--memory 1GB", 1280)}},
	{"memory", []string{"sorted"}, both, []entrant{groupby(), groupby("--sorted")}, false, []goal{peakUnder("--sorted", 64)}},

	{"state", []string{"q3"}, both, []entrant{groupby(), partialAndMerge}, false,
		[]goal{timeRatio(partialAndMerge.name, ours, 1.5)}},
	{"spark", []string{"q3-parts"}, parquet, []entrant{groupbyOnSpark, spark}, false, []goal{beatsPeers(2)}},

	{"workers", []string{"card", "q3", "q10"}, both,
		[]entrant{groupby("--workers", "1"), groupby("--workers", "2"), groupby("--workers", "64")}, false,
		[]goal{timeRatio("--workers 2", "--workers 1", 1/1.8), timeRatio("--workers 64", "--workers 2", 1.5)}},
	{"rows", []string{"uniform-100k"}, both, []entrant{groupby(), tenfold}, false,
		[]goal{timeRatio(tenfold.name, ours, 11), peakRatio(tenfold.name, ours, 1.1)}},
	{"portable", []string{"card", "q1", "q3"}, both, []entrant{groupby(), portable}, false, nil},
}

// A workload is one query on one file, with those who run it and what groupby aims for.
type workload struct {
	suite, name string
	query       query
	entrants    []entrant
	withPeers   bool
	goals       []goal
}

func (w workload) id() string { return w.suite + "/" + w.name }

func workloads() []workload {
	var all []workload
	for _, h := range heats {
		for _, name := range h.questions {
			for _, extension := range h.extensions {
				all = append(all, h.workload(name, extension))
			}
		}
	}
	return all
}

func (h heat) workload(name, extension string) workload {
	q := questions[name]
	q.Input += "." + extension
	if q.Join != "" {
		q.Join += "." + extension
	}
	q.Format = cmp.Or(q.Format, "csv")
	entrants := h.entrants
	if h.withPeers {
		entrants = slices.Concat(entrants, peersFor(q.Format))
	}
	return workload{h.suite, name + "." + extension, q, entrants, h.withPeers, h.goals}
}
