"""Each table format: what is asked for changes, and nothing else does."""

import gzip
import json
import zipfile

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import textnorm
from textnorm import Pipeline, Step, TextnormError
from textnorm.io import lines
from textnorm.io.tables import base, fields


@pytest.fixture
def normalized(tmp_path, lt):
    def normalized(name, content, column="text", into=None, output=None, **options):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        target = tmp_path / (output or f"out-{name}")
        Pipeline([Step(lt, column, into)]).run(tmp_path / name, target, **options)
        return target

    return normalized


@pytest.mark.parametrize("batch_rows", [1, 1000])
@pytest.mark.parametrize(
    "content",
    [
        'id,text,n\n007,a @,"1,50"\nNA,"b, @",\n',
        "id;text;n\r\n007;a, b, @;1,50\r\n",
        "\ufeffid\ttext\n1\ta @",
        'Report, May\n\n ID , Text \n1,a @\n,\n\n2,"x ""y""\r\nz @"\n',
        'sep=;\n"id";"text"\n"1";"a @"\n',
        "text\na, b @\n\n",
        "Text\nid,text\r1,a @\r",
        'id,text,\n1,x" a @,\n',
        'id\ttext\n1\t"a" @\n2\t"open @\n3\tshut" @\n4\t"two\nlines @"\n',
        "id,text\n",
    ],
)
def test_delimited_files_change_only_in_their_column(normalized, monkeypatch, content, batch_rows):
    monkeypatch.setattr(base, "BATCH_ROWS", batch_rows)
    assert normalized("in.csv", content.replace("@", "2")).read_bytes().decode() == content.replace("@", "du")


def test_ljspeech_metadata_by_column_number(normalized):
    content = 'LJ1|"a, b, 2|"a, b, @\nLJ2|c, d, 2"|c, d, @"\nLJ3|"e" 2, f, g|"e" @, f, g\n'
    assert normalized("metadata.csv", content.replace("@", "2"), "3").read_text() == content.replace("@", "du")
    with pytest.raises(TextnormError, match="name the column by its number"):
        normalized("metadata.csv", content)


def test_new_columns_are_quoted_as_needed(normalized):
    result = normalized("in.csv", 'title\ntext;n\n"a; 2";1\n', into="spoken")
    assert result.read_text() == 'title\ntext;n;spoken\n"a; 2";1;"a; du"\n'


def test_a_legacy_encoding_is_named_and_then_read(normalized):
    content = "id;text\n1;ž 2\n".encode("cp1257")
    with pytest.raises(TextnormError, match=r"in.csv, line 2: byte 0xFE.*--encoding cp1257"):
        normalized("in.csv", content)
    assert normalized("in.csv", content, encoding="cp1257").read_bytes() == "id;text\n1;ž du\n".encode("utf-8-sig")


def test_json_lines_keep_other_values_as_written(normalized):
    content = '{"n":1.50, "a":{"text":"2"},"Text" : "a @","big":123456789012345678901234}\r\n\n{"Text":null}\n{}'
    assert normalized("in.jsonl", content.replace("@", "2")).read_bytes().decode() == content.replace("@", "du")
    assert (
        normalized("in.jsonl", '{"text": ["a 2"]}\n{}', into="s").read_text()
        == '{"text": ["a 2"], "s": ["a du"]}\n{"s": null}'
    )


FRAME = pl.DataFrame({"id": pl.Series([7, None], dtype=pl.Int8), "text": ["a 2", None], "tags": [["1"], []]})
SPOKEN = FRAME.with_columns(text=pl.Series(["a du", None]))


