"""Puts numbers on one scale. Nothing here needs torch; `textnorm.numeric.layers` does."""

from typing import TYPE_CHECKING, Any

from textnorm.numeric.difference import Difference
from textnorm.numeric.instance import InstanceNorm, WindowStatistics
from textnorm.numeric.over_time import Expanding, Exponential, PreviousDay, Rolling
from textnorm.numeric.power import BoxCox, Log, YeoJohnson
from textnorm.numeric.quantiles import Clip, Quantile, Robust
from textnorm.numeric.scalers import DecimalScaling, MaxAbs, MinMax, Tokon, ZScore
from textnorm.numeric.whitening import Whiten

if TYPE_CHECKING:
    from textnorm.numeric.adapter import SklearnTransformer as SklearnTransformer

# SklearnTransformer is public too, but a star import should not need scikit-learn.
__all__ = [
    "BoxCox",
    "Clip",
    "DecimalScaling",
    "Difference",
    "Expanding",
    "Exponential",
    "InstanceNorm",
    "Log",
    "MaxAbs",
    "MinMax",
    "PreviousDay",
    "Quantile",
    "Robust",
    "Rolling",
    "Tokon",
    "Whiten",
    "WindowStatistics",
    "YeoJohnson",
    "ZScore",
]


def __getattr__(name: str) -> Any:
    if name != "SklearnTransformer":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from textnorm.numeric.adapter import SklearnTransformer

    return SklearnTransformer
