"""Web and e-mail addresses. A language gives the names of the signs, and how to read letters and digits."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from textnorm.fst.build import (
    DIGIT,
    Context,
    Fst,
    Rule,
    cross,
    inputs,
    insert,
    join,
    mapping,
    maybe,
    one_of,
    read_table,
    repeat,
    seq,
    without,
)

from .language import Language
from .latin import ANY_BYTE, ANY_LETTER, LINE_EDGE, NUMBER_END, START, WORD_END, WORD_START, Alphabet
from .tables import Tables
from .tiers import CERTAIN, LAST_RESORT

TOP_LEVEL_DOMAINS = [row["domain"] for row in read_table(Path(__file__).parent / "top_level_domains.tsv")]


def _shapes(letter: Fst) -> dict[str, Fst]:
    """Acceptors by name. Each ends in a letter, a digit or a slash, so no full stop is swallowed."""
    plain = one_of(letter, DIGIT)
    label = join(repeat(plain), "-")
    host = join(label, ".")
    known_host = seq(host, ".", one_of(TOP_LEVEL_DOMAINS, map(str.upper, TOP_LEVEL_DOMAINS)))
    inside_path = one_of(plain, list("./-_?=&%#+~:"))
    path = seq(maybe(":", repeat(DIGIT)), maybe("/", maybe(repeat(inside_path, 0), one_of(plain, "/"))))
    start = one_of(seq(one_of("http", "https", "ftp"), "://"), "www.", "WWW.")
    mailbox = join(repeat(plain), repeat(one_of(list("._-+"))))
    return {
        "web": seq(one_of(seq(start, host), known_host), path).optimize(),
        "e-mail": seq(mailbox, "@", label, ".", host).optimize(),
    }


def _reader(letters: Fst, number: Fst, signs: Mapping[str, str]) -> Fst:
    """Reads each whole run of letters or digits, and each sign, with spaces between."""
    space = insert(" ")
    sign = mapping(signs)
    runs = one_of(
        seq(letters, repeat(seq(space, number, space, letters), 0), maybe(space, number)),
        seq(number, repeat(seq(space, letters, space, number), 0), maybe(space, letters)),
    )
    signs_between = seq(space, join(sign, space))
    return seq(runs, repeat(seq(signs_between, space, runs), 0), maybe(signs_between)).optimize()


def address_signs(tables: Tables) -> dict[str, str]:
    return {row["symbol"]: row["reading"] for row in tables.rows("symbols") if row["where"] == "address"}


def address_rules(tables: Tables, alphabet: Alphabet, letters: Fst, number: Fst) -> Iterator[Rule]:
    """`letters` and `number` read a whole run of each."""
    signs = address_signs(tables)
    reader = _reader(letters.optimize(), number, signs)
    start, end = Context(WORD_START, unless=seq(ANY_LETTER, ".")), Context(NUMBER_END)
    for name, shape in _shapes(alphabet.letter).items():
        yield Rule("electronic", name, reader, only=shape, before=start, after=end, cost=CERTAIN)
    # The end of an address whose start is in another alphabet, or was a sign
    domain = [cross(".", f" {signs['.']} "), one_of(TOP_LEVEL_DOMAINS) @ reader]
    yield Rule("electronic", "domain", domain, before=Context(ANY_LETTER), after=Context(WORD_END), cost=LAST_RESORT)


def rules(language: Language, abbreviations: list[str]) -> Iterator[Rule]:
    """A piece that is also an abbreviation is spelled, or it would be expanded if the text were read again."""
    alphabet = language.alphabet
    short = [each.lower() for each in abbreviations if each.isalpha()]
    capital = mapping((each.lower(), each) for each in alphabet.capitals)
    no_vowel = repeat(alphabet.consonant @ inputs(capital))
    spelled = one_of(no_vowel, short, "eu", "uk", "io", "de", "edu", "ai", "au", "ca", "ie", "ac")
    letters = alphabet.to_lower @ one_of(spelled @ join(capital, insert(" ")), without(alphabet.word, spelled))
    yield from address_rules(language.tables, alphabet, letters, language.digit_by_digit)
    start = cross("www.", f"W W W {address_signs(language.tables)['.']} ")
    no_space = Context(without(ANY_BYTE, " ", LINE_EDGE))
    yield Rule("electronic", "start", start, before=START, after=no_space, cost=LAST_RESORT)
