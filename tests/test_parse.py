"""A column of text as typed values."""

import re
from contextlib import suppress
from datetime import date, time, timedelta
from decimal import Decimal

import polars as pl
import pytest

from benchmarks.value_cases import cases
from tests.conftest import ROOT, read_rows
from textnorm import InputError, Pipeline, SettingError, Step
from textnorm.steps import Parse
from textnorm.tasks.values.cells import CellError, CellParser
from textnorm.tasks.values.conversion import require_unit


def parse(cells, kind, lang="en", **settings):
    column = pl.col("a").textnorm.parse(kind, lang=lang, **settings)
    return pl.DataFrame({"a": cells}, {"a": pl.String}).select(column)["a"]


def money(amount, currency):
    return {"amount": amount, "currency": currency}


@pytest.mark.parametrize(
    ("kind", "settings", "expected"),
    [
        ("number", {}, {"1,234.5": 1234.5, " 1,5 ": 1.5, "twelve": 12, "3/4": 0.75, "−1.2bn": -1.2e9, "1e5": 1e5}),
        ("number", {"decimals": 2}, {"12345678901234567891.25": Decimal("12345678901234567891.25"), "2k": 2000}),
        ("percent", {}, {"12%": 12, "minus three percent": -3}),
        ("money", {}, {"€1.2bn": money(1.2e9, "EUR"), "Price: 5 pounds": money(5, "GBP"), "5": money(5, None)}),
        ("money", {"unit": "EUR"}, {"5": money(5, "EUR"), "-$5": money(-5, "USD"), "50 cents": money(0.5, "EUR")}),
        ("measure", {"unit": "liter"}, {"1,5 Ltr": 1.5, "1500ml": 1.5, "Coca-Cola 330 ML": 0.33, "1 gal": 3.785411784}),
        ("measure", {"unit": "meter"}, {"5 ft 11 in": 1.8034, "5'11\"": 1.8034, "1.8m": 1.8}),
        ("measure", {"unit": "celsius"}, {"98.6 °F": 37, "20°C": 20, "300 K": 26.85}),
        ("date", {}, dict.fromkeys(["3rd April 2025", "04/03/2025", "Thursday, April 3, 2025"], date(2025, 4, 3))),
        ("time", {}, {"2:30 PM": time(14, 30), "12 am": time(), "14:30:15.5": time(14, 30, 15, 500_000)}),
        ("duration", {}, dict.fromkeys(["90 min", "90m", "1h30m", "1:30:00", "1.5 hours"], timedelta(minutes=90))),
        ("phone", {}, {"(415) 555-2671": "+14155552671", "+44 20 7946 0958": "+442079460958"}),
        ("phone", {"region": "GB"}, {"020 7946 0958": "+442079460958"}),
    ],
)
def test_cells_become_values_and_empty_ones_null(kind, settings, expected):
    assert parse([*expected, None, "", " "], kind, **settings).to_list() == [*expected.values(), None, None, None]


@pytest.mark.parametrize(
    ("kind", "settings", "cells"),
    [
        (
            "number",
            {},
            ["(5)", "5-", "- 5", "<5", "5+", "nan", "5 kg", "5 gross", "5M", "1 234", "1,2,3", "\x02|5\x03"],
        ),
        ("number", {}, ["12345678901234567891", "5" * 2000]),
        ("number", {"decimals": 2}, ["1.255", "1/3", "9" * 37]),
        ("percent", {}, ["12", "5-10%"]),
        ("money", {"unit": "EUR"}, ["5 riel", "$5-$10", "(€5)", "XY$5", "5 kg", "$5 or $6"]),
        ("measure", {"unit": "liter"}, ["500", "5 kg", "2 x 330ml", "12x330ml", "5 ml/h", "5%"]),
        ("measure", {"unit": "gigabyte"}, ["45°"]),
        ("date", {}, ["31/02/2025", "13/04/2025", "2025-02-30", "03/04/25", "April 2025", "yesterday"]),
        ("time", {}, ["25:00", "14"]),
        ("duration", {}, ["1:30", "3 months", "1e99 days"]),
        ("phone", {}, ["123", "415 555 2671 x12", "(415) 555-2671 or (415) 555-2672"]),
    ],
)
def test_a_doubtful_cell_is_refused_or_counted(kind, settings, cells):
    for cell in cells:
        with pytest.raises(InputError, match=re.escape(f"column 'a': {cell[:60]!r} ")):
            parse([None, cell], kind, **settings)
    with pytest.warns(UserWarning, match=f"now null: {len(cells)}"):
        assert parse(cells, kind, strict=False, **settings).null_count() == len(cells)


