"""The decoder gives pynini's shortest path, and that path is the only one of its cost."""

import random

import pytest

pytest.importorskip("pynini")

import textnorm
from tests import generated
from tests.conftest import ROOT, SAMPLES, read_rows
from tests.oracle import Oracle, TieError
from textnorm.fst.build import Grammar, Rule, cross, one_of
from textnorm.fst.build.loader import compile_source, load_grammar
from textnorm.fst.sources import Source


@pytest.fixture(scope="module")
def oracle():
    return Oracle(load_grammar(Source(ROOT / "grammars" / "lt", "spoken")))


def test_lithuanian_examples(lt, oracle):
    for path in ROOT.glob("grammars/lt/examples/*.tsv"):
        for written, *_ in read_rows(path):
            assert lt(written) == oracle(written)


def test_generated_lithuanian(lt, oracle):
    for line in generated.lines(seed=3, count=400):
        assert lt(line) == oracle(line), line


def test_lithuanian_news(lt, oracle, corpora):
    lines = (corpora / "text/ntrex/lt.txt").read_text(encoding="utf-8").splitlines()
    for line in random.Random(4).sample([line for line in lines if any(map(str.isdigit, line))], 15):
        assert lt(line) == oracle(line)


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
