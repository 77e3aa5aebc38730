"""Stages that guess say how sure they are, and leave what is less sure than the user asks."""

import json
import random

import pytest

import textnorm
from tests.conftest import SAMPLES
from textnorm import TextnormError
from textnorm.training.calibrating import Trial, calibration_of

GUESSING = [
    ({"lang": "en", "task": "historical"}, "I haue it"),
    ({"model": SAMPLES / "model.v1"}, "a bbalu"),
    ({"model": SAMPLES / "model.v2"}, "a bbalu"),
    ({"lang": "ckb", "task": "orthography"}, "سةرؤكي حكومةتي ولاتةكة"),
    ({"lang": "en", "task": "capitals"}, "We met in london"),
]


@pytest.fixture(autouse=True)
def _words():
    pytest.importorskip("wordfreq")


@pytest.mark.parametrize(("settings", "text"), GUESSING)
def test_the_option_is_the_least_confidence(settings, text):
    confidences = textnorm.load(**settings).analyze(text).confidences
    assert 0.5 < min(confidences) <= max(confidences) < 1
    assert textnorm.load(**settings, options={"confidence": min(confidences)})(text) == textnorm.load(**settings)(text)
    assert textnorm.load(**settings, options={"confidence": 1})(text) == text
    with pytest.raises(TextnormError, match="from 0 to 1"):
        textnorm.load(**settings, options={"confidence": "90"})


@pytest.mark.parametrize(
    "settings",
    [{}, {"markup": "html"}, {"markup": "html", "strip_markup": True}, {"lexicon": [["i+t", "", "pattern"]]}],
    ids=str,
)
def test_confidence_stays_with_its_edit(settings):
    stage = textnorm.load("en", "historical", **settings)
    edits = stage.analyze("<p>So ſay, I <b>haue</b> it</p>").to_dict()["edits"]
    assert [edit["replacement"] for edit in edits if "confidence" in edit] == ["have"]


def test_json_shows_it_only_for_guesses(run):
    done = run("normalize", "--lang", "en", "--task", "historical", "--json", stdin="ſo haue\n")
    assert [0 < edit.get("confidence", 0) < 1 for edit in json.loads(done.out)["edits"]] == [False, True]
    assert "unknown option" in run("normalize", "--lang", "en", "--option", "confidence=1", status=2).err


def test_modern_neighbours_make_a_change_less_sure():
    stage = textnorm.load("de", "historical", options={"confidence": 0})
    old, modern = (stage.analyze(f"{words * 5}Theil").confidences[-1] for words in ("vnd auff ", "und auf "))
    assert modern < old - 0.2


def test_calibration_gives_the_share_that_is_right():
    rng = random.Random(0)
    shares = {(0.99, False): 0.9, (0.99, True): 0.75, (0.9, False): 0.75, (0.9, True): 0.5}
    calibration = calibration_of([Trial(*key, int(rng.random() < shares[key])) for key in [*shares] * 2000])
    assert {key: calibration(*key) for key in shares} == pytest.approx(shares, abs=0.03)
