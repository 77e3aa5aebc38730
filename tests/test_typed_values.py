"""`textnorm.values` and its command."""

import json
import random
import subprocess
import sys
from datetime import date, time
from decimal import Decimal

import pytest

import textnorm
from benchmarks.value_cases import cases
from benchmarks.value_styles import STYLES
from tests.examples import VALUES
from textnorm import SettingError, Value

UNITS = {"kg": "kilogram", "km": "kilometer", "cm": "centimeter", "km/h": "kilometer-per-hour", "%": "percent"}


def described(value):
    shown = "..".join(map(str, value.value)) if value.kind == "range" else value.value
    return f"{value.kind} {shown} {value.unit or ''}".strip()


@pytest.mark.parametrize("example", VALUES, ids=str)
def test_example(example):
    found = textnorm.values(example.source, example.lang)
    assert ("; ".join(map(described, found)) or example.source) == example.expected
    assert [each.text for each in found] == [example.source[each.start : each.end] for each in found]


def test_a_value_has_its_span_in_the_source_and_every_digit():
    text = "Pay twenty-one dollars, then 0.12345678901234567890123456789012345 bn."
    assert textnorm.values(text, "en") == [
        Value("money", 4, 22, "twenty-one dollars", Decimal(21), "USD"),
        Value("number", 29, 69, text[29:69], Decimal("123456789.01234567890123456789012345"), None),
    ]


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("03/04/2025", {"en": "2025-03-04", "en-GB": "2025-04-03", "en-AU": "2025-04-03", "en-CA": "", "ja": ""}),
        ("1.234", {"en": "1.234", "de": "1234", "de-CH": "1.234", "es": "1234", "es-MX": "1.234", "lt": ""}),
        ("$5", {"en": "5 USD", "en-CA": "5 CAD", "es-MX": "5 MXN"}),
        ("¥5", {"zh": "5 CNY", "ja": "5 JPY"}),
        ("2 gal", {"en": "2 gallon", "en-GB": "2 gallon-imperial"}),
    ],
)
def test_the_tag_settles_what_is_ambiguous(text, readings):
    found = {
        lang: "".join(described(each).partition(" ")[2] for each in textnorm.values(text, lang)) for lang in readings
    }
    assert found == readings


def numbers_of(value):
    if isinstance(value.value, date):
        return [value.value.day, value.value.year]
    return [60 * value.value.hour + value.value.minute if isinstance(value.value, time) else value.value]


@pytest.mark.parametrize("lang", STYLES)
def test_values_written_by_the_conventions_of_a_language_come_back_exactly(lang):
    months, wrong = STYLES[lang].months.split("|"), []
    for case in cases(lang, 1500):
        found = textnorm.values(case.text, lang)
        ends = [
            each._replace(value=end) for each in found for end in (each.value if each.kind == "range" else [each.value])
        ]
        is_right = [number for each in ends for number in numbers_of(each)] == list(case.value.numbers)
        if case.kind == "date":
            is_right &= [months[each.value.month - 1] for each in found] == list(case.value.marks)
        elif case.kind in ("sum", "measure"):
            is_right &= all(each.unit and each.unit.isupper() == (case.kind == "sum") for each in ends)
            is_right &= all(
                UNITS.get(mark.partition("|")[0], each.unit) == each.unit
                for each, mark in zip(ends, case.value.marks, strict=False)
            )
        wrong += [] if is_right else [(case.text, found)]
    assert wrong == []


@pytest.mark.parametrize("lang", ["en", "de", "zh"])
def test_any_text_gives_spans_in_order(lang):
    rng, pieces = (
        random.Random(0),
        [*"0123456789.,:/-–+^e%$€ '\"\x02\x03|", "km", " to ", "h", "万", "May", "ten ", "9" * 40],
    )
    for _ in range(5000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 12)))
        starts = [each.start for each in textnorm.values(text, lang)]
        assert starts == sorted(starts)


def test_no_part_of_a_very_long_number_is_a_value():
    assert textnorm.values("7" * 100_000, "en") == []


def test_values_are_not_a_task_of_load():
    with pytest.raises(SettingError, match="textnorm values"):
        textnorm.load("en", "values")


def test_the_command_writes_amounts_as_text():
    command = [sys.executable, "-m", "textnorm", "values", "--lang", "de"]
    done = subprocess.run(
        command, input="nichts\n1,50 € für 90 Minuten\n", capture_output=True, encoding="utf-8", check=True
    )
    found = [(each["line"], each["value"], each["unit"]) for each in map(json.loads, done.stdout.splitlines())]
    assert found == [(2, "1.50", "EUR"), (2, "PT5400S", None)]
