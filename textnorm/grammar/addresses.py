"""Web and e-mail addresses in the written task."""

from collections.abc import Iterator

from textnorm.fst.build import (
    DIGIT,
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
from textnorm.grammar.costs import CERTAIN
from textnorm.grammar.edges import END, START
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
    run = one_of(word, spelled)
    ending = one_of(SHARED.listed("addresses", "top-level domain")) @ repeat(letter)
    known = seq(sign("."), one_of(word, spelled) @ ending)
    host = seq(join(run, sign(".", "-")), known, maybe(sign("."), run @ repeat(letter, 2, 2)))
    scheme = seq(
        run @ one_of("http", "https"),
        sign(":"),
        mapping((f"{name} {name} ", "//") for name, each in signs.items() if each == "/"),
    )
    yield Rule(
        "electronic",
        "web",
        [maybe(scheme), host, repeat(seq(sign("/"), join(run, sign(".", "-", "_"))), 0)],
        before=START,
        after=END,
        cost=CERTAIN,
    )
    sure = one_of(seq(run, repeat(seq(sign(".", "-", "_"), run))), spelled)
    mail_host = seq(mapping((name, name.replace(" ", "")) for name in SHARED.listed("addresses", "mail host")), known)
    for mailbox, where in (sure, one_of(host, mail_host)), (word, mail_host):
        yield Rule("electronic", "e-mail", [mailbox, sign("@"), where], before=START, after=END, cost=CERTAIN)
