"""What protein and DNA variants share."""

from textnorm.fst.build import DIGIT, Context, Fst, byte_in, cross, delete, maybe, one_of, repeat, seq, without
from textnorm.grammar.alphabet import BASIC_LATIN
from textnorm.grammar.edges import NUMBER_END, WORD_START

from .accessions import ANY_ACCESSION

NUMBER = seq(without(DIGIT, "0"), repeat(DIGIT, 0)).optimize()
GAP = maybe(delete(" ")).optimize()
ARROW = one_of(">", "->", "-->", "-- >", "--->", "=>", "→", "⟶", "&gt;")
# As amino acids, these pairs are two changes of a base apart, so a natural variant of that name is one of bases.
_FAR_APART = ["CT", "TC", "AC", "CA", "GT", "TG"]
_NEIGHBOURS = ["AG", "GA", "AT", "TA", "CG", "GC"]
SURELY_BASES = one_of(
    [seq(pair[0], NUMBER, pair[1]) for pair in _FAR_APART],
    [seq(pair[0], repeat(DIGIT, 5), pair[1]) for pair in _NEIGHBOURS],
).optimize()
AMBIGUOUS = one_of(seq(pair[0], repeat(DIGIT, 2, 4), pair[1]) for pair in _NEIGHBOURS).optimize()
_LETTER = BASIC_LATIN.letter
# Inside an address, a longer number or a longer description
_INSIDE = one_of(
    DIGIT, list("_@#=\\%$"), seq(one_of(_LETTER, DIGIT), "."), seq(DIGIT, one_of(list(",+*"))), "://", "./"
)
_ADDRESS = seq(one_of("://", "www."), repeat(one_of(_LETTER, DIGIT, list("./-_?=&%")), 0))
# Alleles and uncertain positions, whose parts have no prefixes of their own
_BRACKETS = seq(WORD_START, one_of(list("cgmnrp")), ".", one_of("(", "["), repeat(byte_in(range(0x21, 0x7F)), 0))
# Neither a letter nor a digit. As a cue, unlike a veto, this spares the scanner a start at each digit.
EDGE = NUMBER_END
START = Context(EDGE, unless=one_of(_INSIDE, _ADDRESS, _BRACKETS))
# Without a prefix, a number after a hyphen may be negative, or the end of a range.
BARE_START = Context(
    EDGE,
    unless=one_of(
        _INSIDE,
        _ADDRESS,
        _BRACKETS,
        ANY_ACCESSION,
        list("-+*−–"),
        one_of("codon ", "Codon ", "CD ", "CD)"),
        seq(DIGIT, one_of("/", " + ", " - ")),
    ),
)
# V600E/K names a second change, which would be stranded. "Base 5 of exon 2" does not count from the start.
END = Context(
    NUMBER_END,
    unless=one_of(
        "_",
        "@",
        ">",
        "^",
        seq(one_of(" of ", " of the "), one_of("intron", "exon")),
        seq(".", one_of(DIGIT, "com", "html")),
        seq("/", BASIC_LATIN.upper, NUMBER_END),
    ),
)


def spaced(piece: Fst | str) -> Fst:
    return seq(GAP, piece, GAP)


def stated(letter: str) -> Fst:
    """A prefix that the mention has."""
    return cross(seq(letter, maybe(maybe(" "), ".", maybe(" "))), f"{letter}.")


def at(*places: str) -> Fst:
    """The words between a change and its position."""
    kind = one_of("substitution", "transition", "transversion", "change", "exchange", "mutation", "replacement")
    noun = seq(maybe(one_of(" ", "-"), one_of("amino acid", "missense", "point", "base")), " ", kind)
    return delete(seq(maybe(noun), one_of(" at ", " in "), maybe("the "), one_of(places), maybe(" "))).optimize()
