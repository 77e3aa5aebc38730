"""Mixed languages, the stages that need no code, chosen columns and pandas."""

import pickle

import numpy as np
import polars as pl
import pytest

from textnorm import Function, Pipeline, Step, TextnormError
from textnorm.numeric import MaxAbs, Rolling, Whiten, ZScore
from textnorm.steps import ByLanguage, Case, Deduplicate, DropRows, Replace, Trim

MIXED = pl.DataFrame({"lang": ["en", "LT", "sw", None, " en_GB", "lt"], "t": ["a 2", "a 2", "a 2", "a 2", "a 3", None]})
SPOKEN = ["a two", "a du", "a 2", "a 2", "a three", None]


def test_the_command_takes_each_rows_language_and_counts_the_rest(run):
    done = run("normalize", "--lang-column", "lang", "-c", "t", "--format", "csv", stdin=MIXED.write_csv())
    assert pl.read_csv(done.stdout)["t"].to_list() == SPOKEN
    assert done.err.splitlines() == [
        "6 rows, 3 changed",
        "edits: cardinal 3",
        "rows left in the language sw: 1",
        "rows left with no language code: 1",
    ]


def test_the_expression_and_a_pipeline_take_each_rows_language(tmp_path):
    for language in "lang", pl.col("lang").cast(pl.Categorical):
        expression = pl.col("t").textnorm.normalize(lang_column=language)
        assert MIXED.lazy().select(expression).collect()["t"].to_list() == SPOKEN
    assert MIXED.clear().select(expression).dtypes == [pl.String]
    (tmp_path / "my.tsv").write_text("a\tb")
    (tmp_path / "p.toml").write_text('[[step]]\ncolumns = "t"\nlang_column = "lang"\nlexicon = "my.tsv"')
    Pipeline.load(tmp_path / "p.toml").save(tmp_path / "saved")
    (tmp_path / "my.tsv").unlink()
    pipeline = pickle.loads(pickle.dumps(Pipeline.load(tmp_path / "saved")))
    assert pipeline.transform(MIXED)["t"].to_list()[:3] == ["b two", "b du", "a 2"]


@pytest.mark.parametrize(
    ("stage", "text", "expected"),
    [
        (Replace(r"(\d+) ?%", r"\1 percent"), "5% or 6 %", "5 percent or 6 percent"),
        (Replace(r"(?i)^a|$", "-"), "Ab", "-b-"),
        (Case(), "ΟΔΟΣ Straße", "οδος straße"),
        (Case("upper"), "a  ß", "A  SS"),
        (Case("fold"), "Straße", "strasse"),
        (Trim(), "\u00a0 a b\n", "a b"),
        (Trim(), "  ", ""),
        (Trim(characters='"'), '" a"', " a"),
    ],
)
def test_text_steps(stage, text, expected):
    assert stage(text) == expected


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet", "arrow"])
def test_rows_are_dropped_and_deduplicated_across_files(tmp_path, suffix):
    form = {"jsonl": "ndjson", "arrow": "ipc"}.get(suffix, suffix)
    frame = pl.DataFrame({"id": [1, 2, 1, None, None, 3, 2, 4], "t": ["a", "b", "c", "d", "e", " ", "g", "spam"]})
    (tmp_path / "in").mkdir()
    for number, part in enumerate(frame.iter_slices(5)):
        getattr(part, f"write_{form}")(tmp_path / f"in/{number}.{suffix}")
    steps = [
        Step(Case("upper"), "t"),
        Step(DropRows(), "t"),
        Step(DropRows(pattern="^SP"), "t"),
        Step(Deduplicate(), "id"),
    ]
    summary = Pipeline(steps).run(tmp_path / "in", tmp_path / "out")
    expected = [(1, "A"), (2, "B"), (None, "D"), (None, "E")]
    assert getattr(pl, f"read_{form}")(tmp_path / f"out/0.{suffix}").rows() == expected
    assert (summary.rows, summary.changed, summary.notes) == (4, 4, {"rows dropped by a step": 4})
    assert Pipeline(steps).transform(frame.lazy()).collect().rows() == expected


def test_a_dropped_line_of_text_leaves_no_gap(through):
    assert through("a.txt", "a\n\nb\na\n", Step(DropRows(), "text"), Step(Deduplicate(), "text")).text == "a\nb\n"


def test_a_fit_sees_only_the_rows_that_are_kept():
    frame = pl.DataFrame({"a": ["x", "x", "xy"], "b": ["yz", "yz", "z"], "x": [1, 100, 2]})
    assert Pipeline([Step(Deduplicate(), ["a", "b"]), Step(MaxAbs(), "x")]).fit_transform(frame)["x"].to_list() == [
        0.5,
        1,
    ]


