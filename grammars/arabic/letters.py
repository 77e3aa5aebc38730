"""One encoding for letters that look alike. The right one depends on the language and the place in the word."""

from collections.abc import Iterator
from pathlib import Path

import unicodedata2

from textnorm.fst.build import Context, Grammar, Rule, cross, delete, mapping, one_of, read_table, repeat, seq, without
from textnorm.fst.build.unicode import matching
from textnorm.grammar.characters import NFC_AGAIN, NFC_FIRST, ZWJ, ZWNJ, ZWSP, from_level, other_than

_OPTIONS = {"level": ["appearance", "repair", "spelling"], "marks": ["keep", "join", "remove"]}
_TATWEEL = "\u0640"
_LETTER = one_of(matching(r"[\p{Arab}&&\p{Lo}&&[\u0600-\u08ff]]"))
_MARK = one_of(matching(r"[\p{scx=Arab}&&\p{Mn}]"))
_MARKS = repeat(_MARK, 0)
_VOWEL_MARK = one_of(matching(r"[\u064b-\u0652\u0656-\u0658\u0670\u06e1]"))
_JOINS_BEFORE = one_of(matching(r"[\p{Arab}&&[\p{jt=D}\p{jt=R}]]"), _TATWEEL)
_JOINS_AFTER = one_of(matching(r"[\p{Arab}&&\p{jt=D}]"), _TATWEEL)
_GOES_ON, _COMES_FROM = seq(_MARKS, _JOINS_BEFORE), seq(_JOINS_AFTER, _MARKS)
_ENDS = Context(seq(_MARKS, other_than(_JOINS_BEFORE, _MARK, ZWJ)))
_PLACES = {
    "anywhere": (Context(), Context()),
    "non-final": (Context(), Context(_GOES_ON)),
    "final": (Context(), _ENDS),
    "first": (Context(seq(other_than(_JOINS_AFTER, _MARK), _MARKS)), Context(_GOES_ON)),
    "isolated": (Context(seq(other_than(_JOINS_AFTER, _MARK), _MARKS)), _ENDS),
}
_WHOLE_WORDS = "\ufdfa\ufdfb\ufdfc\ufdfd"  # signs in their own right


def _rows(table: str) -> list[dict[str, str]]:
    return read_table(Path(__file__).parent / "tables" / f"{table}.tsv")


def _characters(codes: str) -> str:
    return "".join(chr(int(code, 16)) for code in codes.split("+"))


def _pairs(cell: str) -> dict[str, str]:
    return {_characters(old): _characters(new) for old, new in (pair.split("=") for pair in cell.split())}


def grammar(name: str, code: str) -> Grammar:
    rules = [*_presentation(), *_joiners(), *_lookalikes(code), *_marks(code)]
    return Grammar(
        name, rules, spaced=False, options=_OPTIONS, legacy_encoding="cp1256", first=NFC_FIRST, then=NFC_AGAIN
    )


def _presentation() -> Iterator[Rule]:
    shapes = (each for each in matching(r"[\ufb50-\ufdff\ufe70-\ufefc]") if each not in _WHOLE_WORDS)
    plain = {shape: unicodedata2.normalize("NFKC", shape).lstrip(f" {_TATWEEL}") for shape in shapes}
    yield Rule(
        "presentation", "a shape for a letter", mapping((shape, new) for shape, new in plain.items() if new != shape)
    )
    # One that ends a word, or that carries a mark, shows something.
    stretch = delete(repeat(_TATWEEL))
    yield Rule(
        "tatweel", "a stretched join", stretch, before=Context(seq(_LETTER, _MARKS)), after=Context(_JOINS_BEFORE)
    )


def _joiners() -> Iterator[Rule]:
    """A non-joiner matters only between two letters that would join, and a joiner only where they would not."""
    invisible = one_of(ZWNJ, ZWJ, ZWSP)
    inside = Context(seq(_LETTER, _MARKS, repeat(invisible, 0)))
    yield Rule("joiner", "a joiner that changes nothing", delete(invisible), before=inside, cost=2)
    joined = Context(seq(repeat(invisible, 0), _JOINS_BEFORE))
    yield Rule("joiner", "half-space", ZWNJ, before=Context(_COMES_FROM), after=joined, keep=True, cost=1)
    open_end = Context(other_than(_JOINS_BEFORE, invisible))
    yield Rule("joiner", "open shape", ZWJ, before=Context(_COMES_FROM), after=open_end, keep=True, cost=1)
    opening = Context(one_of(matching(r"[\p{P}\s]")))
    yield Rule("joiner", "a non-joiner before a word", delete(repeat(ZWNJ)), before=opening, after=Context(_LETTER))
    # In Persian and its neighbours it is a half-space that parts words, even where no join is broken.
    word_part = Context(seq(without(_LETTER, _JOINS_AFTER), _MARKS))
    yield Rule(
        "joiner",
        "half-space",
        ZWNJ,
        before=word_part,
        after=Context(_LETTER),
        keep=True,
        cost=1,
        when={"level": "appearance"},
    )


def _lookalikes(code: str) -> Iterator[Rule]:
    for row in _rows("letters"):
        if code in row["languages"].split():
            before, after = _PLACES[row["place"]]
            reason = "a letter of another language" if row["level"] == "spelling" else "a look-alike letter"
            rule = Rule("lookalike", reason, mapping(_pairs(row["letters"])), before=before, after=after)
            yield from from_level("level", _OPTIONS["level"], row["level"], [rule])


def _marks(code: str) -> Iterator[Rule]:
    for row in _rows("dots"):
        if code in row["languages"].split() or not row["languages"]:
            # NFC puts vowel marks between the two.
            typed = _pairs(row["letters"]).items()
            body = one_of(
                seq(cross(parts[0], letter), repeat(_VOWEL_MARK, 0), delete(parts[1])) for parts, letter in typed
            )
            when = {"marks": row["marks"]} if row["marks"] else {}
            yield Rule("lookalike", "a letter typed as a shape and a mark", body, when=when)
    yield Rule("mark", "a vowel mark", delete(repeat(_VOWEL_MARK)), when={"marks": "remove"})
    doubled = one_of(seq(mark, delete(repeat(mark))) for mark in matching(r"[\u064b-\u0655\u0670]"))
    yield from from_level("level", _OPTIONS["level"], "repair", [Rule("mark", "a mark typed twice", doubled, cost=1)])
