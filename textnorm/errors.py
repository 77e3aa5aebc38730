"""The earlier import path of the errors, which programs still use. `textnorm` exports them too."""

from textnorm.core.errors import (
    GrammarError,
    InputError,
    MissingExtraError,
    OutputError,
    SettingError,
    TableError,
    TextnormError,
)

__all__ = [
    "GrammarError",
    "InputError",
    "MissingExtraError",
    "OutputError",
    "SettingError",
    "TableError",
    "TextnormError",
]
