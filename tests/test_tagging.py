"""The tagger, its file, and the code that trains one."""

import re

import pytest

pytest.importorskip("pynini")

from benchmarks.tagger import accuracy
from grammars.tagging import government, trees
from grammars.tagging.hunspell import Dictionary
from tests.conftest import SAMPLES
from textnorm import GrammarError
from textnorm.fst.build.tagger import Tagger

AFFIXES = """NEEDAFFIX 9
AF 2
AF 1,9
AF 2
AM 4
AM po:noun
AM is:Nom
AM is:Gen
AM is:Pl
SFX 1 Y 3
SFX 1 as as as 2
SFX 1 as o/2 [^i]as 3
SFX 1 ias io ias 3
SFX 2 Y 1
SFX 2 0 s . 4""".splitlines()


def test_a_dictionary_gives_the_forms_whose_conditions_hold():
    dictionary = Dictionary(AFFIXES, ["1", "namas/1\t1"])
    ((lemma, flags, tags),) = dictionary.entries
    forms = {form: found.split() for form, found in dictionary.forms(lemma, flags)}
    assert (tags, forms) == ("po:noun", {"namas": ["is:Nom"], "namo": ["is:Gen"], "namos": ["is:Gen", "is:Pl"]})


def test_a_tree_generalizes_endings_and_keeps_only_frequent_exceptions():
    words = {
        stem + ending: ((case,), 1.0)
        for stem in ("nam", "vyr", "kel")
        for ending, case in (("as", "nom"), ("o", "gen"))
    }
    tree = trees.train(words | {"jo": (("pronoun",), 2.0), "kilo": (("verb",), 0.1)}, penalty=0.2)
    assert [tree.predict(word) for word in ("stalas", "stalo", "jo", "kilo")] == [
        ("nom",),
        ("gen",),
        ("pronoun",),
        ("gen",),
    ]


def test_a_verb_takes_the_case_of_its_uses_or_else_that_of_its_kin():
    verb, noun = government.Word(verb="nori"), government.Word(case="gen", is_noun=True)
    uses = list(government.in_text([verb, noun, government.Word(), verb, noun, government.Word(case="acc")]))
    assert uses == [("nori", "gen"), ("nori", "acc")]
    found = government.Government([({("nori", "gen"): 20, ("eina", ""): 20}, 1.0)], lambda verb: [f"-{verb[-4:]}"])
    assert [found.label(verb) for verb in ("nori", "panori", "eina")] == [("takes-gen",), ("takes-gen",), ()]


def test_the_saved_sample_of_format_1_opens_whole(tmp_path):
    tagger = Tagger.load(SAMPLES / "tagger.v1.json")
    assert [tagger.readings(word) for word in ("sit", "ana", "Ana")] == [
        {"verb", "noun gen rare"},
        {"noun nom"},
        {"noun nom", "name"},
    ]
    tagger.save(tmp_path / "again.json")
    assert Tagger.load(tmp_path / "again.json").trees == tagger.trees


@pytest.mark.parametrize(
    ("content", "message"),
    [("{", "damaged"), ('{"version": 1, "trees": {"a": {}}}', "damaged"), ('{"version": 9}', "format 9")],
)
def test_a_faulty_file_is_named(tmp_path, content, message):
    (tmp_path / "tagger.json").write_text(content)
    with pytest.raises(GrammarError, match=re.escape("tagger.json") + f".*{message}"):
        Tagger.load(tmp_path / "tagger.json")


def test_the_lithuanian_tagger_offers_the_treebanks_reading(corpora):
    share, readings, _ = accuracy(corpora)
    assert share > 0.93
    assert readings < 2
