"""ByT5 normalizers, on transformers and torch."""

from textnorm.core.errors import MissingExtraError

try:
    import torch  # noqa: F401
    import transformers  # noqa: F401
except ImportError:
    raise MissingExtraError.of("ByT5", "neural") from None
