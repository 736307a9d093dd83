"""Exits with the first difference between an answer and DuckDB's: check.py QUERY_JSON REFERENCE ANSWER ours|peer

Everything must be equal, except where DuckDB rounds (arithmetic on floats) and where the answer is an estimate.
"""

import io
import json
import re
import sys
from pathlib import Path

import polars as pl

ROUNDING = 1e-9
ESTIMATE = 0.05  # five times approx_distinct's standard error
EXACT_UP_TO = 256


def drawn_table(path):
    """The cells of an aligned or Markdown table of numbers, as CSV."""
    rows = (re.findall(r"-?\w[\w.,+-]*", line.replace("\\", "")) for line in path.read_text().splitlines())
    return io.StringIO("\n".join(",".join(cell.replace(",", "") for cell in row) for row in rows if row))


def read(path, form, schema):
    if path.is_dir():
        return pl.concat(read(part, form, schema) for part in path.glob("[!._]*") if part.stat().st_size)
    typed = {"parquet": pl.read_parquet, "arrow": pl.read_ipc, "json": pl.read_json, "jsonl": pl.read_ndjson}
    if form in typed:
        frame = typed[form](path)
        frame.columns = schema.names()
        return frame.cast(schema)
    source = drawn_table(path) if form in ("table", "markdown") else path
    return pl.read_csv(source, schema=schema, separator="\t" if form == "tsv" else ",")


def tolerance(function, want):
    if function == "approx_distinct":
        return (want > EXACT_UP_TO) * want * ESTIMATE
    # DuckDB saves its 128-bit integer sums as floats, so whole numbers count as exact.
    if want.dtype.is_float() and function not in ("", "min", "max") and not (want == want.round()).all():
        return (want.abs() + 1) * ROUNDING
    return None


def difference(term, want, got):
    same = want.eq_missing(got)
    allowed = tolerance(term["Function"], want)
    if allowed is not None:
        same = same | ((want - got).abs() <= allowed).fill_null(False)
    if same.all():
        return None
    row = same.arg_min()
    return f"row {row + 1} of {term['Name']} is {got[row]!r}, DuckDB has {want[row]!r}"


def main(query_json, reference, answer, whose):
    query = json.loads(query_json)
    want = pl.read_parquet(reference)
    got = read(Path(answer), query["Format"], want.schema)
    if got.height != want.height:
        return f"{got.height} rows, DuckDB has {want.height}"
    if query["Unsorted"]:
        order = pl.struct(want.columns[: len(query["Keys"])]).hash()
        want, got = want.sort(order), got.sort(order)
    for term in query["Keys"] + query["Aggs"]:
        if term["Function"] == "approx_distinct" and whose == "peer":  # the peers promise no accuracy
            continue
        if found := difference(term, want[term["Name"]], got[term["Name"]]):
            return found
    return None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
