"""Finds which piece of a target each character of its source writes."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from textnorm.training._alignment import PIECE_LENGTHS, expect, likeliest

Pair = tuple[str, str]
_LONGEST = 40
_MOST_STUDIED = 20_000
_ROUNDS = 6


def align(pairs: Iterable[Pair]) -> dict[Pair, list[Pair]]:
    """Each pair as its edits. One that is too long, or that writes too much for a character, is left out."""
    usable = [pair for pair in dict.fromkeys(pairs) if pair[0] and max(map(len, pair)) <= _LONGEST]
    numbers: dict[Pair, int] = {("", ""): 0}
    studied = [_lattice(pair, numbers, grow=True) for pair in usable[:: len(usable) // _MOST_STUDIED + 1]]
    edits = list(numbers)
    # Without a lean towards one letter for one, a few long pieces would explain everything.
    lean = np.array(
        [
            1.0 if source == target else 0.1 if len(target) == 1 else 0.1 ** (1 + abs(len(target) - 1))
            for source, target in edits
        ]
    )
    chances = lean.copy()
    for _ in range(_ROUNDS):
        chances[0] = 0
        counts = np.zeros(len(edits))
        for lattice in studied:
            expect(lattice, chances, counts)
        chances = (counts + 1e-4) / max(counts.sum(), 1) * lean**0.5
    chances[0] = 0
    paths = ((pair, likeliest(_lattice(pair, numbers, grow=False), chances)) for pair in usable)
    return {pair: [edits[number] for number in path] for pair, path in paths if path}


def _lattice(pair: Pair, numbers: dict[Pair, int], *, grow: bool) -> NDArray[np.intc]:
    source, target = pair
    pieces = [
        target[start : start + size] if start + size <= len(target) else None
        for start in range(len(target) + 1)
        for size in range(PIECE_LENGTHS)
    ]
    if grow:
        rows = {
            each: [0 if piece is None else numbers.setdefault((each, piece), len(numbers)) for piece in pieces]
            for each in dict.fromkeys(source)
        }
    else:
        rows = {each: [0 if piece is None else numbers.get((each, piece), 0) for piece in pieces] for each in source}
    return np.array([rows[each] for each in source], np.intc).reshape(len(source), -1, PIECE_LENGTHS)
