"""A small grammar that uses each feature of the table format. Its compiled form is the saved sample."""

import pynini

from textnorm.fst.build import Context, Grammar, Rule, cross, delete, insert, join, mapping, one_of, repeat, seq


def grammar():
    digit = mapping({"1": "one", "2": "two", "3": "three"})
    start = Context(" ", "\n")
    cheaper_whole = one_of(seq(pynini.accep("", weight=1), join(digit, insert(" "))), cross("12", "twelve"))
    rules = [
        Rule("number", "digits", cheaper_whole, cost=10),
        Rule("number", "first", cross("1", "first"), after=Context((1, " place"), unless=" places")),
        Rule("number", "dozen", cross("12", "a dozen"), when={"style": "dozens"}),
        Rule("number", "quoted", seq("'", repeat(one_of("1", "2", "3")), "'"), keep=True),
        Rule("measure", "metres", [digit, " ", cross("m", "mètres"), delete(".")], only=one_of("2 m.", "3 m.")),
        Rule("title", "doctor", cross("dr.", "doctor"), before=start),
    ]
    return Grammar(
        "Counting",
        rules,
        equivalents={" ": ["\u00a0"]},
        sentence_start=Context("\n"),
        sentence_end=Context("\n"),
        options={"style": ["plain", "dozens"]},
        legacy_encoding="cp850",
    )
