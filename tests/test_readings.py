"""Candidates, word times, and Thai repetition."""

import json
import subprocess
import sys

import pytest

import textnorm
from tests import generated


def test_candidates_list_the_chosen_reading_first():
    (span,) = textnorm.load("en").candidates("born in 1984")
    assert (span.start, span.end, span.readings[0][:2]) == (8, 12, ("nineteen eighty four", 0))
    assert {"one thousand nine hundred eighty four", "one nine eight four"} <= {each[0] for each in span.readings}
    assert [each.cost for each in span.readings] == sorted(each.cost for each in span.readings)


@pytest.mark.parametrize("lang", ["lt", "en", "th"])
def test_candidates_cover_the_edits(lang):
    stage = textnorm.load(lang)
    for line in generated.lines(4, 500, lang):
        chosen = [(span.start, span.end, span.readings[0].replacement) for span in stage.candidates(line)]
        assert chosen == [(edit.start, edit.end, edit.replacement) for edit in stage.analyze(line).edits]


def test_explain_shows_candidates(run):
    record = json.loads(run("explain", "--lang", "en", "--candidates", "--json", "on 1/4").out)
    assert "one quarter" in [reading["replacement"] for reading in record["edits"][0]["readings"]]


def test_times_follow_merged_and_divided_words():
    words = [("only", 0, 1), ("twenty", 1, 2), {"word": " five!", "start": 2, "end": 3}]
    assert textnorm.load("en", "written").timed(words) == [("only", 0, 1), ("25!", 1, 3)]
    assert textnorm.load("en").timed([("a", 0, 1), ("25", 1, 2)]) == [("a", 0, 1), ("twenty", 1, 1.6), ("five", 1.6, 2)]
    with pytest.raises(textnorm.TextnormError, match="word 2"):
        textnorm.load("en").timed([("a", 0, 1), "b"])


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("มุขตลกๆ", "มุขตลก ตลก"),
        ("ตอนเช้าๆ", "ตอนเช้า เช้า"),
        ("เก่งๆ", "เก่ง เก่ง"),
        ("เขาเป็นคนดีๆ", "เขาเป็นคนดี ดี"),
        ("มีเด็ก ๆ 2 คน", "มีเด็ก เด็ก สอง คน"),
        ("ๆ", "ๆ"),
    ],
)
def test_mai_yamok_repeats_one_word(written, spoken):
    pytest.importorskip("pythainlp")
    assert textnorm.normalize(written, "th") == spoken
    assert "ๆ" in textnorm.normalize(written, "th", skip="repetition")


def test_without_the_segmenter_the_mark_stays_and_one_line_says_why():
    hidden = "import sys; sys.modules['pythainlp'] = None; from textnorm.cli import main; main()"
    command = [sys.executable, "-c", hidden, "normalize", "--lang", "th"]
    done = subprocess.run(command, input="เก่งๆ 1\nดีๆ\n", capture_output=True, encoding="utf-8")
    assert done.stdout == "เก่งๆ หนึ่ง\nดีๆ\n"
    assert done.stderr.count("\n") == done.stderr.count("[thai]") == 1


def test_a_reading_whose_context_does_not_hold_costs_far_more():
    assert max(reading.cost for reading in textnorm.load("lt").candidates("per 3 dienas")[0].readings) >= 100_000
