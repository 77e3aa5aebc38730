"""What holds for any input."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import textnorm
from tests import generated
from textnorm import catalog

ANY_TEXT = st.text(st.characters(exclude_categories=())) | st.text("0123456789 .,:-/IVXm€%\n\r")
LINES = list(generated.lines(seed=1, count=30_000))
SPOKEN = [lang for lang, task in catalog.tables(plugins=False) if task == "spoken"]
# Known failures: where abbreviations, currencies or addresses run together, a second pass reads one more of them.
MOST_UNSETTLED = {"lt": 0, "en": 1, "en-GB": 2, "de": 3, "th": 1, "es": 21, "pt": 11}


@pytest.fixture(scope="module", params=SPOKEN)
def spoken(request):
    return textnorm.load(request.param)


def check(stage, source):
    text = checked_edits(stage, source)
    assert not any(map(str.isdigit, text)), source
    assert stage(text) == text, source


def checked_edits(stage, source):
    analysis = stage.analyze(source)
    text = analysis.text
    assert stage(source) == text
    assert [c for c in text if c in "\r\n"] == [c for c in source if c in "\r\n"]
    source_end = output_end = 0
    for edit in analysis.edits:
        assert source[source_end : edit.start] == text[output_end : edit.output_start]
        assert source[edit.start : edit.end] == edit.original != edit.replacement
        assert text[edit.output_start : edit.output_end] == edit.replacement
        source_end, output_end = edit.end, edit.output_end
    assert source[source_end:] == text[output_end:]
    return text


@given(ANY_TEXT)
@settings(max_examples=500)
def test_any_text(spoken, source):
    check(spoken, source)


def test_text_dense_in_numbers_and_abbreviations(spoken):
    lines = list(generated.lines(1, 20_000, spoken.settings["lang"]))
    texts = [checked_edits(spoken, line) for line in lines]
    assert [text for text in texts if any(map(str.isdigit, text))] == []
    unsettled = [line for line, text in zip(lines, texts, strict=True) if spoken(text) != text]
    assert len(unsettled) <= MOST_UNSETTLED.get(spoken.settings["lang"], 10), unsettled


@pytest.mark.parametrize("lang", SPOKEN)
def test_text_dense_in_number_words(lang):
    written = textnorm.load(lang, "written")
    for line in textnorm.load(lang).batch(generated.lines(2, 5000, lang, "written")):
        checked_edits(written, line)


@pytest.mark.parametrize(
    "piece", ["9", "1 ", "1,", "1.", "0-", "a.lt/", "AB", "I", "a@", "2013-01-04 ", "\u0301", "š1"]
)
def test_runs_longer_than_any_match(spoken, piece):
    check(spoken, piece * 700)


def test_every_digit_of_a_long_run_is_spoken(lt):
    names = "nulis vienas du trys keturi penki šeši septyni aštuoni devyni".split()
    digits = random.Random(2).choices(range(10), k=40)
    assert lt("".join(map(str, digits))).lower().split() == [names[digit] for digit in digits]


@pytest.mark.parametrize("threads", [1, 2, 8])
@pytest.mark.parametrize("size", [1, 7, 5000, 30_000])
def test_batch_size_and_threads_change_nothing(lt, size, threads):
    results = [
        text for start in range(0, len(LINES), size) for text in lt.batch(LINES[start : start + size], threads=threads)
    ]
    assert results == [lt(line) for line in LINES]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_lines_do_not_affect_each_other(spoken, ending):
    lines = list(generated.lines(1, 5000, spoken.settings["lang"]))
    assert spoken(ending.join(lines)) == ending.join(spoken.batch(lines))


def test_a_digit_is_left_only_in_a_skipped_class(lt):
    for line in LINES[:3000]:
        if not any(edit.kind == "date" for edit in lt.analyze(line).edits):
            assert textnorm.normalize(line, "lt", skip="date") == lt(line)


def test_a_decoder_that_fills_up_and_starts_afresh_gives_the_same():
    """Random words and numbers meet more states than a decoder keeps."""
    rng = random.Random(3)
    words = ["".join(rng.choices("etaoinshrdlu", k=rng.randint(1, 7))) for _ in range(3000)]
    mixed = generated.lines(4, 12_000, "en")
    lines = [f"{' '.join(rng.choices(words, k=4))} {line} {rng.choice(words)}" for line in mixed]
    expected = [text for at in range(0, len(lines), 300) for text in textnorm.load("en").batch(lines[at : at + 300])]
    assert textnorm.load("en").batch(lines * 2) == expected * 2
