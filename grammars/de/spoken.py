"""German text as it is read aloud."""

from dataclasses import replace

from textnorm.fst.build import Grammar
from textnorm.grammar import spoken

from .language import GERMAN, TABLES


def grammar() -> Grammar:
    return replace(spoken(GERMAN), number_words=GERMAN.number_words | _word_values())


def _word_values() -> dict[str, int | str]:
    """Returns the pieces of number words, where 21 to 99 count as one each."""
    articles = (row[case] for row in TABLES.rows("articles") for case in GERMAN.system.values["case"])
    values: dict[str, int | str] = dict.fromkeys(articles, 1)
    first = TABLES.names("cardinal") | {1: "ein"}
    for column, endings in ("cardinal", ["", "er", "ern"]), ("ordinal", ["e", "em", "en", "er", "es", "el"]):
        words = TABLES.names(column)
        words |= {tens + ones: f"{first[ones]}und{words[tens]}" for tens in range(20, 100, 10) for ones in range(1, 10)}
        values |= {word + ending: value for value, word in words.items() for ending in endings}
    return values
