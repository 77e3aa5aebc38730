"""Gene variants in HGVS notation. The phrases that it reads are English."""

from textnorm.fst.build import Grammar

from ..genetics import dna, protein


def grammar() -> Grammar:
    return Grammar(
        "any language",
        [*protein.rules(), *dna.rules()],
        spaced=False,
        options={"prefix": dna.PREFIXES, "ambiguous": ["keep", "dna", "protein"]},
    )
