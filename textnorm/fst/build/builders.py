"""Small machines over UTF-8 bytes. A str is always literal text here: brackets and backslashes are not syntax."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

import pynini

from textnorm.core.errors import GrammarError

Fst: TypeAlias = pynini.Fst
Piece: TypeAlias = Fst | str


def text(piece: Piece) -> Fst:
    """Accepts a string, and writes it unchanged. A machine is returned as it is."""
    return pynini.accep(pynini.escape(piece), token_type="byte") if isinstance(piece, str) else piece


def seq(*pieces: Piece) -> Fst:
    """The pieces, one after another."""
    result = text("")
    for piece in pieces:
        result.concat(text(piece))
    return result


def one_of(*choices: Piece | Iterable[Piece]) -> Fst:
    """Any one of the choices. A list of choices counts as its items."""
    result = Fst()
    flat = [item for choice in choices for item in ([choice] if isinstance(choice, str | Fst) else choice)]
    strings = sorted({pynini.escape(item) for item in flat if isinstance(item, str)})
    if strings:
        result = pynini.string_map(strings)
    machines = [item for item in flat if not isinstance(item, str)]
    return (result.union(*machines) if machines else result).optimize()


def maybe(*pieces: Piece) -> Fst:
    return repeat(seq(*pieces), 0, 1)


def repeat(piece: Piece, least: int = 1, most: int | None = None) -> Fst:
    """The piece from `least` to `most` times, or with no upper limit."""
    # To pynini, an upper limit of 0 means none.
    return text("") if most == 0 else pynini.closure(text(piece), least, most or 0).optimize()


def join(piece: Piece, separator: Piece) -> Fst:
    """The piece once or more, with the separator between."""
    return seq(piece, repeat(seq(separator, piece), 0)).optimize()


def without(accepted: Piece, *refused: Piece) -> Fst:
    """What `accepted` accepts, less what any of `refused` does."""
    return pynini.difference(text(accepted), one_of(*refused)).optimize()


def cross(written: Piece, spoken: Piece) -> Fst:
    """Reads `written` and writes `spoken`."""
    return pynini.cross(text(written), text(spoken))


def insert(spoken: Piece) -> Fst:
    return cross("", spoken)


def delete(written: Piece) -> Fst:
    return cross(written, "")


def mapping(pairs: Mapping[str, str] | Iterable[tuple[str, str]]) -> Fst:
    """Reads the first string of any pair, and writes its second."""
    items = pairs.items() if isinstance(pairs, Mapping) else pairs
    escaped = sorted({(pynini.escape(written), pynini.escape(spoken)) for written, spoken in items})
    return pynini.string_map(escaped).optimize() if escaped else Fst()


def inputs(machine: Fst) -> Fst:
    """Accepts what a machine reads."""
    return pynini.arcmap(pynini.project(machine, "input"), map_type="rmweight").optimize()


def byte_in(*ranges: Iterable[int]) -> Fst:
    """Accepts one byte from the ranges. NUL is left out, since label 0 stands for no byte."""
    result = Fst()
    result.set_start(result.add_state())
    result.set_final(result.add_state())
    for value in sorted({value for values in ranges for value in values} - {0}):
        result.add_arc(0, pynini.Arc(value, value, 0, 1))
    return result


def read_table(path: Path) -> list[dict[str, str]]:
    """The rows of a UTF-8 TSV file, by the names in its header. Empty lines and lines with `# ` are skipped."""
    return [row for _, row in numbered_rows(path)]


def numbered_rows(path: Path) -> list[tuple[int, dict[str, str]]]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise GrammarError(f"{path} is not UTF-8. Save it as UTF-8.") from None
    rows = [
        (number, [cell.strip() for cell in line.split("\t")])
        for number, line in enumerate(lines, 1)
        if line.strip() and not line.startswith("# ")
    ]
    header = rows[0][1] if rows else []
    for number, cells in rows:
        if any(cells[len(header) :]):
            raise GrammarError(f"{path}, line {number}: more cells than the header has. Remove a tab.")
    return [(number, dict(zip(header, cells + [""] * len(header), strict=False))) for number, cells in rows[1:]]


DIGIT = one_of(list("0123456789"))
ANY_BYTE = byte_in(range(256))
CONTINUATION = byte_in(range(0x80, 0xC0))
CHARACTER = one_of(
    byte_in(range(0x80)),
    seq(byte_in(range(0xC2, 0xE0)), CONTINUATION),
    seq(byte_in(range(0xE0, 0xF0)), CONTINUATION, CONTINUATION),
    seq(byte_in(range(0xF0, 0xF5)), CONTINUATION, CONTINUATION, CONTINUATION),
)
