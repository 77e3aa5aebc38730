"""Whitening, and instance normalization of windows."""

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose

from textnorm import Pipeline, Step, TextnormError
from textnorm.numeric import InstanceNorm, Whiten

RNG = np.random.default_rng(2)


def vectors(rows, size, rank=None):
    return RNG.normal(size=(rows, rank or size)) @ RNG.normal(size=(rank or size, size)) + 40


@pytest.mark.parametrize("method", ["zca", "pca"])
def test_weighted_whitening_is_white_however_it_is_cut(method):
    data, counts = vectors(300, 6), RNG.integers(0, 5, 300)
    frame = pl.DataFrame({"v": data, "count": counts})
    fitted = Whiten(method=method, weights="count").fit(frame[:1]).update(frame[1:70]).update(frame[70:])
    white = fitted.transform(frame.drop("count"))["v"].to_numpy()
    assert_allclose(np.cov(white.T, fweights=counts, ddof=0), np.eye(6), atol=1e-9)
    assert_allclose(white, Whiten(method=method).fit(data.repeat(counts, axis=0)).transform(data), atol=1e-8)
    assert_allclose(fitted.inverse_transform(white), data)


def test_pca_agrees_with_scikit_learn():
    data = vectors(200, 5)
    theirs = pytest.importorskip("sklearn.decomposition").PCA(3, whiten=True, svd_solver="full").fit_transform(data)
    assert_allclose(
        Whiten(method="pca", components=3).fit(data).transform(data) * (199 / 200) ** 0.5, theirs, atol=1e-9
    )


@pytest.mark.parametrize(("size", "rank"), [(1, 1), (2, 2), (7, 7), (7, 2), (16, 3), (45, 45)])
def test_phi_s_gives_unit_variances_and_keeps_distances(size, rank):
    data = vectors(100, size, rank)
    fitted = Whiten(method="phi-s").fit(data)
    result = fitted.transform(data)
    assert_allclose(result.var(axis=0), 1)
    ratios = np.linalg.norm(np.diff(result, axis=0), axis=1) / np.linalg.norm(np.diff(data, axis=0), axis=1)
    assert_allclose(ratios, ratios[0])
    assert_allclose(fitted.inverse_transform(result), data)


@pytest.mark.parametrize("method", ["zca", "pca", "phi-s"])
@pytest.mark.parametrize("data", [vectors(50, 9, 2), vectors(3, 9), vectors(1, 9), np.full((5, 9), 0.1)])
def test_low_rank_is_safe(method, data):
    fitted = Whiten(method=method).fit(data)
    assert np.abs(fitted.transform(data + RNG.normal(size=9) * 1e-7)).max() < 10
    assert_allclose(fitted.inverse_transform(fitted.transform(data)), data)


def test_vectors_in_json_lines_with_gaps(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"v": [1, 0]}\n{"v": null}\n{"v": [3, 0.0]}\n{"v": [NaN, 1]}\n')
    frame = pl.DataFrame({"v": [[1.0, 0.0], None, [3.0, 0.0], [None, 1.0]]})
    Pipeline([Step(Whiten(), "v")]).fit(frame).save(tmp_path / "fit")
    Pipeline.load(tmp_path / "fit").run(tmp_path / "a.jsonl", tmp_path / "b.jsonl")
    assert (
        tmp_path / "b.jsonl"
    ).read_text() == '{"v": [-1.0, 0.0]}\n{"v": null}\n{"v": [1.0, 0.0]}\n{"v": [NaN, NaN]}\n'
    with pytest.raises(TextnormError, match="vector of 1 numbers, where 2"):
        Whiten().fit(frame).transform(pl.DataFrame({"v": [[1.0]]}))
    with pytest.raises(TextnormError, match="not vectors"):
        Whiten().fit(pl.DataFrame({"v": [1.0]}), "v")


@pytest.mark.parametrize("factor", [1e-6, 1, 1e6])
def test_windows_by_their_last_part(factor):
    windows = RNG.normal(9, 2, (4, 20, 3))
    result, statistics = InstanceNorm(fraction=0.25).normalize(windows * factor)
    last = windows[:, -5:]
    assert_allclose(result, (windows - last.mean(1, keepdims=True)) / last.std(1, keepdims=True))
    assert_allclose(statistics.restore(result[:, :7]), windows[:, :7] * factor)
    assert_allclose(InstanceNorm(fraction=0, scale=False).transform(windows), windows - windows[:, -1:], atol=1e-12)


def test_flat_and_empty_windows_in_a_frame():
    frame = pl.DataFrame(
        {"w": [[0.1, 0.1, 0.1], [1, float("nan"), 3], None, [2, float("inf"), 2]]}, {"w": pl.Array(pl.Float64, 3)}
    )
    stage = InstanceNorm(keep_statistics=True)
    result = stage.transform(frame)
    assert_allclose(result["w"].to_numpy(), [[0, 0, 0], [-1, np.nan, 1], [np.nan] * 3, [0, np.inf, 0]])
    assert result["w_scale"].to_list() == [0, 1, None, 0]
    assert stage.inverse_transform(result)["w"].equals(frame["w"])
