"""The benchmark's tables. Each takes a seeded generator and a row count and returns a Polars frame."""

import datetime

import numpy as np
import polars as pl

PAGES = 200_000
SECTIONS = ["docs", "blog", "shop", "news", "help", "wiki", "app", "tag"]


def pick(labels, indexes):
    return pl.Series(labels).gather(indexes)


def zipf(rng, rows, keys, exponent=1.1):
    """Numbers below keys whose frequencies fall with rank; the ranks are shuffled, so a heavy key can be any."""
    cumulative = np.cumsum(np.arange(1, keys + 1, dtype=np.float64) ** -exponent)
    ranks = np.searchsorted(cumulative, rng.random(rows) * cumulative[-1])
    return rng.permutation(keys)[ranks]


def amounts(rng, rows):
    return np.round(rng.lognormal(3, 1, rows), 2)


def days(offsets):
    first = (datetime.date(2023, 1, 1) - datetime.date(1970, 1, 1)).days
    return pl.Series(offsets + first, dtype=pl.Int32).cast(pl.Date)


def regions(rng, rows):
    return pick([f"region{i:02}" for i in range(50)], zipf(rng, rows, 50, 1.0))


def page_names():
    return [f"/{SECTIONS[i % len(SECTIONS)]}/{i}" for i in range(PAGES)]


def words(rng, count, shortest, longest):
    letters = list("abcdefghijklmnopqrstuvwxyz")
    found = set()
    while len(found) < count:
        found.add("".join(rng.choice(letters, rng.integers(shortest, longest + 1))))
    return sorted(found)


def h2o(rng, rows):
    """The G1 table of duckdblabs/db-benchmark."""

    def between(low, high):
        return rng.integers(low, high + 1, rows, dtype=np.int32)

    few = [f"id{i:03}" for i in range(1, 101)]
    many = [f"id{i:010}" for i in range(1, 100_001)]
    return pl.DataFrame({
        "id1": pick(few, between(0, 99)),
        "id2": pick(few, between(0, 99)),
        "id3": pick(many, between(0, 99_999)),
        "id4": between(1, 100),
        "id5": between(1, 100),
        "id6": between(1, 100_000),
        "v1": between(1, 5),
        "v2": between(1, 15),
        "v3": np.round(rng.random(rows) * 100, 6),
    })


def sales(rng, rows):
    return pl.DataFrame({
        "order_id": np.arange(1, rows + 1),
        "day": days(rng.integers(0, 730, rows)),
        "region": regions(rng, rows),
        "page": pick(page_names(), zipf(rng, rows, PAGES)),
        "user": rng.integers(1, 2_000_001, rows),
        "amt": amounts(rng, rows),
    })


def small(rng, _rows):
    return sales(rng, 1000)


def stations(rng, rows):
    """Five times the rows, in the manner of the One Billion Row Challenge."""
    names = [word.capitalize() for word in words(rng, 380, 3, 11)]
    names += [f"São {word.capitalize()}" for word in words(rng, 33, 4, 20)]
    which = rng.integers(0, len(names), 5 * rows, dtype=np.int32)
    means = rng.uniform(-10, 30, len(names))
    temperature = np.round(rng.normal(means[which], 10), 1).clip(-99.9, 99.9) + 0.0  # + 0.0 turns -0 into 0
    return pl.DataFrame({"name": pick(pl.Series(names, dtype=pl.Enum(names)), which), "temperature": temperature})


def orders(rng, rows):
    return pl.DataFrame({
        "region": regions(rng, rows),
        "status": pick(["paid", "open", "void"], rng.choice(3, rows, p=[0.6, 0.3, 0.1])),
        "price": amounts(rng, rows),
        "qty": rng.integers(1, 21, rows),
    })


def pages(rng, _rows):
    return pl.DataFrame({
        "page": page_names(),
        "team": pick([f"team{i:02}" for i in range(40)], rng.integers(0, 40, PAGES)),
    })


