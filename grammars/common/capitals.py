"""Runs of capitals: spelled where they cannot be said, and otherwise left alone. See capitals.tsv."""

from collections.abc import Iterator

from textnorm.fst.build import Context, Fst, Rule, delete, insert, join, maybe, one_of, repeat, seq, without

from .language import Language
from .latin import END, WORD_END, WORD_START, Alphabet
from .tables import Tables
from .tiers import LAST_RESORT


def sayable(alphabet: Alphabet, tables: Tables, onset: Fst, coda: Fst, short: Fst) -> Fst:
    """Lower-case words whose first and last consonants can stand together. `short` are those of up to three letters."""
    vowel, consonant, anything = one_of(list(alphabet.vowels)), alphabet.consonant, repeat(alphabet.lower, 0)
    long = without(seq(onset, vowel, maybe(anything, vowel), coda), repeat(alphabet.lower, 1, 3))
    # A long word with several vowels is a word, whatever its consonants.
    wordy = seq(anything, vowel, anything, consonant, vowel, anything) @ repeat(alphabet.lower, 7)
    word, spelled = (one_of(map(str.lower, tables.listed("capitals", role))) for role in ("word", "spelled"))
    return without(one_of(long, short, wordy, word), spelled)


def rules(language: Language) -> Iterator[Rule]:
    alphabet, tables = language.alphabet, language.tables
    vowel, consonant = one_of(list(alphabet.vowels)), alphabet.consonant
    onset, coda = (maybe(one_of(consonant, tables.listed("capitals", role))) for role in ("onset", "coda"))
    words = sayable(alphabet, tables, onset, seq(coda, maybe("s")), seq(consonant, vowel, consonant))
    unsayable = (repeat(alphabet.upper, 2) @ alphabet.to_lower @ without(alphabet.word, words)).project("input")
    spelled = join(alphabet.upper, insert(" "))
    # O'NEILL, WE'RE
    whole_word = Context(WORD_START, unless=seq(alphabet.upper, one_of("'", "’")))
    yield Rule("letters", "spelled", spelled, only=unsayable, before=whole_word, after=END, cost=LAST_RESORT)
    plural = [spelled, insert("'"), "s"]
    last = Context(WORD_END, unless=seq(".", maybe(" "), alphabet.lower, "."))
    yield Rule("letters", "plural", plural, only=seq(unsayable, "s"), before=whole_word, after=last, cost=LAST_RESORT)
    dotted = [join(alphabet.upper, seq(delete(maybe(".")), insert(" "))), delete(maybe("."))]
    run = one_of(alphabet.upper, unsayable)
    several = seq(run, repeat(seq(".", run)))
    initials = seq(alphabet.upper, repeat(seq(".", alphabet.upper)), ".")
    # In L K W.L and T.P H D, the dot parts two words that have been spelled.
    start = Context(WORD_START, unless=seq(WORD_START, without(alphabet.upper, "A", "I"), " "))
    end = Context(WORD_END, unless=seq(" ", alphabet.upper, WORD_END))
    yield Rule("letters", "dotted", dotted, only=initials, before=start, cost=LAST_RESORT)
    yield Rule("letters", "dotted", dotted, only=several, before=start, after=end, cost=LAST_RESORT)
