"""Runs a stage over text files, line for line."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from textnorm.core.edits import Analysis, Candidates
from textnorm.core.stage import TextStage
from textnorm.core.summary import Summary
from textnorm.io._utf8 import count_line_ends
from textnorm.io.encodings import checked_encoding, legacy_hint
from textnorm.io.lines import STANDARD_STREAM, Block, open_input, read_blocks, split_lines
from textnorm.io.parallel import map_in_order

_LINES_AT_ONCE = 1024
# Legal inside a JSON string, but taken for line breaks by some readers of JSON Lines.
_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def total_size(paths: Iterable[Path]) -> int | None:
    """The bytes to read, if known. An unreadable file is reported here, before any output."""
    sizes = []
    for path in paths:
        if path != STANDARD_STREAM and not path.is_fifo():
            with open_input(path):
                pass
        sizes.append(
            path.stat().st_size if path != STANDARD_STREAM and path.is_file() and path.suffix != ".gz" else None
        )
    return None if None in sizes else sum(filter(None, sizes))


def normalize_text_files(
    stage: TextStage, paths: Sequence[Path], *, encoding: str | None, as_json: bool, threads: int
) -> Iterator[tuple[int, bytes, Summary]]:
    """The results in order, as UTF-8, each with the count of input bytes that it stands for, and a summary."""
    checked, hint = encoding and checked_encoding(encoding), legacy_hint(stage._legacy_encoding)
    if stage._for_one_text() is None:
        yield from _results(stage, _blocks(paths, len(paths), checked, hint), as_json, threads)
        return
    for number, path in enumerate(paths):
        yield from _results(
            stage._for_one_text() or stage, _blocks([path], len(paths) - number, checked, hint), as_json, 1
        )


def _results(
    stage: TextStage, blocks: Iterator[Block], as_json: bool, threads: int
) -> Iterator[tuple[int, bytes, Summary]]:
    def normalized(block: Block) -> tuple[int, bytes, Summary]:
        result, summary = stage._normalize_lines(block.checked())
        rows = count_line_ends(block.data) + (block.data[-1] not in b"\r\n")
        return len(block.data), result, replace(summary, rows=rows)

    if not as_json:
        yield from map_in_order(normalized, blocks, threads)
        return
    for block in blocks:
        lines = list(split_lines([block.checked()]))
        for start in range(0, len(lines), _LINES_AT_ONCE):
            yield _as_json(stage._records(lines[start : start + _LINES_AT_ONCE]))


def _as_json(records: Sequence[tuple[Analysis, dict[str, Any]]]) -> tuple[int, bytes, Summary]:
    analyses = [analysis for analysis, _ in records]
    edits = Counter(edit.kind for each in analyses for edit in each.edits)
    return (
        sum(len(each.source.encode()) + 1 for each in analyses),
        "".join(f"{json_text(analysis.to_dict() | more)}\n" for analysis, more in records).encode(),
        Summary(len(analyses), sum(bool(each.edits) for each in analyses), edits=edits),
    )


def json_line(analysis: Analysis, candidates: Sequence[Candidates] | None = None) -> str:
    record = analysis.to_dict()
    for edit, span in zip(record["edits"], candidates or (), strict=False):
        edit["readings"] = [reading._asdict() for reading in span.readings]
    return json_text(record) + "\n"


def json_text(value: object) -> str:
    line = json.dumps(value, ensure_ascii=False)
    return line if line.isprintable() else line.translate(_LINE_SEPARATORS)


def _blocks(paths: Sequence[Path], remaining: int, encoding: str | None, hint: str) -> Iterator[Block]:
    """A file's last line gets an ending if another file follows, so that two lines never become one."""
    for number, path in enumerate(paths, 1):
        for block in read_blocks(path, encoding, hint=hint):
            is_open = number < remaining and block.data[-1] not in b"\r\n"
            yield block._replace(data=block.data + b"\n") if is_open else block
