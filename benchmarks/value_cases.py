"""Seeded sentences that hold known values, and a reader for those values that shares nothing with the grammars."""

import calendar
import random
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from benchmarks.value_styles import STYLES, Style


class Value(NamedTuple):
    """`numbers` are in the order of the text. `marks` name its units and months."""

    numbers: tuple[Decimal, ...]
    marks: tuple[str, ...] = ()


class Case(NamedTuple):
    kind: str
    text: str
    value: Value


KINDS = ("number", "decimal", "scaled", "sum", "measure", "date", "time")


def cases(lang: str, count: int, seed: int = 0) -> Iterator[Case]:
    style, rng = STYLES[lang], random.Random(seed)
    for _ in range(count):
        kind = rng.choice(KINDS)
        sentence = rng.choice({"date": style.days, "time": style.hours}.get(kind, style.amounts).split("|"))
        texts, values = zip(*(_drawn(kind, style, rng) for _ in range(sentence.count("{}"))), strict=True)
        numbers = tuple(number for value in values for number in value.numbers)
        marks = tuple(mark for value in values for mark in value.marks)
        yield Case(kind, sentence.format(*texts), Value(numbers, marks))


def _drawn(kind: str, style: Style, rng: random.Random) -> tuple[str, Value]:
    if kind == "date":
        year, month = rng.randrange(1900, 2100), rng.randint(1, 12)
        day, name = rng.randint(1, calendar.monthrange(year, month)[1]), style.months.split("|")[month - 1]
        text = rng.choice(style.dates.split("|")).format(y=year, m=month, d=day, name=name)
        return text, Value((Decimal(day), Decimal(year)), (name,))
    if kind == "time":
        hour, minute = rng.randrange(24), rng.choice([0, 30, rng.randrange(60), rng.randrange(60)])
        half = "a.m." if hour < 12 else "p.m."
        text = rng.choice(style.times.split("|")).format(h=hour, h12=hour % 12 or 12, m=minute, half=half)
        return text, Value((Decimal(60 * hour + minute),))
    is_scaled = kind == "scaled" or (kind == "sum" and rng.random() < 0.2)
    places = {"number": [0], "decimal": [1, 2, 3, 5], "sum": [0, 2]}.get(kind, [0, 1, 2])
    text, number = _number(style, rng, 3 if is_scaled else 12 if kind == "number" else 7, rng.choice(places))
    if is_scaled and number:
        zeros = rng.choice(list(style.scales))
        text, number = f"{text} {style.scales[zeros][0]}", number.scaleb(zeros)
    layouts = {"sum": style.currencies, "measure": style.units}.get(kind, {"{}": ""})
    layout = rng.choice(list(layouts))
    sign = rng.choice(["", "", "", "-", "\u2212"]) if number else ""
    return sign + layout.format(text), Value((-number if sign else number,), tuple(filter(None, [layouts[layout]])))


def _number(style: Style, rng: random.Random, most_digits: int, places: int) -> tuple[str, Decimal]:
    """Rich in zeros and ones, where number names are irregular."""
    pool = rng.choice(["0123456789", "0123456789", "0001", "00012"])
    whole = int("".join(rng.choices(pool, k=rng.randint(1, most_digits))))
    fraction = "".join(rng.choices(pool, k=places))
    text = f"{whole:,}".replace(",", rng.choice(["", style.separator]))
    return text + (style.point + fraction) * bool(places), Decimal(f"{whole}.{fraction}")


@cache
def _readers(style: Style) -> tuple[re.Pattern[str], re.Pattern[str], list[str]]:
    whole = rf"\d{{1,3}}(?:{re.escape(style.separator)}\d\d)*(?:{re.escape(style.separator)}\d{{3}})+(?!\d)|\d+"
    scales = "|".join(f"(?P<e{zeros}>{pattern})" for zeros, (_, pattern) in style.scales.items())
    number = rf"(?P<sign>-)?(?:R\$ |[$€£฿₹])?(?P<whole>{whole})(?:{re.escape(style.point)}(?P<places>\d+))?"
    number += f"(?: ?(?:{scales}))?(?P<coins> ?(?:{style.coins}))?"
    named = [*style.units.values(), *style.currencies.values(), style.coins, *style.months.split("|")]
    marks = list(dict.fromkeys(named))
    return re.compile(number), re.compile("|".join(f"({mark})" for mark in marks)), marks


_TIME = re.compile(r"(\d+)(?:(?::| h |h|時)(\d\d?))?(?: ([ap])\.m\.)?")

# English leaves "twelve oh five" in words where it could be a time as well as 1205.
_NAMES = "oh one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_SMALL = {name: value for value, name in enumerate(f"{_NAMES} seventeen eighteen nineteen".split())}
_SMALL |= {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
_PAIR = re.compile(rf"\b(ten|eleven|twelve)((?: (?:{'|'.join(_SMALL)})\b){{1,2}})", re.IGNORECASE)
# German leaves the article in "ein Cent".
_ARTICLE = re.compile(r"\b(minus )?ein(?:e[mn])?(?= Cent)", re.IGNORECASE)


def _pair_in_digits(match: re.Match[str]) -> str:
    return str(100 * _SMALL[match[1].lower()] + sum(_SMALL[word] for word in match[2].split()))


def keeps_value(lang: str, case: Case, text: str) -> bool:
    """A sum below one may come back as coins, which do not name their currency."""
    style, found = (
        STYLES[lang],
        _read_value(lang, case.kind, _ARTICLE.sub(lambda match: "-1" if match[1] else "1", text)),
    )
    if found.numbers != case.value.numbers or len(found.marks) != len(case.value.marks):
        return False
    pairs = zip(found.marks, case.value.marks, strict=True)
    return all(mark == meant or (mark == style.coins and case.kind == "sum") for mark, meant in pairs)


def _read_value(lang: str, kind: str, text: str) -> Value:
    """Returns what a text says in digits. A time counts the minutes since midnight, and a day comes before its year."""
    if kind == "time":
        found = _TIME.findall(text)
        hours = [int(hour) % 12 + 12 * (half == "p") if half else int(hour) for hour, _, half in found]
        return Value(tuple(Decimal(60 * hour + int(each[1] or 0)) for hour, each in zip(hours, found, strict=True)))
    style = STYLES[lang]
    number, mark, marks = _readers(style)
    numbers = []
    for match in number.finditer(_PAIR.sub(_pair_in_digits, re.sub(r"\d+月", "月", text))):
        zeros = next((zeros for zeros in style.scales if match[f"e{zeros}"]), -2 if match["coins"] else 0)
        digits = f"{match['sign'] or ''}{match['whole'].replace(style.separator, '')}.{match['places'] or ''}"
        numbers.append(Decimal(digits).scaleb(zeros))
    if kind == "date":
        numbers = [each for start in range(0, len(numbers), 2) for each in sorted(numbers[start : start + 2])]
    return Value(tuple(numbers), tuple(marks[(match.lastindex or 0) - 1] for match in mark.finditer(text)))
