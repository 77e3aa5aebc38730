"""Cleaning, scripts, scoring and graphemes on generated text, and through the command and Polars."""

import json
import random
import sys

import polars as pl
import pytest
import unicodedata2
from hypothesis import given
from hypothesis import strategies as st

import textnorm
from tests.test_properties import checked_edits
from textnorm import catalog
from textnorm.tasks.text.forms import COMPOSED_RANGES

BLOCKS = dict(zip("hi bn pa gu or ta te kn ml si".split(), range(0x900, 0xE00, 0x80), strict=True))
BLOCKS |= {"mr": 0x900, "as": 0x980, "syl": 0xA800}
INVISIBLE = "\u200b\u200c\u200d"


def jumbles(first, count):
    rng = random.Random(first)
    block = [chr(code) for code in range(first, first + (0x100 if first == 0x600 else 0x80))]
    marks = [each for each in block if unicodedata2.category(each)[0] == "M"] or block
    viramas = [each for each in marks if unicodedata2.combining(each) == 9] or marks
    for _ in range(count):
        yield "".join(rng.choice(rng.choice([block, block, marks, viramas, INVISIBLE + " a"])) for _ in range(8))


@pytest.mark.parametrize("level", ["appearance", "repair", "spelling"])
@pytest.mark.parametrize("lang", catalog.languages_by_task()["script"])
def test_any_jumble_settles_in_nfc(lang, level):
    stage = textnorm.load(lang, "script", options={"level": level})
    lines = list(jumbles(BLOCKS.get(lang, 0x600), 1500))
    once = stage.batch(lines)
    assert stage.batch(once) == once == [unicodedata2.normalize("NFC", line) for line in once]
    assert [checked_edits(stage, line) for line in lines[:200]] == once[:200]
    assert stage.normalize_lines("\n".join(lines).encode())[0].decode() == "\n".join(once)


@pytest.mark.parametrize("form", ["NFC", "NFD", "NFKC", "NFKD"])
def test_the_quick_check_misses_nothing(form):
    everything = [chr(code) for code in range(sys.maxunicode + 1)]
    changing = [each for each in everything if unicodedata2.normalize("NFKD", each) != each]
    pieces = [unicodedata2.normalize("NFD", each) for each in changing if not "가" < each < "힣"] + ["가", "각"]
    marks = [each for each in everything if unicodedata2.combining(each)]
    rng = random.Random(0)
    lines = ["".join(rng.choice(rng.choice([changing, pieces, marks, "aᅡᆨ"])) for _ in range(4)) for _ in range(20_000)]
    stage = textnorm.load(task="clean", classes="unicode", options={"form": form})
    expected = [unicodedata2.normalize(form, line) for line in lines]
    assert stage.batch(lines) == expected
    assert stage.normalize_lines("\n".join(lines).encode())[0].decode().split("\n") == expected
    composed = (
        each for each in changing if unicodedata2.normalize("NFC", each) == each != unicodedata2.normalize("NFD", each)
    )
    assert all("가" <= each <= "힣" or any(ord(each) in span for span in COMPOSED_RANGES) for each in composed)


@pytest.mark.parametrize("form", ["NFC", "NFD", "NFKC", "NFKD"])
def test_the_quick_check_skips_only_what_stays(form):
    runs = ("aąд"[code % 3] * (code % 41) for code in range(0xA0, 0x530))
    lines = [f"{run}{chr(code)}{mark}{'x' * 40}" for code, run in enumerate(runs, 0xA0) for mark in ("", "\u0306")]
    stage = textnorm.load(task="clean", classes="unicode", options={"form": form})
    assert stage.batch(lines) == [unicodedata2.normalize(form, line) for line in lines]


def test_a_long_run_of_marks():
    text = "a" + "\u0301\u0316" * 2000
    assert textnorm.normalize(text, task="clean") == unicodedata2.normalize("NFC", text)


@given(st.text(st.characters(exclude_categories=())) | st.text("a1 .,-'\0\n\r\u0301ß" + INVISIBLE))
def test_any_text(text):
    clean = textnorm.load(task="clean", options={"spaces": "squeeze", "case": "fold", "lookalikes": "repair"})
    cleaned = checked_edits(clean, text)
    assert clean(cleaned) == cleaned
    assert "\0" not in cleaned
    for lang in None, "en", "hi":
        checked_edits(textnorm.load(lang, "scoring"), text)
    assert "".join(each.text for each in textnorm.graphemes(text)) == text


def test_mojibake():
    pytest.importorskip("ftfy")
    (edit,) = (
        textnorm.load(task="clean", options={"mojibake": "repair"})
        .analyze("un café, s'il".encode().decode("cp1252"))
        .edits
    )
    assert (edit.original, edit.replacement) == ("Ã©", "é")


def test_a_lexicon_shields_from_every_step():
    assert textnorm.normalize("The C++ Way", task="scoring", lexicon={"C++": ""}) == "the C++ way"


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("தமிழ்", [("த", "", ""), ("ம", "ி", ""), ("ழ", "", "்")]),
        ("स्त्रीं", [("स्त्र", "ी", "ं")]),
        ("ब\u0921\u093cी", [("ब", "", ""), ("\u0921\u093c", "ी", "")]),
        ("িক", [("", "ি", ""), ("ক", "", "")]),
        ("ಕನ್ನ", [("ಕ", "", ""), ("ನ್ನ", "", "")]),
        ("ශ්\u200dරීක්ක", [("ශ්\u200dර", "ී", ""), ("ක", "", "්"), ("ක", "", "")]),
    ],
)
def test_graphemes(text, parts):
    assert textnorm.graphemes(text) == parts
    column = pl.DataFrame({"text": [text, None, ""]}).lazy().select(pl.col("text").textnorm.graphemes()).collect()
    first, *others = column["text"].to_list()
    assert ([tuple(each.values()) for each in first], others) == (parts, [None, []])


def test_the_commands(run):
    assert json.loads(run("graphemes", "--json", stdin="कि\n").out) == [{"root": "क", "vowel_sign": "ि", "marks": ""}]
    assert run("check", "--lang", "hi", stdin="ठीक \u095c\n").out == ""
    fault = json.loads(run("check", "--lang", "hi", "--json", stdin="ठीक\nयह िक\n", status=3).out)
    assert (fault["line"], fault["start"], fault["rule"]) == (2, 3, "a mark with no letter before it")
    assert "distinct" in run("normalize", "--lang", "gez", "--task", "homophones", status=2).err
    assert "Did you mean 'en'" in run("normalize", "--lang", "eng", "--task", "scoring", status=2).err
