"""Runs a stage over text files, line for line."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from textnorm.edits import Analysis
from textnorm.io.encodings import checked_encoding
from textnorm.io.lines import STANDARD_STREAM, Block, open_input, read_blocks, split_lines
from textnorm.io.parallel import map_in_order
from textnorm.stage import TextStage

# Legal inside a JSON string, but taken for line breaks by some readers of JSON Lines.
_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def total_size(paths: Iterable[Path]) -> int | None:
    """The bytes to read, if known. An unreadable file is reported here, before any output."""
    sizes = []
    for path in paths:
        if path != STANDARD_STREAM and not path.is_fifo():
            with open_input(path):
                pass
        sizes.append(path.stat().st_size if path != STANDARD_STREAM and path.is_file() else None)
    return None if None in sizes else sum(filter(None, sizes))


def normalize_text_files(
    stage: TextStage, paths: Sequence[Path], *, encoding: str | None, as_json: bool, threads: int
) -> Iterator[tuple[int, bytes]]:
    """The results in order, as UTF-8, each with the count of input bytes that it stands for."""
    remedy = f"If the file is in a legacy encoding, it is likely --encoding {stage._legacy_encoding}."
    blocks = _blocks(paths, encoding and checked_encoding(encoding), remedy)
    if as_json:
        for line in split_lines(block.checked() for block in blocks):
            yield len(line.encode()) + 1, json_line(stage.analyze(line)).encode()
    else:
        yield from map_in_order(
            lambda block: (len(block.data), stage._normalize_lines(block.checked())), blocks, threads
        )


def json_line(analysis: Analysis) -> str:
    line = json.dumps(analysis.to_dict(), ensure_ascii=False)
    return (line if line.isprintable() else line.translate(_LINE_SEPARATORS)) + "\n"


def _blocks(paths: Sequence[Path], encoding: str | None, remedy: str) -> Iterator[Block]:
    """A file's last line gets an ending if another file follows, so that two lines never become one."""
    ending = b"\n"
    for path in paths:
        for index, block in enumerate(read_blocks(path, encoding, remedy=remedy)):
            if index == 0 and ending != b"\n" and (ending != b"\r" or block.data.startswith(b"\n")):
                yield block._replace(data=b"\n")
            ending = block.data[-1:]
            yield block
