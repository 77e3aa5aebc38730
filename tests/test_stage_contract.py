"""What every stage must do. A new kind of stage joins STAGES."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import textnorm
from tests.conftest import SAMPLES

STAGES = [
    {"lang": "lt"},
    {"lang": "lt", "skip": "date", "lexicon": {"ES": "Europos Sąjunga"}, "options": {"ordinals": "pronominal"}},
    {"lang": "lt", "classes": []},
    {"grammar": SAMPLES / "counting.v1.tnfst"},
    {"lang": "th"},
    {"lang": "en", "task": "written", "options": {"smallest": "0"}},
    {"task": "clean", "options": {"case": "fold"}},
    {"lang": "hi", "task": "script"},
    {"lang": "en", "task": "scoring"},
    {"lang": "de", "task": "historical", "options": {"level": "glyphs"}},
    {"task": "variants"},
    {"model": SAMPLES / "model.v1", "lexicon": {"ES": ""}},
    {"lang": "ckb", "task": "orthography"},
    {"task": "terms", "vocabulary": SAMPLES / "vocabulary.tsv"},
    {"model": SAMPLES / "terms.v1", "options": {"mode": "text"}},
]
TEXTS = ["", " ", "ES 12 m. 3 aukšte", "dr. 2001 m.", "\ud800 1 \0", "nieko", "Bbalu ſ V600E", "tumour"]


@pytest.fixture(params=STAGES, ids=str)
def stage(request):
    return textnorm.load(**request.param)


def test_every_way_to_call_it_agrees(stage):
    expected = [stage(text) for text in TEXTS]
    assert stage.batch(iter(TEXTS)) == [stage.analyze(text).text for text in TEXTS] == expected
    assert stage.batch([]) == []


def test_lines_of_bytes_agree_with_the_general_way(stage):
    lines = b"ES 12 m.\r\n\n2 vieta\rdr. 1"
    (result, summary), (expected, general) = (
        stage.normalize_lines(lines),
        textnorm.TextStage.normalize_lines(stage, lines),
    )
    assert (result, summary.changed) == (expected, general.changed)
    # A chain counts each step's edits, and its analysis merges those that overlap.
    assert summary.edits == general.edits or len(stage._parts) > 1


def test_plain_settings_rebuild_it(stage):
    rebuilt = textnorm.load(**json.loads(json.dumps(stage.settings)))
    assert rebuilt.settings == stage.settings
    assert rebuilt.batch(TEXTS) == stage.batch(TEXTS)


def test_changing_its_settings_does_not_change_it(stage):
    before = json.dumps(stage.settings)
    for value in stage.settings.values():
        if not isinstance(value, str):
            value.clear()
    assert json.dumps(stage.settings) == before


def test_it_travels_to_worker_processes(stage):
    assert pickle.loads(pickle.dumps(stage)).batch(TEXTS) == stage.batch(TEXTS)


def test_threads_share_it(stage):
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(stage.analyze, TEXTS * 200)) == [stage.analyze(text) for text in TEXTS] * 200


@pytest.mark.parametrize("wrong", [None, 5, b"5"])
def test_it_takes_only_text(stage, wrong):
    for call in (stage, stage.analyze, lambda text: stage.batch([text])):
        with pytest.raises(TypeError, match="expected a str"):
            call(wrong)
    with pytest.raises(TypeError, match="list of texts"):
        stage.batch("one text")
