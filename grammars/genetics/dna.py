"""Changes of bases."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from textnorm.fst.build import (
    DIGIT,
    Context,
    Fst,
    Rule,
    cross,
    delete,
    inputs,
    insert,
    mapping,
    maybe,
    one_of,
    repeat,
    seq,
    without,
)
from textnorm.fst.build.builders import ANY_BYTE

from .accessions import ACCESSIONS
from .common import AMBIGUOUS, ARROW, BARE_START, END, GAP, NUMBER, START, SURELY_BASES, at, spaced, stated
from .hyphens import DASH, IN_DOUBT, MAY_BE_RANGE, NEEDS_RANGE

PREFIXES = ("c", "g", "m", "n", "none")
_NAMES = {"adenine": "A", "cytosine": "C", "guanine": "G", "thymine": "T", "thymidine": "T", "adenosine": "A"}
_BASE = one_of(list("ACGT"))
_BASES = repeat(_BASE).optimize()
_MINUS = cross(one_of("-", "−", "–"), "-")
_SIGN = one_of("+", _MINUS)
_ROMAN = mapping(zip("I II III IV V VI VII VIII IX X".split(), map(str, range(1, 11)), strict=True))
_OFFSET = seq(spaced(_SIGN), NUMBER).optimize()
_INTRON = seq(
    one_of(
        seq("IVS", maybe(delete(one_of(" ", "-"))), one_of(NUMBER, _ROMAN)),
        seq(cross("intron ", "IVS"), NUMBER, maybe(delete(","))),
    ),
    _OFFSET,
).optimize()
_START = seq(maybe(one_of(_MINUS, "*", delete("+"))), NUMBER).optimize()
_PLACE = one_of(seq(_START, maybe(_OFFSET)), _INTRON).optimize()
_SIGN_KEPT = one_of(_MINUS, delete("+"))
_PLACE_AS_WRITTEN = seq(maybe(one_of("-", "+", "−", "–")), NUMBER)
_ANY = repeat(ANY_BYTE, 0)
# With no prefix, these are everyday text: 5 del Mar, 6 ins 2, 2 A/C units, seats 12 A-C, 20 A to C.
_TELLING = without(
    _ANY,
    seq(_ANY, one_of(" del", " Del", " dup", " Dup", "Del")),
    seq(_ANY, one_of(" del ", " Del ", " ins ", " Ins ", " dup "), NUMBER),
    seq(_ANY, " A/C"),
    seq(repeat(DIGIT, 1, 2), maybe(","), " ", _BASE, one_of("/", "-", " - ", " to ", "-to-"), _BASE),
    seq(repeat(DIGIT, 1, 2), _BASE, one_of("-", " to "), _BASE),
    seq(NUMBER, ",", _ANY),
    [seq(_ANY, DIGIT, maybe(" "), base, one_of("/", "-", " to "), base) for base in "ACGT"],
)


class _Reading(NamedTuple):
    name: str
    change: Fst
    only: Fst | None
    cost: int


def _substitution(link: Fst, bases: Fst = _BASE) -> Fst:
    return seq(bases, spaced(cross(link, ">")), bases).optimize()


def _changes(span: Fst, place: Fst) -> dict[str, Fst]:
    """Each from its position on."""
    count = seq(NUMBER, maybe(delete(seq(maybe(one_of(" ", "-")), one_of("bp", "nt")))))
    what = one_of(seq(GAP, one_of(_BASES, count)), seq(GAP, delete("("), _BASES, delete(")"))).optimize()
    gone, added, doubled = (seq(GAP, cross(one_of(word, word.capitalize()), word)) for word in ("del", "ins", "dup"))
    single = one_of(
        _substitution(one_of(ARROW, "/", "to", "-to-", "-")),
        _substitution(ARROW, mapping(zip("acgt", "ACGT", strict=True))),
    )
    several = seq(insert("del"), _BASE, _BASES, spaced(cross(ARROW, "ins")), _BASES)
    return {
        "substitution": seq(
            place, one_of(seq(maybe(delete(",")), GAP, single), seq(GAP, delete("("), single, delete(")")))
        ),
        "deletion": seq(span, gone, maybe(what)),
        "insertion": seq(span, added, what),
        "duplication": seq(span, doubled, maybe(what)),
        "indel": seq(span, one_of(seq(gone, maybe(one_of(_BASES, NUMBER)), added, what), seq(GAP, several))),
    }


def _readings() -> tuple[list[_Reading], list[_Reading]]:
    """The changes in a transcript, and in a sequence with no introns. Where both match, a range beats an offset."""
    ranges, places, plain = (
        {name: change.optimize() for name, change in _changes(span, place).items()}
        for span, place in (
            (seq(NUMBER, cross(DASH, "_"), NUMBER), NUMBER),
            (seq(_PLACE, maybe("_", _PLACE)), _PLACE),
            (seq(NUMBER, maybe("_", NUMBER)), NUMBER),
        )
    )
    del ranges["substitution"]

    def readings(changes: dict[str, Fst], as_range: Fst) -> list[_Reading]:
        narrowed = [_Reading(name, change, as_range, 0) for name, change in ranges.items()]
        return narrowed + [_Reading(name, change, None, 2) for name, change in changes.items()]

    return readings(places, NEEDS_RANGE), readings(plain, MAY_BE_RANGE)


def rules() -> Iterator[Rule]:
    in_transcript, in_genome = _readings()
    given = one_of(map(stated, "cgmn")).optimize()
    for letters, readings in ("cn", in_transcript), ("gm", in_genome):
        opening = one_of(map(stated, letters))
        for name, change, only, cost in readings:
            narrowed = None if only is None else seq(inputs(opening), only)
            yield Rule("dna", name, [opening, change], only=narrowed, before=START, after=END, cost=cost)
        for letter in letters:
            yield from _after_accession(letter, readings)
    for before in BARE_START, Context(ACCESSIONS["c"], ACCESSIONS["n"]):
        yield Rule("dna", "range or offset", IN_DOUBT, before=before, after=END, keep=True)
    yield Rule(
        "dna", "letters", [given, _BASE, _PLACE, seq(insert(">"), _BASE)], order=(0, 2, 1, 3), before=START, after=END
    )
    for prefix in PREFIXES:
        yield from _unprefixed(in_transcript, insert("" if prefix == "none" else f"{prefix}."), {"prefix": prefix})
    pairs = one_of(_substitution(without(ARROW, ">"), _BASES), seq(_BASE, cross(" > ", ">"), _BASE))
    size = seq(NUMBER, delete(seq(maybe(" "), "bp")))
    lengths = one_of(
        seq(one_of("del", "ins", "dup"), size),
        seq(cross(one_of("Δ", "∆", "Delta", "delta"), "del"), without(NUMBER, DIGIT)),
    )
    yield Rule("dna", "no position", one_of(pairs, lengths), before=START, after=END)
    named = one_of(
        "rs ", "rs#", "rs# ", seq(one_of("reference SNP", "refSNP"), maybe(one_of(" ID", " no.", " number")), " ")
    )
    yield Rule("dna", "rs", seq(cross(named, "rs"), repeat(DIGIT, 5)), before=START, after=END)


def _after_accession(letter: str, readings: list[_Reading]) -> Iterator[Rule]:
    prefix, before = insert(f"{letter}."), Context(ACCESSIONS[letter])
    for name, change, only, cost in readings:
        yield Rule("dna", name, [prefix, change], only=only, before=before, after=END, cost=cost)
    # A coding transcript is often cited with a change of its protein, so A118G stays in doubt there.
    letters = [prefix, _BASE, NUMBER, seq(insert(">"), _BASE)]
    unlike = one_of(seq(old, NUMBER, new) for old, new in permutations("ACGT", 2))
    sure = [(SURELY_BASES, {}), (AMBIGUOUS, {"ambiguous": "dna"})] if letter == "c" else [(unlike, {})]
    for only, when in sure:
        yield Rule("dna", "letters", letters, order=(0, 2, 1, 3), only=only, before=before, after=END, when=when)


def _unprefixed(readings: list[_Reading], prefix: Fst, when: dict[str, str]) -> Iterator[Rule]:
    def rule(name: str, *body: Fst, order: tuple[int, ...] = (), only: Fst | None = None, **more: str) -> Rule:
        return Rule(
            "dna", name, [prefix, *body], order=order, only=only, before=BARE_START, after=END, cost=1, when=when | more
        )

    for name, change, only, cost in readings:
        yield replace(rule(name, change, only=_TELLING if only is None else only), cost=1 + cost)
    unlike = one_of(
        seq(old, one_of(_PLACE_AS_WRITTEN, seq("(", _PLACE_AS_WRITTEN, ")")), new)
        for old, new in permutations("ACGT", 2)
    )
    signed = one_of(seq(_SIGN_KEPT, NUMBER), seq(delete("("), _SIGN_KEPT, NUMBER, delete(")")))
    yield rule("letters", _BASE, signed, seq(insert(">"), _BASE), order=(0, 2, 1, 3), only=unlike)
    letters = _BASE, without(NUMBER, DIGIT), seq(insert(">"), _BASE)
    yield rule("letters", *letters, order=(0, 2, 1, 3), only=SURELY_BASES)
    yield rule("letters", *letters, order=(0, 2, 1, 3), only=AMBIGUOUS, ambiguous="dna")
    pair = _substitution(one_of(ARROW, "to", "-to-", "/"), one_of(_BASE, mapping(_NAMES)))
    pair = one_of(pair, seq(delete("("), pair, delete(")"))).optimize()
    words = at("nucleotide", "position", "nucleotide position", "base", "base pair", "cDNA base", "cDNA position", "nt")
    yield rule(
        "phrase",
        pair,
        one_of(seq(words, maybe(delete("c.")), _PLACE), seq(at(""), _PLACE, delete(" position"))),
        order=(0, 2, 1),
    )
    intron = seq(cross(one_of(" of intron ", " in intron "), "IVS"), NUMBER)
    yield rule("phrase", pair, seq(words, _SIGN, NUMBER), intron, order=(0, 3, 2, 1))
