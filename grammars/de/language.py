"""German, whose number words are written together below a million."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from textnorm.fst.build import Fst, NumberNames, cross, delete, insert, mapping, one_of, seq, without
from textnorm.grammar import Alphabet, Features, Language, Tables
from textnorm.grammar.digits import between, digits, integer, named, nonzero
from textnorm.grammar.language import Namer

TABLES = Tables(Path(__file__).parent / "tables")
_WORDS = TABLES.names("cardinal") | {1: "ein"}


class Numerals:
    """`joint` writes what stands between the pieces of a number, and `link` what stands before its last two digits."""

    def __init__(self, joint: Fst, link: Fst, hundred: Sequence[str] = ("ein",)) -> None:
        self._joint, self._link, self._hundred = joint, link, hundred

    def last_two(self, last: dict[int, str]) -> Fst:
        """01 to 99. The ones come before the tens."""
        joint = self._joint
        compound = (
            seq(cross(str(tens + ones), _WORDS[ones]), joint, insert("und"), joint, insert(last[tens]))
            for tens in range(20, 100, 10)
            for ones in range(1, 10)
        )
        return one_of(mapping((f"{value:02}", word) for value, word in last.items() if 0 < value < 100), compound)

    def _times(self, count: Fst, one: str, word: str) -> Fst:
        """The word for a hundred or a thousand, and what counts it."""
        single = one_of(seq(cross(one, each), self._joint) if each else delete(one) for each in self._hundred)
        return seq(
            one_of(single, seq(without(digits(len(one)), one, "0" * len(one)) @ count, self._joint)), insert(word)
        )

    def _group(self, last: dict[int, str]) -> Fst:
        """001 to 999."""
        count, final = mapping((str(value), _WORDS[value]) for value in range(2, 10)), self.last_two(last)
        return one_of(
            seq(delete("0"), final),
            seq(self._times(count, "1", "hundert"), self._link, final),
            seq(self._times(count, "1", last[100]), delete("00")),
        )

    def _below_million(self, last: dict[int, str]) -> Fst:
        count, group = self._group(_WORDS), self._group(last)
        rest = one_of(
            seq(nonzero(1), digits(2)) @ seq(self._joint, group), seq("0", digits(2)) @ seq(self._link, group)
        )
        return one_of(
            seq(delete("000"), group),
            seq(self._times(count, "001", "tausend"), rest),
            seq(self._times(count, "001", last[1000]), delete("000")),
        )

    @cached_property
    def cardinal(self) -> Namer:
        count = without(nonzero(3), "001") @ self._group(_WORDS | {1: "eine"})
        higher = [
            one_of(
                delete("000"), cross("001", f" eine {row['one']}"), seq(insert(" "), count, insert(f" {row['many']}"))
            )
            for row in reversed(TABLES.rows("scales"))
        ]
        rest = one_of(delete("000000"), seq(insert(" "), self._below_million(TABLES.names("cardinal"))))
        return named(NumberNames(*higher, rest), "null")

    @cached_property
    def ordinal(self) -> Namer:
        """The stems, below a million."""
        return named(NumberNames(self._below_million(TABLES.names("ordinal"))), "nullt")

    @cached_property
    def year(self) -> Fst:
        """1100 to 1999 are counted in hundreds."""
        rest = one_of(delete("00"), seq(self._link, self.last_two(TABLES.names("cardinal"))))
        hundreds = seq(self.cardinal(between(11, 19)), self._joint, insert("hundert"), rest)
        return one_of(hundreds, self.cardinal(one_of(between(1000, 1099), between(2000, 2099))))


NUMERALS = Numerals(insert(""), insert(""))


def fraction(numerals: Numerals) -> Fst:
    """3/4 is drei Viertel."""
    top = one_of(cross("1", "ein"), numerals.cardinal(without(integer(3), "1")))
    parts = seq(numerals.ordinal(without(one_of(integer(3), "1000"), "1", "2")), insert("el"))
    return one_of(
        mapping({"1/2": "ein halb"}),
        seq(top, cross("/", " "), parts),
        seq(numerals.cardinal(without(integer(2), "1")), cross("/2", " halbe")),
    )


def _cardinals(language: Language, form: Features) -> Namer:
    """Before a noun, 1 is the article."""
    if form.get("count") != "one":
        return NUMERALS.cardinal
    article = next(row for row in TABLES.rows("articles") if row["gender"] == form["gender"])[form["case"]]
    return lambda written: written @ cross("1", article)


GERMAN = Language(
    "German",
    TABLES,
    Alphabet("abcdefghijklmnopqrstuvwxyzäöüß", "aeiouyäöü"),
    _cardinals,
    ordinal=lambda language, form: NUMERALS.ordinal,
    features={"case": "nominative accusative dative genitive", "gender": "n m f"},
    pattern_features={"determiner": "takes-en der takes-e takes-gender after-dative after-accusative none"},
    machines={"year": lambda form: NUMERALS.year, "fraction": fraction(NUMERALS)},
    point=",",
    separators=". '’",
    legacy_encoding="cp1252",
)
