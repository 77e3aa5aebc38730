"""The tagger, its file, and the code that trains one."""

import re

import pytest

pytest.importorskip("pynini")

from benchmarks.tagger import accuracy, tagger_of
from grammars.tagging import government, labels, treebanks, trees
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


def test_a_dictionary_may_have_letters_for_flags():
    dictionary = Dictionary(["NEEDAFFIX {", "SFX O Y 2", "SFX O s a s is:vpg", "SFX O s u s"], ["gads/O po:lietv1r"])
    ((lemma, flags, tags),) = dictionary.entries
    assert (tags, dict(dictionary.forms(lemma, flags))) == (
        "po:lietv1r",
        {"gads": "", "gada": " Ois:vpg", "gadu": " O"},
    )


def test_a_feature_is_left_out_only_where_every_value_fits():
    assert labels.merged(["masc gen", "fem gen", "fem nom"], {"masc", "fem"}) == ["gen", "fem nom"]


def test_a_pruned_label_becomes_the_nearest_that_keeps_its_readings():
    words = {"a": (("nom",), 9.0), "b": (("acc", "gen", "nom"), 9.0), "c": (("gen", "nom"), 1.0)}
    assert labels.pruned(words, 2) == words | {"c": (("acc", "gen", "nom"), 1.0)}


def test_sentences_with_numbers_are_kept_out_of_training():
    words = [("divi", "NUM", "_"), ("A4", "SYM", "_"), ("otrs", "ADJ", "NumType=Ord"), ("gadu", "NOUN", "Case=Acc")]
    conllu = "\n\n".join(f"1\t{word}\t_\t{part}\t_\t{features}\t0\troot" for word, part, features in words)
    assert [each.tags() for each in treebanks.tokens(treebanks.without_numbers([conllu]))] == [["noun", "acc"]]


@pytest.mark.parametrize(
    ("language", "word", "readings"),
    [
        ("pl", "lata", ["noun masc pl nom", "noun masc pl acc"]),
        ("pl", "lat", ["noun masc pl gen"]),
        ("pl", "osoby", ["noun fem sg gen", "noun fem pl nom", "noun fem pl acc"]),
        ("pl", "Polaków", ["noun virile pl gen", "noun virile pl acc"]),
        ("pl", "dzieci", ["noun collective pl nom", "noun collective pl gen"]),
        ("pl", "zwierząt", ["noun collective pl gen", "noun neut pl gen"]),
        ("pl", "nowych", ["adjective pl gen", "adjective virile pl acc"]),
        ("pl", "byli", ["finite pl virile"]),
        ("pl", "dotyczy", ["finite sg", "takes-gen"]),
        ("pl", "zatrzymano", ["impersonal", "takes-acc"]),
        ("ru", "лет", ["noun masc pl gen inanimate"]),
        ("ru", "человек", ["noun masc sg nom animate", "noun masc pl gen animate"]),
        ("ru", "раз", ["noun masc sg acc inanimate", "noun masc pl gen inanimate"]),
        ("ru", "книги", ["noun fem sg gen inanimate", "noun fem pl nom inanimate"]),
        ("ru", "суток", ["noun collective pl gen inanimate"]),
        ("ru", "ребенка", ["noun masc sg gen animate"]),
        ("ru", "ребёнка", ["noun masc sg gen animate"]),
        ("ru", "убиты", ["passive pl nom short"]),
        ("ru", "достигла", ["finite sg", "takes-gen"]),
        ("lv", "dienas", ["noun fem sg gen", "noun fem pl nom", "noun fem pl acc"]),
        ("lv", "gadu", ["noun masc sg acc", "noun masc pl gen"]),
        ("lv", "eiro", ["noun masc"]),
        ("lv", "cilvēkiem", ["noun masc pl dat", "person"]),
        ("lv", "jaunajām", ["adjective fem pl dat definite"]),
        ("lv", "nesaņēma", ["finite", "takes-acc"]),
        ("lv", "jāmaksā", ["impersonal"]),
    ],
)
def test_common_words_have_their_readings(language, word, readings):
    assert set(readings) <= tagger_of(language).readings(word)


@pytest.mark.parametrize(
    ("language", "least_share", "most_readings"),
    [("lt", 0.93, 2), ("lv", 0.93, 2.5), ("pl", 0.9, 2.5), ("ru", 0.9, 2.5)],
)
def test_a_tagger_offers_the_treebanks_reading(corpora, language, least_share, most_readings):
    share, readings, _ = accuracy(corpora, language)
    assert share > least_share
    assert readings < most_readings
