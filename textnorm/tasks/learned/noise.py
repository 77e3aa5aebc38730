"""Makes noisy text from clean text, by a mapping of letters."""

import os
import random
import re
from collections.abc import Iterable, Iterator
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
