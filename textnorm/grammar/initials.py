"""For scoring: letters that are spelled out become one word, so that F.B.I., F B I and FBI agree."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator

from textnorm.fst.build import DIGIT, Context, Fst, Rule, delete, mapping, one_of, repeat, seq, without
from textnorm.grammar.edges import WORD_END, WORD_START
from textnorm.grammar.language import Language

_END = Context(WORD_END)
_PUNCTUATION = repeat(one_of(list(" .,;:-/()")), 1, 3)


def _run(letter: Fst, gap: Fst | str, least: int = 2) -> Fst:
    return seq(letter, repeat(seq(delete(gap), letter), least - 1))


def rules(language: Language) -> Iterator[Rule]:
    """The rules read any case where they name small letters, and only capitals where they name those."""
    alphabet = language.alphabet
    # The s of "Anna's" is no initial.
    start = Context(without(WORD_START, DIGIT), unless=seq(alphabet.lower, "'"))
    words = language.tables.listed("scoring", "one-letter word")
    no_word = without(alphabet.lower, words) if words else alphabet.lower
    runs = [_run(no_word, _PUNCTUATION), _run(alphabet.lower, ".")]
    # In "a U S citizen", only the capitals tell the article from the initials.
    capitals = one_of(_run(alphabet.upper, gap) for gap in (" ", ". "))
    shouted = seq(alphabet.upper, alphabet.upper, " ")
    in_text = Context(without(WORD_START, DIGIT), unless=one_of(shouted, seq(alphabet.lower, "'")))
    yield Rule("spelling", "initials", one_of(runs), before=start, after=_END, cost=2)
    yield Rule("spelling", "initials", capitals, before=in_text, after=_END, cost=3)
    # This wins over the rule for any case only where the last word is in lower case: V I H y sida.
    if words:
        then_words = repeat(seq(" ", one_of(words)))
        yield Rule("spelling", "initials", [capitals, then_words], before=in_text, after=_END, cost=4)
    if elided := language.tables.listed("scoring", "elided"):  # l'U E
        article = Context(seq(WORD_START, one_of(elided), "'"))
        yield Rule("spelling", "initials", capitals, before=article, after=_END, cost=3)
    possessive = Context(seq("'", alphabet.lower))
    yield Rule("spelling", "initials", [_run(alphabet.lower, "."), delete(".")], before=start, after=possessive)
    spelled = seq(no_word, repeat(seq(delete(" "), alphabet.lower), 2))
    yield Rule("spelling", "initials", spelled, before=start, after=_END, cost=5)
    yield from _letter_names(language, words, start)


def _letter_names(language: Language, words: list[str], start: Context) -> Iterator[Rule]:
    """The letters of a run are of one script. Where their names fit two scripts, the first in the table is taken."""
    scripts: dict[str, dict[str, str]] = defaultdict(dict)
    for row in language.tables.rows("letters"):
        scripts[unicodedata.name(row["letter"]).split()[0]].setdefault(row["name"], row["letter"])
    for cost, names in enumerate(scripts.values(), 1):
        spaced = _run(mapping((name, letter) for name, letter in names.items() if name not in words), " ")
        yield Rule("spelling", "letter-names", spaced | _run(mapping(names), "-"), before=start, after=_END, cost=cost)
    if said := [pair.lower().split("=")[::-1] for pair in language.tables.listed("capitals", "said")]:
        forms = mapping((reading.replace("-", gap), letters) for reading, letters in said for gap in "- ")
        yield Rule("spelling", "letter-names", forms, before=start, after=_END)
