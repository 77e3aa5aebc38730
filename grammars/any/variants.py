"""Gene variants in HGVS notation. The phrases that it reads are English."""

from textnorm.fst.build import Context, Grammar, Rule, one_of, seq

from ..genetics import dna, hgvs, protein
from ..genetics.common import EDGE, NUMBER
from ..genetics.hyphens import DASH


def grammar() -> Grammar:
    # The scanner stops at the first match. These short ones change nothing, and spare it the long ones' states.
    openings = [
        Rule("dna", "opening", seq(one_of(list("cgmnopr")), "."), before=Context(EDGE), keep=True),
        Rule("dna", "opening", NUMBER, before=Context(EDGE), after=Context(DASH), keep=True),
    ]
    return Grammar(
        "any language",
        [*hgvs.rules(), *protein.rules(), *dna.rules(), *openings],
        spaced=False,
        options={"prefix": dna.PREFIXES, "ambiguous": ["keep", "dna", "protein"]},
    )
