"""Spoken, then written, gives back the value."""

import calendar
import random
import re
from decimal import Decimal

import pytest

import textnorm

POINTS = {"lt": ",", "en": ".", "en-GB": ".", "de": ",", "th": ".", "pl": ",", "ru": ",", "lv": ","}
SCALES = {"million": 6, "billion": 9, "trillion": 12, "quadrillion": 15, "milliard": 9, "billiard": 15}
SCALES |= {"mln": 6, "mld": 9, "bln": 12, "млн": 6, "млрд": 9, "трлн": 12, "milj.": 6, "mljrd.": 9, "trilj.": 12}


def round_trip(lang, text):
    spoken = textnorm.normalize(text, lang)
    assert not any(map(str.isdigit, spoken))
    return textnorm.normalize(spoken, lang, "written", options={"smallest": 0})


def value_of(lang, text):
    (number,) = re.findall(r"\d+(?:[.,]\d+)?", text)
    scales = SCALES | ({"billion": 12} if lang == "de" else {})
    zeros = next((zeros for word, zeros in scales.items() if word in text.lower()), 0)
    return Decimal(number.replace(",", ".")).scaleb(zeros) * (-1 if "-" in text else 1)


def numbers(count, most_digits):
    """Rich in zeros and ones, where number names are irregular."""
    rng = random.Random(0)
    for _ in range(count):
        digits = rng.choices(rng.choice(["0123456789", "0001", "00012"]), k=rng.randint(1, most_digits))
        yield int("".join(digits))


@pytest.mark.parametrize("lang", POINTS)
def test_whole_numbers(lang):
    for number in [*range(2200), *numbers(3000, 15)]:
        assert value_of(lang, round_trip(lang, str(number))) == number


@pytest.mark.parametrize("lang", POINTS)
def test_signs_and_decimals(lang):
    rng = random.Random(1)
    for number in numbers(1500, 9):
        text = f"{rng.choice(['', '-'])}{number}{POINTS[lang]}{rng.randrange(1, 10**4):0{rng.randint(1, 5)}}"
        assert value_of(lang, round_trip(lang, text)) == value_of(lang, text), text


@pytest.mark.parametrize(
    ("lang", "shape"), [("lt", "{} €"), ("en", "${}"), ("en-GB", "£{}"), ("de", "{} €"), ("th", "{} บาท")]
)
def test_sums(lang, shape):
    rng = random.Random(2)
    for number in numbers(1500, 9):
        text = shape.format(f"{number + 1}{rng.choice(['', f'{POINTS[lang]}{rng.randrange(1, 100):02}'])}")
        back = round_trip(lang, text)
        assert value_of(lang, back) == value_of(lang, text), text
        assert shape.strip("{} ") in back


@pytest.mark.parametrize("lang", POINTS)
def test_dates(lang):
    rng = random.Random(3)
    names = {}
    for _ in range(1500):
        year, month = rng.randrange(1900, 2100), rng.randint(1, 12)
        day = rng.randint(1, calendar.monthrange(year, month)[1])
        back = round_trip(lang, f"{year}-{month:02}-{day:02}")
        assert sorted(map(int, re.findall(r"\d+", back))) == [day, year], back
        assert names.setdefault(re.sub(r"\d", "", back), month) == month
