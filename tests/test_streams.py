"""Text that arrives in pieces."""

import asyncio
import subprocess
import sys

import pytest

import textnorm
from benchmarks.streams import held_words, tokens
from tests import generated
from tests.conftest import ROOT
from tests.documents import pieces, streamed
from tests.examples import ALL
from textnorm import catalog

SPOKEN = [lang for lang, task in catalog.tables(plugins=False) if task == "spoken"]


@pytest.mark.parametrize(("lang", "task"), [key for key in catalog.tables(plugins=False) if key[1] != "values"])
def test_any_cutting_gives_the_whole_text(lang, task):
    pytest.importorskip("wordfreq")
    lines = [each.source for each in ALL if (each.lang, each.task) == (lang, task)]
    if lang in SPOKEN:
        dense = list(generated.lines(7, 600, lang))
        lines += textnorm.load(lang).batch(dense) if task == "written" else dense
    stage = textnorm.load(lang, task)
    texts = [*lines, " ".join(lines), "\r\n".join(lines)]
    assert [text for seed, text in enumerate(texts) if streamed(stage, text, seed) != stage(text)] == []


@pytest.mark.parametrize("lang", SPOKEN)
def test_entries_of_a_lexicon_are_waited_for(lang):
    stage = textnorm.load(lang, lexicon={"5 m": "five em", "5 m.": "", "NATO 1": "x", "km": "kay"})
    texts = [f"{line} 5 m. NATO 12 NATO 1 5 km 5 m" for line in generated.lines(8, 300, lang)]
    assert [text for seed, text in enumerate(texts) if streamed(stage, text, seed) != stage(text)] == []


@pytest.mark.parametrize(
    "settings", [{}, {"markup": "markdown"}, {"markup": "markdown", "strip_markup": True}], ids=str
)
@pytest.mark.parametrize("lang", ["lt", "en", "de", "th", "pl", "ru", "lv"])
def test_news_is_held_back_by_a_few_words(corpora, lang, settings):
    lines = (corpora / f"text/ntrex/{lang}.txt").read_text(encoding="utf-8").splitlines()[:60]
    stage, text = textnorm.load(lang, **settings), "\n\n".join(lines)
    held = sorted(held_words(stage, text))
    assert held[len(held) // 2] <= 6
    stream = stage.stream()
    assert "".join(map(stream.feed, tokens(text))) + stream.flush() == stage(text)


def test_a_stream_waits_for_the_noun_and_starts_anew_after_a_flush(lt):
    stream = lt.stream()
    assert [stream.feed("Jis turi 2"), stream.flush()] == ["Jis turi ", "du"]
    assert stream.feed("2 knygas ir dar") + stream.flush() == "Dvi knygas ir dar"


@pytest.mark.parametrize(
    ("lang", "settings", "sentences"),
    [
        (
            "en",
            {"task": "clean"},
            ["Dr. Smith paid 3.50 dollars, e.g. Monday.", "J. Lee asked “why?”", "Yahoo! is old."],
        ),
        ("de", {"task": "clean"}, ["Am 3. Mai kam z. B. Otto.", "Er zählte bis 42.", "Dann ging er."]),
        ("lt", {"task": "clean"}, ["Atėjo prof. Jonaitis.", "Gyvena Gedimino pr. 9 name, o P. Ona su Ch. B. Ford ne."]),
        (None, {"task": "clean"}, ["Sr. Gómez vino el 3. Luego salió.", "你好。", "再见。"]),
        ("en", {"skip": "abbreviation"}, ["Mr. Lee came.", "He left."]),
    ],
)
def test_sentences_are_not_cut_at_other_dots(lang, settings, sentences):
    stage = textnorm.load(lang, **settings)
    for seed in range(20):
        assert list(stage.sentences(pieces(" ".join(sentences), seed))) == sentences


def test_sentences_are_normalized_and_come_early():
    def chunks():
        for count, token in enumerate(
            tokens("# Top 2\n\nDr. Lee ran **5 km**. It took 3.5 hours in the rain that day")
        ):
            taken.append(count)
            yield token

    taken = []
    sentences = textnorm.load("en", markup="markdown", strip_markup=True).sentences(chunks())
    assert [next(sentences), next(sentences)] == ["Top two.", "Doctor Lee ran five kilometers."]
    early = len(taken)
    assert list(sentences) == ["It took three point five hours in the rain that day"]
    assert early < len(taken)


def test_awaited_sentences():
    async def chunks():
        for each in "It is 5", " km. Go", "!":
            yield each

    async def collected():
        return [each async for each in textnorm.load("en").asentences(chunks())]

    assert asyncio.run(collected()) == ["It is five kilometers.", "Go!"]


def test_the_example_prints_sentences():
    done = subprocess.run(
        [sys.executable, ROOT / "examples/speak_answer.py"], capture_output=True, text=True, check=True
    )
    assert "Bake for twenty five minutes at two hundred degrees Celsius." in done.stdout.splitlines()
