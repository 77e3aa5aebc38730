"""The decoder gives pynini's shortest path, and that path is the only one of its cost."""

import os
import random

import pytest

pytest.importorskip("pynini")

import textnorm
from tests import generated
from tests.conftest import ROOT, SAMPLES
from tests.examples import ALL
from tests.oracle import Oracle, TieError
from textnorm.fst.build import Grammar, Rule, cross, one_of
from textnorm.fst.build.loader import compile_source, load_grammar
from textnorm.fst.sources import Source

QUICK = [("de", "spoken"), ("th", "spoken"), ("th", "written")]


@pytest.mark.parametrize("task", ["spoken", "written"])
@pytest.mark.parametrize("lang", ["lt", "en", "de", "th"])
def test_examples_and_generated_text(lang, task):
    if (lang, task) not in QUICK and not os.environ.get("TEXTNORM_SLOW"):
        pytest.skip("building this grammar takes minutes; set TEXTNORM_SLOW=1")
    grammar = load_grammar(Source(ROOT / "grammars" / lang, task))
    oracle, stage = Oracle(grammar), textnorm.load(lang, task, skip=list(grammar.then))
    lines = [each.source for each in ALL if (each.lang, each.task) == (lang, task)]
    dense = generated.lines(3, 150, lang, task)
    for line in [*lines, *(dense if task == "spoken" else textnorm.load(lang).batch(dense)[:25])]:
        assert stage(line) == oracle(line), line


def test_weights_vetoes_and_kept_text(tmp_path):
    source = Source(SAMPLES / "counting", "spoken")
    (tmp_path / "table").write_bytes(compile_source(source))
    stage, oracle = textnorm.load(grammar=tmp_path / "table"), Oracle(load_grammar(source))
    rng = random.Random(5)
    for _ in range(500):
        line = "".join(rng.choices(["1", "2", "3", " ", "\u00a0", "'", "place", "s", "m.", "dr.", "é"], k=8))
        assert stage(line) == oracle(line), line


@pytest.mark.parametrize(
    "rules",
    [
        [Rule("number", "either", one_of(cross("1", "one"), cross("1", "a")))],
        [Rule("number", "one", cross("1", "one")), Rule("number", "article", cross("1", "a"))],
    ],
)
def test_the_oracle_notices_a_tie(rules):
    with pytest.raises(TieError):
        Oracle(Grammar("Tied", rules))("1")
