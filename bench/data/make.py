"""Writes benchmark files that are not there yet: make.py FOLDER ROWS NAME...

A name is TABLE.FORM, such as sales.csv.gz: tables.py has the tables and FORMS the ways to save one.
The same name and row count always give the same rows.
"""

import functools
import gzip
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tables import TABLES

FIXED_DECIMALS = {"sales": 2, "small": 2, "stations": 1}


@functools.lru_cache(maxsize=1)
def rows_of(table, rows):
    return TABLES[table](np.random.default_rng(zlib.crc32(table.encode())), rows)


def csv(table, frame, path, **options):
    options.setdefault("separator", ";" if table == "stations" else ",")
    frame.write_csv(path, float_precision=FIXED_DECIMALS.get(table), float_scientific=False, **options)


def compressed(opener):
    def write(table, frame, path):
        with opener(path) as out:
            for start in range(0, frame.height, 1_000_000):
                piece = frame.slice(start, 1_000_000)
                text = piece.write_csv(include_header=start == 0, float_precision=FIXED_DECIMALS.get(table))
                out.write(text.encode())

    return write


def parts(table, frame, path):
    path.mkdir()
    for i, piece in enumerate(frame.iter_slices(-(-frame.height // 500))):
        csv(table, piece, path / f"{i:03}.csv")


def parquet(_table, frame, path, **options):
    data = frame.to_arrow()
    fields = [field.with_type(pa.string()) if pa.types.is_large_string(field.type) else field for field in data.schema]
    pq.write_table(data.cast(pa.schema(fields)), path, **options)


def duckdb_parquet(table, frame, path):
    source = path.with_name(path.name + ".source")
    parquet(table, frame, source)
    copy = f"COPY (FROM read_parquet('{source}')) TO '{path}' (FORMAT parquet, COMPRESSION zstd)"
    subprocess.run([Path(sys.executable).with_name("duckdb"), "-c", copy], check=True)
    source.unlink()


def spark_like(table, frame, path):
    """Spark's layout: a folder of zstd parts with version 1 pages of 20,000 rows, checksums and no Arrow schema."""
    path.mkdir()
    for i, piece in enumerate(frame.iter_slices(-(-frame.height // 4))):
        parquet(table, piece, path / f"part-{i:05}.zstd.parquet", compression="zstd", version="1.0",
                row_group_size=piece.height, max_rows_per_page=20_000, write_page_checksum=True, store_schema=False)
    (path / "_SUCCESS").touch()


FORMS = {
    "csv": csv,
    "csv.gz": compressed(lambda path: gzip.open(path, "wb", compresslevel=6)),
    "csv.zst": compressed(lambda path: pa.output_stream(str(path), compression="zstd")),
    "crlf.csv": functools.partial(csv, line_terminator="\r\n"),
    "commas.csv": functools.partial(csv, separator=";", decimal_comma=True),
    "parts.csv": parts,
    "parquet": parquet,
    "plain.parquet": functools.partial(parquet, use_dictionary=False),
    "onegroup.parquet": lambda table, frame, path: pq.write_table(frame.to_arrow(), path, row_group_size=frame.height),
    "polars.parquet": lambda _table, frame, path: frame.write_parquet(path, compression="zstd"),
    "duckdb.parquet": duckdb_parquet,
    "spark.parquet": spark_like,
}


def make(folder, rows, name):
    """Writes under another name first, so that an interrupted run leaves nothing that passes for a whole file."""
    table, form = name.split(".", 1)
    unfinished = folder / f".{name}"
    shutil.rmtree(unfinished, ignore_errors=True)
    FORMS[form](table, rows_of(table, rows), unfinished)
    unfinished.rename(folder / name)


def main(folder, rows, *names):
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        if not (folder / name).exists():
            print("making", folder / name, file=sys.stderr)
            make(folder, int(rows), name)


if __name__ == "__main__":
    main(*sys.argv[1:])