def notes(rng, rows):
    """Sales with free text that needs quoting."""
    texts = ["ok", "call back, urgent", 'said "no"', "Dear team,\nplease ship today.\nThanks", "12 High St\nLeeds"]
    return pl.DataFrame({
        "region": regions(rng, rows),
        "note": pick(texts, rng.integers(0, len(texts), rows)),
        "amt": amounts(rng, rows),
    })


def wide(rng, rows):
    """A tenth of the rows, with 120 columns."""
    rows //= 10
    columns = {f"m{i}": rng.integers(0, 1000, rows, dtype=np.int32) for i in range(118)}
    frame = pl.DataFrame(columns)
    frame.insert_column(40, regions(rng, rows).alias("region"))
    frame.insert_column(90, pl.Series("amt", amounts(rng, rows)))
    return frame


def keyed(rng, keys):
    return pl.DataFrame({"key": keys, "amt": amounts(rng, len(keys))})


def uuids(rng, rows):
    count = max(rows // 10, 1)
    text = pl.Series([rng.bytes(16).hex() for _ in range(count)])
    dashed = text.str.replace(r"(.{8})(.{4})(.{4})(.{4})", "$1-$2-$3-$4-")
    return keyed(rng, dashed.gather(rng.integers(0, count, rows)))


def urls(rng, rows):
    parts = words(rng, 2000, 4, 12)
    chosen = rng.integers(0, len(parts), (500_000, 4))
    names = [f"https://www.example.com/{parts[a]}/{parts[b]}/{parts[c]}?ref={parts[d]}" for a, b, c, d in chosen]
    return keyed(rng, pick(names, zipf(rng, rows, len(names), 0.9)))


def sparse(rng, rows):
    return keyed(rng, rng.integers(-(2**63), 2**63 - 1, 500_000)[rng.integers(0, 500_000, rows)])


def ordered(rng, rows):
    return keyed(rng, np.sort(rng.integers(0, rows // 10, rows)))


def clustered(rng, rows):
    """Runs of 50 rows with one key; a key has several runs."""
    return keyed(rng, np.repeat(rng.integers(0, 50_000, rows // 50 + 1), 50)[:rows])


def shifting(rng, rows):
    """Ten keys in the first half, then nearly one for each row."""
    half = rows // 2
    return keyed(rng, np.concatenate([rng.integers(0, 10, half), rng.integers(0, 100 * rows, rows - half)]))


def nulls(rng, rows):
    frame = keyed(rng, pick(words(rng, 1000, 4, 12), rng.integers(0, 1000, rows)))
    return frame.select(
        pl.int_range(rows).alias("id"),
        pl.when(pl.Series(rng.random(rows) > 0.1)).then("key"),
        pl.when(pl.Series(rng.random(rows) > 0.4)).then("amt"),
    )


def floats(rng, rows):
    return pl.DataFrame({"key": rng.integers(0, 1000, rows), "amt": rng.lognormal(0, 3, rows)})


def decimals(rng, rows):
    units = pl.Series(rng.integers(-(10**11), 10**12, rows)).cast(pl.Decimal(38, 4))
    return pl.DataFrame({"key": rng.integers(0, 1000, rows), "amt": (units / 10_000).cast(pl.Decimal(18, 4))})


def unique(rng, rows):
    return pl.DataFrame({"key": rng.permutation(rows)})


def uniform_keys(rng, rows, keys):
    return keyed(rng, rng.integers(0, keys, rows))


def zipf_keys(rng, rows, keys):
    return keyed(rng, zipf(rng, rows, keys))


TABLES = {
    table.__name__: table
    for table in (h2o, sales, small, stations, orders, pages, notes, wide, uuids, urls, sparse, ordered, clustered,
                  shifting, nulls, floats, decimals, unique)
}
for power in (1, 3, 5, 7):
    TABLES[f"uniform{power}"] = lambda rng, rows, keys=10**power: uniform_keys(rng, rows, keys)
    TABLES[f"zipf{power}"] = lambda rng, rows, keys=10**power: zipf_keys(rng, rows, keys)
