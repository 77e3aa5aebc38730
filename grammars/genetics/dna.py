"""Changes of bases."""

from collections.abc import Iterator
from itertools import permutations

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
from textnorm.grammar.edges import WORD_START

from .common import AMBIGUOUS, ARROW, BARE_START, END, GAP, NUMBER, START, SURELY_BASES, at, spaced, stated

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
_CHROMOSOME = Context(seq(WORD_START, one_of("chr", "Chr"), one_of(NUMBER, list("XYM")), ":"))


def _substitution(link: Fst, bases: Fst = _BASE) -> Fst:
    return seq(bases, spaced(cross(link, ">")), bases).optimize()


def _changes() -> dict[str, Fst]:
    """Each from its position on."""
    # 370-371 is a range, and 357-3 an intron's offset.
    digits = [seq(without(DIGIT, "0"), repeat(DIGIT, count - 1, count - 1)) for count in range(2, 10)]
    hyphened = one_of(seq(each, cross(one_of("-", "–"), "_"), one_of(each, seq(each, DIGIT))) for each in digits)
    span = one_of(seq(_PLACE, "_", _PLACE), hyphened, without(inputs(_PLACE), inputs(hyphened)) @ _PLACE).optimize()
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
            _PLACE, one_of(seq(maybe(delete(",")), GAP, single), seq(GAP, delete("("), single, delete(")")))
        ),
        "deletion": seq(span, gone, maybe(what)),
        "insertion": seq(span, added, what),
        "duplication": seq(span, doubled, maybe(what)),
        "indel": seq(span, one_of(seq(gone, maybe(one_of(_BASES, NUMBER)), added, what), seq(GAP, several))),
    }


def rules() -> Iterator[Rule]:
    changes = {name: change.optimize() for name, change in _changes().items()}
    given = one_of(map(stated, "cgmn")).optimize()
    for name, change in changes.items():
        yield Rule("dna", name, [given, change], before=START, after=END)
        yield Rule("dna", name, [insert("g."), change], before=_CHROMOSOME, after=END)
    yield Rule(
        "dna", "letters", [given, _BASE, _PLACE, seq(insert(">"), _BASE)], order=(0, 2, 1, 3), before=START, after=END
    )
    for prefix in PREFIXES:
        yield from _unprefixed(changes, insert("" if prefix == "none" else f"{prefix}."), {"prefix": prefix})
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


def _unprefixed(changes: dict[str, Fst], prefix: Fst, when: dict[str, str]) -> Iterator[Rule]:
    def rule(name: str, *body: Fst, order: tuple[int, ...] = (), only: Fst | None = None, **more: str) -> Rule:
        return Rule(
            "dna", name, [prefix, *body], order=order, only=only, before=BARE_START, after=END, cost=1, when=when | more
        )

    for name, change in changes.items():
        yield rule(name, change, only=_TELLING)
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
