"""Reversible instance normalization (Kim et al. 2022)."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import torch
from torch import Tensor, nn

from textnorm.core.errors import InputError, SettingError
from textnorm.numeric.base import require_choice, require_number
from textnorm.numeric.layers.moments import TIME, checked, deviation, divided, gaps_from, like, mean, median
from textnorm.numeric.layers.running import RunningNorm

_LEAST_GAIN = 1e-6


class Statistics(NamedTuple):
    """Of shape (batch, 1, channels). A flat window's `scale` is 0, so its forecast is its level."""

    center: Tensor
    scale: Tensor


class RevIN(nn.Module):
    """Scales each window and channel by its own mean and deviation.

    Args:
        affine: Learn a gain and a bias for each channel.
        eps: Added to the variance. The paper has 1e-5, which makes the result depend on the units.
        detach: Pass no gradient through the statistics, as the paper does.
        center: "mean", or "median", which an outlier does not move.
    """

    def __init__(
        self,
        channels: int,
        *,
        affine: bool = True,
        eps: float = 0.0,
        detach: bool = False,
        center: Literal["mean", "median"] = "mean",
    ) -> None:
        super().__init__()
        require_number("channels", channels, 1, whole=True)
        require_number("eps", eps, 0)
        require_choice("center", center, ("mean", "median"))
        self.channels, self.eps, self.detach, self.center = channels, eps, detach, center
        self.weight = nn.Parameter(torch.ones(channels)) if affine else None
        self.bias = nn.Parameter(torch.zeros(channels)) if affine else None

    def forward(self, x: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Statistics]:
        """`mask` is true where a value was observed, by time or by time and channel. Others, and NaN, give 0."""
        values = checked(x, self.channels)
        valid = values.isfinite()
        if mask is not None:
            if mask.shape not in (x.shape, x.shape[:2], (*x.shape[:2], 1)):
                raise InputError(
                    f"the mask has shape {tuple(mask.shape)}. Give {tuple(x.shape)} or {tuple(x.shape[:2])}."
                )
            valid = valid & (mask.unsqueeze(-1) if mask.ndim == 2 else mask).bool()
        basis = values.detach() if self.detach else values
        center = mean(basis, valid, TIME)
        scale = deviation(gaps_from(basis, center, valid), valid, TIME)
        center = median(basis, valid, TIME) if self.center == "median" else center
        scale = (scale.square() + self.eps).sqrt() if self.eps else scale
        result = divided(gaps_from(values, center, valid), scale)
        if self.bias is not None:
            result = result * self._gain() + self.bias
        return like(result, x), Statistics(center, scale)

    def inverse(self, y: Tensor, statistics: Statistics, channels: Sequence[int] | None = None) -> Tensor:
        """`y` has any length, and the given `channels` in their order. The result is in at least float32."""
        chosen = list(range(self.channels) if channels is None else channels)
        if not all(-self.channels <= each < self.channels for each in chosen):
            raise SettingError(f"the layer has {self.channels} channels, so {chosen} does not fit. Count from 0.")
        values = checked(y, len(chosen))
        if len(values) != len(statistics.center):
            raise InputError(
                f"there are {len(values)} forecasts for {len(statistics.center)} windows. Give their own statistics."
            )
        if self.bias is not None:
            values = (values - self.bias[chosen]) / self._gain()[chosen]
        return values * statistics.scale[..., chosen] + statistics.center[..., chosen]

    def _gain(self) -> Tensor:
        """It is kept from 0 in both directions alike, so the round trip holds."""
        assert self.weight is not None
        return torch.where(self.weight.abs() < _LEAST_GAIN, self.weight + 2 * _LEAST_GAIN, self.weight)


class Reversible(nn.Module):
    """A forecaster between a layer and its inverse. `targets` are the channels that it forecasts, if not all."""

    def __init__(self, model: nn.Module, layer: nn.Module, targets: Sequence[int] | None = None) -> None:
        super().__init__()
        if not hasattr(layer, "inverse"):
            raise SettingError(f"{type(layer).__name__} has no inverse. Use RevIN, or put it in an nn.Sequential.")
        if isinstance(layer, RunningNorm) and targets is not None:
            raise SettingError("RunningNorm restores all its channels. Leave out the targets, or use RevIN.")
        self.layer: Any
        self.model, self.layer, self.targets = model, layer, None if targets is None else tuple(targets)

    def forward(self, x: Tensor, *args: Any, mask: Tensor | None = None, **kwargs: Any) -> Tensor:
        """Other arguments go to the model."""
        if isinstance(self.layer, RunningNorm):
            if mask is not None:
                x = x.masked_fill(~(mask.unsqueeze(-1) if mask.ndim == 2 else mask).bool(), torch.nan)
            return self.layer.inverse(self.model(self.layer(x), *args, **kwargs))
        normalized, statistics = self.layer(x, mask)
        result: Tensor = self.layer.inverse(self.model(normalized, *args, **kwargs), statistics, self.targets)
        return result
