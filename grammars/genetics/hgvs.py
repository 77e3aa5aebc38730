"""Descriptions that are in HGVS already. Each is kept whole, so that no other rule reads a part of it."""

from collections.abc import Iterator
from pathlib import Path

from textnorm.fst.build import DIGIT, Context, Fst, Rule, byte_in, maybe, one_of, read_table, repeat, seq, without
from textnorm.fst.build.builders import join
from textnorm.grammar.alphabet import BASIC_LATIN

from .common import EDGE, NUMBER

_INSIDE = without(byte_in(range(0x21, 0x7F)), "[", "]")
# An allele, a count of repeats, or a list of inserted sequences
_BRACKETS = seq("[", repeat(one_of(_INSIDE, seq("[", repeat(_INSIDE), "]"))), "]").optimize()
_MIXED = one_of("=/", "=//")  # mosaic and chimeric


def _or_uncertain(piece: Fst) -> Fst:
    return one_of(piece, seq("(", piece, ")"))


def _description(change: Fst) -> Fst:
    alternatives = _or_uncertain(join(_or_uncertain(change), "^"))
    return join(one_of(alternatives, _BRACKETS, seq("(", _BRACKETS, ")")), one_of(";", "(;)"))


def _nucleotides(letters: str, position: Fst) -> Fst:
    base = one_of(list(letters))
    bases, point = repeat(base), one_of(position, "?", "pter", "qter", "cen")
    place = one_of(point, seq("(", point, maybe("_", point), ")"))
    span = seq(place, maybe("_", place))
    size = one_of(bases, NUMBER)
    added = one_of(seq(bases, maybe(_BRACKETS)), _BRACKETS, seq(span, maybe("inv")), "(?)")
    edit = one_of(
        seq(base, ">", base),
        seq(one_of("del", "dup", "inv"), maybe(size)),
        seq(maybe("del", maybe(size)), "ins", added),
        seq("con", span),
    )
    repeats = seq(repeat(seq(maybe(bases), _BRACKETS)), maybe(";", _BRACKETS))
    others = one_of(seq(maybe(bases), "="), repeats, seq("|", one_of("gom", "lom", "met=")))
    return _description(one_of(seq(span, one_of(seq(maybe(maybe(base), _MIXED), edit), others)), "=", "?", "0"))


def _protein() -> Fst:
    """In three-letter codes. One-letter codes are written out."""
    codes = [row["code"] for row in read_table(Path(__file__).parent / "amino_acids.tsv")]
    stop = one_of("Ter", "*")
    acid = one_of(codes, "Sec", "Pyl", "Xaa", "Asx", "Glx", stop)
    place = seq(acid, NUMBER)
    span = _or_uncertain(seq(_or_uncertain(place), maybe("_", _or_uncertain(place))))
    count = one_of(NUMBER, "?")
    added = one_of(seq(repeat(acid), maybe(_BRACKETS)), seq(maybe(stop), NUMBER), seq("X", _BRACKETS))
    edit = one_of(
        join(acid, "^"),
        seq(maybe(acid), "fs", maybe(stop, count)),
        seq(maybe(acid), "ext", one_of(seq("-", NUMBER), seq(stop, count))),
        seq(maybe("del"), "ins", added),
        ["del", "dup"],
    )
    others = one_of("=", "?", seq(_BRACKETS, maybe(";", _BRACKETS)))
    return _description(one_of(seq(span, one_of(seq(maybe(_MIXED), edit), others)), "=", "?", "0", "0?"))


def rules() -> Iterator[Rule]:
    in_transcript = seq(maybe(one_of("-", "*")), NUMBER, maybe(one_of("+", "-"), one_of(NUMBER, "?")))
    dna = one_of(
        seq(one_of("c.", "n."), _nucleotides("ACGTBDHKMNRSVWY", in_transcript)),
        seq(one_of("g.", "m.", "o."), _nucleotides("ACGTBDHKMNRSVWY", NUMBER)),
        seq("r.", _nucleotides("acgubdhkmnrsvwy", in_transcript)),
    )
    start = end = Context(EDGE)
    # A range that is written with a hyphen, as in c.1521-1523delCTT, has a cheaper rule.
    yield Rule("dna", "hgvs", dna, before=start, after=end, cost=1, keep=True)
    yield Rule("protein", "hgvs", seq("p.", _protein()), before=start, after=end, cost=1, keep=True)
    # What follows a whole description is the next word: "c.76del 5 times", "c.76del T cells".
    whole = seq(one_of(list("cgmn")), ".", in_transcript, maybe("_", in_transcript), one_of("del", "dup"), " ")
    word = Context(seq(one_of(" ", "-"), BASIC_LATIN.letter))
    yield Rule("dna", "hgvs", seq(whole, repeat(one_of(list("ACGT")))), before=start, after=word, cost=1, keep=True)
    counted = one_of(repeat(DIGIT), seq("(", one_of(list("ACGT")), ")"))
    yield Rule("dna", "hgvs", seq(whole, counted), before=start, after=end, cost=1, keep=True)
