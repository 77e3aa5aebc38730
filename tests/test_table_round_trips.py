"""Seeded tables of awkward types and values come back equal in every column that was not asked for."""

import csv
import datetime as dt
import decimal
import io
import json
import math
import random

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from textnorm import Step, TextnormError
from textnorm.io import lines
from textnorm.io.tables import delimited, json_lines
from textnorm.steps import DropRows, Replace

PIECES = [
    "2",
    "a",
    "t",
    " ",
    ",",
    ";",
    "|",
    "\t",
    '"',
    '""',
    "\n",
    "\r\n",
    "\\",
    "ž",
    "😀",
    "\u2028",
    "007",
    "NA",
    "=1",
    "{",
]
MARK = Replace("2", '<"2",\\\\;>')
seeds = pytest.mark.parametrize("seed", range(12))


def text(rng):
    return "".join(rng.choices(PIECES, k=rng.randrange(5)))


def columns(rng):
    """Some of the awkward columns, in any order, with t among them."""
    kinds = {
        "text": lambda: text(rng),
        "large": lambda: rng.choice([2**53 + 1, -(2**63), 0]),
        "float": lambda: rng.choice([0.1 + 0.2, -0.0, 1e-320, 1e300, 1.125]),
        "flag": lambda: rng.random() < 0.5,
        "day": lambda: dt.date(rng.randrange(1901, 2200), 1, 2),
        "moment": lambda: dt.datetime(2024, 2, 29, 1, 2, rng.randrange(60)),
        "money": lambda: decimal.Decimal(rng.randrange(-999, 999)) / 100,
    }
    names, count = rng.sample(list(kinds), rng.randrange(1, len(kinds) + 1)), rng.randrange(1, 30)
    table = {name: [None if row and rng.random() < 0.2 else kinds[name]() for row in range(count)] for name in names}
    table["t"] = [f"x{text(rng)}" for _ in range(count)]
    return {name: table[name] for name in rng.sample(list(table), len(table))}


def steps(seed):
    return Step(MARK, "t", "new" if seed % 2 else "t")


def expected(table, seed):
    return table | {"new" if seed % 2 else "t": list(map(MARK, table["t"]))}


@seeds
@pytest.mark.parametrize("form", ["parquet", "feather", "csv", "json"])
def test_tables_from_pandas(through, tmp_path, seed, form):
    pd, rng = pytest.importorskip("pandas"), random.Random(seed)
    table = columns(rng)
    frame = pd.DataFrame(
        {name: pd.array(values) if name in ("large", "flag") else values for name, values in table.items()}
    )
    count = len(frame)
    if form in ("parquet", "feather"):
        frame["kind"] = pd.Categorical(rng.choices("ab", k=count), ["c", "b", "a"], ordered=True)
        frame["zoned"] = pd.date_range("2024", periods=count, freq="ns", tz=dt.timezone(dt.timedelta(hours=5.5)))
        frame["month"], frame["gap"] = pd.period_range("2024", periods=count, freq="M"), [math.inf] * count
        frame.index = pd.MultiIndex.from_arrays([range(count), rng.choices("xy", k=count)], names=["key", None])
    writing, reading = {
        "csv": ({}, {"dtype": str, "keep_default_na": False}),
        "json": ({"orient": "records", "indent": seed % 3, "date_format": "iso"}, {"dtype": False}),
    }.get(form, ({}, {}))
    getattr(frame, f"to_{form}")(tmp_path / f"a.{form}", **writing)
    result = through(f"a.{form}", None, steps(seed))
    before, after = (getattr(pd, f"read_{form}")(path, **reading) for path in (tmp_path / f"a.{form}", result.path))
    pd.testing.assert_frame_equal(after, before.assign(**expected({"t": table["t"]}, seed)), check_exact=True)