def test_the_row_of_an_error_counts_from_the_start_of_the_frame():
    frame = pl.LazyFrame({"a": ["1"] * 400_000 + ["x"]})
    with pytest.raises(InputError, match="row 400,000"):
        Pipeline([Step(Parse("number", lang="en"), "a")]).transform(frame).collect(engine="streaming")


@pytest.mark.filterwarnings("ignore:cells of")
@pytest.mark.parametrize("lang", ["en", "de", "zh"])
@pytest.mark.parametrize(
    "settings",
    [
        *({"kind": kind} for kind in ("number", "percent", "money", "date", "time", "duration")),
        *({"kind": "measure", "unit": unit} for unit in ("pound", "mile", "kelvin")),
        {"kind": "number", "decimals": 3},
    ],
    ids=str,
)
def test_a_column_gives_what_its_cells_give_one_by_one(lang, settings):
    cells = [case.text for case in cases(lang, 1500)]
    cells += ["90 min", "1.5 h", "50 cents", "5 pounds", "30m", "1st", "14:30", "2天", "5°C"]
    parser = CellParser(lang=lang, **settings)
    found = parse(cells, lang=lang, strict=False, **settings)
    assert found.null_count() < len(cells)
    for cell, value in zip(cells, found.to_list(), strict=True):
        expected = None
        with suppress(CellError):
            expected = parser(cell)
        assert value == (pytest.approx(expected, rel=1e-14) if isinstance(expected, float) else expected), cell


def test_every_unit_of_the_tables_can_be_converted():
    tables = [ROOT / "textnorm/grammar/data/values.tsv", *ROOT.glob("grammars/*/tables/values.tsv")]
    units = {row[0][5:] for table in tables for row in read_rows(table) if row[0].startswith("unit.")}
    assert len(units) > 80
    for unit in units:
        require_unit(unit)


@pytest.mark.parametrize(
    ("kind", "settings", "message"),
    [
        ("price", {}, "unknown kind"),
        ("measure", {}, "needs the unit"),
        ("measure", {"unit": "litter box"}, "unknown unit"),
        ("money", {"unit": "euro"}, "ISO 4217"),
        ("date", {"unit": "day"}, "not for date"),
        ("number", {"decimals": 1.5}, "whole number"),
        ("phone", {"region": "XX"}, "unknown region"),
    ],
)
def test_wrong_settings_are_named(kind, settings, message):
    with pytest.raises(SettingError, match=message):
        Parse(kind, lang="en", **settings)


def test_a_run_names_the_line_or_counts_the_cells(tmp_path):
    (source := tmp_path / "in.csv").write_text("size,n\n1 l,1\nlarge,2\n", encoding="utf-8")
    strict, lenient = (
        Pipeline([Step(Parse("measure", lang="en", unit="liter", strict=each), "size")]) for each in (True, False)
    )
    with pytest.raises(InputError, match=r"line 3.*'large' holds no measure"):
        strict.run(source, tmp_path / "strict.csv")
    lenient.save(tmp_path / "saved")
    summary = Pipeline.load(tmp_path / "saved").run(source, tmp_path / "out.parquet")
    assert pl.read_parquet(tmp_path / "out.parquet")["size"].to_list() == [1.0, None]
    assert list((+summary.notes).values()) == [1]
