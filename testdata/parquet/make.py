"""Writes the Parquet files in this folder. Needs pyarrow."""

import datetime as dt
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

HERE = Path(__file__).parent
NAN, INF = float("nan"), float("inf")

pq.write_table(pa.table({
    "name": ["b", "", None, "10", "9", "b"],
    "code": pa.array([7, -2, 7, None, 10, 7], pa.int32()),
    "huge": pa.array([2**64 - 1, 2**64 - 1, 1, None, 0, 0], pa.uint64()),
    "price": pa.array([Decimal(text) for text in "1.125 2.5 0.005 0 -1 3".split()], pa.decimal128(9, 3)),
    "ratio": [0.1, 0.2, NAN, None, 1e300, -1e300],
    "level": [-0.0, 0.0, NAN, -NAN, INF, None],
    "single": pa.array([0.1, 0.1, 2.7, 2.7, None, 0.1], pa.float32()),
    "flag": [True, False, None, True, True, False],
    "day": [dt.date(2024, 2, 29), dt.date(1969, 12, 31), None, dt.date(2024, 2, 1), dt.date(2024, 2, 1), None],
    "at": pa.array([dt.datetime(2024, 5, 1, 8, 0, 0), dt.datetime(2024, 5, 1, 8, 0, 0, 250000)] * 3, pa.timestamp("us")),
    "place": [{"town": "Oslo"}, {"town": "Bern"}, None, {"town": None}, {"town": "Oslo"}, {"town": "Oslo"}],
    "tags": [["x"], [], None, ["y", "z"], [], []],
}), HERE / "types.parquet", row_group_size=4, write_page_checksum=True)

pq.write_table(pa.table({
    "code": ["7", "x"],
    "price": pa.array([Decimal("0.1"), Decimal("4.2")], pa.decimal128(4, 1)),
}), HERE / "other-types.parquet")
