"""English from social media in standard spelling."""

from collections.abc import Iterator
from itertools import groupby

from textnorm.fst.build import Context, Fst, Grammar, Rule, cross, delete, mapping, maybe, one_of, repeat, seq, without
from textnorm.fst.build.builders import ANY_BYTE
from textnorm.grammar.alphabet import BASIC_LATIN
from textnorm.grammar.edges import WORD_END, WORD_START

from .language import AMERICAN

_NO_SPACE = without(ANY_BYTE, " ", "\t", "\n")
# Handles, tags and addresses
_NAME = seq(one_of("@", "#", "://", "www."), repeat(_NO_SPACE, 0))
_START = Context(
    WORD_START,
    unless=one_of(_NAME, seq(one_of(BASIC_LATIN.letter, list("0123456789")), maybe(one_of(list("'’.-_/&"))))),
)
_END = Context(WORD_END, unless=one_of(list("0123456789@_"), seq(one_of(list("'’.-/&")), BASIC_LATIN.letter)))
_DOUBLED = "eolsftprmnc"  # letters that are often double inside a word


def _listed(role: str) -> list[str]:
    return AMERICAN.tables.listed("lexical", role)


def _cased(pairs: dict[str, str]) -> Fst:
    """A lone capital is a name, as in vitamin U, and so are two or three, as in the US."""
    titled = {old.capitalize(): new[0].upper() + new[1:] for old, new in pairs.items() if len(old) > 1}
    shouted = {old.upper(): new.upper() for old, new in pairs.items() if len(old) > 3}
    return mapping(shouted | titled | pairs)


def grammar() -> Grammar:
    short = dict(pair.split("=") for pair in _listed("short"))
    lost = {word.replace("'", ""): word for word in _listed("apostrophe")}
    clipped = {word[:-1]: word for word in _listed("ing")}
    rules = [
        Rule(kind, kind, _cased(pairs), before=_START, after=_END)
        for kind, pairs in (("short", short), ("apostrophe", lost), ("clipped", clipped))
    ]
    return Grammar("English", [*rules, *_lengthened(short)], spaced=False, legacy_encoding=AMERICAN.legacy_encoding)


def _lengthened(short: dict[str, str]) -> Iterator[Rule]:
    stretched = seq(
        repeat(ANY_BYTE, 0),
        one_of(letter * 3 for letter in [*BASIC_LATIN.letters, *BASIC_LATIN.capitals]),
        repeat(ANY_BYTE, 0),
    )
    known = {word: short.get(word, word) for word in _listed("lengthened")}
    known |= {old.capitalize(): new.capitalize() for old, new in known.items()} | {
        old.upper(): new.upper() for old, new in known.items()
    }

    def drawn_out(word: str) -> Fst:
        runs = (
            seq(repeat(letter, len(list(run))), *([repeat(letter.lower(), 0)] if letter.isupper() else []))
            for letter, run in groupby(word)
        )
        return seq(*runs)

    words = one_of(cross(drawn_out(old), new) for old, new in known.items() if not (len(old) == 1 and old.isupper()))
    yield Rule("lengthening", "word", words, only=stretched, before=_START, after=_END)
    # In any other word, a run keeps two letters where that is usual. www and iii stay.
    inside = Context(BASIC_LATIN.letter, unless=one_of(_NAME, seq(WORD_START, one_of("v", "x", "xv", "xx", "w", "i"))))
    twice = one_of(seq(letter * 2, delete(repeat(letter))) for letter in _DOUBLED)
    once = one_of(seq(letter, delete(repeat(letter, 2))) for letter in BASIC_LATIN.letters)
    yield Rule("lengthening", "inside", twice, before=inside, after=Context(BASIC_LATIN.letter), cost=1)
    yield Rule("lengthening", "end", one_of(twice) @ one_of("ll", "ss", "ff"), before=inside, cost=1)
    yield Rule("lengthening", "run", once, before=inside, cost=2)
