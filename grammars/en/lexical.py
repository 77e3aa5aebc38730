"""English from social media in standard spelling."""

from collections.abc import Iterator
from itertools import groupby

from textnorm.fst.build import (
    DIGIT,
    Context,
    Fst,
    Grammar,
    Rule,
    cross,
    delete,
    mapping,
    maybe,
    one_of,
    repeat,
    seq,
    without,
)
from textnorm.fst.build.builders import ANY_BYTE
from textnorm.grammar.alphabet import BASIC_LATIN
from textnorm.grammar.edges import LINE_EDGE, WORD_END, WORD_START, after, before

from .. import non_words
from .language import AMERICAN

_JOINED_ON_LEFT = one_of(non_words.IN_CODE, "_", seq(one_of(BASIC_LATIN.letter, DIGIT), maybe(one_of(list("'’.-/&")))))
_JOINED_ON_RIGHT = one_of(non_words.BEFORE_CODE, DIGIT, "_", seq(one_of(list("'’.-/&([")), BASIC_LATIN.letter))
_START, _END = Context(WORD_START, unless=_JOINED_ON_LEFT), Context(WORD_END, unless=_JOINED_ON_RIGHT)
_OPERATOR = one_of(list("=+*/^<>×≤≥≠"), "==", "!=", "<=", ">=")
_DOUBLED = "eolsftprmnc"  # letters that are often double inside a word


def _listed(role: str) -> list[str]:
    return AMERICAN.tables.listed("lexical", role)


def _titled_too(words: list[str]) -> Fst:
    return one_of(words, map(str.capitalize, words))


def _good_words() -> Iterator[Rule]:
    """Keeps a short form where it is a word, a name or a symbol of its own."""

    def kept(words: Fst | str, left: Context = _START, right: Context = _END) -> Rule:
        return Rule("short", "good word", words, before=left, after=right, keep=True)

    nouns = one_of(_listed("also a noun"))
    yield kept(without(nouns, "dis", "wat"), left=Context(after(_titled_too(_listed("determiner")))))
    yield kept(one_of("dis", "wat", "jus"), left=Context(after(one_of("a", "the", "au"))))
    yield kept("wont", right=Context(before("to")))
    yield kept(
        _titled_too(["yea"]), right=Context(before(one_of("or", "and"), " nay"), before(one_of("vote", "votes")))
    )
    cue = before(one_of(_listed("after bout"), repeat(DIGIT)))
    yield kept(_titled_too(["bout"]), right=Context(WORD_END, unless=cue))
    yield kept("bout", left=Context(after(_titled_too(_listed("determiner")))))
    yield kept("bc", left=Context(seq(DIGIT, " ")))
    yield kept("def", right=Context(seq(" ", repeat(one_of(BASIC_LATIN.letter, DIGIT, "_")), "(")))

    names = one_of(_listed("also a name"))
    yield kept(one_of(_listed("only a name")))
    yield kept(without(names, "Im", "Ive"), left=Context(seq(one_of(BASIC_LATIN.letter, DIGIT), " ")))
    capitalized = seq(BASIC_LATIN.upper, repeat(BASIC_LATIN.lower))
    yield kept(without(names, "Im", "Ive"), right=Context(seq(" ", BASIC_LATIN.upper, BASIC_LATIN.lower)))
    yield kept(names, left=Context(after(capitalized), unless=seq(LINE_EDGE, capitalized, " ")))

    # A letter is a word only between spaces, or at the edge of a sentence.
    letter = one_of(list("urn"))
    symbol = after(_titled_too(_listed("before a symbol")))
    yield kept(
        letter,
        left=Context(symbol, seq(without(_OPERATOR, ">"), " "), " > ", one_of(without(_OPERATOR, ">"), list("-[{|"))),
    )
    yield kept(
        letter,
        right=Context(
            seq(maybe(" "), without(_OPERATOR, "<", "/")),
            one_of(" < ", " / ", "/"),
            one_of(list("([]}|²³")),
            seq(maybe(" "), "-", maybe(" "), DIGIT),
        ),
    )
    for opening, closing in "()", "''", '""', "‘’", "“”":
        yield kept(letter, left=Context(opening), right=Context(closing))
    yield kept("n", right=Context(one_of(list(".,;:)")), LINE_EDGE, before(one_of("is", "times", "items", "elements"))))


def _cased(pairs: dict[str, str]) -> Fst:
    """A lone capital is a name, as in vitamin U, and so are two or three, as in the US."""
    titled = {old.capitalize(): new[0].upper() + new[1:] for old, new in pairs.items() if len(old) > 1}
    shouted = {old.upper(): new.upper() for old, new in pairs.items() if len(old) > 3}
    return mapping(shouted | titled | pairs)


def grammar() -> Grammar:
    short = dict(pair.split("=") for pair in _listed("short"))
    lost = {word.replace("'", ""): word for word in _listed("apostrophe")}
    clipped = {word[:-1]: word for word in _listed("ing")}
    rules = [
        Rule(kind, kind, _cased(pairs), before=_START, after=_END)
        for kind, pairs in (("short", short), ("apostrophe", lost), ("clipped", clipped))
    ]
    rules = [*non_words.rules("short"), *_good_words(), *rules, *_lengthened(short)]
    return Grammar("English", rules, spaced=False, legacy_encoding=AMERICAN.legacy_encoding)


def _lengthened(short: dict[str, str]) -> Iterator[Rule]:
    stretched = seq(
        repeat(ANY_BYTE, 0),
        one_of(letter * 3 for letter in [*BASIC_LATIN.letters, *BASIC_LATIN.capitals]),
        repeat(ANY_BYTE, 0),
    )
    known = {word: short.get(word, word) for word in _listed("lengthened")}
    known |= {old.capitalize(): new.capitalize() for old, new in known.items()} | {
        old.upper(): new.upper() for old, new in known.items()
    }

    def drawn_out(word: str) -> Fst:
        runs = (
            seq(repeat(letter, len(list(run))), *([repeat(letter.lower(), 0)] if letter.isupper() else []))
            for letter, run in groupby(word)
        )
        return seq(*runs)

    words = one_of(cross(drawn_out(old), new) for old, new in known.items() if not (len(old) == 1 and old.isupper()))
    yield Rule("lengthening", "word", words, only=stretched, before=_START, after=_END)
    # In any other word, a run keeps two letters where that is usual. www and iii stay.
    # Letters beside a digit are a code, such as a hash.
    letters = repeat(BASIC_LATIN.letter, 0)
    numeral = seq(WORD_START, one_of("v", "x", "xv", "xx", "w", "i"))
    inside = Context(BASIC_LATIN.letter, unless=one_of(non_words.IN_CODE, numeral, seq(DIGIT, letters)))
    code = one_of(non_words.BEFORE_CODE, seq(letters, DIGIT))
    twice = one_of(seq(letter * 2, delete(repeat(letter))) for letter in _DOUBLED)
    once = one_of(seq(letter, delete(repeat(letter, 2))) for letter in BASIC_LATIN.letters)
    yield Rule("lengthening", "inside", twice, before=inside, after=Context(BASIC_LATIN.letter, unless=code), cost=1)
    yield Rule(
        "lengthening",
        "end",
        one_of(twice) @ one_of("ll", "ss", "ff"),
        before=inside,
        after=Context(unless=code),
        cost=1,
    )
    yield Rule("lengthening", "run", once, before=inside, after=Context(unless=code), cost=2)