@pytest.mark.parametrize("rows", [0, 2])
@pytest.mark.parametrize("packed", ["", ".gz"])
@pytest.mark.parametrize(("suffix", "form"), [("parquet", "parquet"), ("arrow", "ipc"), ("arrow", "ipc_stream")])
def test_columnar_files(normalized, tmp_path, suffix, form, packed, rows):
    getattr(FRAME[:rows], f"write_{form}")(tmp_path / "plain")
    content = (tmp_path / "plain").read_bytes()
    result = normalized(f"in[1].{suffix}{packed}", gzip.compress(content) if packed else content).read_bytes()
    assert_frame_equal(getattr(pl, f"read_{form}")(gzip.decompress(result) if packed else result), SPOKEN[:rows])


def test_an_arrow_stream_of_several_batches_from_another_writer(normalized, tmp_path):
    pa = pytest.importorskip("pyarrow")
    table = pa.table({"text": ["a 2", None, "b 3"], "kind": pa.array(["x", "y", "x"]).dictionary_encode()})
    with pa.ipc.new_stream(tmp_path / "in.arrow", table.schema) as writer:
        writer.write_table(table, max_chunksize=2)
    result = pa.ipc.open_stream(normalized("in.arrow", None).read_bytes()).read_all()
    assert result.to_pydict() == {"text": ["a du", None, "b trys"], "kind": ["x", "y", "x"]}


def test_parquet_metadata_stays(normalized, tmp_path):
    FRAME.write_parquet(tmp_path / "in.parquet", metadata={"source": "news"})
    assert pl.read_parquet_metadata(normalized("in.parquet", None))["source"] == "news"


def test_the_name_of_the_output_picks_its_format(normalized):
    result = normalized(
        "in.csv.gz", gzip.compress(b"id;text\n007;a 2\n") + gzip.compress(b"NA;\n"), output="out.parquet"
    )
    assert pl.read_parquet(result).rows() == [("007", "a du"), ("NA", "")]
    result = normalized("in.jsonl", '{"id": 1, "text": "a 2"}\n{"id": "x", "text": null}\n', output="out.csv")
    assert result.read_text() == "id,text\n1,a du\nx,\n"


