"""Inflects the entries of a Hunspell dictionary."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple


class _Suffix(NamedTuple):
    strip: str
    add: str
    condition: re.Pattern[str]
    flags: tuple[str, ...]
    tags: str


class Entry(NamedTuple):
    lemma: str
    flags: tuple[str, ...]
    tags: str


class Dictionary:
    """Reads suffixes only. The `hunspell` program analyses words, and its `unmunch` cannot list these forms.

    Flags and tags are numbers into the tables AF and AM. Without those tables, a flag is one character, and the tags
    of a suffix are its flag joined to its first field.
    """

    def __init__(self, affixes: Iterable[str], entries: Iterable[str]) -> None:
        rows: dict[str, list[list[str]]] = defaultdict(list)
        for fields in filter(None, (line.partition("#")[0].split() for line in affixes)):
            rows[fields[0]].append(fields[1:])
        # The first row of each table gives its length, so the others count from 1.
        flags = {str(number): tuple(row[0].split(",")) for number, row in enumerate(rows["AF"])}
        tags = {str(number): " ".join(row) for number, row in enumerate(rows["AM"])}

        def flags_of(field: str) -> tuple[str, ...]:
            return flags.get(field, ()) if flags else tuple(field)

        self._needs_affix = rows["NEEDAFFIX"][0][0]
        self._suffixes: dict[str, list[_Suffix]] = defaultdict(list)
        for flag, strip, added, condition, *fields in (row for row in rows["SFX"] if len(row) > 3):
            tag = tags[fields[0]] if tags else "".join([flag, *fields[:1]])
            add, _, more = added.partition("/")
            strip, add = ("" if each == "0" else each for each in (strip, add))
            self._suffixes[flag].append(_Suffix(strip, add, re.compile(f"{condition}$"), flags_of(more), tag))
        cells = [pair for line in entries if len(pair := line.strip().split("\t" if tags else None, 1)) == 2]
        self.entries = [
            Entry(word.partition("/")[0], flags_of(word.partition("/")[2]), tags[tag.strip()] if tags else tag)
            for word, tag in cells
        ]

    def keep(self, wanted: re.Pattern[str]) -> None:
        """Drops the final suffixes whose tags do not match, which saves making their forms."""
        for suffixes in self._suffixes.values():
            suffixes[:] = [each for each in suffixes if each.flags or wanted.match(each.tags)]

    def forms(self, word: str, flags: tuple[str, ...], tags: str = "") -> Iterator[tuple[str, str]]:
        """Yields each form of an entry, with the tags of its suffixes."""
        if self._needs_affix not in flags:
            yield word, tags
        for flag in flags:
            for strip, add, condition, more, tag in self._suffixes.get(flag, ()):
                if word.endswith(strip) and condition.search(word):
                    form = word.removesuffix(strip) + add
                    if more:
                        yield from self.forms(form, more, f"{tags} {tag}")
                    else:
                        yield form, f"{tags} {tag}"
