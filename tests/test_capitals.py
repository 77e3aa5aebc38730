"""Restoring capitals."""

import random
import subprocess
import sys

import polars as pl
import pytest

import textnorm
from tests.conftest import SAMPLES
from textnorm import Pipeline, Step


@pytest.mark.parametrize(
    ("lang", "expected"),
    [
        ("lt", "Vakar Jonas atvyko iš JAV į Vilnių. Šiandien jis ilsisi."),
        ("lt", "2013 m. sausio 4 dieną jis gyveno Kaune"),
        ("en", "Yesterday I flew from London to Paris. It was Monday."),
    ],
)
def test_the_bundled_models(lang, expected):
    assert textnorm.normalize(expected.lower(), lang, "capitals") == expected


def test_capitals_addresses_and_code_stay():
    kept = r"iPhone NASA www.london.com/paris john@london.com @london #paris C:\london\paris `london` 5london ß"
    assert textnorm.normalize(f"in london {kept}", "en", "capitals") == f"In London {kept}"


def test_it_follows_written_in_a_saved_pipeline(tmp_path):
    Pipeline([Step(textnorm.load("en", task), "text") for task in ("written", "capitals")]).save(tmp_path)
    result = Pipeline.load(tmp_path).transform(pl.DataFrame({"text": ["john paid twenty dollars in london"]}))
    assert result["text"].item() == "John paid $20 in London"


def test_it_needs_no_torch():
    script = "import sys, textnorm; textnorm.normalize('a', 'lt', 'capitals'); print('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"


def cased_lines(count, seed):
    """A name follows "pan" and ends in -ski, and one word is an abbreviation."""
    rng = random.Random(seed)

    def word():
        return "".join(rng.choices("abdegilmnortuw", k=rng.randint(3, 6)))

    return [f"To {word()} pan {word().title()}ski {word()} z PKP. Tak {word()}" for _ in range(count)]


def test_training_on_any_cased_text(run, tmp_path):
    for name, seed in ("a.txt", 0), ("dev.txt", 1):
        (tmp_path / name).write_text("\n".join(cased_lines(300, seed)))
    assert "| f1 | 100.0 |" in run("train", "a.txt", "--task", "capitals", "--dev", "dev.txt", "-o", "m").out
    (tmp_path / "lower.txt").write_text("\n".join(cased_lines(300, 0)).lower())
    assert "with its capitals" in run("train", "lower.txt", "--task", "capitals", "-o", "n", status=1).err


def test_a_stored_model_still_opens():
    lines = cased_lines(20, 2)
    assert textnorm.load(model=SAMPLES / "capitals.v2").batch(map(str.lower, lines)) == lines
