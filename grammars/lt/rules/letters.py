"""Runs of capitals: spelled where they cannot be said, and otherwise left alone."""

from collections.abc import Iterator

from textnorm.fst.build import Context, Fst, Rule, insert, join, mapping, maybe, one_of, repeat, seq, without

from ...common.capitals import sayable
from ...common.latin import WORD_END, WORD_START
from ...common.tiers import LAST_RESORT
from ..writing import ALPHABET, TABLES, UPPER, VOWELS, WORD, table

_VOWEL = one_of(list(VOWELS))
_CONSONANT = ALPHABET.consonant
SPELLED = join(mapping((row["letter"], row["name"]) for row in table("letters")), insert("-"))

# Standing alone, these keep a capital: their names would be taken for the abbreviations a., e., į. and el.
KEPT_LETTERS = "AEĮL"


def _sayable() -> Fst:
    """Lower-case words whose first and last consonants can stand together in Lithuanian or in English."""
    hiss, stop, glide = (one_of(list(letters)) for letters in ("sšzž", "pbtdkgcčf", "lrvjwh"))
    onset = one_of(
        maybe(_CONSONANT),
        seq(maybe(hiss), without(seq(stop, glide), "tl", "dl", "cv", "fv", "fj", "dh", "bh", "fh", "pv", "bv")),
        seq(hiss, one_of("p", "t", "k", "c", "č", "m", "n", "l", "v", "w", "h", "r", "q", "d")),
        one_of("dž", "dz", "kn", "gn", "ps", "vl", "vr", "wh", "chr", "sch", "thr", "mj", "chl"),
    )
    sonorant = one_of(list("lmnrvjw"))
    coda = one_of(
        seq(maybe(sonorant), maybe(_CONSONANT), maybe("s")),
        seq(
            maybe(sonorant),
            one_of(
                "st", "št", "kt", "pt", "ct", "ft", "sk", "šk", "ck", "ch", "sh", "th", "ll", "ght", "kšt", "tt", "ff"
            ),
        ),
    )
    # Of three letters, a word has its vowel in the middle or its consonant there.
    diphthong = one_of("ai", "au", "ei", "ie", "uo", "ui", "ia", "ay", "ey", "oy", "ou", "ee", "oo")
    short = one_of(seq(_CONSONANT, _VOWEL, _CONSONANT), seq(_VOWEL, _CONSONANT, _VOWEL), seq(_CONSONANT, diphthong))
    # Spelled at the start of a sentence, IA would be I-a, the way to write "first".
    short = one_of(short, seq("i", without(_VOWEL, "i")))
    return sayable(ALPHABET, TABLES, onset, coda, short)


SAYABLE = _sayable()
UNSAYABLE = without(WORD, SAYABLE)
_CAPITALS = repeat(UPPER) @ ALPHABET.to_lower
SPELLED_CAPITALS = (_CAPITALS @ UNSAYABLE @ SPELLED).optimize()
SAYABLE_CAPITALS = (_CAPITALS @ SAYABLE).project("input").optimize()


def rules() -> Iterator[Rule]:
    start, end = Context(WORD_START), Context(WORD_END)
    yield Rule("letters", "spelled", repeat(UPPER, 2) @ SPELLED_CAPITALS, before=start, after=end, cost=LAST_RESORT)
    lower_case = one_of("www", "http", "https", "ftp", "pdf", "sms", "html") @ SPELLED
    yield Rule("letters", "spelled", lower_case, before=start, after=end, cost=LAST_RESORT)
