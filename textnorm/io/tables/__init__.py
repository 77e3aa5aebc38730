"""Tables in files. Written back in its own format, a table keeps every column that was not asked for."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from textnorm.core.errors import SettingError, unknown
from textnorm.io.lines import STANDARD_STREAM, open_input
from textnorm.io.paths import FORMATS, format_of
from textnorm.io.tables.base import Batch, ReadOptions, TableFile
from textnorm.io.tables.columnar import Columnar
from textnorm.io.tables.converting import write_frames
from textnorm.io.tables.delimited import Delimited
from textnorm.io.tables.json_lines import JsonLines
from textnorm.io.tables.plain_text import PlainText
from textnorm.io.tables.workbook import Workbook

__all__ = ["ReadOptions", "open_table", "write_table"]

_Transform = Callable[[Iterator[Batch]], Iterator[Batch]]
_TABLES: dict[str, type[TableFile]] = {
    "text": PlainText,
    "csv": Delimited,
    "tsv": Delimited,
    "jsonl": JsonLines,
    "parquet": Columnar,
    "arrow": Columnar,
    "xlsx": Workbook,
}
_SIGNATURES = {
    b"PAR1": "parquet",
    b"ARROW1": "arrow",
    b"\xff\xff\xff\xff": "arrow",
    b"PK\x03\x04": "xlsx",
    b"{": "jsonl",
}


@contextmanager
def open_table(path: Path, wanted: Sequence[str], reading: ReadOptions) -> Iterator[TableFile]:
    """A table whose batches hold at least the `wanted` columns, under those names."""
    name = reading.format or format_of(path) or _sniffed(path)
    if name is None:
        raise SettingError(f"the name {str(path)!r} shows no format. Pass --format with one of: {', '.join(FORMATS)}.")
    if name not in _TABLES:
        raise unknown("format", name, _TABLES)
    with ExitStack() as resources:
        yield _TABLES[name](path, name, wanted, reading, resources)


def _sniffed(path: Path) -> str | None:
    if path == STANDARD_STREAM or path.is_fifo():
        return None
    with open_input(path) as stream:
        head = stream.read(8)
    return next((name for signature, name in _SIGNATURES.items() if head.startswith(signature)), None)


def write_table(
    table: TableFile, transform: _Transform, written: Sequence[str], target: Path, stream: BinaryIO
) -> None:
    """Writes the transformed table, in the format that `target` shows or else in its own."""
    wanted = format_of(target) or table.format
    if wanted == table.format or format_of(target) == format_of(table.path):
        table.write(transform(table.batches()), written, stream)
    else:
        write_frames((batch.frame for batch in transform(table.batches(whole=True))), wanted, written, stream)
