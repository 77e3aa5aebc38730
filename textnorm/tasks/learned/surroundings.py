"""What the neighbours of a word, and the habits of its writer, say about an output."""

from collections import Counter
from collections.abc import Sequence
from math import log, log1p
from typing import NamedTuple

from textnorm.tasks.learned.memory import PairMemory
from textnorm.tasks.text import casing

_ENDINGS = (2, 3, 4)
_STOPS = (".", "!", "?")


class Place(NamedTuple):
    """A word and its neighbours, which are empty at the edge of a sentence. `habits` are those of the sentence."""

    before: str
    word: str
    after: str
    habits: tuple[float, ...] = ()


def places(words: Sequence[str], memory: PairMemory, *, in_context: bool) -> list[Place]:
    if not in_context:
        return [Place("", word, "") for word in words]
    is_word = [word[:1].isalpha() for word in words]
    traits = [
        (word[0].isupper(), word.isupper() and len(word) > 1, not word.isascii(), *memory.standing(word.lower()))
        if own
        else (0, 0, 0, 0, 0)
        for word, own in zip(words, is_word, strict=True)
    ]
    totals, count, around = [sum(each) for each in zip(*traits, strict=True)], sum(is_word), ["", *words, ""]
    first = is_word.index(True) if count else 0
    found = []
    for index, word in enumerate(words):
        others = [total - own for total, own in zip(totals, traits[index], strict=True)]
        # Rounded, so that a cache meets the same place again
        shares = (round(each / (count + 1), 1) for each in others)
        habits = index == first, words[first][:1].isupper(), others[0] > 0, others[2] > 0, *shares
        found.append(Place(around[index], word, around[index + 2], habits))
    return found


class Surroundings:
    """Counts from training, which reach words that it never showed through their endings."""

    def __init__(self, memory: PairMemory) -> None:
        self._counts: Counter[tuple[object, ...]] = Counter()
        cased = set()
        for before, source, after, target, count in memory.table.rows():
            if not target[:1].isalpha():
                continue
            for side, neighbour in enumerate((before, after)):
                for outcome in None, target[0].isupper(), target[-2:].lower(), (source.lower() != target.lower(),):
                    self._counts[side, neighbour, outcome] += count
            self._counts[2, "", None] += count
            self._counts[2, "", target[-2:].lower()] += count
            if before[:1].isalpha() and not target.isupper():
                cased.add(target)
        for target in cased:
            for key in _pieces(target.lower()):
                self._counts[*key, None] += 1
                self._counts[*key, target[0].isupper()] += 1

    def _share(self, kind: int, key: str, outcome: object, prior: float) -> float:
        return (self._counts[kind, key, outcome] + 2 * prior) / (self._counts[kind, key, None] + 2)

    def evidence(self, place: Place, outputs: Sequence[str]) -> list[list[float]]:
        sides = list(enumerate((place.before.lower(), place.after.lower())))
        shared = [*place.habits, place.before.endswith(_STOPS), place.before.isdecimal(), place.before == ","]
        shared += [log1p(self._counts[side, neighbour, None]) / 2 for side, neighbour in sides]
        by_neighbour = [self._share(side, neighbour, True, 0.15) for side, neighbour in sides]
        changing = [self._share(side, neighbour, (True,), 0.15) for side, neighbour in sides]
        starts = place.habits[0] or place.before.endswith(_STOPS)
        rows = []
        for output in outputs:
            lower, sign = output.lower(), 1 if output[:1].isupper() else -1
            capital = [*by_neighbour, *(self._share(*key, True, 0.2) for key in _pieces(lower))]
            usual = self._share(2, "", lower[-2:], 0.01)
            row = [*shared, *(sign * (each - 0.2) for each in capital), sign * starts]
            row += [each * (lower != place.word.lower()) for each in changing]
            row += [log(self._share(side, neighbour, lower[-2:], usual) / usual) / 2 for side, neighbour in sides]
            row += [merges(place.word, place.after, output), casing.pattern(place.word) == casing.pattern(output)]
            rows.append(row)
        return rows


def _pieces(word: str) -> list[tuple[int, str]]:
    return [*((10 + size, word[-size:]) for size in _ENDINGS), (20, word[:4])]


def merges(word: str, after: str, output: str) -> bool:
    return after.isalpha() and output.lower() == (word + after).lower()
