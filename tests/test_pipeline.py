import shutil

import polars as pl
import pytest
from demo_plugin import Center, Shout, picky
from polars.testing import assert_frame_equal

import textnorm
from tests.conftest import SAMPLES
from textnorm import Function, Pipeline, Step, TextnormError

FRAME = pl.DataFrame({"text": ["per 3 dienas.", None, "ES 12"], "x": [1.0, 2.0, 6.0]})


@pytest.fixture
def pipeline():
    lt = textnorm.load("lt", lexicon={"ES": "Sąjunga"}, options={"ordinals": "pronominal"})
    own = textnorm.load(grammar=SAMPLES / "counting.v1.tnfst")
    words = Pipeline([Step(lt, "text", into="spoken"), Step(Shout(), "spoken"), Step(own, "text", into="{column}_own")])
    return Pipeline(
        [words, Step(Function(len, returns="integer"), "spoken", into="size"), Step(Center(at=1), ["x", "size"])]
    )


EXPECTED = FRAME.with_columns(
    x=pl.Series([-1.0, 0.0, 4.0]),
    spoken=pl.Series(["per tris dienas!", None, "Sąjunga dvylika"]),
    text_own=pl.Series(["per three dienas.", None, "ES twelve"]),
    size=pl.Series([1.5, None, 0.5]),
)


def test_fit_gives_a_new_pipeline_and_later_steps_see_earlier_ones(pipeline):
    assert_frame_equal(pipeline.fit(FRAME).transform(FRAME), EXPECTED)
    with pytest.raises(TextnormError, match="Center is not fitted"):
        pipeline.transform(FRAME)


def test_a_lazy_frame_stays_lazy_and_batches_change_nothing(pipeline):
    with pl.Config(streaming_chunk_size=1):
        result = pipeline.fit(FRAME.lazy()).transform(FRAME.lazy())
        assert isinstance(result, pl.LazyFrame)
        assert_frame_equal(result.collect(engine="streaming"), EXPECTED)


def test_save_and_load_with_fitted_state(pipeline, tmp_path):
    pipeline.fit(FRAME[:1]).save(tmp_path / "first")
    pipeline.fit(FRAME).save(tmp_path / "first")
    moved = shutil.move(tmp_path / "first", tmp_path / "moved")
    assert_frame_equal(Pipeline.load(moved, allow_code=True).transform(FRAME), EXPECTED)
    (statistics,) = moved.glob("statistics-*")
    statistics.write_bytes(statistics.read_bytes()[:-1])
    with pytest.raises(TextnormError, match=r"step 5: .* is damaged"):
        Pipeline.load(moved, allow_code=True)


def test_the_saved_sample_of_format_1_opens_whole():
    assert_frame_equal(Pipeline.load(SAMPLES / "pipeline.v1", allow_code=True).transform(FRAME), EXPECTED)


def test_inverse_transform(lt):
    double = Function(lambda x: x * 2, batched=True, inverse=lambda x: x / 2)
    fitted = Pipeline([Step(lt, "text", into="spoken"), Step(double, "x"), Step(Center(), "x", into="y")]).fit(FRAME)
    assert_frame_equal(fitted.inverse_transform(fitted.transform(FRAME).drop("x")).select("text", "x"), FRAME)
    for step, message in (Step(lt, "text"), "in place"), (Step(abs, "x"), "no inverse"):
        with pytest.raises(TextnormError, match=message):
            Pipeline([step]).inverse_transform(FRAME)


def test_mistakes_in_python(lt, tmp_path):
    for call, message in [
        (lambda: Pipeline([Step(lt, "txt")]).transform(FRAME), "Did you mean 'text'"),
        (lambda: Pipeline([Step(lt, "text", into="x")]).transform(FRAME), "'x' exists already"),
        (lambda: Step(lt, ["a", "b"], into="c"), "a name of its own"),
        (lambda: Pipeline([lt]), r"list of one or more Step"),
        (lambda: Pipeline([Step(Function(lambda x: x[:1], batched=True), "x")]).transform(FRAME), "gave 1 values for"),
        (lambda: Pipeline([Step(picky, "x")]).transform(FRAME), "picky failed on the column 'x'"),
        (lambda: Pipeline([Step(lambda x: x, "x")]).save(tmp_path), "cannot be saved"),
        (lambda: Pipeline([Step(Center(), "x")]).fit(FRAME.clear()), "no rows to fit"),
    ]:
        with pytest.raises(TextnormError, match=message):
            call()


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('[[step]]\ncolums = "a"', r"p.toml, step 1: unknown key 'colums'. Did you mean 'columns'"),
        (
            '[[step]]\ncolumns = "a"\nlang = "lt"\n[[step]]\nlanguage = "lt"',
            "step 2: unknown key 'language'. Did you mean 'lang'",
        ),
        ("[[steps]]", r"unknown key 'steps' in .*p.toml. Did you mean 'step'"),
        ("[step]", r"Start each with a line \[\[step\]\]"),
        ('[[step]]\nstage = "centre"', "Did you mean 'center'"),
        ('[[step]]\nlang = "lt"', "names no columns"),
        ('[[step]]\nlang = "lt"\ncolumns = 3', "'columns' must be"),
        ('[[step]]\nlang = "lt"\ncolumns = "a"\nskip = 3', "step 1: .*types"),
        ('[[step]]\nstage = "function"\ncolumns = "a"\nfunction = "os:getenv"', "--allow-code"),
        ("format = 3", "Upgrade textnorm"),
        ("[[step]]\nlang = lt", "not valid TOML.*line 2"),
    ],
)
def test_mistakes_in_toml(tmp_path, toml, message):
    (tmp_path / "p.toml").write_text(toml)
    with pytest.raises(TextnormError, match=message):
        Pipeline.load(tmp_path / "p.toml")


def test_paths_in_toml_start_from_its_folder(tmp_path):
    (tmp_path / "my.tsv").write_text("ES\tSąjunga", encoding="utf-8")
    (tmp_path / "p.toml").write_text(
        '[[step]]\r\ncolumns = "text"\r\nlang = "lt"\r\nlexicon = "my.tsv"', encoding="utf-8-sig"
    )
    assert Pipeline.load(tmp_path / "p.toml").transform(FRAME)["text"][2] == "Sąjunga dvylika"


def test_another_package_adds_a_language():
    assert textnorm.normalize("a 12", "xx") == "a twelve"
