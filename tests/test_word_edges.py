"""Grammars and text steps agree on where a word ends."""

import pytest

import textnorm
from textnorm.core.words import is_whole_word

INSIDE = ["o", "ạ", "ж", "क", "ि", "\u0301", "한", "𐐨"]
EDGES = [" ", "’", "—", "×", "º", "中", "ก", "😀", "\ufe0f"]


@pytest.mark.parametrize("beside", INSIDE + EDGES)
def test_a_unit_is_read_only_where_its_word_ends(beside):
    assert is_whole_word(f"g{beside}", 0, 1) == is_whole_word(f"{beside}g", 1, 2) == (beside in EDGES)
    for lang, unit in ("en", "grams"), ("de", "Gramm"), ("lt", "gramai"), ("th", "กรัม"):
        assert (unit in textnorm.normalize(f"5 g{beside}", lang)) == (beside in EDGES)


@pytest.mark.parametrize("beside", INSIDE + EDGES)
def test_an_abbreviation_is_read_only_where_its_word_starts(beside):
    assert ("pavyzdžiui" in textnorm.normalize(f"{beside}pvz. taip", "lt")) == (beside in EDGES)


@pytest.mark.parametrize(("beside", "expected"), [("ạ", "fiạ"), ("中", "ﬁ中")])
def test_a_text_step_protects_an_entry_only_as_a_whole_word(beside, expected):
    assert textnorm.normalize(f"ﬁ{beside}", task="clean", options={"form": "NFKC"}, lexicon={"ﬁ": ""}) == expected
