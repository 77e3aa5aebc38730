"""Web and e-mail addresses in the written task."""

from collections.abc import Iterator
from dataclasses import replace

from textnorm.fst.build import (
    DIGIT,
    Context,
    Fst,
    Rule,
    cross,
    delete,
    inputs,
    join,
    mapping,
    maybe,
    one_of,
    repeat,
    seq,
    without,
)
from textnorm.fst.build.builders import ANY_BYTE
from textnorm.grammar.costs import CERTAIN
from textnorm.grammar.edges import END, START, WORD_END
from textnorm.grammar.features import Features
from textnorm.grammar.language import Language
from textnorm.grammar.tables import SHARED


def address_rules(language: Language, digit: Fst) -> Iterator[Rule]:
    """In "look at example dot com", only the host is an address."""
    letter = language.alphabet.lower
    rows = [row for row in language.tables.rows("symbols") if row["where"] in ("address", "heard in an address")]
    signs = {row["reading"].lower(): row["symbol"] for row in rows}

    def sign(*wanted: str) -> Fst:
        return mapping((f" {name} ", each) for name, each in signs.items() if each in wanted)

    word = without(language.alphabet.word, letter, one_of(list(signs)), inputs(digit))
    spelled = join(
        one_of(letter, digit @ without(repeat(DIGIT), "0"), cross(language.numerals(Features())[0][0], "0")),
        delete(" "),
    )
    letter_name = one_of(language.tables.listed("heard", "w"))
    www = cross(seq(letter_name, " ", letter_name, " ", letter_name), "www")
    run = one_of(word, spelled, www)
    ending = one_of(SHARED.listed("addresses", "top-level domain"), language.tables.listed("words", "domain")) @ repeat(
        letter
    )
    known = seq(sign("."), one_of(word, spelled) @ ending)
    host = seq(join(run, sign(".", "-")), known, maybe(sign("."), run @ repeat(letter, 2, 2)))
    scheme = seq(
        run @ one_of("http", "https"),
        sign(":"),
        mapping((f"{name} {name} ", "//") for name, each in signs.items() if each == "/"),
    )
    path = repeat(seq(sign("/"), join(run, sign(".", "-", "_"))), 0)
    web = Rule("electronic", "web", [maybe(scheme), host, path], before=START, after=END, cost=CERTAIN)
    if words := language.tables.listed("heard", "unsure domain"):
        # In "sur le point de partir", the ending is a word. Such an address needs www, or must end its phrase.
        anything, dot = repeat(ANY_BYTE, 0), inputs(sign("."))
        unsure = without(seq(anything, dot, one_of(words)), seq(anything, inputs(run @ "www"), dot, anything))
        yield replace(web, only=without(anything, unsure))
        common = seq(one_of(language.tables.listed("words", "opener", "stop")), dot, anything)
        yield replace(web, only=without(unsure, common), after=Context(without(WORD_END, " ", "'")))
    else:
        yield web
    sure = one_of(seq(run, repeat(seq(sign(".", "-", "_"), run))), spelled)
    mail_host = seq(mapping((name, name.replace(" ", "")) for name in SHARED.listed("addresses", "mail host")), known)
    for mailbox, where in (sure, one_of(host, mail_host)), (word, mail_host):
        yield Rule("electronic", "e-mail", [mailbox, sign("@"), where], before=START, after=END, cost=CERTAIN)
