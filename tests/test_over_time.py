"""Z-scores by the past."""

from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from textnorm import Pipeline, Step, TextnormError
from textnorm.numeric import Expanding, Exponential, PreviousDay, Rolling, ZScore

RNG = np.random.default_rng(1)
FRAME = pl.DataFrame(
    {
        "t": [datetime(2024, 1, 1) + timedelta(hours=int(n)) for n in RNG.integers(1, 5, 400).cumsum()],
        "key": RNG.choice(["a", "b"], 400),
        "x": RNG.normal(100, 5, 400),
    }
)
KEYS = {"by": "key", "time": "t"}
STAGES = [
    Rolling(5, **KEYS),
    Rolling("12h", **KEYS),
    Expanding(**KEYS),
    Exponential(3, **KEYS),
    Exponential("1d", **KEYS),
    PreviousDay(days=2, **KEYS),
]
each_stage = pytest.mark.parametrize("stage", STAGES, ids=repr)


def weights_of(stage, past, now):
    ages = (now - past["t"]).dt.total_hours().to_numpy()
    rows_back = np.arange(len(past))[::-1]
    earlier = past["t"].dt.date().filter(past["t"].dt.date() < now.date()).unique().sort()[-2:]
    return [
        (rows_back < 5) * (len(past) >= 5),
        ages < 12,
        np.ones(len(past)),
        0.5 ** (rows_back / 3),
        0.5 ** (ages / 24),
        past["t"].dt.date().is_in(earlier.implode()).to_numpy(),
    ][STAGES.index(stage)]


@each_stage
def test_against_the_definition(stage):
    for number, ((now, key, x), found) in enumerate(zip(FRAME[:120].rows(), stage.transform(FRAME)["x"], strict=False)):
        past = FRAME[: number + 1].filter(key=key)
        if not (weights := weights_of(stage, past, now)).any():
            assert found is None
            continue
        mean = np.average(past["x"], weights=weights)
        deviation = np.average((past["x"] - mean) ** 2, weights=weights) ** 0.5
        assert found == pytest.approx((x - mean) / (deviation if deviation > 1e-9 else 1), abs=1e-9)


@each_stage
@settings(max_examples=25)
@given(row=st.integers(1, 399), value=st.floats() | st.none(), size=st.integers(20, 300))
def test_neither_a_later_row_nor_a_cut_changes_a_result(stage, row, value, size):
    changed = FRAME.with_columns(FRAME["x"].clone().scatter(row, value))
    whole, advance = stage.transform(changed), stage.stream({"x": "x"})
    assert_frame_equal(whole[:row], stage.transform(FRAME)[:row], check_exact=True)
    assert_frame_equal(pl.concat(map(advance, changed.iter_slices(size))), whole, check_exact=True)


@each_stage
def test_saving_undoing_and_sorting(stage, tmp_path):
    own = type(stage)(**stage.settings | {"keep_statistics": True, "sort": True})
    Pipeline([Step(own, "x")]).save(tmp_path)
    pipeline, shuffled = Pipeline.load(tmp_path), FRAME.sample(fraction=1, shuffle=True, seed=0)
    result = pipeline.transform(shuffled)
    assert result["t"].equals(shuffled["t"])
    assert result.sort("t")["x"].equals(stage.transform(FRAME)["x"])
    kept = result["x"].is_not_null()
    assert_frame_equal(pipeline.inverse_transform(result).select(FRAME.columns).filter(kept), shuffled.filter(kept))
    with pytest.raises(TextnormError, match="'t' goes back in time"):
        stage.transform(shuffled)


def test_a_filter_or_a_limit_comes_after_the_statistics():
    lazy, whole = Expanding().transform(FRAME.lazy()), Expanding().transform(FRAME)
    for query in (
        lambda frame: frame.filter(key="a").select("x"),
        lambda frame: frame.filter(pl.col("x") > 1).head(3),
        lambda frame: frame.head(9).filter(key="a"),
        lambda frame: frame.tail(2),
        lambda frame: frame.slice(5, 3),
        lambda frame: frame.select(pl.len()),
    ):
        assert_frame_equal(query(lazy).collect(), query(whole))


def test_gaps_spikes_and_flat_runs():
    values = np.array([1, np.nan, np.inf, 3, 1e18, 0.1, 0.1, 0.1 + 1e-9])
    assert Rolling(2).transform(values) == pytest.approx([np.nan, np.nan, np.inf, 1, 1, -1, 0, 1], nan_ok=True)
    assert Exponential(2).transform(np.array([5.0] + [0.1] * 500))[-1] == pytest.approx(0, abs=1e-9)


