"""A numeric stage as a scikit-learn transformer."""

from dataclasses import fields, is_dataclass, replace
from typing import Any, Self

import numpy as np
import polars as pl

from textnorm.core.errors import MissingExtraError, SettingError, unknown
from textnorm.numeric.base import Fitting, NumericStage
from textnorm.numeric.pandas_frames import is_pandas
from textnorm.numeric.scalers import ZScore

try:
    from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
    from sklearn.utils.validation import check_array, check_is_fitted, validate_data
except ImportError:
    raise MissingExtraError.of("SklearnTransformer", "sklearn") from None

_ACCEPTED = {"dtype": (np.float64, np.float32), "ensure_all_finite": False}


class SklearnTransformer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Wraps a stage, by default ZScore(). The fitted stage is `stage_`, and its settings are `stage__NAME`.

    A stage with `by` or `time` takes a frame that has those columns, and gives the others.
    """

    def __init__(self, stage: NumericStage | None = None) -> None:
        self.stage = stage

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        stage = ZScore() if self.stage is None else self.stage
        own = (
            {f"stage__{field.name}": getattr(stage, field.name) for field in fields(stage)}
            if deep and is_dataclass(stage)
            else {}
        )
        return {"stage": self.stage, **own}

    def set_params(self, **params: Any) -> Self:
        """A stage is immutable, so a new one takes its place."""
        self.stage = params.pop("stage", self.stage)
        for name in params.keys() - self.get_params().keys():
            raise unknown("parameter", name, self.get_params())
        if params:
            self.stage = replace(self.stage or ZScore(), **{k.removeprefix("stage__"): v for k, v in params.items()})
        return self

    @property
    def _keys(self) -> tuple[str, ...]:
        return self.stage.key_columns if self.stage else ()

    def _checked(self, X: Any, *, reset: bool) -> Any:
        if not self._keys:
            return validate_data(self, X, reset=reset, **_ACCEPTED)
        if not (is_pandas(X) or isinstance(X, pl.DataFrame)):
            raise SettingError(f"the stage reads the column {self._keys[0]!r}, so it needs a pandas or Polars frame.")
        return validate_data(self, X, reset=reset, skip_check_array=True)

    def _columns(self) -> list[str] | None:
        return [name for name in self.feature_names_in_ if name not in self._keys] if self._keys else None

    def _array(self, result: Any) -> Any:
        return np.array(result[self._columns()].to_numpy(), float) if self._keys else np.array(result)

    def fit(self, X: Any, y: Any = None) -> Self:
        stage, rows = self.stage or ZScore(), self._checked(X, reset=True)
        self.stage_: Any = stage.fit(rows, self._columns()) if isinstance(stage, Fitting) else stage
        return self

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        if not isinstance(getattr(self, "stage_", None), Fitting):
            return self.fit(X)
        self.stage_ = self.stage_.update(self._checked(X, reset=False))
        return self

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        return self._array(self.stage_.transform(self._checked(X, reset=False), self._columns()))

    def inverse_transform(self, X: Any) -> Any:
        check_is_fitted(self)
        rows = self._checked(X, reset=False) if self._keys else check_array(X, **_ACCEPTED)
        return self._array(self.stage_.inverse_transform(rows, self._columns()))

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        names = np.array(
            [name for name in super().get_feature_names_out(input_features) if name not in self._keys], object
        )
        if getattr(self.stage_, "method", "") not in ("pca", "phi-s"):
            return names
        return np.array([f"component{n}" for n in range(self.stage_.components or len(names))], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
