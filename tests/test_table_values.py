"""No value of a table is misread, rounded or dropped without a word."""

import json
import math

import polars as pl
import pytest

from tests.conftest import SAMPLES
from textnorm import Pipeline, Step, TextnormError, load
from textnorm.io.tables import base
from textnorm.numeric import MaxAbs
from textnorm.steps import Replace

SCALE = '[[step]]\nstage = "maxabs"\ncolumns = ["x"]\n'


def identity(**settings):
    return Step(MaxAbs(**settings).fit(pl.DataFrame({"x": [1]})), "x")


def test_a_fit_stores_and_shows_its_decimal_mark(run, tmp_path, through):
    (tmp_path / "s.toml").write_text(SCALE)
    (tmp_path / "a.csv").write_text('k,x\na,"0,5"\nb,"2,0"')
    assert "decimal mark of x: comma" in run("fit", "s.toml", "a.csv", "-o", "f", "--threads", 2).err
    fitted = Pipeline.load(tmp_path / "f")
    assert through("b.csv", "k,x\nc,1.500", fitted).text == "k,x\nc,750.0"
    assert through("b.csv", "k,x\nc,1.500\nd,2.5", fitted).text == "k,x\nc,0.75\nd,1.25"
    assert fitted.transform(pl.DataFrame({"x": ["1.500"]})).item() == 750


def test_all_the_files_of_a_fit_are_read_alike(run, tmp_path):
    (tmp_path / "s.toml").write_text(SCALE)
    (tmp_path / "a.csv").write_text("k,x\nc,1.500")
    (tmp_path / "b.csv").write_text('k,x\na,"0,5"')
    run("fit", "s.toml", "*.csv", "-o", "f")
    assert Pipeline.load(tmp_path / "f").steps[0].stage.statistics["max"].item() == 1500
    (tmp_path / "c.csv").write_text("k,x\na,0.5")
    assert (
        "a.csv, line 2: in the column 'x', the point of '1.500'"
        in run("fit", "s.toml", "*.csv", "-o", "f", status=1).err
    )


def test_the_mark_is_stored_for_text_that_an_earlier_step_made():
    fitted = Pipeline([Step(Replace(" €", ""), "x"), Step(MaxAbs(), "x")]).fit(pl.DataFrame({"x": ["2,0 €"]}))
    assert fitted.transform(pl.DataFrame({"x": ["1.500 €"]})).item() == 750


def test_a_pipeline_of_format_2_opens_whole():
    frame = pl.DataFrame(
        {"id": [1, 1, 2], "lang": ["en", "en", "lt"], "t": [" 2 EU", "", "3"], "x": ["1.500", "1", "1"]}
    )
    assert Pipeline.load(SAMPLES / "pipeline.v2").transform(frame).rows() == [
        (1, "en", "two union", 750),
        (2, "lt", "trys", 0.5),
    ]


def test_one_column_does_not_make_a_thousand_of_another():
    frame = pl.DataFrame({"a": ["1,5", "2,5"], "b": ["1.125", "2.250"]})
    with pytest.raises(TextnormError, match=r"column 'b', the point of '1.125' may mark decimals or thousands"):
        MaxAbs().fit(frame, ["a", "b"])
    assert MaxAbs().fit(frame, "b").statistics["max"].item() == 2.25
    assert MaxAbs(decimal=",").fit(frame, ["a", "b"]).statistics["max"].to_list() == [2.5, 2250]


def test_a_mark_that_shows_late_stops_the_run(through, monkeypatch):
    monkeypatch.setattr(base, "BATCH_ROWS", 2)
    with pytest.raises(TextnormError, match="Later rows write their numbers another way"):
        through("a.jsonl", '{"x":"1.125"}\n\n{"x":"2.250"}\n{"x":"1,5"}\n', identity())


def test_large_integers_stay_whole(through, tmp_path):
    content = '{"id":9007199254740993,"x":1}\n{"id":9007199254740992,"x":100}'
    fitted = Pipeline([Step(MaxAbs(by="id"), "x")]).fit(pl.read_ndjson(content.encode()))
    assert (
        through("i.jsonl", content, fitted, output="i.csv").text == "id,x\n9007199254740993,1.0\n9007199254740992,1.0\n"
    )
    values = {"t": "a", "id": 2**64 - 1, "in": {"n": [2**63]}, "vast": 10**30}
    frame = pl.read_parquet(through("u.jsonl", json.dumps(values), output="u.parquet").path)
    assert (frame.row(0, named=True), frame["id"].dtype) == (values, pl.UInt64)
    mixed = through("m.jsonl", '{"t":"a","n":0.5}\n{"t":"a","n":9007199254740993}', output="m.csv")
    assert mixed.text == "t,n\na,0.5\na,9007199254740993\n"


