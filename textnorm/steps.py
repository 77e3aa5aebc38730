"""Stages for the everyday steps of a pipeline."""

from textnorm.pipeline.by_language import ByLanguage
from textnorm.pipeline.parse import Parse
from textnorm.pipeline.row_filters import Deduplicate, DropRows
from textnorm.pipeline.text_steps import Case, Replace, Trim

__all__ = ["ByLanguage", "Case", "Deduplicate", "DropRows", "Parse", "Replace", "Trim"]
