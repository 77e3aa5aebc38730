"""Puts text and numbers into one chosen form."""

from textnorm.api import load, normalize
from textnorm.edits import Analysis, Edit
from textnorm.errors import TextnormError
from textnorm.stage import TextStage

__version__ = "0.1.0"

__all__ = ["Analysis", "Edit", "TextStage", "TextnormError", "load", "normalize"]
