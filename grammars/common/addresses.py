"""Web and e-mail addresses. A language gives the names of the signs, and how to read letters and digits."""

from collections.abc import Mapping
from pathlib import Path

from textnorm.fst.build import DIGIT, Fst, insert, join, mapping, maybe, one_of, read_table, repeat, seq

TOP_LEVEL_DOMAINS = [row["domain"] for row in read_table(Path(__file__).parent / "top_level_domains.tsv")]


def address_shapes(letter: Fst) -> dict[str, Fst]:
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


def address_reader(letters: Fst, number: Fst, signs: Mapping[str, str]) -> Fst:
    """Reads each whole run of letters or digits, and each sign, with spaces between."""
    space = insert(" ")
    sign = mapping(signs)
    runs = one_of(
        seq(letters, repeat(seq(space, number, space, letters), 0), maybe(space, number)),
        seq(number, repeat(seq(space, letters, space, number), 0), maybe(space, letters)),
    )
    signs_between = seq(space, join(sign, space))
    return seq(runs, repeat(seq(signs_between, space, runs), 0), maybe(signs_between)).optimize()
