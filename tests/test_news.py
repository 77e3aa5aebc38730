"""What holds on all the news of a language."""

import os
import re
import subprocess

import pytest

import textnorm
from tests.conftest import ROOT, hunspell, read_rows

DICTIONARIES = {"pl": "pl_PL", "ru": "ru_RU", "lv": "lv_LV"}
# Words that we write and the dictionary lacks, besides the names of letters
EXPLAINED = {"lv": "et trīspadsmitiem"}  # the name of @, and a form that it has for 11 and 12


def news(corpora, lang):
    return (corpora / f"text/ntrex/{lang[:2]}.txt").read_text(encoding="utf-8").splitlines()


def words(text):
    return set(re.findall(r"[^\W\d]+", text.lower()))


@pytest.mark.parametrize("lang", ["en", "th", "pl", "ru", "lv", "es", "fr", "it", "pt", "zh", "zh-Hant", "ja", "hi"])
def test_no_digit_is_left_and_a_second_pass_changes_nothing(corpora, lang):
    stage = textnorm.load(lang)
    spoken = stage.batch(news(corpora, lang))
    assert [line for line in spoken if any(map(str.isdigit, line))] == []
    assert [line for line in spoken if stage(line) != line] == []


@pytest.mark.parametrize("lang", DICTIONARIES)
def test_every_word_that_we_write_exists(corpora, lang):
    command = hunspell(DICTIONARIES[lang])
    stage = textnorm.load(lang)
    edits = [edit for line in news(corpora, lang) for edit in stage.analyze(line).edits]
    produced = set().union(*(words(edit.replacement) - words(edit.original) for edit in edits))
    tables = ROOT / "grammars" / lang / "tables"
    produced -= words(
        " ".join(row[-1] for name in ("letters", "capitals") for row in read_rows(tables / f"{name}.tsv"))
    )
    # Names pass only with their capital. The last word shows that the check can fail.
    nonsense = max(produced) * 2
    checked = subprocess.run(
        command,
        input="\n".join(word.capitalize() for word in [*produced, nonsense]),
        capture_output=True,
        encoding="utf-8",
        check=True,
        env={"LC_ALL": "C.UTF-8", "PATH": os.environ["PATH"]},
    )
    # No dictionary lists every compound such as 56-letni, so its first half is checked against the number words.
    header, *rows = (row for row in read_rows(tables / "ordinals.tsv") if not row[0].startswith("#"))
    first_half = "|".join(filter(None, (dict(zip(header, row, strict=False)).get("prefix") for row in rows)))
    second_half = "|".join([*words(" ".join(edit.original for edit in edits)), r"procentow\w+"])
    unknown = {word for word in words(checked.stdout) if not re.fullmatch(f"({first_half})+({second_half})", word)}
    assert unknown == {nonsense, *EXPLAINED.get(lang, "").split()}