def test_columns_are_chosen_by_glob_or_type_and_a_fit_stores_them(run, tmp_path, through):
    frame = pl.DataFrame({"g": [1, 1], "x_1": [1, 2], "X_2": [2.0, 8], "t": [" a", "b"], "m": [{"u": " c"}] * 2})
    pipeline = Pipeline([Step(Trim(), ["type:text", "m.*"]), Step(MaxAbs(by="g"), "type:number", "{column}_s")])
    assert [step.into for step in pipeline.fit(frame).steps] == [("t", "m.u"), ("x_1_s", "X_2_s")]
    assert Pipeline([Step(MaxAbs(), "x_*")]).fit_transform(frame).row(0)[:3] == (1, 0.5, 0.25)
    assert through("a.csv", "Title\nt1,n,t2\n a, 1, b\n", Step(Trim(), "t*")).text == "Title\nt1,n,t2\na, 1,b\n"
    assert through("a.jsonl", frame[:1].write_ndjson(), Step(Trim(), "type:text")).changed == 1
    frame.write_parquet(tmp_path / "a.parquet")
    assert through("a.parquet", None, Step(Trim(), "type:text")).changed == 1
    (tmp_path / "b.csv").write_text("code;price;name\n007;1,5;a\n")
    (tmp_path / "p.toml").write_text('[[step]]\nstage = "maxabs"\ncolumns = "type:number"')
    assert "columns chosen: price\n" in run("fit", "p.toml", "b.csv", "-o", "f").err


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Replace("(", ""), "is no regular expression"),
        (lambda: Replace("a", r"\1"), "does not fit the pattern"),
        (lambda: Case("title"), "unknown case"),
        (lambda: ByLanguage("lang", lang="en"), "cannot go with --lang"),
        (lambda: ByLanguage("lang", "spokn"), "Did you mean 'spoken'"),
        (
            lambda: Pipeline([Step(ByLanguage("lang", options={"a": "b"}), "t")]).transform(MIXED),
            "for the rows in '.*': unknown option",
        ),
        (lambda: Pipeline([Step(Trim(), "z*")]).transform(MIXED), "no column matches 'z"),
        (lambda: Pipeline([Step(Trim(), "type:txt")]).transform(MIXED), "Did you mean 'text'"),
        (lambda: Pipeline([Step(DropRows(), "t", "u")]).transform(MIXED), "Remove its 'into'"),
    ],
)
def test_mistakes(call, message):
    with pytest.raises(TextnormError, match=message):
        call()


@pytest.fixture
def pd():
    return pytest.importorskip("pandas")


def test_a_pandas_frame_keeps_its_index_and_types(pd, en):
    index = pd.MultiIndex.from_arrays([["a", "a", "b"], [5, 5, 1]], names=["g", None])
    texts = {kind: pd.array(["a 2", None, "b"], kind) for kind in ("string", "category", "string[pyarrow]")}
    others = {
        "n": pd.array([1, None, 4], "Int64"),
        7: [object(), 1, "x"],
        "big": pd.array([2**53 + 1, None, 1], "Int64"),
    }
    frame = pd.DataFrame(texts | others, index).assign(object=pd.Series(["a 2", None, "b"], index, object))
    original = frame.copy()
    steps = [
        Step(en, [*texts, "object"]),
        Step(MaxAbs(by="g"), "n"),
        Step(Function(len, returns="integer"), "object", "size"),
    ]
    expected = frame.assign(
        **{kind: pd.array(["a two", None, "b"], kind) for kind in texts},
        object=pd.Series(["a two", None, "b"], index, object),
        n=pd.array([1, None, 1], "Float64"),
        size=pd.array([5, None, 1], "Int64"),
    )
    pd.testing.assert_frame_equal(Pipeline(steps).fit_transform(frame), expected)
    pd.testing.assert_frame_equal(Pipeline([Step(DropRows(), "n")]).transform(frame), original.iloc[[0, 2]])
    pd.testing.assert_frame_equal(frame, original)
    with pytest.raises(TextnormError, match="the column '7' cannot be read"):
        Pipeline([Step(en, "7")]).transform(frame)


def test_numeric_stages_take_pandas(pd):
    frame = pd.DataFrame({"g": ["a", "a", "b"], 0: np.float32([1, 3, np.nan]), "x": [1, 3, 5]}, index=[9, 8, 7])
    fitted = ZScore(by="g").fit(frame)
    scaled = frame.assign(x=[-1.0, 1, 0])
    scaled[0] = np.float32([-1, 1, np.nan])
    pd.testing.assert_frame_equal(ZScore(by="g").fit_transform(frame), scaled)
    pd.testing.assert_frame_equal(fitted.update(frame).inverse_transform(scaled), frame.astype({"x": float}))
    rolling = Rolling(2, keep_statistics=True)
    assert rolling.inverse_transform(rolling.fit_transform(frame, "x"), "x")["x"].to_list() == [1, 3, 5]
    vectors = pd.DataFrame({"v": [[1.0], [3.0]], "t": ["a", "b"]})
    assert Whiten().fit_transform(vectors)["v"].to_list() == [[-1], [1]]
    assert Pipeline([Step(MaxAbs(), "type:number")]).fit(frame).steps[0].columns == ("0", "x")


def test_scikit_learn_takes_groups_and_sets_a_stages_settings(pd):
    pytest.importorskip("sklearn")
    from sklearn.linear_model import Ridge
    from sklearn.model_selection import GridSearchCV
    from sklearn.pipeline import make_pipeline

    from textnorm.numeric import SklearnTransformer

    frame = pd.DataFrame({"g": ["a", "b"] * 4, "x": [1, 10, 3, 30] * 2})
    transformer = SklearnTransformer(ZScore(by="g")).set_output(transform="pandas")
    assert transformer.fit_transform(frame).to_dict("list") == {"x": [-1, -1, 1, 1] * 2}
    search = GridSearchCV(make_pipeline(transformer, Ridge()), {"sklearntransformer__stage__ddof": [1]}, cv=2)
    assert search.fit(frame, range(8)).best_estimator_[0].stage_.settings == {
        "by": ["g"],
        "unseen": "overall",
        "ddof": 1,
    }
    with pytest.raises(TextnormError, match="needs a pandas or Polars frame"):
        transformer.fit(np.ones((2, 2)))


def test_the_inverse_of_a_forecast_names_the_way():
    fitted, forecast = ZScore().fit(pl.DataFrame({"x": [1, 3]})), pl.DataFrame({"pred": [0.0]})
    with pytest.raises(TextnormError, match=r"pass \{'pred': 'x'\}"):
        fitted.inverse_transform(forecast, "pred")
    assert fitted.inverse_transform(forecast, {"pred": "x"})["x"].item() == 2
