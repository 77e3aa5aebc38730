"""Choices by the clause: their notation, their limits and their errors."""

import random
import re
import shutil

import pytest

pytest.importorskip("pynini")

from tests.conftest import SAMPLES
from tests.oracle import Oracle
from textnorm import GrammarError
from textnorm.grammar import spoken

HEADER = "name\tfor\tpattern\tbefore\tafter\tprefers\tcost"
# In its tagger, a word in t is a verb or rarely a genitive, one in u an accusative, and a capitalized one in a a name.
TAGGER = SAMPLES / "tagger.v1.json"
# 2# is an object after a verb whose subject came first, and otherwise has the case of the last such number.
OBJECTS = [
    'subject\t\tis("noun")[nom]',
    'choice\t\t\tsubject is("word")* is("verb") (is("word") - is("verb"))*\t\tacc\t10',
    'choice\t\t\tis("mark") <, e>\t\tcase\t10',
    'choice\t\t\t\tmay-be("noun")[gen] unless is("word") is("word")\tgen\t10',
    "choice\t\t\t\t\tnom\t10",
]


@pytest.fixture
def with_clauses(with_patterns, tmp_path):
    def with_clauses(*rows, rule='mark/{case}\tcase\tcardinal("2") "#":""\t\t^ if choice'):
        language = with_patterns(rule)
        (tmp_path / "clauses").mkdir(exist_ok=True)
        (tmp_path / "clauses" / "own.tsv").write_text("\n".join([HEADER, *rows]), encoding="utf-8")
        shutil.copy(TAGGER, tmp_path / "tables" / "tagger.json")
        return language

    return with_clauses


def test_the_first_row_that_fits_chooses_the_case(with_clauses, stage_of):
    stage = stage_of(with_clauses(*OBJECTS))
    readings = {
        "kon sit 2#": "kon sit dou",
        "sit 2#": "sit do",
        "konu sit 2#": "konu sit do",
        "kon sit 2#, 2# e 2#": "kon sit dou, dou e dou",
        "kon sit. Ka 2#": "kon sit. Ka do",
        "kon sit\n2#": "kon sit\ndo",
        "2# mat": "doi mat",
        "2# mat kon": "do mat kon",
    }
    assert {line: stage(line) for line in readings} == readings


def test_a_clause_is_read_only_so_far(with_clauses, stage_of):
    stage = stage_of(with_clauses(*OBJECTS))
    assert [stage(f"kon sit {'u ' * count}2#").split()[-1] for count in (30, 31)] == ["dou", "do"]
    assert [stage(f"kon sit {'u' * size} 2#").split()[-1] for size in (370, 384)] == ["dou", "do"]


@pytest.mark.parametrize(
    ("before", "fitting", "others"),
    [
        ('is("name")', "Ana", "ana Anu"),
        ('is("capital") - is("capitals")', "Kon", "kon KON"),
        ('starts("ne") @ is("verb")', "nesit Nesit", "sit nekon"),
        ("ends(<on ar>)", "kon TAR on", "kona"),
        ('is("cardinal") "("', "1_(", "1 a_( ("),
        ('("-" @ is("spaced")) "a"', "a_-_a", "a-a"),
        ('is("edge") <a b>{2}', "a_b", "a_a_b b"),
        ('(is("word") is("word")) @ ("a" is("word")+)', "a_b", "a b_b"),
        ('words("preposition")[acc]', "na Na", "ana"),
    ],
)
def test_notation(with_clauses, stage_of, before, fitting, others):
    stage = stage_of(with_clauses(f"choice\t\t\t{before}", rule='mark/x\t\t"#":"yes"\t\t^ if choice'))
    for lines, is_read in (fitting, True), (others, False):
        for line in lines.split():
            assert stage(f"{line.replace('_', ' ')} #").endswith("yes") == is_read, line


def test_never_stops_the_rule_and_a_choice_can_hold_another(with_clauses, stage_of):
    rows = ['inner\t\t\t"a"\t\t\tnever', 'inner\t\t\tis("word")', 'choice\t\tinner\t\t"!"']
    stage = stage_of(with_clauses(*rows, rule='mark/x\t\t"#":"yes"\t\t^ if choice'))
    assert stage.batch(["b #!", "a #!", "b #", "#!"]) == ["b yes!", "a #!", "b #", "#!"]


def test_the_decoder_agrees_with_the_oracle(with_clauses, stage_of):
    language = with_clauses(*OBJECTS)
    stage, oracle, rng = stage_of(language), Oracle(spoken(language)), random.Random(4)
    for _ in range(200):
        line = " ".join(rng.choices(["2#", "2#", "kon", "konu", "sit", "Ana", "e", ",", "A.", "m.", "ạt"], k=7))
        assert stage(line) == oracle(line), line


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["choice\t\t\tverbs"], "own.tsv, line 2: 'verbs' is not defined"),
        (["choice\t\t\tmine", 'mine\t\tmine "a"'], "own.tsv, line 3: 'mine' is defined by itself"),
        (['choice\t\t\t"a":"b"'], "own.tsv, line 2: ':' cannot stand here"),
        (['choice\t\t\t"a"{64}'], "own.tsv, line 2: a pattern has over 63 words"),
        (['choice\t\t\tends(is("verb"))'], "own.tsv, line 2: 'ends' takes lists of single words"),
        (['other\t\t\t"a"'], "'choice' is no choice"),
    ],
)
def test_a_faulty_row_is_named(with_clauses, rows, message):
    with pytest.raises(GrammarError, match=re.escape(message)):
        spoken(with_clauses(*rows))
