"""Malayalam in one well-formed encoding."""

from textnorm.fst.build import DIGIT, Context, Grammar, Rule, cross, mapping, maybe, one_of, seq
from textnorm.grammar.characters import ZWJ

from ..indic import syllables
from ..indic.letters import Script


def grammar() -> Grammar:
    chillus = mapping((f"{letter}്{ZWJ}", chillu) for letter, chillu in zip("ണനരലളക", "ൺൻർൽൾൿ", strict=True))
    appearance = [
        Rule("lookalike", "a chillu typed with a joiner", chillus),
        Rule("lookalike", "nta typed with a chillu", cross("ൻ്റ", "ന്റ")),
    ]
    repair = [
        Rule("stray", "half u", "്", before=Context("ു"), keep=True),
        Rule(
            "stray",
            "an ordinal's ending",
            seq("ാ", maybe("ം")),
            before=Context(seq(DIGIT, maybe(one_of("-", " ")))),
            keep=True,
        ),
        Rule("order", "the sign e inside nta", cross("ൻെറ", "ന്റെ")),
    ]
    reformed = mapping({"ൌ": "ൗ", "ു്": "്", "ൎ": "ർ", "ൻറെ": "ന്റെ"})
    spelling = [Rule("spelling", "an older spelling", reformed)]
    return syllables.grammar("Malayalam", Script("Mlym"), appearance, repair, spelling)
