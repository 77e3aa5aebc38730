"""Power transforms, differences and clipping, and inverses that take forecasts."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PowerTransformer
from sklearn.utils.estimator_checks import check_estimator

import textnorm
from textnorm import Function, InputError, Pipeline, SettingError, Step
from textnorm.numeric import (
    BoxCox,
    Clip,
    Difference,
    Expanding,
    InstanceNorm,
    Log,
    Robust,
    SklearnTransformer,
    YeoJohnson,
    ZScore,
)
from textnorm.terms import Link

RNG = np.random.default_rng(0)
POSITIVE = {"skewed": RNG.lognormal(1, 0.8, 2000), "even": RNG.uniform(1, 9, 500), "large": RNG.gamma(2, 1e6, 500)}
SIGNED = POSITIVE | {"mixed": RNG.gamma(2, 3, 2000) - 4, "negative": -RNG.lognormal(1, 0.8, 500)}
SERIES = pl.DataFrame({"id": ["a", "b"] * 30, "t": np.arange(60) // 2, "y": RNG.lognormal(3, 0.5, 60)})
PAST, FUTURE = SERIES[:44], SERIES[44:]


@pytest.mark.parametrize("name", POSITIVE)
def test_box_cox_agrees_with_scipy(name):
    fitted = BoxCox().fit(x := POSITIVE[name])
    expected, power = stats.boxcox(x)
    assert fitted.powers["power"].item() == pytest.approx(power, abs=1e-6)
    assert_allclose(fitted.transform(x), expected, rtol=1e-6, atol=1e-6)
    assert_allclose(fitted.inverse_transform(fitted.transform(x)), x, rtol=1e-12)


@pytest.mark.parametrize("name", SIGNED)
def test_yeo_johnson_agrees_with_scikit_learn(name):
    fitted = YeoJohnson().fit(x := SIGNED[name][:, None])
    assert_allclose(fitted.transform(x), PowerTransformer(standardize=False).fit_transform(x), rtol=1e-6, atol=1e-6)
    assert_allclose(fitted.inverse_transform(fitted.transform(x)), x, rtol=1e-12)


@pytest.mark.parametrize("stage", [BoxCox, YeoJohnson, Clip])
def test_groups_that_arrive_in_parts_get_what_each_gets_alone(stage):
    together = stage(by="id").fit(PAST, "y").update(FUTURE).transform(SERIES)
    for (_, part), (_, result) in zip(
        *(each.group_by("id", maintain_order=True) for each in (SERIES, together)), strict=True
    ):
        assert_allclose(result["y"], stage().fit_transform(part["y"].to_numpy()), rtol=1e-6)


def test_a_power_from_a_thinned_column_is_close():
    x = np.random.default_rng(1).gamma(2, 3, 500_000)
    assert BoxCox().fit(x).powers["power"].item() == pytest.approx(stats.boxcox(x)[1], abs=1e-6)


@pytest.mark.parametrize(("stage", "expected"), [(Log(), np.log), (Log(offset=1), np.log1p), (Log(base=10), np.log10)])
def test_log(stage, expected):
    x = np.array([1e-12, 0.5, 1e12, np.nan])
    assert_allclose(stage.transform(x), expected(x), rtol=1e-14)
    assert_allclose(stage.inverse_transform(stage.transform(x)), x, rtol=1e-13)


def test_no_number_is_lost_to_a_logarithm():
    for transform in Log().transform, BoxCox().fit, BoxCox().fit(POSITIVE["even"]).transform:
        with pytest.raises(InputError, match="holds 0, which is not above 0"):
            transform(np.array([1.0, 0.0, 2.0]))
    with pytest.raises(InputError, match="lose the digits"):
        BoxCox(power=-9).fit(np.array([1000.0, 1001.0]))


def test_clip_agrees_with_numpy_and_keeps_gaps():
    x = np.append(SIGNED["mixed"], np.nan)
    assert_allclose(Clip(quantiles=(0.05, 0.9)).fit_transform(x), x.clip(*np.nanquantile(x, [0.05, 0.9])))


@pytest.mark.parametrize("lag", [1, 7])
@pytest.mark.parametrize("size", [1, 5, 60])
def test_differences_agree_with_pandas_wherever_batches_are_cut(lag, size):
    stage = Difference(lag, by="id", time="t", keep_statistics=True)
    result = pl.concat(map(stage.stream({"y": "y"}), SERIES.iter_slices(size)))
    assert_allclose(result["y"], SERIES.to_pandas().groupby("id")["y"].diff(lag))
    assert_allclose(stage.inverse_transform(result, "y")["y"], SERIES["y"])


def fitted_pipeline():
    stages = Log(), Difference(7, by="id", time="t"), Difference(by="id", time="t"), ZScore(by="id")
    return Pipeline([Step(stages[0], "y", "z"), *(Step(each, "z") for each in stages[1:])]).fit(PAST)


def test_a_horizon_continues_its_history_through_a_pipeline():
    pipeline = fitted_pipeline()
    exact = pipeline.transform(SERIES)[44:].select("id", "t", p50="z", p90=pl.col("z") + 1).reverse()
    result = pipeline.inverse_transform(exact, ["p50", "p90"], like="z", history=PAST).reverse()
    assert result.columns == exact.columns
    assert_allclose(result["p50"], FUTURE["y"])
    assert (result["p90"] > result["p50"]).all()


def test_samples_in_lists_or_in_rows_each_follow_their_own_path():
    pipeline = fitted_pipeline()
    wide = pipeline.transform(SERIES)[44:].select("id", "t", a="z", b=-pl.col("z"))
    expected = pipeline.inverse_transform(wide, ["a", "b"], like="z", history=PAST)
    listed = pipeline.inverse_transform(wide.with_columns(s=pl.concat_arr("a", "b")), "s", like="z", history=PAST)
    assert_allclose(listed["s"].to_numpy(), expected["a", "b"].to_numpy())
    long = wide.unpivot(index=["id", "t"]).to_pandas()
    rows = pipeline.inverse_transform(long, "value", like="z", history=PAST, samples="variable")
    assert_allclose(rows["value"], expected.unpivot(index=["id", "t"])["value"])


def test_an_array_of_samples_has_its_steps_last():
    restored = Difference().inverse_transform(
        np.array([[1.0, 1, 1], [0, -2, 0]]), like="y", history=pl.DataFrame({"y": [5, 10]})
    )
    assert restored.tolist() == [[11, 12, 13], [10, 8, 8]]


def test_a_horizon_has_the_last_statistics_of_its_series():
    restored = Expanding(by="id").inverse_transform(
        pl.DataFrame({"id": ["b"], "p": [2.0]}), "p", like="y", history=PAST
    )
    own = PAST.filter(id="b")["y"]
    assert restored["p"].item() == pytest.approx(own.mean() + 2 * own.std(ddof=0))


def test_a_history_that_does_not_fit_is_refused():
    stage = Difference(7, by="id", time="t")
    with pytest.raises(InputError, match="too short for the series 'a'"):
        stage.inverse_transform(FUTURE, "y", history=PAST[:6])
    with pytest.raises(InputError, match="starts before its history ends"):
        stage.inverse_transform(FUTURE, "y", history=SERIES)
    with pytest.raises(SettingError, match="name that one as 'like'"):
        ZScore().fit(PAST).inverse_transform(FUTURE, {"t": "y", "y": "y"})


def test_revin_centres_on_the_median_of_what_was_observed():
    torch = pytest.importorskip("torch")
    from textnorm.numeric.layers import RevIN

    x = torch.tensor(RNG.normal(size=(3, 8, 2))).index_fill(1, torch.tensor([0, 5]), torch.nan).requires_grad_()
    layer = RevIN(2, affine=False, center="median")
    result, statistics = layer(x)
    assert_allclose(result.detach(), np.nan_to_num(InstanceNorm(center="median").transform(x.detach().numpy())))
    assert torch.allclose(layer.inverse(result, statistics)[:, 1:5], x[:, 1:5])
    result.square().sum().backward()
    assert x.grad.isfinite().all()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("stage", [None, Robust(), YeoJohnson(), Clip()], ids=repr)
def test_the_adapter_passes_scikit_learns_checks(stage):
    results = check_estimator(SklearnTransformer(stage), on_fail=None)
    assert len(results) > 40
    assert {each["check_name"]: each["exception"] for each in results if each["status"] == "failed"} == {}


@pytest.mark.parametrize(("output", "kind"), [("pandas", pd.DataFrame), ("polars", pl.DataFrame)])
def test_the_adapter_searches_a_grid_with_groups_and_gives_frames(output, kind):
    frame = SERIES.drop("t").to_pandas()
    model = make_pipeline(SklearnTransformer(BoxCox(by="id")), Ridge(1e-9)).set_output(transform=output)
    grid = {"sklearntransformer__stage__power": [0, 1]}
    search = GridSearchCV(model, grid, cv=KFold(3), error_score="raise").fit(frame, np.log(frame["y"]))
    assert search.best_params_ == {"sklearntransformer__stage__power": 0}
    result = search.best_estimator_[0].transform(frame)
    assert isinstance(result, kind)
    assert list(result.columns) == ["y"]


@pytest.mark.parametrize(
    ("function", "dtype", "expected"),
    [("builtins:list", pl.List(pl.String), ["[", "]"]), ("json:loads", pl.List(pl.Struct({"a": pl.Date})), [])],
)
def test_a_function_returns_any_type_also_after_saving(tmp_path, function, dtype, expected):
    Pipeline([Step(Function(function, returns=dtype), "a")]).save(tmp_path)
    result = Pipeline.load(tmp_path, allow_code=True).transform(pl.DataFrame({"a": ["[]", None]}))["a"]
    assert (result.dtype, result.to_list()) == (dtype, [expected, None])


def test_the_name_of_a_type_runs_no_code():
    with pytest.raises(SettingError, match="unknown type"):
        Function(len, returns="read_csv('a')")


BRANDS = {"id": ["1", "1", "2"], "name": ["Coca-Cola", "Coke", "Pepsi"]}


@pytest.mark.parametrize(
    "vocabulary",
    [{1: ["Coca-Cola", "Coke"], 2: "Pepsi"}, pl.DataFrame(BRANDS), pd.DataFrame(BRANDS)],
    ids=["mapping", "polars", "pandas"],
)
def test_a_vocabulary_may_be_a_mapping_or_a_frame(tmp_path, vocabulary):
    assert textnorm.load(task="terms", vocabulary=vocabulary)("coke") == "Coca-Cola"
    Pipeline([Step(Link(vocabulary), "brand")]).save(tmp_path)
    assert Pipeline.load(tmp_path).transform(pl.DataFrame({"brand": ["PEPSI"]})).row(0)[:2] == ("Pepsi", "2")
