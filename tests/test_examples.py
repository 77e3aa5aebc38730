"""Runs every grammar's example files."""

import unicodedata

import pytest

import textnorm
from tests.conftest import ROOT, read_rows


def examples(known_failures):
    for path in sorted(ROOT.glob("grammars/*/examples/*.tsv")):
        if (path.stem == "known_failures") == known_failures:
            for written, *spoken in read_rows(path)[1:]:
                yield pytest.param(
                    path.parent.parent.name, written, *(spoken or [written]), id=f"{path.stem}: {written}"
                )


@pytest.mark.parametrize(("lang", "written", "spoken"), list(examples(known_failures=False)))
def test_example(lang, written, spoken):
    assert textnorm.normalize(written, lang) == spoken
    assert textnorm.normalize(spoken, lang) == spoken


@pytest.mark.xfail(reason="a known failure")
@pytest.mark.parametrize(("lang", "written", "spoken"), list(examples(known_failures=True)))
def test_known_failure(lang, written, spoken):
    assert textnorm.normalize(written, lang) == spoken


@pytest.mark.parametrize(
    ("plain", "other"),
    [("", "NFD"), *((" ", space) for space in "\u00a0\u202f\u2009"), *(("-", dash) for dash in "‐‑‒–—―−")],
)
def test_other_encodings_read_like_the_plain_one(plain, other):
    def folded(text):
        return unicodedata.normalize("NFC", text).replace(other, plain).replace("–", "-")

    for example in examples(known_failures=False):
        lang, written, spoken = example.values
        retyped = written.replace(plain, other) if plain else unicodedata.normalize(other, written)
        assert folded(textnorm.normalize(retyped, lang)) == folded(spoken)
