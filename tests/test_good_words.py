"""The tasks lexical and historical leave non-words and good words alone, in grammars and in trained models."""

import pytest

import textnorm
from tests.test_training import made_up_pairs, write_pairs

NON_WORDS = [
    *r"\W \r\W a\W W\docs C:\W\W.txt /usr/W/x ~/W ./W src/W.py W.png %W %(W)s {W} {{W}} ${W} $W &W; <W> </W>".split(),
    *["{{ W }}", '<a title="W W">', "`W W`", "--W", ":W:", "https://example.org/W", "ftp://host/W", "@W", "#W"],
]
CHANGED = {
    ("en", "lexical"): ["u", "pls", "dont", "goin", "amaaaazing"],
    ("en", "historical"): ["haue", "olde"],
    ("de", "historical"): ["vnd", "daz"],
    ("sv", "historical"): ["hwad"],
    ("is", "historical"): ["sagdi"],
    ("hu", "historical"): ["utcza"],
    ("sl", "historical"): ["zhlovek"],
    ("lt", "historical"): ["szirdis"],
}


def assert_only_the_word_changes(stage, word):
    new = stage(word)
    assert new != word
    for shape in NON_WORDS:
        kept = shape.replace("W", word)
        assert stage(f"{word} {kept} {word}") == f"{new} {kept} {new}"


@pytest.mark.parametrize(("lang", "task"), CHANGED)
def test_grammars_keep_non_words(lang, task):
    pytest.importorskip("wordfreq")
    stage = textnorm.load(lang, task)
    for word in CHANGED[lang, task]:
        assert_only_the_word_changes(stage, word)


def test_old_letters_stay_in_addresses():
    pytest.importorskip("wordfreq")
    kept = r"/home/þor/ﬁle C:\þor https://example.org/þor"
    assert textnorm.normalize(f"þis {kept}", "en", "historical") == f"this {kept}"


@pytest.mark.parametrize("task", ["lexical", "historical"])
def test_models_keep_non_words(tmp_path, task):
    pairs = write_pairs(tmp_path / "a.norm", [("n", "and"), ("pls", "please")])
    stage = textnorm.train(pairs, tmp_path / "model", task=task, method="memory")
    for word in "n", "pls":
        assert_only_the_word_changes(stage, word)


def test_a_merge_with_a_non_word_loses_nothing(tmp_path):
    pairs = write_pairs(tmp_path / "a.norm", [("any", "anyone"), ("one", "")])
    stage = textnorm.train(pairs, tmp_path / "model", task="lexical", method="memory")
    assert stage.batch(["any one", r"\any one"]) == ["anyone", r"\any one"]


def test_a_model_keeps_the_good_words_of_its_language(tmp_path):
    pairs = [(f"{word}e", word) for _, word in made_up_pairs(400, "bthdl", "aeo")]
    (tmp_path / "words.txt").write_text("\n".join(["be", "the", "to", *(new for _, new in pairs)]))
    corpus = write_pairs(tmp_path / "a.txt", [*pairs, ("toe", "to")])
    english, other = (
        textnorm.train(corpus, tmp_path / lang, task="historical", lang=lang, wordlist=tmp_path / "words.txt")
        for lang in ("en", "eo")
    )
    assert other("thee toe") == "the to"
    assert english("thee toe") == "thee to"


def test_a_model_keeps_names(tmp_path):
    pairs = made_up_pairs(600)
    (tmp_path / "words.txt").write_text("\n".join(new for _, new in made_up_pairs(1000)))
    cased = [(old.title(), new.title()) if n % 3 == 0 else (old, new) for n, (old, new) in enumerate(pairs)]
    corpus = write_pairs(tmp_path / "a.norm", cased)
    stage = textnorm.train(corpus, tmp_path / "model", task="lexical", wordlist=tmp_path / "words.txt")
    assert stage("Bbalubbiko bbalubbiko Bbalubbiko") == "Balubiko balubiko Bbalubbiko"


def test_the_bundled_network_keeps_modern_words():
    pytest.importorskip("transformers")
    stage, kept = (
        textnorm.load(model="de-historical"),
        r"Hals Regierung Computer US-Dollar für sind in sich im draußen \n",
    )
    assert stage(f"vnd {kept}") == f"und {kept}"
    assert stage("vnd ſprach czu im") == "und sprach zu ihm"
