"""Tables in files. Written back in its own format, a table keeps every column that was not asked for."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import BinaryIO

from textnorm.core.errors import SettingError, unknown
from textnorm.io.lines import STANDARD_STREAM, open_input, raw_chunks
from textnorm.io.paths import format_of, table_format_of
from textnorm.io.tables.base import Batch, ReadOptions, TableFile
from textnorm.io.tables.columnar import Columnar
from textnorm.io.tables.converting import write_frames
from textnorm.io.tables.delimited import Delimited
from textnorm.io.tables.json_array import JsonArray
from textnorm.io.tables.json_lines import JsonLines
from textnorm.io.tables.plain_text import PlainText
from textnorm.io.tables.workbook import Workbook

__all__ = ["ReadOptions", "open_table", "output_format", "write_table"]

_Transform = Callable[[Iterator[Batch]], Iterator[Batch]]
_TABLES: dict[str, type[TableFile]] = {
    "text": PlainText,
    "csv": Delimited,
    "tsv": Delimited,
    "json": JsonArray,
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
        raise SettingError(f"the name {str(path)!r} shows no format. Pass --format with one of: {', '.join(_TABLES)}.")
    if name not in _TABLES:
        raise unknown("format", name, _TABLES)
    with ExitStack() as resources:
        yield _opened(path, name, wanted, reading, resources)


def _opened(path: Path, name: str, wanted: Sequence[str], reading: ReadOptions, resources: ExitStack) -> TableFile:
    if _TABLES[name] is Columnar and find_spec("pyarrow"):
        from textnorm.io.tables.arrow_tables import ArrowTable, LeftToPolarsError

        with suppress(LeftToPolarsError):
            return ArrowTable(path, name, wanted, reading, resources)
    return _TABLES[name](path, name, wanted, reading, resources)


def _sniffed(path: Path) -> str | None:
    if path == STANDARD_STREAM or path.is_fifo():
        return table_format_of(path)
    if table_format_of(path) == "json":
        return "jsonl" if _starts_with_json_line(path) else "json"
    with open_input(path) as stream:
        head = stream.read(8)
    return next((name for signature, name in _SIGNATURES.items() if head.startswith(signature)), None)


def _starts_with_json_line(path: Path) -> bool:
    """Spark, NeMo and Hugging Face give JSON Lines the suffix .json."""
    try:
        return isinstance(json.loads(next(raw_chunks(path), b"").lstrip().partition(b"\n")[0]), dict)
    except (ValueError, RecursionError, OSError):
        return False


def output_format(table: TableFile, target: Path) -> str:
    """Returns the format that the name of the output shows, or else the table's own."""
    shown = table_format_of(target)
    is_own = shown in (None, table_format_of(table.path)) or (shown, table.format) == ("json", "jsonl")
    return table.format if is_own else str(shown)


def write_table(
    table: TableFile, transform: _Transform, written: Sequence[str], target: Path, stream: BinaryIO
) -> None:
    if (wanted := output_format(table, target)) == table.format:
        table.write(transform(table.batches()), written, stream)
    else:
        write_frames(map(table.converted, transform(table.batches(whole=True))), wanted, written, stream, table.notes)
