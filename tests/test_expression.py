import subprocess
import sys

import polars as pl
import pytest
from demo_plugin import Shout

import textnorm
from tests import generated
from textnorm.pipeline.columns import normalize_column
from textnorm.steps import Parse

TEXTS = [None if n % 7 == 0 else line for n, line in enumerate(generated.lines(6, 3000)) if "\ud800" not in line]
TEXT = pl.col("text")


@pytest.fixture(params=["grammar", "python"])
def stage(request, lt):
    return lt if request.param == "grammar" else Shout()


def each(function, texts):
    return [None if text is None else function(text) for text in texts]


@pytest.mark.parametrize("engine", ["eager", "in-memory", "streaming"])
def test_every_engine_gives_the_rows_of_one_string_at_a_time(stage, engine):
    # Several chunks, one of them a slice that starts inside a validity byte
    frame = pl.concat([pl.DataFrame({"text": TEXTS})[3:], pl.DataFrame({"text": ["", "5"]})], rechunk=False)
    columns = {"spoken": TEXT.textnorm.normalize(stage), "edits": TEXT.textnorm.edits(stage)}
    with pl.Config(streaming_chunk_size=100):
        result = frame.select(**columns) if engine == "eager" else frame.lazy().select(**columns).collect(engine=engine)
    assert result["spoken"].to_list() == each(stage, frame["text"])
    assert result["edits"].to_list() == each(lambda text: stage.analyze(text).to_dict()["edits"], frame["text"])


def test_settings_are_those_of_load():
    frame = pl.DataFrame({"text": ["ES per 3 dienas"]})
    assert frame.select(TEXT.textnorm.normalize(lang="lt", lexicon={"ES": ""})).item() == "ES per tris dienas"
    with pytest.raises(textnorm.TextnormError, match="unknown language"):
        TEXT.textnorm.normalize(lang="zz")


@pytest.mark.parametrize("dtype", [pl.Categorical, pl.Enum(["a 1.", "b"])])
def test_categories(stage, dtype):
    result = pl.LazyFrame({"text": ["a 1.", None, "b"]}, {"text": dtype}).select(TEXT.textnorm.normalize(stage))
    assert result.collect_schema()["text"] == pl.Categorical
    assert result.collect()["text"].to_list() == [stage("a 1."), None, "b"]


@pytest.mark.parametrize("rows", [[["x"], ["a 1.", None, "2"], None, [], ["3."]], [["x"], None, []], [["x"]]])
def test_lists_keep_their_shape(stage, rows):
    frame = pl.DataFrame({"text": rows})[1:].lazy()
    result = frame.select(TEXT.textnorm.normalize(stage), edits=TEXT.textnorm.edits(stage)).collect()
    assert result["text"].to_list() == each(lambda row: each(stage, row), rows[1:])
    assert result["edits"].list.len().to_list() == each(len, rows[1:])


def test_columns_with_no_text(lt):
    assert pl.DataFrame({"text": [None]}).select(TEXT.textnorm.normalize(lt)).to_series().to_list() == [None]
    assert pl.DataFrame(schema={"text": pl.String}).select(TEXT.textnorm.edits(lt)).is_empty()
    with pytest.raises(textnorm.TextnormError, match="'text' holds Int64, not text"):
        pl.DataFrame({"text": [1]}).select(TEXT.textnorm.normalize(lt))


@pytest.mark.parametrize("imports", ["textnorm, polars as pl", "polars as pl, textnorm"])
def test_either_order_of_imports(imports):
    code = f"import {imports}; print(pl.select(pl.lit('a 2').textnorm.normalize(lang='lt')).item())"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "a du\n"


@pytest.mark.parametrize(
    "query",
    [
        lambda frame: frame.with_columns(TEXT.textnorm.normalize(lang="lt")),
        lambda frame: frame.with_columns(TEXT.textnorm.normalize(lang_column="lang")),
        lambda frame: frame.with_columns(TEXT.textnorm.parse("number", lang="en")),
        textnorm.Pipeline([textnorm.Step(Parse("number", lang="en"), "text")]).transform,
    ],
    ids=["normalize", "by language", "parse", "parse in a pipeline"],
)
def test_the_streaming_plan_has_no_step_that_holds_the_input(query, tmp_path):
    def holds_input(lazy):
        """Polars fills the nodes that it marks as memory-intensive."""
        return "fillcolor" in lazy.show_graph(engine="streaming", plan_stage="physical", raw_output=True, show=False)

    pl.DataFrame({"text": ["5"], "lang": ["lt"]}).write_parquet(tmp_path / "a.parquet")
    frame = pl.scan_parquet(tmp_path / "a.parquet")
    assert holds_input(frame.sort("text"))
    assert not holds_input(query(frame))


def test_a_large_column_reaches_the_stage_in_pieces(lt, monkeypatch):
    sizes, whole = [], type(lt).normalize_column
    monkeypatch.setattr(type(lt), "normalize_column", lambda *given: sizes.append(len(given[1])) or whole(*given))
    texts = [f"{'ir ' * 1000}{n}" if n % 7 else None for n in range(2001)]
    column, edits = normalize_column(lt, pl.Series(texts))
    assert max(sizes) < 1000
    assert column.to_list() == each(lt, texts)
    assert edits.total() == column.count()
