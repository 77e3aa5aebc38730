"""Signs. One that is also punctuation or markup is read only beside a number."""

from collections.abc import Iterator

from textnorm.fst.build import DIGIT, Context, Fst, Rule, mapping, maybe, one_of, repeat, seq

from ...common.latin import GAP, LINE_EDGE, WORD_START
from ...common.signs import ENTITY
from ...common.tiers import LAST_RESORT, SPECIFIC, USUAL
from ..morphology import CASES, FEW, MANY, ONE
from ..numerals import last_cardinal_word
from ..writing import LETTER, table


def _signs(where: str) -> Fst:
    return mapping((row["symbol"], row["reading"]) for row in table("symbols") if row["where"] == where)


def rules() -> Iterator[Rule]:
    yield ENTITY
    yield Rule("symbol", "anywhere", _signs("anywhere"), cost=LAST_RESORT)
    yield Rule("symbol", "spaced", _signs("spaced"), before=Context(" "), after=Context(" "), cost=LAST_RESORT)
    free = Context(one_of(" ", "\t", "(", "[", "„", "/", LINE_EDGE))
    amount = Context(seq(maybe(one_of("€", "$", "£")), DIGIT))
    yield Rule("symbol", "sign", _signs("sign"), before=free, after=amount, cost=USUAL)

    numeral = one_of(last_cardinal_word(case, count) for case in CASES for count in (ONE, FEW, MANY))
    capitals = one_of(mapping((each.upper(), each) for each in "nvdtkpšam"), LETTER)
    spoken = (seq(capitals, repeat(LETTER)) @ numeral).project("input")
    number = Context(seq(WORD_START, spoken, maybe(GAP)))
    digit_next = Context(seq(maybe(GAP), maybe("-"), DIGIT))
    yield Rule("symbol", "between", _signs("between"), before=number, after=digit_next, cost=SPECIFIC)
    yield Rule("symbol", "plus", mapping({"+": "plius"}), before=number, cost=SPECIFIC)
    # p<0,05, n=120
    variable = Context(seq(WORD_START, LETTER, maybe(GAP)), unless=seq(one_of("<", "/"), LETTER))
    comparison = one_of("<", ">", "=") @ _signs("between")
    yield Rule("symbol", "variable", comparison, before=variable, after=digit_next, cost=SPECIFIC)
    equation = Context(seq(maybe(GAP), repeat(DIGIT), maybe(GAP), "="))
    yield Rule("symbol", "minus", mapping({"-": "minus"}), before=number, after=equation, cost=SPECIFIC)
