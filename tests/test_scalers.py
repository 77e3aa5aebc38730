"""The fitted numeric stages."""

import pickle
from functools import reduce

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from tests.conftest import SAMPLES
from textnorm import Pipeline, Step, TextnormError
from textnorm.numeric import DecimalScaling, MaxAbs, MinMax, Quantile, Robust, Tokon, ZScore

RNG = np.random.default_rng(0)
DATA = np.column_stack(
    [RNG.normal(50, 9, 3000), RNG.lognormal(0, 2, 3000), RNG.integers(-3, 4, 3000), np.full(3000, 7.1)]
)
DATA[RNG.random(DATA.shape) < 0.02] = np.nan
FRAME = pl.DataFrame(DATA, list("abcd")).with_columns(key=pl.Series(RNG.choice(["x", "y", "z"], 3000)))
KINDS = [ZScore, MinMax, MaxAbs, DecimalScaling, Robust, Quantile, lambda **kw: Quantile(output="normal", **kw)]
each_kind = pytest.mark.parametrize("kind", KINDS)


def close(first, second, tolerance=1e-9):
    np.testing.assert_allclose(first, second, rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("size", [1, 7, 10_000])
def test_nist_certified_values_however_the_data_is_cut(corpora, size):
    for name, count, mean, deviation, _, first in pl.read_csv(corpora / "numeric/nist/certified.csv").rows():
        lines = (corpora / f"numeric/nist/{name}.dat").read_text().splitlines()[first - 1 :]
        frame = pl.DataFrame({"x": [float(line) for line in lines if line.strip()]})
        stage = ZScore(ddof=1)
        parts = [stage.summarize(part, ["x"]) for part in frame.iter_slices(max(size, count // 150))]
        shuffled = [parts[n] for n in RNG.permutation(len(parts))]
        for statistics in reduce(stage.merge, parts), *stage.merge_all(shuffled):
            found = statistics.row(0, named=True)
            assert found["count"] == count
            assert found["mean"] == pytest.approx(mean, rel=1e-8)
            assert (found["squares"] / (count - 1)) ** 0.5 == pytest.approx(deviation, rel=1e-8)


@pytest.mark.parametrize(
    ("ours", "name", "settings"),
    [
        (ZScore(), "StandardScaler", {}),
        (MinMax(range=(-1, 3), clip=True), "MinMaxScaler", {"feature_range": (-1, 3), "clip": True}),
        (MaxAbs(), "MaxAbsScaler", {}),
        (Robust(quantiles=(0.1, 0.8)), "RobustScaler", {"quantile_range": (10, 80)}),
        (Quantile(), "QuantileTransformer", {}),
        (
            Quantile(output="normal", points=77),
            "QuantileTransformer",
            {"output_distribution": "normal", "n_quantiles": 77},
        ),
    ],
)
def test_agreement_with_scikit_learn(ours, name, settings):
    theirs = getattr(pytest.importorskip("sklearn.preprocessing"), name)(**settings).fit(DATA[:2000])
    if "Quantile" in name:  # from 1.10 on, scikit-learn no longer interpolates between the values
        theirs.quantiles_ = np.nanquantile(DATA[:2000], theirs.references_, axis=0)
    fitted = ours.fit(DATA[:500]).update(DATA[500:2000])
    for data in DATA, DATA * 1.3:
        close(fitted.transform(data), theirs.transform(data))
    scaled = theirs.transform(DATA)
    close(fitted.inverse_transform(scaled), theirs.inverse_transform(scaled), 1e-6 if "Quantile" in name else 1e-9)


def test_the_adapter_passes_the_checks_of_scikit_learn():
    checks = pytest.importorskip("sklearn.utils.estimator_checks")
    from textnorm.numeric import SklearnTransformer

    assert {each["status"] for each in checks.check_estimator(SklearnTransformer(Robust()), on_skip=None)} <= {
        "passed",
        "skipped",
    }
    close(
        SklearnTransformer().partial_fit(DATA[:9]).partial_fit(DATA[9:]).transform(DATA),
        ZScore().fit(DATA).transform(DATA),
    )


@each_kind
def test_groups_round_trips_and_saving(kind, tmp_path):
    pipeline = Pipeline([Step(kind(by="key"), list("abcd"))]).fit(FRAME[:1000]).update(FRAME[1000:].lazy())
    pipeline.save(tmp_path)
    scaled = Pipeline.load(tmp_path).transform(FRAME)
    assert_frame_equal(pickle.loads(pickle.dumps(pipeline)).transform(FRAME), scaled)
    for key in "xyz":
        own = FRAME.filter(key=key)
        assert_frame_equal(scaled.filter(key=key), kind().fit(own).transform(own), rel_tol=1e-9, abs_tol=1e-9)
    assert_frame_equal(pipeline.inverse_transform(scaled), FRAME, rel_tol=1e-9, abs_tol=1e-9)
    assert "python" not in pipeline.transform(FRAME.lazy()).explain().lower()


@each_kind
def test_gaps_are_skipped_and_kept(kind):
    gaps = [None, float("nan"), float("inf"), -float("inf")]
    frame = pl.DataFrame({"x": [*gaps, 1.0, 2.0, 7.0]})
    fitted = kind().fit(frame)
    result = fitted.transform(frame)["x"]
    assert result[4:].equals(kind().fit(frame[4:]).transform(frame[4:])["x"])
    assert result[0] is None
    assert np.isnan(result[1])
    assert result[2:4].to_list() == (result[[6, 4]].to_list() if isinstance(fitted, Quantile) else gaps[2:])
    assert fitted.inverse_transform(result.to_frame())["x"][:2].equals(frame["x"][:2])


@each_kind
def test_one_row_odd_names_and_types(kind):
    frame = pl.DataFrame({"^a.*$": pl.Series([5], dtype=pl.Float32), "*": [3], "group": [-2.0]})
    fitted = kind().fit(frame)
    assert fitted.transform(frame).dtypes == [pl.Float32, pl.Float64, pl.Float64]
    assert fitted.inverse_transform(fitted.transform(frame)).row(0) == pytest.approx(frame.row(0))
    assert fitted.transform(frame.clear()).shape == (0, 3)


@pytest.mark.parametrize("factor", [1e-6, 1e6])
def test_units_do_not_change_a_z_score(factor):
    close(ZScore().fit(DATA * factor).transform(DATA * factor), ZScore().fit(DATA).transform(DATA))


def test_an_unseen_group():
    new = pl.DataFrame({"key": ["x", "w"], "a": [1.0, 60.0]})
    overall = ZScore().fit(FRAME, "a").transform(new)["a"][1]
    assert ZScore(by="key").fit(FRAME, "a").transform(new)["a"][1] == pytest.approx(overall)
    assert ZScore(by="key", unseen="null").fit(FRAME, "a").transform(new)["a"].is_null().to_list() == [False, True]
    with pytest.raises(TextnormError, match="the group 'w' had no numbers"):
        ZScore(by="key", unseen="error").fit(FRAME, "a").transform(new)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ZScore().fit(FRAME, "key"), "'key' holds '[xyz]', which is no number"),
        (lambda: ZScore().fit(FRAME, "aa"), "unknown column 'aa'"),
        (lambda: ZScore().fit(FRAME).transform(FRAME.drop("b")), "unknown column 'b'"),
        (lambda: ZScore().fit(FRAME, "a").transform(FRAME, "b"), "unknown column 'b' to this fit"),
        (lambda: ZScore().fit(FRAME.clear()), "no rows"),
        (lambda: ZScore().fit(np.array([np.nan])), "no finite number"),
        (lambda: ZScore().fit(np.array([1e300, -1e300])), "too large"),
        (lambda: ZScore().fit(pl.DataFrame({"x": [True]}), "x"), "holds Boolean"),
        (lambda: ZScore().fit(DATA).transform(DATA[:, :2]), "has 2 columns, and the fit 4"),
        (lambda: ZScore().transform(FRAME), "not fitted"),
        (lambda: MinMax(range=(1, 0)), "the lower first"),
        (lambda: Pipeline([Step(ZScore(), "a"), Step(MinMax(), "a")]).fit(FRAME).update(FRAME), "Fit on all the data"),
    ],
)
def test_errors(call, message):
    with pytest.raises(TextnormError, match=message):
        call()


@pytest.mark.parametrize(("largest", "result"), [(999, 0.999), (-1000, -0.1), (0.05, 0.5), (0, 0)])
def test_decimal_scaling(largest, result):
    assert DecimalScaling().fit(np.array([largest])).transform(np.array([largest]))[0] == pytest.approx(result)


def test_tokon():
    fitted = Tokon().fit(np.array([-1.0, 1.0]))
    codes = fitted.transform(pl.DataFrame({"column_0": [0.004, 1.004, 99, None, float("nan")]}))
    assert codes.to_series().to_list() == [500, 600, 999, None, None]
    assert fitted.inverse_transform(codes).to_series()[:2].to_list() == pytest.approx([0.005, 1.005])


@pytest.mark.parametrize("order", [np.sort, RNG.permutation])
def test_approximate_quantiles_keep_their_stated_error(order):
    values = order(np.append(RNG.lognormal(0, 3, 60_000), np.zeros(20_000)))
    fitted = reduce(Quantile.update, np.split(values, 16), Quantile(exact=2000))
    probes = np.sort(values)[20_001::100]
    true_ranks = np.searchsorted(np.sort(values), probes) / (len(values) - 1)
    assert 0 < np.abs(fitted.transform(probes) - true_ranks).max() <= fitted.rank_error + 1 / 999 < 0.03
    assert fitted.statistics["values"].list.len().max() <= 2000
    assert Quantile().fit(values).rank_error == 0


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (
            ["1,5", "1.234,5", "2 000", "−0,25", "1,234", "1.234", "", "NA"],
            [1.5, 1234.5, 2000, -0.25, 1.234, 1234, None, None],
        ),
        (["1.5", "1,234.5", "1,234", " 1e3 ", "1'000.5", "12,34,567"], [1.5, 1234.5, 1234, 1000, 1000.5, 1234567]),
    ],
)
def test_numbers_as_text(cells, numbers):
    identity = MaxAbs().fit(pl.DataFrame({"x": [1]}))
    assert identity.transform(pl.DataFrame({"x": cells}))["x"].to_list() == numbers
    with pytest.raises(TextnormError, match="decimals or thousands"):
        identity.transform(pl.DataFrame({"x": ["1,234", "7"]}))