def test_a_column_that_is_only_read_as_numbers_stays_as_it_is(through):
    step = Step(identity().stage, "x", "z")
    assert through("a.csv", "x\n007\n", step, output="a.jsonl").text == '{"x":"007","z":7.0}\n'
    assert through("b.jsonl", '{"x":9007199254740993}', step, output="b.csv").text.startswith("x,z\n9007199254740993,")


def test_far_dates_from_spark_do_not_wrap_around(through, tmp_path):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    for moments in pa.array([253402214400 * 10**6], pa.timestamp("us")), pa.array([1], pa.timestamp("ns")):
        table = pa.table({"t": ["a"], "when": moments})
        pq.write_table(table, tmp_path / "a.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
        assert pq.read_table(through("a.parquet", None).path) == table


def test_a_tsv_file_that_reads_both_ways_is_refused_until_told(through):
    content = 'id\tt\n1\t"2 cats\n3\tdogs"\n'
    with pytest.raises(TextnormError, match=r"lines 2 to 3: .*one row.*2 rows.*--quotes csv or --quotes text"):
        through("q.tsv", content, output="q.jsonl")
    assert (
        through("q.tsv", content, output="q.jsonl", quotes="csv").text == '{"id":"1","t":"Two cats\\nThree\\tdogs"}\n'
    )
    assert through("q.tsv", content, quotes="text").text == 'id\tt\n1\t"Two cats\n3\tdogs"\n'
    assert through("q.tsv", 'id\tt\n1\t"a\nb\tc\nd"\n').rows == 1


def test_a_line_break_in_a_lexicon_names_its_line(tmp_path):
    (tmp_path / "my.tsv").write_text('EU\t"European\nUnion"')
    with pytest.raises(TextnormError, match="line 1: a quoted cell holds a line break"):
        load("en", lexicon=tmp_path / "my.tsv")


@pytest.mark.parametrize("content", [",t\n0,2 cats\n1,T\n2,3 dogs\n", "t,\n2 cats,0\nT,1\n3 dogs,2\n"])
def test_a_row_that_repeats_a_name_is_no_header(through, content):
    result = through("a.csv", content, output="a.jsonl")
    assert pl.read_ndjson(result.path)["t"].to_list() == ["Two cats", "T", "Three dogs"]


def test_empty_rows_keep_their_width_or_are_counted(through, en):
    assert through("e.csv", "t,n\n,\n2 cats,1", Step(en, "t", "s")).text == "t,n,s\n,,\n2 cats,1,Two cats"
    assert through("e.csv", 't\n""\n2 cats\n', output="e.jsonl").text == '{"t":""}\n{"t":"Two cats"}\n'
    notes = through("e.csv", "Title\nt,n\n,\n\na,1", output="e.jsonl").notes
    assert notes == {"empty rows dropped": 2, "rows above the header dropped": 1}


def test_a_key_matches_in_any_case_in_every_row(through):
    result = through("k.jsonl", '{"T":"2 cats"}\n{"t":"3 cats"}\n{"u":1}')
    assert (result.text, result.notes) == (
        '{"T":"Two cats"}\n{"t":"Three cats"}\n{"u":1}',
        {"rows without the key 't'": 1},
    )
    assert through("k.jsonl", None, output="k.csv").text == "t,u\nTwo cats,\nThree cats,\n,1\n"


def test_two_spellings_in_one_row_are_two_keys(through):
    assert through("k.jsonl", '{"t":"a 2","T":"a 2"}\n{"T":"a 2"}').text == '{"t":"a two","T":"a 2"}\n{"T":"a 2"}'


def test_null_and_empty_keys_in_one_group_are_reported():
    with pytest.warns(UserWarning, match="'g', null and the empty text name one group"):
        MaxAbs(by="g").fit(pl.DataFrame({"g": [None, ""], "x": [1, 2]}))


def test_numbers_that_json_lacks_are_counted(through, tmp_path):
    pl.DataFrame({"t": ["a"], "x": [math.nan], "v": [[math.inf, 1]]}).write_parquet(tmp_path / "a.parquet")
    assert through("a.parquet", None, output="a.jsonl").notes == {"NaN and infinite values written as null": 2}


def test_a_cell_that_becomes_a_formula_is_reported(run):
    arguments = "normalize", "-t", "clean", "--option", "form=NFKC", "--format", "csv", "-c", "t", "--quiet"
    done = run(*arguments, stdin="t\n＝1+1\n\u200b@a\n=was\n\u200b-5\n")
    assert "cells that a spreadsheet would now run as a formula: 2" in done.err


def test_pandas_finds_its_index_and_types_again(through, tmp_path, en):
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(
        {
            "t": ["2 cats", None],
            "n": pd.array([2**53 + 1, None], "Int64"),
            "c": pd.Categorical(["b", "a"], ["c", "b", "a"], ordered=True),
        },
        index=pd.Index(["k", "l"], name="key"),
    )
    frame.to_parquet(tmp_path / "p.parquet")
    frame.to_feather(tmp_path / "p.arrow")
    for name, read in ("p.parquet", pd.read_parquet), ("p.arrow", pd.read_feather):
        pd.testing.assert_frame_equal(read(through(name, None).path), frame.assign(t=["Two cats", None]))
        pd.testing.assert_frame_equal(
            read(through(name, None, Step(en, "t", "s")).path), frame.assign(s=["Two cats", None])
        )
    halved = Step(MaxAbs().fit(pl.DataFrame({"n": [2.0**54]})), "n")
    assert pd.read_parquet(through("p.parquet", None, halved).path)["n"]["k"] == 0.5
    frame.astype({"t": "category"}).to_feather(tmp_path / "p.arrow", chunksize=1)
    assert pd.read_feather(through("p.arrow", None).path)["t"].cat.categories.to_list() == ["Two cats"]


def test_types_that_polars_lacks_pass_through_or_are_named(through, tmp_path, capfd):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    others = {"when": pa.array([1], pa.timestamp("us", "+05:30")), "sum": pa.array([1], pa.decimal256(40, 2))}
    pq.write_table(pa.table({"t": ["2 cats"], **others}), tmp_path / "a.parquet")
    assert pq.read_table(through("a.parquet", None).path) == pa.table({"t": ["Two cats"], **others})
    with pytest.raises(TextnormError, match="the column 'when' holds timestamp"):
        through("a.parquet", None, output="a.csv")
    assert capfd.readouterr().err == ""


def test_a_type_that_only_polars_has_passes_through(through, tmp_path):
    frame = pl.DataFrame({"t": ["a"], "n": pl.Series([2**100], dtype=pl.Int128)})
    frame.write_parquet(tmp_path / "a.parquet")
    assert pl.read_parquet(through("a.parquet", None).path).equals(frame)


def test_without_pyarrow_lost_pandas_types_are_reported(through, tmp_path, monkeypatch):
    monkeypatch.setattr("textnorm.io.tables.find_spec", lambda name: None)
    pl.DataFrame({"t": ["2 cats"], "n": [1]}).write_parquet(tmp_path / "a.parquet", metadata={"pandas": "{}"})
    result = through("a.parquet", None)
    assert pl.read_parquet(result.path).rows() == [("Two cats", 1)]
    assert result.notes == {"files that lose their pandas types without the extra 'arrow'": 1}


def test_the_keys_of_a_partitioned_folder_are_columns(run, tmp_path):
    frame = pl.DataFrame({"site": ["a/b", "a/b", "c"], "x": [1.0, 2, 8]})
    pd = pytest.importorskip("pandas")
    frame.to_pandas().to_parquet(tmp_path / "hive", partition_cols=["site"])
    (tmp_path / "s.toml").write_text(SCALE + 'by = "site"')
    run("fit", "s.toml", "hive", "-o", "f")
    fitted = Pipeline.load(tmp_path / "f")
    assert [fitted.run(tmp_path / "hive", tmp_path / "out").skipped for _ in range(2)] == [0, 2]
    assert pl.read_parquet(tmp_path / "out").select("site", "x").rows() == [("a/b", 0.5), ("a/b", 1), ("c", 1)]
    assert pd.read_parquet(tmp_path / "out")["x"].to_list() == [0.5, 1, 1]
