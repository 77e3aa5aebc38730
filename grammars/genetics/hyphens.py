"""In a transcript, 120-150 can be a range or a base of an intron. These accept a change by what its hyphen may mean."""

from textnorm.fst.build import DIGIT, Fst, maybe, one_of, repeat, seq, without
from textnorm.fst.build.builders import ANY_BYTE

from .common import NUMBER

DASH = one_of("-", "–")
_ANY = repeat(ANY_BYTE, 0)
_SEVERAL_BASES = repeat(one_of(list("ACGT")), 2)


def _rising() -> Fst:
    """Two numbers whose second is the greater, as far as their lengths and their first digits show."""
    pairs = []
    for length in range(2, 10):
        compared = 2 if length < 4 else 1  # few offsets are longer, and each digit takes ten times the states
        rest = repeat(DIGIT, length - compared, length - compared)
        for lead in range(10 ** (compared - 1), 10**compared):
            greater = one_of(map(str, range(lead + (length == compared), 10 ** (compared + 1))))
            pairs.append(seq(str(lead), rest, DASH, greater, rest))
    return one_of(pairs)


_RISING = _rising()
_REMOVAL = seq(maybe(" "), one_of("del", "Del", "dup", "Dup"))
_INSERTION = seq(maybe(" "), one_of("ins", "Ins"), _ANY)
_SIZE = one_of(_SEVERAL_BASES, seq(without(NUMBER, "1"), maybe(maybe(one_of(" ", "-")), one_of("bp", "nt"))))

MAY_BE_RANGE = seq(_RISING, without(ANY_BYTE, DIGIT), _ANY).optimize()
# One base cannot lose several, and nothing is inserted into it.
NEEDS_RANGE = seq(
    _RISING,
    one_of(
        seq(_REMOVAL, maybe(" "), maybe("("), _SIZE, maybe(one_of(")", _INSERTION))),
        _INSERTION,
        seq(maybe(" "), _SEVERAL_BASES, maybe(" "), one_of(list("-=>→⟶&")), _ANY),
    ),
).optimize()
# With no prefix to vouch for the notation, 120-150del is as likely the one as the other.
_ADDED = seq(maybe(" "), one_of("ins", "Ins"), maybe(" "), one_of(repeat(one_of(list("ACGT"))), NUMBER))
IN_DOUBT = seq(_RISING, _REMOVAL, maybe(_ADDED)).optimize()
