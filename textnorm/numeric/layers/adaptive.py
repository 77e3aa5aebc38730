"""Layers that learn how to normalize their input. A missing value stays out of the statistics, and is the mean."""

from typing import Any, Literal

import torch
from torch import Tensor, nn

from textnorm.numeric.base import require_choice, require_number
from textnorm.numeric.layers.moments import CHANNELS, TIME, checked, deviation, divided, gaps_from, like, mean

_STAGES = ("shift", "scale", "gate")
_LEAST_SHARE = 0.01  # of the spread, for a learned scale. Near 0 the output would explode.


class DAIN(nn.Module):
    """Deep adaptive input normalization (Passalis et al. 2019), with its stages up to `last`.

    Each stage needs a learning rate of its own: see `parameter_groups`.
    """

    def __init__(self, channels: int, *, last: Literal["shift", "scale", "gate"] = "gate") -> None:
        super().__init__()
        require_number("channels", channels, 1, whole=True)
        require_choice("last", last, _STAGES)
        self.channels = channels
        self.shift = nn.Parameter(torch.eye(channels))
        self.scale = nn.Parameter(torch.eye(channels)) if last != "shift" else None
        self.gate = nn.Linear(channels, channels) if last == "gate" else None

    def forward(self, x: Tensor) -> Tensor:
        values = checked(x, self.channels)
        valid = values.isfinite()
        result = gaps_from(values, _mixed(mean(values, valid, TIME), self.shift), valid)
        if self.scale is not None:
            spread = deviation(result, valid, TIME)
            result = divided(result, torch.maximum(_mixed(spread, self.scale).abs(), _LEAST_SHARE * spread))
        if self.gate is not None:
            result = result * torch.sigmoid(_mixed(mean(result, valid, TIME), self.gate.weight) + self.gate.bias)
        return like(result, x)


def _mixed(summary: Tensor, weights: Tensor) -> Tensor:
    """A matrix product would be done in 16 bits under autocast, which would round a price to two or three digits."""
    return (summary.unsqueeze(-2) * weights).sum(-1)


def parameter_groups(
    model: nn.Module, lr: float, *, shift: float = 1e-6, scale: float = 1e-3, gate: float = 10.0
) -> list[dict[str, Any]]:
    """A model's parameters for an optimizer. Those of each DAIN stage get `lr` times that stage's factor."""
    factors = dict(zip(_STAGES, (shift, scale, gate), strict=True))
    stages = {
        id(parameter): name.partition(".")[0]
        for layer in model.modules()
        if isinstance(layer, DAIN)
        for name, parameter in layer.named_parameters()
    }
    groups: dict[str, list[nn.Parameter]] = {}
    for parameter in model.parameters():
        groups.setdefault(stages.get(id(parameter), "other"), []).append(parameter)
    return [{"params": own, "lr": lr * factors.get(name, 1), "name": name} for name, own in groups.items()]


class BiN(nn.Module):
    """Bilinear input normalization (Tran et al. 2021): a learned mix of z-scores along time and along channels."""

    def __init__(self, channels: int, length: int) -> None:
        super().__init__()
        require_number("channels", channels, 1, whole=True)
        require_number("length", length, 1, whole=True)
        self.channels, self.length = channels, length
        self.channel_gain, self.channel_bias = nn.Parameter(torch.ones(channels)), nn.Parameter(torch.zeros(channels))
        self.step_gain, self.step_bias = nn.Parameter(torch.ones(length, 1)), nn.Parameter(torch.zeros(length, 1))
        self.mix = nn.Parameter(torch.full((2,), 0.5))

    def forward(self, x: Tensor) -> Tensor:
        values = checked(x, self.channels, self.length)
        along_time = _z_score(values, TIME) * self.channel_gain + self.channel_bias
        along_channels = _z_score(values, CHANNELS) * self.step_gain + self.step_bias
        # The shares may not be negative. Clipped at 0, one could never come back.
        return like(self.mix[0].abs() * along_time + self.mix[1].abs() * along_channels, x)


def _z_score(values: Tensor, axis: int) -> Tensor:
    valid = values.isfinite()
    gaps = gaps_from(values, mean(values, valid, axis), valid)
    return divided(gaps, deviation(gaps, valid, axis, ddof=1))
