"""The kinds of cell that a workbook has."""

import io
import zipfile

import polars as pl
import pytest

from textnorm import Pipeline, Step, TextnormError
from textnorm.io.tables import sheet_xml, workbook
from textnorm.numeric import MaxAbs
from textnorm.steps import DropRows

openpyxl = pytest.importorskip("openpyxl")
SHEET = "xl/worksheets/sheet1.xml"


def book(*rows, changes=()):
    """A workbook from openpyxl, with some of its XML replaced."""
    new, plain, result = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in rows:
        new.active.append(row)
    new.save(plain)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as copy:
        for name in source.namelist():
            xml = source.read(name).decode()
            for old, text in changes:
                xml = xml.replace(old, text)
            copy.writestr(name, xml)
    return result.getvalue()


def column(result):
    return [row[0] for row in openpyxl.load_workbook(result.path, data_only=True).active.values][1:]


def test_a_number_cell_is_never_read_as_text(run, tmp_path, through):
    (tmp_path / "a.xlsx").write_bytes(book(["x"], [1.125], ["2,5"]))
    (tmp_path / "s.toml").write_text('[[step]]\nstage = "maxabs"\ncolumns = ["x"]')
    run("fit", "s.toml", "a.xlsx", "-o", "f")
    assert column(through("a.xlsx", None, Pipeline.load(tmp_path / "f"))) == [0.45, 1]
    assert through("a.xlsx", None, Pipeline.load(tmp_path / "f"), output="a.csv").text == "x\n0.45\n1.0\n"


def test_escapes_digits_and_errors(through):
    content = book(["t"], ["caf_x00E9_ _xD83D__xDE00_ 2"], [0.25], ["#N/A"], changes=[("0.25", "0.30000000000000004")])
    result = through("a.xlsx", content)
    assert column(result) == ["café 😀 two", "zero point three", "#N/A"]
    assert result.notes == {"error cells left as they are": 1}
    assert through("a.xlsx", None, output="a.csv").text.endswith("three\n#N/A\n")
    assert sheet_xml.unescaped("_x005F_x00E9_ _xD83D_") == "_x00E9_ _xD83D_"


def test_the_whole_range_of_an_array_formula_stays(through):
    array = "<v>33</v>", '<f t="array" ref="A2:A3">B1:B2*2</f><v>2</v>'
    result = through("a.xlsx", book(["t"], [33], [4], [5], changes=[array]))
    assert (column(result), result.changed, result.notes) == ([2, 4, "five"], 1, {"formulas left as they are": 2})


def test_formulas_that_stay_or_have_no_result_are_counted(through):
    content = book(["x", "y"], [2, "=1+1"], [33, 1], changes=[("<v>33</v>", "<f>A2*2</f><v>4</v>")])
    scale = Step(MaxAbs().fit(pl.DataFrame({"x": [4]})), "x")
    result = through("a.xlsx", content, scale)
    assert (column(result), result.changed, result.notes) == ([0.5, 4], 1, {"formulas left as they are": 1})
    result = through("a.xlsx", content, scale, output="a.csv")
    assert (result.text, result.notes) == ("x,y\n0.5,\n1.0,1\n", {"formulas with no saved result read as empty": 1})


def test_a_strict_workbook_is_called_so(through):
    strict = (
        "http://schemas.openxmlformats.org/spreadsheetml/2006/main",
        "http://purl.oclc.org/ooxml/spreadsheetml/main",
    )
    with pytest.raises(TextnormError, match="is a Strict Open XML workbook"):
        through("a.xlsx", book(["t"], ["a"], changes=[strict]))


def test_a_huge_cell_is_refused_before_it_is_parsed(through, monkeypatch):
    content = book(["t"], ["huge"], changes=[("huge", "a" * 4_000_000)])
    for module in workbook, sheet_xml:
        monkeypatch.setattr(module, "RECORD_LIMIT", 1 << 20)
    monkeypatch.setattr(openpyxl.reader.excel.ExcelReader, "read", None)
    with pytest.raises(TextnormError, match="one row is over 1 MiB"):
        through("a.xlsx", content, output="a.csv")


def test_the_input_is_closed_before_it_is_replaced(through, monkeypatch, tmp_path):
    """Windows cannot replace a file that is open."""
    streams, closed, path_type = [], [], type(tmp_path)
    opened, replace = path_type.open, path_type.replace
    monkeypatch.setattr(path_type, "open", lambda *a, **k: streams.append(opened(*a, **k)) or streams[-1])
    monkeypatch.setattr(path_type, "replace", lambda *a: closed.extend(each.closed for each in streams) or replace(*a))
    assert column(through("a.xlsx", book(["t"], ["2 cats"]), output="a.xlsx")) == ["Two cats"]
    assert set(closed) == {True}


def test_rows_are_dropped_only_on_the_way_to_another_format(through):
    with pytest.raises(TextnormError, match="rows cannot be dropped from"):
        through("a.xlsx", book(["t", "n"], ["a", 1], [None, 2]), Step(DropRows(), "t"))
    assert through("a.xlsx", None, Step(DropRows(), "t"), output="a.csv").text == "t,n\na,1\n"


@pytest.mark.parametrize("suffix", [".gz", ".zst", ".bz2", ".xz"])
def test_a_workbook_can_be_compressed(through, suffix):
    packed = through("a.csv", "t\n5 km\n", output=f"a.xlsx{suffix}").path
    assert through(packed.name, None, output="b.csv").text.split() == ["t", "five", "kilometers"]
