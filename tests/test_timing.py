"""`timed` on words in the shapes that recognizers give them."""

from collections import namedtuple
from datetime import timedelta
from types import SimpleNamespace

import numpy as np
import pytest

import textnorm

WORDS = [("only", 0, 0.5), ("twenty", 0.5, 1), ("five!", 1.25, 2)]
TimesFirst = namedtuple("TimesFirst", "start end word probability")
OtherNames = namedtuple("OtherNames", "text begin stop")
SHAPES = {
    "attributes": lambda word, start, end: SimpleNamespace(word=f" {word}", start=start, end=end, probability=0.9),
    "times first": lambda word, start, end: TimesFirst(start, end, f" {word}", 0.9),
    "by position": OtherNames,
    "start_time": lambda word, start, end: SimpleNamespace(text=word, start_time=start, end_time=end),
    "timedelta": lambda word, start, end: SimpleNamespace(
        word=word, start_time=timedelta(seconds=start), end_time=timedelta(seconds=end)
    ),
    "numpy": lambda word, start, end: {"text": word, "start": np.float32(start), "end": np.float32(end)},
    "chunks": lambda word, start, end: {"text": f" {word}", "timestamp": (start, end)},
    "chunks from JSON": lambda word, start, end: {"text": f" {word}", "timestamp": [start, end]},
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_words(shape):
    words = (SHAPES[shape](*each) for each in WORDS)
    assert textnorm.load("en", "written").timed(words) == [("only", 0, 0.5), ("25!", 0.5, 2)]


def test_a_word_with_no_end_lasts_until_the_next():
    chunks = [{"text": " so", "timestamp": (0, None)}, {"text": " long", "timestamp": (1, None)}]
    assert textnorm.load("en").timed(chunks) == [("so", 0, 1), ("long", 1, 1)]


def test_a_number_that_whisper_cut_keeps_its_value():
    timed = textnorm.load("en").timed([(" 1", 0, 1), (",000", 1, 2), (".5", 2, 3), (" $5", 3, 4)])
    assert " ".join(each.word for each in timed) == "One thousand point five five dollars"
    assert (timed[3].end, timed[4].start) == (3, 3)


def test_words_with_no_leading_spaces_stay_apart():
    words = [("1", 0, 1), ("-5", 1, 2)]
    assert textnorm.load(task="clean").timed(words) == words


@pytest.mark.parametrize(
    "word",
    [
        "abc",
        None,
        {"text": "a"},
        {"text": "a", "timestamp": None},
        {"text": "a", "timestamp": (None, 1)},
        {"word": "a", "start": "0", "end": "1"},
        SimpleNamespace(word="a", start=0),
        SimpleNamespace(word=5, start=0, end=1),
    ],
)
def test_a_bad_word_is_named(word):
    with pytest.raises(textnorm.InputError, match=r"word 2 is .*start_time"):
        textnorm.load("en").timed([("a", 0, 1), word])