def test_files_batches_and_fitting_agree_with_the_frame(tmp_path, monkeypatch):
    monkeypatch.setattr("textnorm.io.tables.base.BATCH_ROWS", 37)
    steps = [Step(each, "x") for each in (Rolling(4, **KEYS), Expanding(), Exponential("5h", time="t"), ZScore())]
    pipeline = Pipeline(steps).fit(FRAME)
    expected = pipeline.transform(FRAME)["x"]
    assert (expected.mean(), expected.std(ddof=0)) == pytest.approx((0, 1))
    (tmp_path / "in").mkdir()
    for number, part in enumerate(FRAME.iter_slices(150)):
        part.write_csv(tmp_path / f"in/{number}.csv")
    for _ in range(2):
        assert pipeline.run(tmp_path / "in", tmp_path / "out").rows == len(FRAME)
        assert pl.read_csv(tmp_path / "out/*.csv")["x"].to_list() == pytest.approx(expected.to_list())
        (tmp_path / "out/1.csv").unlink()
    with pytest.raises(TextnormError, match="Run it locally"):
        pipeline.run(tmp_path / "in", tmp_path / "out", engine="ray")


def test_a_row_out_of_order_is_named_set_aside_or_sorted(run, tmp_path):
    step = '[[step]]\nstage = "expanding"\ncolumns = ["x"]\ntime = "t"\ntime_format = "%d.%m.%Y"\n'
    (tmp_path / "p.toml").write_text(step)
    (tmp_path / "sorted.toml").write_text(step + "sort = true\nkeep_statistics = true")
    (tmp_path / "a.csv").write_text("t,x\n02.01.2024,1\n01.01.2024,3\n03.01.2024,2\n")
    assert "a.csv, line 3: the column 't' goes back" in run("run", "p.toml", "a.csv", status=1).err
    run("run", "p.toml", "a.csv", "-o", "b.csv", "--on-error", "reject")
    assert pl.read_csv(tmp_path / "b.csv")["x"].to_list() == [0, 1]
    assert run("run", "sorted.toml", "a.csv").out.splitlines()[:2] == [
        "t,x,x_center,x_scale",
        "02.01.2024,-1.0,2.0,1.0",
    ]


def test_a_day_goes_by_the_local_clock():
    times = ["2024-01-01T22:00:00+02:00", "2024-01-01 23:00+02:00", "2024-01-02T00:30:00+02:00"]
    assert PreviousDay(time="t").transform(pl.DataFrame({"t": times, "x": [1, 3, 4]}))["x"].to_list() == [None, None, 2]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Rolling("1 month", time="t"), "such as 90s"),
        (lambda: Rolling("1h"), "needs to know the time"),
        (lambda: Rolling(1), "at least 2"),
        (lambda: Expanding(time="key").transform(FRAME), "which is no time"),
        (lambda: Rolling("1h", time="x").transform(FRAME, "x"), "needs dates"),
        (lambda: Expanding().inverse_transform(FRAME), "keep_statistics"),
    ],
)
def test_errors(call, message):
    with pytest.raises(TextnormError, match=message):
        call()


START = 17 * 10**17


@pytest.mark.parametrize("dtype", [pl.Int64, pl.Datetime("ns"), pl.Duration("ns"), pl.String, "ISO"])
def test_times_that_a_float_cannot_tell_apart(dtype):
    times = pl.Series([START + 2, START + 1, START])
    times = times.cast(pl.Datetime("ns")).cast(pl.String) if dtype == "ISO" else times.cast(dtype)
    frame = pl.DataFrame({"t": times, "x": [9.0, 5, 1]})
    assert Expanding(time="t", sort=True).transform(frame, "x")["x"].to_list() == pytest.approx([1.5**0.5, 1, 0])
    with pytest.raises(TextnormError, match="goes back in time"):
        Expanding(time="t").transform(frame, "x")


@pytest.mark.parametrize("texts", [["31.01", "01.02"], ["12.2023", "01.2024"]])
def test_short_dates_are_not_taken_for_decimals(texts):
    frame = pl.DataFrame({"t": texts, "x": [1, 3]})
    with pytest.raises(TextnormError, match="may be a date or a number"):
        Expanding(time="t", sort=True).transform(frame)
    assert Expanding(time="t", sort=True, decimal=".").transform(frame)["x"].to_list() == [-1, 0]


def test_the_inverse_restores_the_rows_before_a_full_window():
    stage, frame = Rolling(2, keep_statistics=True), pl.DataFrame({"x": [1.0, None, 3]})
    for each in stage, Pipeline([Step(stage, "x", "z")]), Pipeline([Step(stage, "x")]):
        assert each.inverse_transform(each.transform(frame))["x"].to_list() == [1, None, 3]
    with pytest.raises(TextnormError, match="'x_center' exists already"):
        stage.transform(frame.with_columns(x_center=0), "x")
