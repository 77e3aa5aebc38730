"""Obeys SSML's say-as by choosing among the readings that a stage offers, so that it holds no word of any language."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from itertools import takewhile

from textnorm.core.stage import TextStage

_CONTEXT = 100  # characters on each side
# The classes that give each kind of reading, the best first. An English day is an ordinal.
_CLASSES = {
    "cardinal": ("cardinal", "decimal"),
    "number": ("cardinal", "decimal"),
    "ordinal": ("ordinal", "date"),
    "time": ("time",),
    "date": ("date",),
}
_LAST_DAY = 31


def said_as(
    stage: TextStage, speller: Callable[[], TextStage], text: str, span: tuple[int, int], kind: str, format: str
) -> str | None:
    """Returns the words for a span of the text, or None if they are whatever the stage makes of it."""
    content = text[span[0] : span[1]]
    if kind in ("digits", "characters", "spell-out", "verbatim"):
        return " ".join(_spelled(stage, speller, each) for each in content if not each.isspace())
    if kind == "telephone":
        groups = re.findall(r"\+?\w+", content)
        return ", ".join(" ".join(_spelled(stage, speller, each) for each in group) for group in groups)
    if kind == "date" and (fields := _fields(content, format)) and fields.keys() != {"y"}:
        return _date(stage, fields)
    classes = _CLASSES.get(kind, ())
    if kind == "ordinal" and not (content.isdecimal() and len(content) < 3 and int(content) <= _LAST_DAY):
        classes = classes[:1]
    if kind == "time":
        content = re.sub(r"^(\d\d?)\.?(\d\d)\b", r"\1:\2", content)
    before, after = text[max(span[0] - _CONTEXT, 0) : span[0]], text[span[1] : span[1] + _CONTEXT]
    return _reading(stage, before, content, after, classes) or _reading(stage, " ", content, "", classes)


def _reading(stage: TextStage, before: str, content: str, after: str, classes: tuple[str, ...]) -> str | None:
    for span in stage.candidates(before + content + after) if classes else ():
        if (span.start, span.end) == (len(before), len(before) + len(content)):
            return next((each.replacement for kind in classes for each in span.readings if each.kind == kind), None)
    return None


def _spelled(stage: TextStage, speller: Callable[[], TextStage], character: str) -> str:
    if character.isalpha():
        # Only a run of capitals is spelled, so the letter is doubled.
        return (
            re.split(r"[-\s]", speller()(character.upper() * 2))[0].removesuffix(character.upper()) or character.upper()
        )
    if character.isdigit():
        return stage(character)
    # A sign may have a reading only before a number.
    return stage(f"{character}1").removesuffix(stage("1")).strip().lower() if character == "+" else stage(character)


def _fields(content: str, format: str) -> dict[str, int] | None:
    numbers = re.findall(r"\d{1,8}", content)
    if not re.fullmatch("[dmy]{1,3}", format) or re.search(r"[^\W\d]", content):
        return None
    widths = [4 if each == "y" else 2 for each in format]
    if len(numbers) == 1 and len(numbers[0]) == sum(widths):
        numbers = [numbers[0][sum(widths[:index]) :][:width] for index, width in enumerate(widths)]
    return (
        dict(zip(format, map(int, numbers), strict=True)) if len(numbers) == len(set(format)) == len(format) else None
    )


def _date(stage: TextStage, fields: dict[str, int]) -> str | None:
    """A field that is missing is read with two values, and the words that then differ are left out."""

    def words(**others: int) -> list[str]:
        given = {"y": 2020, "m": 1, "d": 1} | fields | others
        return stage(date(given["y"], given["m"], given["d"]).isoformat()).split()

    def shared(**others: int) -> int:
        return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(words(), words(**others), strict=False))))

    if "m" not in fields:
        return _reading(stage, " ", str(fields["d"]), "", _CLASSES["ordinal"]) if "y" not in fields else None
    with suppress(ValueError):
        if not 0 <= fields.get("y", 2020) < 100 and not 1000 <= fields.get("y", 2020) < 2200:
            return None
        short_year = fields.pop("y") if fields.get("y", 100) < 100 else None
        month = shared(m=3 if fields["m"] == 1 else 1)
        missing = [shared(**{name: other}) for name, other in (("y", 1988), ("d", 2)) if name not in fields]
        start = month if any(at < month for at in missing) else 0
        kept = words()[start : min((at for at in missing if at > month), default=None)]
        # The century is not given, so it is not said.
        return " ".join(kept if short_year is None else [*kept, stage(f"{short_year:02}")])
    return None