def test_a_workbook_keeps_all_but_the_changed_cells(normalized, tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    book.active.append(["notes"])
    sheet = book.create_sheet("data")
    for row in ["Title"], [], ["id", " Text", "sum"], ["007", "x", "=1+1"], [1.5, 2], [None, "=A4"], [None, "same"]:
        sheet.append(row)
    sheet["B4"].value, sheet["B4"].data_type, sheet["B4"].font = "=A(<x> 2)", "s", openpyxl.styles.Font(bold=True)
    book.save(tmp_path / "in.xlsx")

    result = normalized("in.xlsx", None)
    sheet = openpyxl.load_workbook(result)["data"]
    assert list(sheet.values)[3:] == [
        ("007", "=A(<x> du)", "=1+1"),
        (1.5, "du", None),
        (None, "=A4", None),
        (None, "same", None),
    ]
    assert (sheet["B4"].data_type, sheet["B4"].font.bold) == ("s", True)
    with zipfile.ZipFile(tmp_path / "in.xlsx") as old, zipfile.ZipFile(result) as new:
        assert [name for name in old.namelist() if old.read(name) != new.read(name)] == ["xl/worksheets/sheet2.xml"]
    column = openpyxl.load_workbook(normalized("in.xlsx", None, into="spoken"))["data"]["D"]
    assert [cell.value for cell in column] == [None, None, "spoken", "=A(<x> du)", "du", None, "same"]


def test_text_in_a_new_workbook_is_never_a_formula(normalized):
    openpyxl = pytest.importorskip("openpyxl")
    result = normalized("in.csv", "=h,text\n=1+1,=a\x01 2\n", output="out.xlsx")
    assert {cell.data_type for row in openpyxl.load_workbook(result).active.rows for cell in row} == {"s"}
    assert normalized("out.xlsx", None, output="back.csv").read_text() == "=h,text\n=1+1,=a\x01 du\n"


BAD_ROWS = [
    ("in.csv", "id,text\n1,a 2\n", "2,b,c\n", "3,a 2\n", "line 3: it has 3 fields, and the table 2"),
    ("in.csv", 'id,text\n1,"a\nb 2"\n', '2,"open\n', "3,a 2\n", "line 4: a field starts with a quote"),
    ("in.csv", "id,text\n", "2,\udcff\n", "3,a 2\n", "line 2: byte 0xFF"),
    ("in.jsonl", '{"text": "a 2"}\n', '{"text": \n', '{"text": "a 2"}', "line 2: it is not JSON"),
    ("in.jsonl", '{"text": "a 2"}\n', '{"text": 5}\n', '{"text": "a 2"}', "line 2: the value of 'text'"),
    ("in.jsonl", '{"text": "a 2"}\n', '{"text": "\\ud800"}\n', "", "line 2: the value of 'text'"),
]


@pytest.mark.parametrize(("name", "before", "bad", "after", "message"), BAD_ROWS)
def test_a_bad_row_stops_the_run_or_is_set_aside(normalized, tmp_path, name, before, bad, after, message):
    content = (before + bad + after).encode(errors="surrogateescape")
    with pytest.raises(TextnormError, match=f"{name}, {message}"):
        normalized(name, content)
    assert [path.name for path in tmp_path.iterdir()] == [name]
    result = normalized(name, content, on_error="reject")
    assert result.read_text() == (before + after).replace(" 2", " du")
    rejects = tmp_path / f"out-{name}.rejects.jsonl"
    assert json.loads(rejects.read_bytes())["record"] == bad
    normalized(name, before + after, on_error="reject")
    assert not rejects.exists()


@pytest.mark.parametrize("name", ["in.csv", "in.parquet", "in.txt"])
def test_the_row_that_a_stage_fails_on_is_found(tmp_path, name):
    frame = pl.DataFrame({"text": ["a", "b", "bad", "c", "d", "bad too"]})
    frame.write_parquet(tmp_path / name) if "parquet" in name else frame.write_csv(
        tmp_path / name, include_header="csv" in name
    )
    pipeline = Pipeline([Step(textnorm.Function("demo_plugin:picky"), "text")])
    with pytest.raises(TextnormError, match=r"(csv, line 4|parquet, row 3|txt, line 3): picky failed .* no good"):
        pipeline.run(tmp_path / name, tmp_path / "out.jsonl")
    summary = pipeline.run(tmp_path / name, tmp_path / "out.jsonl", on_error="reject")
    assert pl.read_ndjson(tmp_path / "out.jsonl")["text"].to_list() == list("ABCD")
    assert (summary.rows, summary.rejected) == (4, 2)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.csv", "", "is empty"),
        ("in.csv", "id,txet\n1,2\n", "unknown column 'text' in .*in.csv. Did you mean 'txet'"),
        ("in.csv", "text,text\n1,2\n", "2 columns named 'text'"),
        ("in.csv.gz", gzip.compress(b"text\n1\n")[:-6], "cut short"),
        ("in.jsonl", '[{"text": "a"}]', "line 1: it is not an object"),
        ("in.parquet", "PAR1 broken", "not a sound parquet file"),
        ("in.arrow", "broken", "not a sound arrow file"),
        ("in.arrow", b"\xff\xff\xff\xffbroken", "not a sound arrow file"),
        ("in.xlsx", "id,text", "not a sound xlsx workbook|needs the 'excel' extra"),
        ("in.dat", "text", "shows no format"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_named(normalized, name, content, message):
    with pytest.raises(TextnormError, match=message):
        normalized(name, content, on_error="reject")


@pytest.mark.parametrize("content", ["text\n" + "x" * 3_000_000, 'text\n"' + "x\n" * 600_000], ids=["line", "quote"])
def test_a_record_over_the_limit_is_refused(normalized, monkeypatch, content):
    for module in (lines, fields):
        monkeypatch.setattr(module, "RECORD_LIMIT", 1 << 20)
    with pytest.raises(TextnormError, match="line 2: one record is over 1 MiB"):
        normalized("in.csv", content)
