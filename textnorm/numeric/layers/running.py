"""SimBa's running statistics (Lee et al. 2024)."""

import torch
from torch import Tensor, nn

from textnorm.numeric.base import require_number
from textnorm.numeric.layers.moments import checked, deviation, gaps_from, like, mean


class RunningNorm(nn.Module):
    """A z-score by all that it has seen in training mode. It also takes single steps, as (batch, channels).

    SimBa starts from a small count at mean 0, which swamps the variance of data far from 0. This starts from nothing.
    """

    count: Tensor
    mean: Tensor
    deviation: Tensor

    def __init__(self, channels: int) -> None:
        super().__init__()
        require_number("channels", channels, 1, whole=True)
        self.channels = channels
        self.register_buffer("count", torch.zeros(channels, dtype=torch.int64))
        self.register_buffer("mean", torch.zeros(channels))
        self.register_buffer("deviation", torch.zeros(channels))

    def forward(self, x: Tensor, *, update: bool = True) -> Tensor:
        """`update=False` is for data that it has seen, such as a replay."""
        values = checked(x.unsqueeze(1) if x.ndim == 2 else x, self.channels)
        if self.training and update and values.numel():
            self._update(values.detach().reshape(-1, self.channels))
        return like((gaps_from(values, self.mean, values.isfinite()) / self._scale()).reshape(x.shape), x)

    def inverse(self, y: Tensor) -> Tensor:
        return (checked(y.unsqueeze(1) if y.ndim == 2 else y, self.channels) * self._scale() + self.mean).reshape(
            y.shape
        )

    def _scale(self) -> Tensor:
        return torch.where(self.deviation > 0, self.deviation, 1)

    def _update(self, rows: Tensor) -> None:
        valid = rows.isfinite()
        center = mean(rows, valid, 0)
        spread = deviation(gaps_from(rows, center, valid), valid, 0)[0]
        total = (self.count + valid.sum(0)).clamp(min=1).to(rows.dtype)
        old, new, gap = self.count / total, valid.sum(0) / total, center[0] - self.mean
        within = torch.hypot(old.sqrt() * self.deviation, new.sqrt() * spread)
        self.deviation.copy_(torch.hypot(within, (old * new).sqrt() * gap))
        self.mean.add_(new * gap)
        self.count.add_(valid.sum(0))
