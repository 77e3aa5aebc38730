"""Makes noisy text from clean text: by a mapping of letters, or by the edits seen in examples."""

import os
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile
from pathlib import Path

from textnorm.core.errors import InputError, SettingError
from textnorm.io.lines import read_lines
from textnorm.io.tables.fields import unquoted
from textnorm.tasks.learned._beam import MAX_SOURCE

LetterMapping = dict[str, list[str]]
_NOTHING = "NULL"
_LONGEST_FIRST_PIECE = 3


def read_mapping(path: Path) -> LetterMapping:
    """A TSV file: a piece of the right spelling, then each thing that writers type for it."""
    mapping: LetterMapping = {}
    lines = ((n, line) for n, line in enumerate(read_lines(path), 1) if "\t" in line.strip() and line[:2] != "# ")
    rows = [(number, list(map(unquoted, line.split("\t")))) for number, line in lines]
    # Titles and the header start with a word, and the rows with a letter or two.
    rows = list(dropwhile(lambda row: not 0 < len(row[1][0].strip()) <= _LONGEST_FIRST_PIECE, rows))
    if not rows:
        raise InputError(f"{path} has no rows with tabs. Write a letter, a tab, and what is typed for it.")
    for number, (meant, *others) in rows:
        if meant.strip() == _NOTHING:
            raise InputError(f"{path}, line {number}: it starts with NULL. Put the right spelling first.")
        typed = ["" if cell.strip() == _NOTHING else cell for cell in others if cell.strip()]
        if max(map(len, [meant, *typed])) > MAX_SOURCE:
            raise InputError(f"{path}, line {number}: a cell has over {MAX_SOURCE} characters. Map letters, not words.")
        meant = meant if meant.startswith(" ") else meant.strip()  # a space before it is meant: a word on its own
        if meant.strip() and typed:
            mapping[meant] = list(dict.fromkeys([*mapping.get(meant, []), *typed]))
    return mapping


def add_noise(texts: Iterable[str], mapping: str | os.PathLike[str], *, level: float = 100, seed: int = 0) -> list[str]:
    """Each text as one writer might type it, who replaces `level` percent of the letters of a mapping file."""
    return list(noisy(texts, read_mapping(Path(mapping)), level, random.Random(seed)))


def noisy(texts: Iterable[str], mapping: LetterMapping, level: float, rng: random.Random) -> Iterator[str]:
    if not 0 <= level <= 100:
        raise SettingError(f"the level of noise is a percentage, not {level}. Give one from 0 to 100.")
    pattern = re.compile("|".join(map(re.escape, sorted(mapping, key=len, reverse=True))))
    for text in texts:
        habits = {meant: rng.choice(typed) for meant, typed in mapping.items() if rng.random() * 100 < level}
        yield pattern.sub(lambda found: habits.get(found[0], found[0]), text)  # noqa: B023


class EstimatedNoise:
    """Misspells modern words at the rates at which aligned examples do."""

    def __init__(self, alignments: Iterable[Sequence[tuple[str, str]]]) -> None:
        self._typed: dict[str, Counter[str]] = defaultdict(Counter)
        for path in alignments:
            pieces: list[list[str]] = []
            for source, target in path:
                # A character that writes nothing goes with the one before it.
                if pieces and not (target and pieces[-1][1]):
                    pieces[-1] = [pieces[-1][0] + source, pieces[-1][1] + target]
                else:
                    pieces.append([source, target])
            for source, target in pieces:
                self._typed[target][source] += 1

    def __call__(self, word: str, rng: random.Random) -> str:
        written, start = [], 0
        while start < len(word):
            pieces = (word[start:end] for end in range(start + 1, min(start + 4, len(word)) + 1))
            ways = [(piece, *each) for piece in pieces for each in self._typed.get(piece, {}).items()]
            piece, typed, _ = rng.choices(ways, [way[2] for way in ways])[0] if ways else (word[start], word[start], 0)
            written.append(typed)
            start += len(piece)
        return "".join(written)
