"""The torch layers."""

import polars as pl
import pytest

torch = pytest.importorskip("torch")

from torch.testing import assert_close  # noqa: E402

from textnorm import TextnormError  # noqa: E402
from textnorm.numeric import InstanceNorm  # noqa: E402
from textnorm.numeric.layers import DAIN, BiN, Reversible, RevIN, RunningNorm, WindowDataset, parameter_groups  # noqa: E402

X = torch.randn(3, 6, 4, generator=torch.Generator().manual_seed(0), dtype=torch.float64) * 3 + 236
LAYERS = {
    "RevIN": lambda: Reversible(torch.nn.Tanh(), RevIN(4)),
    "DAIN": lambda: DAIN(4),
    "BiN": lambda: BiN(4, 6),
    "RunningNorm": lambda: RunningNorm(4),
}


@pytest.fixture(params=LAYERS)
def layer(request):
    torch.manual_seed(0)
    made = LAYERS[request.param]()
    made(X.float())
    return made.eval()


def test_gradcheck(layer):
    names, values = list(dict(layer.double().named_parameters())), [each + 0.001 for each in layer.parameters()]

    def call(x, *parameters):
        return torch.func.functional_call(layer, dict(zip(names, parameters, strict=True)), x)

    assert torch.autograd.gradcheck(call, (X.clone().requires_grad_(), *values))


@pytest.mark.parametrize("level", [0.0, 0.1, 1e9, torch.nan])
def test_flat_and_empty_windows_give_finite_values_and_gradients(layer, level):
    x = torch.full((2, 6, 4), level, requires_grad=True)
    result = layer.train()(x)
    result.sum().backward()
    assert all(each.isfinite().all() for each in [result, x.grad, *(each.grad for each in layer.parameters())])


@pytest.mark.parametrize(
    "device", ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))]
)
def test_autocast_costs_no_precision(layer, device):
    x = X.float().to(device)
    with torch.autocast(device, torch.bfloat16):
        result = layer.to(device)(x)
    assert_close(result, layer(x))
    assert layer(x.bfloat16()).isfinite().all()


def test_they_compile_into_one_graph():
    def run(prepare):
        torch.manual_seed(0)
        model = Reversible(torch.nn.Sequential(RunningNorm(4), DAIN(4), BiN(4, 6)), RevIN(4)).double()
        result = prepare(model)(X)
        return result, torch.autograd.grad(result.square().sum(), list(model.parameters())), list(model.buffers())

    assert_close(run(lambda model: torch.compile(model, fullgraph=True, backend="aot_eager")), run(lambda model: model))


@pytest.mark.parametrize("x", [X.transpose(1, 2), X[0, :, :3], X[None], X[:, :0]])
def test_another_shape_is_refused(layer, x):
    with pytest.raises(TextnormError, match="channels last"):
        layer(x)


@pytest.mark.parametrize("factor", [1e-6, 1e6, 1e25])
def test_units_do_not_change_revin(factor):
    assert_close(RevIN(4)((X * factor).float())[0], RevIN(4)(X.float())[0], atol=1e-4, rtol=0)
    assert_close(RevIN(4)(X * factor)[0].detach().numpy(), InstanceNorm().transform(X.numpy()))


def test_revin_masks_and_inverts_a_subset():
    layer = RevIN(4)
    layer.weight.data, layer.bias.data = torch.tensor([2.0, 0.0, -1.0, 3.0]), torch.arange(4.0)
    result, statistics = layer(X, (torch.arange(6) < 4).expand(3, 6))
    assert_close(result[:, :4], layer(X[:, :4])[0])
    assert_close(layer.inverse(result[:, :2, [3, 1]], statistics, [3, 1]), X[:, :2, [3, 1]])
    paper = (X - X.mean(1, keepdim=True)) / (X.var(1, correction=0, keepdim=True) + 1e-5).sqrt()
    assert_close(RevIN(4, affine=False, eps=1e-5, detach=True)(X)[0], paper)


def test_dain_and_bin_follow_their_formulas():
    dain = DAIN(4).double()
    dain.shift.data += 0.01
    dain.scale.data += 0.1
    shifted = X - X.mean(1, keepdim=True) @ dain.shift.T
    scaled = shifted / (shifted.square().mean(1, keepdim=True).sqrt() @ dain.scale.T)
    assert_close(dain(X), scaled * dain.gate(scaled.mean(1, keepdim=True)).sigmoid())
    assert_close(BiN(4, 6)(X), sum((X - X.mean(axis, keepdim=True)) / X.std(axis, keepdim=True) for axis in (1, 2)) / 2)
    groups = parameter_groups(torch.nn.Sequential(dain, torch.nn.Linear(4, 1)), 0.1)
    assert [(each["lr"], len(each["params"])) for each in groups] == [(1e-7, 1), (1e-4, 1), (1, 2), (0.1, 2)]


def test_running_statistics_are_those_of_all_that_it_trained_on():
    layer, rows = RunningNorm(4).double(), X.reshape(-1, 4)
    for part in rows.split(5):
        layer(part)
    layer(X * 9, update=False)
    assert_close(layer.eval()(X), (X - rows.mean(0)) / rows.std(0, correction=0))
    assert_close(layer.inverse(layer(X)), X)


def test_windows_stay_inside_their_series():
    frame = pl.DataFrame(
        {"key": list("ababab"), "t": [3, 1, 2, 2, 1, 3], "x": [3, 10, 2, 20, 1, 30], "up": [1, 0, None, 0, 1, 1]}
    )
    windows = WindowDataset(frame, "x", lookback=2, horizon=1, by="key", time="t", sort=True)
    x, y = next(iter(torch.utils.data.DataLoader(windows, 9)))
    assert (x[..., 0].tolist(), y.tolist()) == ([[1, 2], [10, 20]], [[[3]], [[30]]])
    labelled = WindowDataset(frame.sort("t"), "x", lookback=2, label="up", by="key")
    assert [(x[-1].item(), y.item()) for x, y in labelled] == [(20, 0), (30, 1), (3, 1)]
    with pytest.raises(TextnormError, match="goes back in time"):
        WindowDataset(frame, "x", lookback=2, horizon=1, by="key", time="t")


def test_a_window_with_a_gap_in_its_answer_is_left_out():
    frame = pl.DataFrame({"x": [1.0, 3, None, 4], "y": [0.0, float("nan"), 1, None]})
    assert [answer.item() for _, answer in WindowDataset(frame, "x", lookback=1, horizon=1)] == [3, 4]
    assert [answer.item() for _, answer in WindowDataset(frame, "x", lookback=1, label="y")] == [0, 1]


def test_windows_take_a_time_format():
    frame = pl.DataFrame({"t": ["01.02.2024", "31.01.2024"], "x": [2, 1]})
    ((past, future),) = WindowDataset(frame, "x", lookback=1, horizon=1, time="t", sort=True, time_format="%d.%m.%Y")
    assert (past.item(), future.item()) == (1, 2)


def test_only_a_layer_with_an_inverse_is_reversible():
    for layer in DAIN(2), BiN(2, 4):
        with pytest.raises(TextnormError, match="has no inverse"):
            Reversible(torch.nn.Identity(), layer)
    x = torch.arange(24.0).reshape(3, 4, 2)
    torch.testing.assert_close(Reversible(torch.nn.Identity(), RunningNorm(2))(x), x)
