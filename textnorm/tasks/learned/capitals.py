"""Restores capitals by a linear model of hashed pieces of a word and its neighbours. It stores no word."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
import polars as pl
import regex
import unicodedata2
from numpy.typing import NDArray

from textnorm.core.edits import cover
from textnorm.tasks.learned.folder import Folder
from textnorm.tasks.learned.ranker import Array
from textnorm.tasks.learned.stage import PROTECTED, Model
from textnorm.tasks.text import casing
from textnorm.tasks.text.confidence import Calibration, Change

OWN, AROUND = 32, 14  # how many features a word has of its letters, and of its surroundings
NEIGHBOURS = 6  # weights for how much the words beside it look like names
STEP = 1 / 8  # a weight is stored as a whole number of these
CASES = (str.lower, casing.titled, str.upper)
_WORD = regex.compile(r"(?<![\p{L}\p{M}\p{N}_])\p{L}[\p{L}\p{M}]*+(?:['’]\p{L}++)*+(?![\p{N}_])")
_DIGITS = regex.compile(r"\d++(?:[.,:]\d++)*+")
_PLAIN_SIGNS = str.maketrans("^\u00a0\u202f", "*  ")
_RULES = ("", "title", "upper")
_LEAST = 0.02  # a less likely capital is not even offered
_MOST_CACHED = 100_000
_WORDS_AT_ONCE = 20_000


class Token(NamedTuple):
    """A word, and the signs on each side of it. ^ is the start of the line, $ its end, and 0 any number."""

    start: int
    text: str
    before: str
    after: str


class Hashes(NamedTuple):
    """A row of hashes for each word, in which 0 is none. `joined` says whether only a space precedes the word."""

    own: NDArray[np.uint32]
    around: NDArray[np.uint32]
    joined: NDArray[np.bool_]


def tokens(line: str) -> list[Token]:
    words = list(_WORD.finditer(line))
    edges = [0, *(edge for word in words for edge in word.span()), len(line)]
    gaps = [line[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    gaps = [gap if gap == " " else _DIGITS.sub("0", gap).translate(_PLAIN_SIGNS) for gap in gaps]
    gaps[0] = "^" + gaps[0].lstrip()[-3:]
    gaps[-1] = gaps[-1].rstrip() + "$"
    return [Token(word.start(), word[0], gaps[n][-4:], gaps[n + 1][:2]) for n, word in enumerate(words)]


def starts_line(word: Token) -> bool:
    """Returns whether nothing but signs comes before the word."""
    return word.before[:1] == "^" and "0" not in word.before


def _hashed(*parts: str) -> list[int]:
    return [crc32(part.encode("utf-8", "replace")) for part in parts]


@lru_cache(_MOST_CACHED)
def _of_letters(word: str) -> list[int]:
    """The hashes of the word, its stem and its ending come first. The features are a part of the stored format."""
    word = unicodedata2.normalize("NFC", word)
    edged = f"^{word}$"
    parts = [f"w{word}", f"^{word[:5]}", f"{word[-2:]}$", f"{word[-3:]}$", f"{word[-4:]}$", f"n{min(len(word), 12)}"]
    parts += [edged[:size] for size in range(3, min(len(word), 10) + 2) if size != 6]
    parts += [f"s{word[:-size]}" for size in (1, 2, 3) if len(word) - size > 2]
    parts += [f"t{edged[start : start + 3]}" for start in range(1, len(word) - 1)]
    return (_hashed(*parts) + [0] * OWN)[:OWN]


def features(words: Sequence[Token]) -> Hashes:
    own = np.array([_of_letters(each.text.lower()) for each in words], np.uint32)
    before, after = np.array([_hashed(each.before, each.after) for each in words], np.uint32).T
    starts = np.array([each.before[:1] == "^" for each in words])
    last, following = np.roll(own[:, :3], 1, 0) * ~starts[:, None], np.roll(own[:, :3], -1, 0)
    following *= ~np.roll(starts, -1)[:, None]
    stem, none = own[:, 1], np.zeros_like(before)
    pairs = [(before, none), (after, none), (before, last[:, 0]), (before, own[:, 2]), (after, own[:, 5])]
    pairs += [(side[:, column], none) for side in (last, following) for column in range(3)]
    pairs += [(last[:, 1], stem), (stem, following[:, 1]), (after, own[:, 0])]
    around = np.stack([(one * 0x9E3779B1 >> 3) + other * 0x85EBCA6B + n + 1 for n, (one, other) in enumerate(pairs)], 1)
    return Hashes(own, around ^ around >> 15, np.array([each.before in (" ", "-") for each in words]))


def softmax(scores: Array) -> Array:
    """Takes the scores of a title and of upper case. That of lower case is 0."""
    odds = np.exp(np.column_stack([np.zeros(len(scores), np.float32), scores.clip(-30, 30)]))
    return np.asarray(odds / odds.sum(1, keepdims=True))


class Capitals(Model):
    """`weights` has a row for each hash, and then `NEIGHBOURS` more. Words that have a capital stay as they are."""

    calibration = Calibration()

    def __init__(self, weights: Array) -> None:
        self.weights, self.size = weights, len(weights) - NEIGHBOURS
        if self.size < 1:
            raise ValueError("it has too few weights")

    @classmethod
    def load(cls, folder: Folder) -> "Capitals":
        model = cls(folder.table("weights").select("title", "upper").to_numpy().astype(np.float32, "C") * STEP)
        model.calibration = Calibration(*map(float, folder.about["calibration"]))
        return model

    def table(self) -> pl.DataFrame:
        steps = np.round(self.weights / STEP).clip(-127, 127).astype(np.int8)
        return pl.DataFrame({"title": steps[:, 0], "upper": steps[:, 1]})

    def chances(self, given: Hashes) -> tuple[Array, Array]:
        """Returns each word's chances of the three cases, and the inputs of the weights for its neighbours."""
        own = self.weights[given.own % self.size].sum(1)
        names = 1 - softmax(own)[:, 0]
        last, following = np.roll(names, 1) * given.joined, np.roll(names * given.joined, -1)
        inputs = np.stack([last, following, last * names, following * names, last * following, given.joined], 1)
        scores = own + self.weights[given.around % self.size].sum(1) + inputs @ self.weights[self.size :]
        return softmax(scores), inputs

    def replacements(self, lines: Sequence[str]) -> tuple[list[list[Change]], int]:
        found: list[list[Change]] = [[] for _ in lines]
        for group in _groups(lines):
            chances, _ = self.chances(features([word for _, word in group]))
            cases = chances[:, 1:].argmax(1) + 1
            for (number, word), case, own in zip(group, cases.tolist(), chances.tolist(), strict=True):
                chance = self.calibration(own[case], False)
                if starts_line(word):
                    case = case if own[casing.UPPER] > 0.5 else casing.TITLE
                    chance = max(own[casing.UPPER], 1 - own[casing.UPPER])
                if word.text.islower() and chance > _LEAST and len(new := CASES[case](word.text)) == len(word.text):
                    found[number].append((word.start, word.start + len(word.text), new, _RULES[case], chance))
        return [_outside_addresses(line, own) for line, own in zip(lines, found, strict=True)], 0


def _groups(lines: Sequence[str]) -> Iterator[list[tuple[int, Token]]]:
    group: list[tuple[int, Token]] = []
    for number, line in enumerate(lines):
        group += ((number, word) for word in tokens(line))
        if group and (len(group) > _WORDS_AT_ONCE or number == len(lines) - 1):
            yield group
            group = []


def _outside_addresses(line: str, found: list[Change]) -> list[Change]:
    kept = cover(len(line), (each.span() for each in PROTECTED.finditer(line)))
    return [each for each in found if not kept[each[0]]]
