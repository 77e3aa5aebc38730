"""Numbers that are joined to letters: the first half of a word, as in 37-letni, and typed endings, as in 5-ciu."""

from textnorm.fst.build import DIGIT, Fst, cross, delete, mapping, one_of, repeat, seq, text, unpacked, without
from textnorm.grammar.language import Language

_LONGEST_ENDING = 5
_ANY_DIGITS = repeat(DIGIT, 0)
# The numbers whose names end in the same word as each of these
_ALIKE = {
    **{value: one_of(str(value), seq(_ANY_DIGITS, without(DIGIT, "1"), str(value))) for value in range(1, 10)},
    **{value: seq(_ANY_DIGITS, str(value)) for value in (*range(10, 20), *range(20, 100, 10), *range(100, 1000, 100))},
}


def prefixes(language: Language, written: Fst) -> Fst:
    """Names numbers below a thousand, and round thousands, by the column `prefix` of ordinals.tsv."""
    words = {int(row["value"]): row["prefix"] for row in language.tables.rows("ordinals") if row["prefix"]}
    ones, tens, hundreds = (
        mapping((str(digit), words[digit * place]) for digit in range(1 + (place == 10), 10)) for place in (1, 10, 100)
    )
    last = one_of(ones, delete("0"))
    two = one_of(mapping((str(value), words[value]) for value in range(10, 20)), seq(tens, last))
    small = one_of(ones, two, seq(hundreds, one_of(two, seq(delete("0"), last))))
    thousands = seq(one_of(delete("1"), without(repeat(DIGIT), "1") @ small), cross("000", words[1000]))
    return (written @ one_of(small, thousands)).optimize()


def typed_endings(names: Fst) -> Fst:
    """Accepts a number, a hyphen, and the last letters of the name that `names` gives to that number."""
    found = []
    for value, numbers in _ALIKE.items():
        said = unpacked(text(str(value)) @ names).paths().ostrings()
        endings = [word[-size:] for word in said for size in range(1, min(len(word), _LONGEST_ENDING + 1))]
        found.append(seq(numbers, "-", one_of(endings)))
    return one_of(found)
