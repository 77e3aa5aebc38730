"""Where sentences start and end, in Latin letters."""

from textnorm.fst.build import Context, Fst, maybe, one_of, repeat, seq, without

from .latin import CLOSING_QUOTE, GAP, LINE_EDGE, OPENING, WORD_END, WORD_START, Alphabet


def sentence_start(alphabet: Alphabet, *abbreviations: Fst) -> Context:
    opening = seq(repeat(one_of(" ", "\t"), 0), maybe("-", GAP), repeat(one_of(OPENING, "\ufeff"), 0), maybe(" "))
    stop = seq(one_of(list(".!?…")), repeat(one_of(CLOSING_QUOTE, ")"), 0), " ")
    # An initial or an abbreviation that we do not know: one letter, or no vowel.
    unknown = seq(one_of(alphabet.letter, seq(maybe(alphabet.letter), repeat(alphabet.consonant))), ".")
    shortened = seq(WORD_START, one_of(unknown, *abbreviations), " ")
    return Context(seq(one_of(LINE_EDGE, stop), opening), unless=seq(shortened, opening))


def sentence_end_cue(first_words: Fst) -> Fst:
    """`first_words` have a capital only where they open a sentence."""
    opener = seq(GAP, maybe(OPENING), first_words, without(WORD_END, "."))
    return seq(maybe(CLOSING_QUOTE), one_of(seq(repeat(one_of(" ", "\r"), 0), one_of(LINE_EDGE, "\t")), opener))
