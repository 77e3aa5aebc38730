"""The scoring form is the same for a line and its spoken form, and differs where the values differ."""

import random
from collections import defaultdict
from itertools import product

import pytest

import textnorm
from benchmarks.scoring import LANGUAGES, agreement
from benchmarks.value_cases import cases
from benchmarks.value_styles import STYLES

CONJUNCTIONS = {
    "es": "y",
    "pt": "e",
    "lt": "ir",
    "en": "and",
    "de": "und",
    "pl": "i",
    "ru": "и",
    "lv": "un",
    "fr": "et",
    "it": "e",
    "hi": "और",
}
NUMBERS = [1, 2, 5, 9, 15, 20, 25, 40, 100, 105, 120, 200, 205, 940, 2000, 2020, 2022]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_news_agrees_with_its_spoken_form(corpora, lang):
    for same, total in agreement(corpora, lang):
        assert same >= 0.98 * total > 150


@pytest.mark.parametrize("lang", STYLES)
def test_values_agree_with_their_spoken_form_and_with_no_other_value(lang):
    scoring, drawn = textnorm.load(lang, "scoring"), list(cases(lang, 1500))
    texts = [case.text for case in drawn]
    forms = scoring.batch(texts)
    assert scoring.batch(textnorm.load(lang).batch(texts)) == forms
    values = defaultdict(set)
    for case, form in zip(drawn, forms, strict=True):
        values[form].add(case.value.numbers)
    assert {form: each for form, each in values.items() if len(each) > 1} == {}


@pytest.mark.parametrize(("lang", "conjunction"), CONJUNCTIONS.items())
def test_two_numbers_do_not_become_one(lang, conjunction):
    scoring = textnorm.load(lang, "scoring")
    single = set(scoring.batch(map(str, range(3000))))
    assert len(single) == 3000
    pairs = list(product(NUMBERS, repeat=2))
    # A group of three after a space may be the thousands of one number.
    texts = [f"{one} {other}" for one, other in pairs if len(str(other)) != 3]
    texts += [f"{one} {conjunction} {other}" for one, other in pairs]
    texts += [f"{one}{STYLES[lang].point}{other}" for one, other in pairs]
    texts += [f"{one}/{other}" for one, other in pairs if one < other < 1000]
    forms = scoring.batch(texts)
    assert [text for text, form in zip(texts, forms, strict=True) if form in single] == []
    assert len(set(forms)) == len(texts)


@pytest.mark.parametrize(
    ("lang", "one", "other"),
    [
        ("en", "In 2020 two left", "In 2022 left"),
        ("en", "twenty 5", "25"),
        ("en", "100 and 5", "105"),
        ("en", "9:40", "940"),
        ("en", "-5", "5"),
        ("en", "-$5", "$5"),
        ("lt", "-5 €", "5 €"),
        ("de", "100 fünf", "105"),
        ("lt", "20 penki", "25"),
    ],
)
def test_different_values_stay_different(lang, one, other):
    assert textnorm.normalize(one, lang, "scoring") != textnorm.normalize(other, lang, "scoring")


@pytest.mark.parametrize(("lang", "conjunction"), CONJUNCTIONS.items())
def test_a_block_of_lines_gets_the_same_commas_as_each_line(lang, conjunction):
    rng, scoring = random.Random(0), textnorm.load(lang, "scoring")
    words = [
        *textnorm.load(lang).batch(["2", "20", "25", "100"]),
        conjunction,
        "2",
        "20",
        "100",
        "$5",
        "€5",
        "a",
        "KMXX",
    ]
    lines = [
        "".join(rng.choice(words) + rng.choice("    \u00a0\u202f-,") for _ in range(rng.randint(1, 4)))
        for _ in range(4000)
    ]
    lines += [line.upper() for line in lines[:500]]
    assert scoring.normalize_lines("\r".join(lines).encode())[0].decode().split("\r") == scoring.batch(lines)
