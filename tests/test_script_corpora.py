"""Cleaning, scripts and graphemes against Unicode's tests, Nisaba's rows and real text. With -s it prints figures."""

from collections import Counter

import pytest
import regex
import unicodedata2

import textnorm
from tests.conftest import read_rows
from tests.typing_faults import do_not_emit, malformed
from textnorm import catalog

SCRIPTS = {"DEVA": "hi", "BENG": "bn", "GURU": "pa", "GUJR": "gu", "ORYA": "or", "TAML": "ta", "TELU": "te"}
SCRIPTS |= {"KNDA": "kn", "MLYM": "ml", "SINH": "si", "SYLO": "syl", "BRAHMIC": "hi", "ARAB": "ar"}
LANGUAGES = catalog.languages_by_task()["script"]
INDIC = ["bn", "gu", "hi", "kn", "ml", "mr", "or", "pa", "si", "ta", "te"]


def characters(codes):
    return "".join(chr(int(code, 16)) for code in codes.split())


def data_lines(path):
    return [line for line in path.read_text("utf-8").splitlines() if line[:1] not in "#@"]


def running_text(corpora, lang):
    path = corpora / "text" / ("odia/or.txt" if lang == "or" else f"ntrex/{lang}.txt")
    return path.read_text("utf-8")


def commonest_words(corpora, lang):
    """From the word lists, and for a language that has none, from the news."""
    if (path := corpora / f"text/word-lists/{lang}.tsv").exists():
        return [row[0] for row in read_rows(path)[1:] if not row[0].isascii()][:10_000]
    words = Counter(regex.findall(r"[\p{L}\p{M}\u200c\u200d]+", running_text(corpora, lang)))
    return [word for word, _ in words.most_common() if not word.isascii()][:10_000]


def test_unicode_normalization(corpora):
    rows = [
        list(map(characters, line.split(";")[:5]))
        for line in data_lines(corpora / "script/unicode/NormalizationTest.even.txt")
    ]
    assert len(rows) > 10_000
    for form, columns in ("NFC", "11133"), ("NFD", "22244"), ("NFKC", "33333"), ("NFKD", "44444"):
        stage = textnorm.load(task="clean", options={"form": form})
        for row in rows:
            assert stage.batch(row[:5]) == [row[int(column)] for column in columns]


def test_unicode_graphemes(corpora):
    lines = data_lines(corpora / "script/unicode/GraphemeBreakTest.even.txt")
    assert len(lines) > 400
    for line in lines:
        expected = [characters(cluster.replace("×", "")) for cluster in line.split("÷") if cluster.strip()]
        assert [each.text for each in textnorm.graphemes("".join(expected))] == expected


def test_nothing_that_unicode_discourages_is_left(corpora):
    checked = 0
    for bad, good in do_not_emit(corpora / "script/unicode/DoNotEmit.txt"):
        if lang := _language_of(bad):
            assert textnorm.normalize(bad, lang, "script") == unicodedata2.normalize("NFC", good), ascii(bad)
            checked += 1
    assert checked > 160


def _language_of(text):
    blocks = dict(enumerate("hi bn pa gu or ta te kn ml si".split(), 0x900 >> 7))
    return blocks.get(ord(text[0]) >> 7)


def test_nisaba(corpora):
    right, total = Counter(), Counter()
    for path in sorted(corpora.glob("script/nisaba/*.tsv")):
        options = {"level": "spelling"} if "reading" in path.name else {}
        for row, rule, source, expected in read_rows(path)[1:]:
            lang = SCRIPTS.get(rule, rule.lower())
            if lang not in LANGUAGES or (lang == "pa" and "abjad" in path.name):
                continue
            if "wellformed" in path.name:
                result = "reject" if textnorm.faults(source, lang) else "accept"
            else:
                joined = {"marks": "join"} if "abjad" in path.name else {}
                task = "clean" if "nfc" in path.name else "script"
                result = textnorm.normalize(source, lang, task, options={} if task == "clean" else options | joined)
            total[path.stem] += 1
            right[path.stem] += result == expected
            if result != expected:
                print(path.stem, row, rule, ascii(source), ascii(result), ascii(expected))
    print({name: f"{right[name]}/{count}" for name, count in total.items()}, right.total(), total.total())
    assert right.total() >= 0.9 * total.total() > 250


@pytest.mark.parametrize("lang", [*INDIC, "fa", "ur", "ckb"])
def test_real_text_is_left_in_nfc_and_mostly_alone(corpora, lang):
    text, words = running_text(corpora, lang), commonest_words(corpora, lang)
    for level in "appearance", "repair", "spelling":
        stage = textnorm.load(lang, "script", options={"level": level})
        result = stage(text + "\n".join(words))
        assert result == unicodedata2.normalize("NFC", result) == stage(result)
    reasons = [
        analysis.edits[0].rule.removeprefix("NFC+")
        for analysis in map(textnorm.load(lang, "script").analyze, words)
        if analysis.text != unicodedata2.normalize("NFC", analysis.source)
    ]
    print(lang, f"{len(reasons) / len(words):.2%}", Counter(reasons).most_common(4))
    # These only exchange sequences that are drawn alike, and are common in some languages.
    drawn_alike = ("joiner", "look-alike", "shrii", "parts")
    assert sum(not any(kind in reason for kind in drawn_alike) for reason in reasons) <= 0.005 * len(words)


@pytest.mark.parametrize("lang", INDIC)
def test_typing_faults_are_repaired(corpora, lang):
    stage = textnorm.load(lang, "script", options={"level": "repair"})
    words = [word for word in commonest_words(corpora, lang)[:4000] if stage(word) == word and _language_of(word)]
    virama = Counter(regex.findall(r"\p{InSC=Virama}", "".join(words))).most_common(1)[0][0]
    discouraged = [pair for pair in do_not_emit(corpora / "script/unicode/DoNotEmit.txt") if _language_of(pair[0])]
    copies = [(word, *each) for word in words for each in malformed(word, virama, discouraged)]
    results = stage.batch(copy for _, _, copy in copies)
    wrong = Counter(kind for (word, kind, _), result in zip(copies, results, strict=True) if result != word)
    print(lang, f"{1 - wrong.total() / len(copies):.2%} of {len(copies)}", dict(wrong))
    assert wrong.total() <= 0.01 * len(copies) > 50


@pytest.mark.parametrize(
    ("lang", "task"),
    [
        ("am", "homophones"),
        ("ti", "homophones"),
        *((lang, "scoring") for lang in ["en", "lt", "th", "am", "fa", *INDIC]),
    ],
)
def test_a_second_pass_changes_nothing(corpora, lang, task):
    stage = textnorm.load(lang, task)
    once = stage.batch(running_text(corpora, lang).splitlines())
    assert [(first, second) for first, second in zip(once, stage.batch(once), strict=True) if first != second] == []
    assert all(line == unicodedata2.normalize("NFC", line) for line in once)
