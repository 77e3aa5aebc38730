"""A numeric stage as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np

from textnorm.core.errors import MissingExtraError
from textnorm.numeric.base import Fitting, NumericStage
from textnorm.numeric.scalers import ZScore

try:
    from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
    from sklearn.utils.validation import check_array, check_is_fitted, validate_data
except ImportError:
    raise MissingExtraError.of("SklearnTransformer", "sklearn") from None

_ACCEPTED = {"dtype": (np.float64, np.float32), "ensure_all_finite": False}


class SklearnTransformer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Wraps a stage with no groups, by default ZScore(). The fitted stage is `stage_`."""

    def __init__(self, stage: NumericStage | None = None) -> None:
        self.stage = stage

    def fit(self, X: Any, y: Any = None) -> Self:
        stage, rows = self.stage or ZScore(), validate_data(self, X, **_ACCEPTED)
        self.stage_: Any = stage.fit(rows) if isinstance(stage, Fitting) else stage
        return self

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        if not isinstance(getattr(self, "stage_", None), Fitting):
            return self.fit(X)
        self.stage_ = self.stage_.update(validate_data(self, X, reset=False, **_ACCEPTED))
        return self

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        return np.array(self.stage_.transform(validate_data(self, X, reset=False, **_ACCEPTED)))

    def inverse_transform(self, X: Any) -> Any:
        check_is_fitted(self)
        return np.array(self.stage_.inverse_transform(check_array(X, **_ACCEPTED)))

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        names = super().get_feature_names_out(input_features)
        if getattr(self.stage_, "method", "") not in ("pca", "phi-s"):
            return names
        return np.array([f"component{n}" for n in range(self.stage_.components or len(names))], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
