"""Changes of amino acids."""

from collections.abc import Iterator
from pathlib import Path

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
    read_table,
    repeat,
    seq,
    without,
)
from textnorm.fst.build.builders import ANY_BYTE

from .accessions import ACCESSIONS
from .common import AMBIGUOUS, ARROW, END, GAP, NUMBER, START, at, spaced, stated

_ROWS = read_table(Path(__file__).parent / "amino_acids.tsv")
_LETTER = mapping((row["letter"], row["code"]) for row in _ROWS)
_CODE = mapping(
    (form, row["code"])
    for row in _ROWS
    for form in (row["code"], row["code"].upper(), row["code"].lower(), row["code"][:2].upper() + row["code"][2])
)
_NAME = mapping(
    (form, row["code"]) for row in _ROWS for name in row["names"].split(",") for form in (name, name.capitalize())
)
_WORD = one_of(_CODE, _NAME).optimize()
_STOP = cross(one_of("X", "*", "Ter", "ter", "TER", "Term", "Stop", "stop", "STOP"), "Ter")
_STATED, _ADDED = stated("p"), insert("p.")
_PREFIX = one_of(_STATED, _ADDED).optimize()
_LONG_NUMBER = without(NUMBER, DIGIT)
_BASE = one_of(list("ACGT"))


def _rule(name: str, body: Fst | list[Fst], **settings: object) -> Rule:
    return Rule("protein", name, body, before=START, after=END, **settings)  # type: ignore[arg-type]


def _changes(acid: Fst) -> dict[str, Fst]:
    """All but substitutions, whose letters alone may be something else."""
    place = seq(acid, NUMBER).optimize()
    span = seq(place, cross(one_of("_", "-"), "_"), acid, NUMBER).optimize()
    where, added = one_of(place, span), one_of(repeat(acid), NUMBER)
    stop = seq(GAP, _STOP, maybe(one_of(NUMBER, "?")))
    return {
        "frameshift": seq(
            place,
            maybe(acid),
            GAP,
            cross(one_of("fs", "Fs", "FS"), "fs"),
            maybe(one_of(stop, seq(insert("Ter"), NUMBER, maybe(delete("X"))))),
        ),
        "deletion": one_of(seq(where, GAP, "del"), seq(where, "delins", added)),
        "duplication": seq(where, "dup"),
        "insertion": seq(where, "ins", maybe(added)),
    }


def rules() -> Iterator[Rule]:
    new_word, new_letter = one_of(_WORD, _STOP, "=").optimize(), one_of(_LETTER, _STOP, "=").optimize()
    # pro, met and his are words too, so a space before the number needs a capital or a full name.
    firm = one_of(_NAME, without(inputs(_CODE), [row["code"].lower() for row in _ROWS]) @ _CODE)
    old = one_of(seq(_WORD, maybe(delete(one_of("-", "(")))), seq(firm, delete(one_of(" ", " ("))))
    link = delete(seq(maybe(")"), one_of("", " ", "-", "-to-", " to ", seq(maybe(" "), ARROW, maybe(" ")))))
    arrow = delete(one_of(seq(maybe(" "), ARROW, maybe(" ")), " to ", "-to-"))
    yield _rule("substitution", [_PREFIX, old.optimize(), NUMBER, link, new_word], cost=2)
    yield _rule("substitution", [_STATED, _LETTER, NUMBER, new_letter], cost=2)
    yield from _bare_letters()
    yield _rule("silent", [_STATED, _silent(_LETTER)])
    yield _rule("silent", [_ADDED, _silent(_LETTER)], only=seq(without(ANY_BYTE, _BASE), repeat(DIGIT, 3, 4), ANY_BYTE))
    yield _rule("silent", [_PREFIX, _silent(_CODE)])
    for name, change in _changes(_LETTER).items():
        yield _rule(name, [_PREFIX, change.optimize()], cost=3)
    for name, change in _changes(_CODE).items():
        yield _rule(name, [_PREFIX, change.optimize()], cost=2)
    gone = cross(seq(one_of("Δ", "∆", "Delta", "delta", "del"), maybe(one_of(" ", "-"))), "del")
    yield _rule("deletion", [_PREFIX, gone, seq(one_of(_LETTER, _CODE), _LONG_NUMBER)], order=(0, 2, 1), cost=4)
    predicted = one_of(seq(_LETTER, NUMBER, new_letter), *_changes(_LETTER).values())
    yield _rule("predicted", seq("p.(", predicted, ")").optimize())

    place = seq(
        at("codon", "position", "residue", "amino acid", "amino acid position", "amino acid residue", "codon position"),
        NUMBER,
    )
    result = one_of(_WORD, cross(seq(one_of("stop", "termination"), maybe(" codon")), "Ter")).optimize()
    article = delete(maybe(one_of("a ", "an ")))
    yield _rule("phrase", [_ADDED, _WORD, seq(arrow, article), result, place], order=(0, 1, 2, 4, 3))
    opening = cross(seq(one_of("substitution", "replacement", "Substitution", "Replacement"), " of "), "p.")
    yield _rule(
        "phrase",
        [seq(opening, article), _WORD, seq(delete(one_of(" by ", " with ", " to ")), article), result, place],
        order=(0, 1, 2, 4, 3),
    )
    yield _rule(
        "phrase", [seq(opening, article), _WORD, seq(delete(" for "), article), _WORD, place], order=(0, 3, 2, 4, 1)
    )
    yield _rule("no position", [_WORD, spaced(cross(ARROW, ">")), one_of(_WORD, _STOP)])


def _silent(acid: Fst) -> Fst:
    forms = (inputs(acid @ row["code"]) for row in _ROWS)
    return one_of(seq(form @ acid, NUMBER, cross(form, "=")) for form in forms).optimize()


def _bare_letters() -> Iterator[Rule]:
    """H2A and T2D have one digit, and A118G may as well be a change of bases."""
    body = [_ADDED, _LETTER, _LONG_NUMBER, one_of(_LETTER, cross(one_of("X", "*", "stop", "Stop", "Ter"), "Ter"))]
    names = [name for row in read_table(Path(__file__).parent / "lookalikes.tsv") for name in row["names"].split()]
    alike = [seq(row["letter"], NUMBER, row["letter"]) for row in _ROWS]
    anything, bases = repeat(ANY_BYTE), seq(_BASE, NUMBER, _BASE)
    too_long = seq(ANY_BYTE, repeat(DIGIT, 6), anything)
    yield _rule("letters", body, only=without(anything, names, alike, bases, too_long), cost=3)
    yield _rule("letters", body, only=AMBIGUOUS, when={"ambiguous": "protein"}, cost=3)
    unlike = without(seq(ANY_BYTE, NUMBER, anything), alike)
    cited = [*body[:2], NUMBER, body[3]]
    yield Rule("protein", "letters", cited, only=unlike, before=Context(ACCESSIONS["p"]), after=END, cost=4)
