"""English for scoring: contractions opened, fillers dropped, and American spelling."""

from collections.abc import Iterator

from textnorm.fst.build import DIGIT, Context, Grammar, Rule, cross, delete, mapping, maybe, one_of, repeat, seq
from textnorm.grammar import scored
from textnorm.grammar.digits import between
from textnorm.grammar.edges import END, START, WORD_END, WORD_START, before
from textnorm.grammar.inverse import invert_lowercase

from .language import AMERICAN, cardinals
from .written import pair_of
from .written_times import minutes_of

_LETTER = AMERICAN.alphabet.lower


def _listed(role: str) -> list[str]:
    return AMERICAN.tables.listed("scoring", role)


def _pairs(role: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in _listed(role))


def grammar() -> Grammar:
    return scored(AMERICAN, [*_contractions(), *_words(), _time(), *_spellings()])


def _contractions() -> Iterator[Rule]:
    word = Context(_LETTER)
    endings = {"n't": " not", "'re": " are", "'ve": " have", "'ll": " will", "'m": " am", "'d": " would"}
    yield Rule("contraction", "ending", mapping(endings), before=word, after=END, cost=1)
    yield Rule("contraction", "whole", mapping(_pairs("contraction")), before=START, after=END)
    # After a noun, 's may be the possessive.
    pronoun = Context(seq(WORD_START, one_of(_listed("pronoun"))))
    participle = Context(before(one_of(_listed("participle"))))
    yield Rule("contraction", "is", cross("'s", " is"), before=pronoun, after=END, cost=1)
    yield Rule("contraction", "has", cross("'s", " has"), before=word, after=Context(before(one_of("been", "got"))))
    yield Rule("contraction", "had", cross("'d", " had"), before=word, after=participle)


def _words() -> Iterator[Rule]:
    alone = Context(WORD_END, unless=seq("-", _LETTER))
    yield Rule("filler", "filler", delete(one_of(_listed("filler"))), before=START, after=alone)
    month = Context(
        seq(WORD_START, one_of(row["name"].lower() for row in AMERICAN.tables.rows("months")), " ", repeat(DIGIT))
    )
    yield Rule("number", "day", delete(one_of("st", "nd", "rd", "th")), before=month, after=END)
    half_day = one_of(cross(seq(maybe(" "), each, maybe("."), maybe(" "), "m"), f" {each}m") for each in "ap")
    yield Rule("number", "half-day", half_day, before=Context(DIGIT), after=END)


def _time() -> Rule:
    """The written task leaves nine forty in words. The spoken task says so for 9:40, and not for 940."""
    hour = invert_lowercase(cardinals("")(between(1, 24)))
    return Rule("number", "time", [hour, minutes_of(pair_of(AMERICAN))], before=START, after=END)


def _spellings() -> Iterator[Rule]:
    def stems(role: str, old: str, new: str) -> dict[str, str]:
        return {stem + old: stem + new for stem in _listed(role)}

    anywhere = stems("our", "our", "or") | stems("ence", "ence", "ense") | _pairs("stem")
    yield Rule("spelling", "stem", mapping(anywhere), before=Context(seq(WORD_START, maybe(one_of(_listed("prefix"))))))
    endings = {"re": "er", "res": "ers", "red": "ered", "ring": "ering"}
    yield Rule("spelling", "re", mapping(endings), before=Context(one_of(_listed("re"))), after=END)
    suffix = Context(seq(one_of("ed", "ing", "er", "ers", "or", "ors", "ous"), WORD_END))
    yield Rule("spelling", "ll", cross("ll", "l"), before=Context(one_of(_listed("ll"))), after=suffix)
    yield Rule("spelling", "word", mapping(_pairs("word")), before=START, after=END)
    verb = one_of("e", "ed", "es", "er", "ers", "ing", "able", "ation", "ations", "ational")
    stem = Context(repeat(_LETTER, 3, 3), unless=one_of(_listed("not ize")))
    yield Rule("spelling", "ize", [cross("is", "iz"), verb], before=stem, after=END)
    yield Rule("spelling", "yze", [cross("lys", "lyz"), one_of("e", "ed", "er", "ing")], before=Context("a"), after=END)
