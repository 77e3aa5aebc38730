"""Number names from a language's words for each group of digits."""

from collections.abc import Sequence

from textnorm.fst.build.builders import ANY_BYTE, DIGIT, Fst, delete, insert, repeat, seq

_PADDED = seq(repeat(insert("0"), 0), repeat(DIGIT))
_WITHOUT_FIRST_SPACE = seq(delete(" "), repeat(ANY_BYTE)).arcsort("ilabel")


def number_names(groups: Sequence[Fst], digits: Fst, *, spaced: bool = True) -> Fst:
    """Names the numbers that `digits` writes.

    Args:
        groups: For each group of digits, highest first, a machine that reads all its digits, leading zeros too.
        digits: Reads a number as people write it, and writes bare digits.
        spaced: Whether each word in `groups` starts with a space, which the first word must lose.
    """
    names = (digits @ _PADDED).optimize() @ seq(*groups).optimize()
    return (names @ _WITHOUT_FIRST_SPACE if spaced else names).optimize()