@seeds
@pytest.mark.parametrize("form", ["parquet", "ipc", "ipc_stream", "ndjson", "csv"])
def test_tables_from_polars(through, tmp_path, seed, form):
    table = columns(random.Random(seed))
    frame, name = pl.DataFrame(table), f"a.{form.partition('_')[0]}"
    if form != "csv":
        row = pl.int_range(pl.len())
        frame = frame.with_columns(
            enum=pl.lit("b").cast(pl.Enum(["c", "b"])),
            unsigned=pl.lit(2**64 - 1, pl.UInt64),
            record=pl.when(row != 1).then(pl.struct("t", items=pl.int_ranges(row % 3))),
            array=pl.concat_arr(row, row).cast(pl.Array(pl.Float32, 2)),
        )
    getattr(frame, f"write_{form}")(tmp_path / name)
    result = through(name, None, steps(seed))
    options = {"infer_schema": False} if form == "csv" else {}
    before, after = (getattr(pl, f"read_{form}")(path, **options) for path in (tmp_path / name, result.path))
    assert_frame_equal(after, before.with_columns(pl.DataFrame(expected({"t": table["t"]}, seed))), check_exact=True)


@seeds
@pytest.mark.parametrize("separator", ",;\t|")
def test_tables_from_the_csv_module(through, monkeypatch, seed, separator):
    rng = random.Random(seed)
    table, stream = columns(rng), io.StringIO()
    monkeypatch.setattr(lines, "READ_SIZE", rng.choice([64, 1 << 20]))
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
    csv.writer(stream, delimiter=separator, quoting=quoting).writerows([table, *zip(*table.values(), strict=True)])
    result = through("a.csv", stream.getvalue(), steps(seed), quotes="csv" if separator in "\t|" else None)

    def read(content):
        return {
            name: values
            for name, *values in zip(*csv.reader(io.StringIO(content, ""), delimiter=separator), strict=True)
        }

    assert read(result.text) == expected(read(stream.getvalue()), seed)


@seeds
def test_tables_from_openpyxl(through, tmp_path, seed):
    openpyxl, table = pytest.importorskip("openpyxl"), columns(random.Random(seed))
    book = openpyxl.Workbook()
    for row in [list(table), *zip(*table.values(), strict=True)]:
        book.active.append([each.replace("\r", "") if isinstance(each, str) else each for each in row])
    book.save(tmp_path / "a.xlsx")

    def read(path):
        return {name: values for name, *values in zip(*openpyxl.load_workbook(path).active.values, strict=True)}

    assert read(through("a.xlsx", None, steps(seed)).path) == expected(read(tmp_path / "a.xlsx"), seed)


def damaged(rng, line):
    place = rng.randrange(len(line) + 1)
    return line[:place] + rng.choice([*PIECES, "", "\r", "\\ud800", "}", "\0"]) + line[place + rng.randrange(2) :]


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl"])
def test_scanned_blocks_give_what_single_records_do(through, monkeypatch, seed, suffix):
    """Sound rows and damaged ones, in blocks of a few lines."""
    rng, separator = random.Random(seed), "," if suffix == "csv" else "\t"

    def line():
        if suffix == "jsonl":
            record = {
                "n": rng.choice([-1.5e9, [], {"t": None}]),
                "t": text(rng),
                "m": [{"ž": text(rng)}] * rng.randrange(3),
            }
            return json.dumps(record, ensure_ascii=rng.random() < 0.5) + "\n"
        csv.writer(stream := io.StringIO(), delimiter=separator).writerow([text(rng) for _ in range(3)])
        return stream.getvalue()

    start = '{"t":"a","m":[{"ž":"a"}]}\n' if suffix == "jsonl" else separator.join("mnt") + "\n"
    content = start + "".join(damaged(rng, line()) if rng.random() < 0.1 else line() for _ in range(60))
    monkeypatch.setattr(lines, "READ_SIZE", 100)
    monkeypatch.setattr(delimited, "HEADER_ROWS", 1)
    monkeypatch.setattr(json_lines, "SAMPLE_ROWS", 1)
    pipeline = steps(seed), Step(MARK, "m[].ž" if suffix == "jsonl" else "m"), Step(DropRows(pattern="NA"), "t")

    def outcome():
        try:
            result = through(f"a.{suffix}", content, *pipeline, on_error="reject", quotes=[None, "csv"][seed % 4 // 2])
        except TextnormError as error:
            return str(error)
        rejects = result.path.with_name(result.path.name + ".rejects.jsonl")
        return result, rejects.exists() and rejects.read_bytes()

    scanned = outcome()
    for table in delimited.Delimited, json_lines.JsonLines:
        monkeypatch.setattr(table, "_scan", lambda *arguments: None)
    assert scanned == outcome()
