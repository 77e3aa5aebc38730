"""What Hindi and Marathi share."""

from collections.abc import Iterator

from textnorm.fst.build import Context, Grammar, Rule, delete, mapping, maybe, one_of, seq
from textnorm.grammar.characters import ZWJ, other_than

from . import syllables
from .letters import Script

SCRIPT = Script("Deva")
# With these and a stem, the half form and the stroke of aa look like the whole letter.
_STEMMED = [*"खगघचजझञणतथधनऩपबभमयलवशषसॹॺॻॼॾॿ", "ख़", "ग़", "ज़", "य़"]
_LIGATURES = ["क्ष", "ज्ञ", "त्त", "क्त", "श्व", "श्च", "श्न", "श्ल", "न्न", "ष्ट", "ष्ठ", "क्क", "ल्ल", "च्च", "प्त", "ञ्ज", "ञ्च"]
_NASALS = {"ङ": "कखगघ", "ञ": "चछजझ", "ण": "टठडढ", "न": "तथदधस", "म": "पफबभव"}


def grammar(name: str, *spelling: Rule) -> Grammar:
    nasals = Rule(
        "spelling",
        "a nasal for an anusvara",
        mapping(syllables.nasal_clusters(SCRIPT, _NASALS)),
        before=Context(other_than(SCRIPT.virama) @ SCRIPT.any),
    )
    half_form = Rule(
        "joiner", "a joiner that asks for a half form", delete(ZWJ), before=Context("्", unless="र्"), cost=1
    )
    second_nasal = Rule("stray", "a second nasal mark", delete(one_of("ँ", "ं")), before=Context(one_of("ँ", "ं")), cost=30)
    return syllables.grammar(name, SCRIPT, _appearance(), [half_form, second_nasal], [nasals, *spelling])


def _appearance() -> Iterator[Rule]:
    half = delete(seq("्", maybe(ZWJ), "ा"))
    yield Rule("lookalike", "a half form and a stroke for a whole letter", half, before=Context(one_of(_STEMMED)))
    yield syllables.early_sign(SCRIPT, "ि", "र")
    # A letter with a stem takes its half form anyway, unless the pair has a ligature.
    stemmed = Context(seq(one_of(_STEMMED, "क", "फ"), "्"))
    yield Rule(
        "joiner",
        "a joiner that changes nothing",
        delete(ZWJ),
        before=stemmed,
        after=Context(SCRIPT.consonant, unless="र"),
        cost=5,
    )
    for pair in _LIGATURES:
        yield Rule("joiner", "half form", ZWJ, before=Context(pair[:2]), after=Context(pair[2]), keep=True, cost=4)
    yield Rule(
        "joiner",
        "half form",
        ZWJ,
        before=Context(seq(SCRIPT.full_consonant, "्")),
        after=Context(other_than(SCRIPT.any, ZWJ)),
        keep=True,
        cost=6,
    )
