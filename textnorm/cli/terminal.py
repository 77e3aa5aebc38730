"""Plain tables for the terminal."""

import unicodedata
from collections.abc import Sequence


def visible(text: str) -> str:
    """Escapes control characters, so that users' text cannot command the terminal."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) == "Cc" and c not in "\t\n" else c for c in text)


def print_columns(rows: Sequence[Sequence[str]], indent: str = "") -> None:
    from rich.cells import cell_len

    cells = [[visible(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        print(indent + "  ".join(padded).rstrip(), flush=True)
