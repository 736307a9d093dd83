"""Answers a benchmark query with Polars and prints the seconds it took, imports left out.

run_polars.py ENGINE QUERY_JSON OUTPUT
"""

import json
import sys
import time

import polars as pl

METHODS = {"avg": "mean", "variance": "var", "stddev": "std", "distinct": "n_unique", "approx_distinct": "approx_n_unique"}
WRITERS = {
    "csv": ("csv", {}),
    "tsv": ("csv", {"separator": "\t"}),
    "excel": ("csv", {"include_bom": True}),
    "json": ("json", {}),
    "jsonl": ("ndjson", {}),
    "parquet": ("parquet", {"compression": "snappy"}),
    "arrow": ("ipc", {}),
}


def scan(path, query):
    if path.endswith(".parquet"):
        return pl.scan_parquet(path)
    return pl.scan_csv(
        sys.stdin.buffer.read() if query["Pipe"] else path,
        separator=query["Separator"] or ",",
        decimal_comma=query["DecimalComma"],
        schema_overrides={key["Argument"]: pl.Date for key in query["Keys"] if key["Function"] == "month"},
    )


def aggregate(term):
    if term["Function"] == "count":
        return pl.len().alias(term["Name"])
    method = METHODS.get(term["Function"], term["Function"])
    argument = term["Argument"]
    value = pl.col(argument) if argument.isidentifier() else pl.sql_expr(argument)
    return getattr(value, method)().alias(term["Name"])


def key(term):
    column = pl.col(term["Argument"])
    return (column.dt.truncate("1mo") if term["Function"] == "month" else column).alias(term["Name"])


def plan(query):
    rows = scan(query["Input"], query)
    if query["Join"]:
        rows = rows.join(scan(query["Join"], query), on=query["On"], how="left")
    if query["Where"]:
        rows = rows.filter(pl.sql_expr(query["Where"]))
    groups = rows.group_by(map(key, query["Keys"])).agg(map(aggregate, query["Aggs"]))
    keys = [term["Name"] for term in query["Keys"]]
    if query["Top"]:
        order = [query["Aggs"][0]["Name"], *keys]
        groups = groups.sort(order, descending=[True] + [False] * len(keys)).head(query["Top"])
    elif not query["Unsorted"]:
        groups = groups.sort(keys, nulls_last=True)
    months = [term["Name"] for term in query["Keys"] if term["Function"] == "month"]
    return groups.with_columns(pl.col(name).dt.strftime("%Y-%m") for name in months)


def main(engine, query_json, output):
    query = json.loads(query_json)
    start = time.perf_counter()
    writer, options = WRITERS[query["Format"]]
    result = plan(query)
    if engine == "streaming" and writer != "json":  # a JSON array has no sink
        getattr(result, f"sink_{writer}")(output, engine=engine, **options)
    else:
        getattr(result.collect(engine=engine), f"write_{writer}")(output, **options)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
