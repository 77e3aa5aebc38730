"""Finds numbers, sums, measures, dates and times in text, and gives their values."""

from textnorm.tasks.values.finder import finder
from textnorm.tasks.values.records import Value


def values(text: str, lang: str) -> list[Value]:
    """Returns each value in a text, whether it is in digits or in words. What is ambiguous is left out."""
    return [each.value for each in finder(lang).find(text) if each.value.kind]
