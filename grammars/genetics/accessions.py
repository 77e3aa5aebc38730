"""Reference sequences, as cues on the left of a change that states no prefix."""

from pathlib import Path

from textnorm.fst.build import DIGIT, Fst, maybe, one_of, read_table, repeat, seq, without
from textnorm.grammar.alphabet import BASIC_LATIN
from textnorm.grammar.edges import WORD_START

_DIGITS = repeat(DIGIT)


def _name(written: str) -> Fst:
    first, *others = written.split("#")
    return seq(first, *(seq(_DIGITS, piece) for piece in others))


def _cues() -> dict[str, Fst]:
    rows = read_table(Path(__file__).parent / "accessions.tsv")
    names = {row["prefix"]: one_of(map(_name, row["names"].split())) for row in rows}
    names["g"] = without(names["g"], names["m"])
    gene = seq(BASIC_LATIN.upper, repeat(one_of(BASIC_LATIN.letter, DIGIT, "-"), 0), maybe("_v", _DIGITS))
    # In NG_012232.1(NM_004006.2):93G>T, the positions are those of the inner sequence.
    inner = one_of(")", seq(maybe(" "), "(", without(gene, *names.values()), ")"))
    link = seq(maybe(".", _DIGITS), maybe(inner), one_of(":", ": ", " "))
    cues = {prefix: seq(WORD_START, name, link) for prefix, name in names.items()}
    chromosome = one_of(map(str, range(1, 23)), "X", "Y")
    cues["g"] = one_of(cues["g"], seq(one_of(list(" \t\n(:")), chromosome, ":"))
    return {prefix: cue.optimize() for prefix, cue in cues.items()}


ACCESSIONS = _cues()
# A GenBank accession may name a genome or a transcript, and so settles no prefix.
_GENBANK = seq(WORD_START, repeat(BASIC_LATIN.upper, 1, 2), repeat(DIGIT, 5, 8), maybe(".", _DIGITS), ":", maybe(" "))
ANY_ACCESSION = one_of(ACCESSIONS.values(), _GENBANK)
