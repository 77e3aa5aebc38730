"""Normalization layers for torch. All take (batch, time, channels)."""

from textnorm.core.errors import MissingExtraError

try:
    import torch  # noqa: F401
except ImportError:
    raise MissingExtraError.of("using the layers", "neural") from None

from textnorm.numeric.layers.adaptive import DAIN, BiN, parameter_groups
from textnorm.numeric.layers.revin import Reversible, RevIN, Statistics
from textnorm.numeric.layers.running import RunningNorm
from textnorm.numeric.layers.windows import WindowDataset

__all__ = ["DAIN", "BiN", "RevIN", "Reversible", "RunningNorm", "Statistics", "WindowDataset", "parameter_groups"]