def test_the_command_on_a_file_with_decimal_commas(run, tmp_path):
    (tmp_path / "p.toml").write_text('[[step]]\nstage = "minmax"\ncolumns = ["kaina"]\nby = "shop"\n')
    (tmp_path / "a.csv").write_text("shop;kaina\n1;1,000\n1;3,000\n")
    pl.DataFrame({"shop": [1], "kaina": [5.0]}).write_parquet(tmp_path / "b.parquet")
    run("fit", "p.toml", "a.csv", "-o", "fit")
    run("fit", "fit", "b.parquet", "-o", "fit", "--update")
    assert run("run", "fit", "a.csv").out == "shop;kaina\n1;0,0\n1;0,5\n"
    (tmp_path / "c.csv").write_text("shop;kaina\n1;2\n1;du\n")
    for arguments in ("run", "fit", "c.csv"), ("fit", "p.toml", "c.csv", "-o", "other"):
        assert "c.csv, line 3: the column 'kaina' holds 'du'" in run(*arguments, status=1).err


def test_statistics_of_format_1_still_open():
    frame = pl.DataFrame({"key": ["a", "b"], "x": [3.0, 10.0], "y": [2.0, 3.0], "v": [[3.0, 0.0], [2.0, 0.0]]})
    result = Pipeline.load(SAMPLES / "numeric.v1").transform(frame)
    assert result.rows() == [("a", 1, pytest.approx(1 / 3), [1, 0]), ("b", -1, pytest.approx(2 / 3), [0, 0])]


def test_quantiles_of_many_groups_of_any_size():
    frame = pl.DataFrame({"g": RNG.zipf(1.5, 5000), "x": RNG.integers(0, 60, 5000).astype(float)})
    x = pl.col("x")
    spread = (x.quantile(0.75, "linear") - x.quantile(0.25, "linear")).over("g")
    expected = frame.select((x - x.median().over("g")) / pl.when(spread > 0).then(spread).otherwise(1))["x"]
    for stage in Robust(by="g"), Robust(by="g", exact=100):
        close(stage.fit(frame[:2000]).update(frame[2000:]).transform(frame)["x"], expected)
