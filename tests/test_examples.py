"""Runs every grammar's example files."""

import re
import unicodedata

import pytest

import textnorm
from tests.examples import ALL, PASSING, VALUES
from textnorm import catalog


def normalized(text, example):
    return textnorm.normalize(text, example.lang, example.task, options=example.options)


@pytest.mark.parametrize("example", PASSING, ids=str)
def test_example(example):
    assert normalized(example.source, example) == example.expected
    assert normalized(example.expected, example) == example.expected


@pytest.mark.xfail(reason="a known failure")
@pytest.mark.parametrize("example", [each for each in ALL if each not in PASSING], ids=str)
def test_known_failure(example):
    assert normalized(example.source, example) == example.expected


def test_every_grammar_has_examples_that_change_and_examples_that_do_not():
    found = {(each.lang, each.task, each.source == each.expected) for each in PASSING + VALUES}
    assert found == {(*table, stays) for table in catalog.tables(plugins=False) for stays in (False, True)}


@pytest.mark.parametrize(
    ("plain", "other"),
    [("", "NFD"), *((" ", space) for space in "\u00a0\u202f\u2009"), *(("-", dash) for dash in "‐‑‒–—―−")],
)
def test_other_encodings_read_like_the_plain_one(plain, other):
    def folded(text):
        return unicodedata.normalize("NFC", text).replace(other, plain).replace("–", "-")

    for example in (each for each in PASSING if each.task == "spoken"):
        # After a comma or a colon, an em dash is a pause and no minus sign.
        if other == "—" and re.search("[,:;]-", example.source):
            continue
        # After a small letter, a true minus sign is read as one.
        if other == "−" and re.search(r"[a-z]-\d", example.source):
            continue
        retyped = example.source.replace(plain, other) if plain else unicodedata.normalize(other, example.source)
        assert folded(normalized(retyped, example)) == folded(example.expected)
