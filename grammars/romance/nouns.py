"""The gender of any noun, from its ending and the exceptions in genders.tsv."""

from collections.abc import Iterator
from functools import cache

from textnorm.fst.build import Fst, one_of, repeat, seq, without
from textnorm.grammar import Alphabet, Features, Tables


def gendered_words(tables: Tables, alphabet: Alphabet, form: Features) -> Fst:
    """Accepts the words in lower case that would have this gender and number if they were nouns."""
    return _gendered(tables, alphabet, form.get("number", "sg"))[form.get("gender") == "f"]


@cache
def _gendered(tables: Tables, alphabet: Alphabet, number: str) -> tuple[Fst, Fst]:
    """Returns the masculine words and the feminine. A listed word counts first, and then the longest ending."""

    def listed(role: str) -> list[str]:
        words = tables.listed("genders", role)
        return words if number == "sg" else [plural for word in words for plural in _plurals(tables, word)]

    stem, feminine = repeat(alphabet.lower, 0), Fst()
    endings = listed("masculine ending"), listed("feminine ending")
    for size in sorted({len(ending) for each in endings for ending in each}):
        taken, added = (seq(stem, one_of(ending for ending in each if len(ending) == size)) for each in endings)
        feminine = one_of(without(feminine, taken), added)
    feminine = one_of(without(feminine, one_of(listed("masculine"))), listed("feminine"))
    plural = seq(alphabet.word, one_of(tables.listed("genders", "plural ending"))).optimize()
    words = (
        plural if number == "pl" else without(alphabet.word, seq(stem, one_of(tables.listed("genders", "no singular"))))
    )
    return without(words, feminine), (words @ feminine).optimize()


def _plurals(tables: Tables, word: str) -> Iterator[str]:
    """By the first rule that fits."""
    for old, new in (rule.split("=") for rule in tables.listed("genders", "plural")):
        if word.endswith(old):
            yield word.removesuffix(old) + new
            return
