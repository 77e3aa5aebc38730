"""The job for text files, which takes whole blocks of lines through a stage and needs no Polars."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from textnorm.core.edits import Analysis
from textnorm.core.stage import TextStage, TextStream
from textnorm.core.summary import Summary
from textnorm.io.compression import named_compression
from textnorm.io.encodings import legacy_hint
from textnorm.io.json_output import json_text
from textnorm.io.lines import Block, read_blocks
from textnorm.io.parallel import map_in_order
from textnorm.pipeline import resume
from textnorm.pipeline.files import Advance, FileJob

_BLOCK_SIZE = 1 << 18  # the memory of a larger block goes back to the system each time, which costs up to a fifth
_LINES_AT_ONCE = 1024
_LONG_LINE = 1 << 16
_Result = tuple[int, bytes, Summary]  # a count of input bytes, their output, and what was done to them


class TextJob(FileJob):
    joins_inputs = takes_documents = True

    def __init__(self, stage: TextStage, encoding: str | None, *, as_json: bool) -> None:
        self._stage, self._encoding, self._as_json = stage, encoding, as_json

    def gpus(self) -> float:
        return self._stage.gpus

    def fingerprint(self) -> str:
        settings = self._stage.settings
        named = [Path(settings[key]) for key in ("grammar", "model", "vocabulary") if key in settings]
        files = [resume.identity(each) for path in named for each in (path, *sorted(path.rglob("*"))) if each.is_file()]
        return resume.fingerprint([self._stage], settings, files, self._encoding, self._as_json)

    def write(self, sources: list[Path], target: Path, output: BinaryIO, threads: int, advance: Advance) -> Summary:
        blocks, total = self._blocks(sources), Summary()
        if self._as_json:
            results: Iterator[_Result] = chain.from_iterable(map(_records, blocks))
        else:
            results = map_in_order(_normalized, blocks, 1 if self._stage.stream().ordered else threads)
        for size, result, summary in results:
            output.write(result)
            if not named_compression(target):
                output.flush()
            advance(size)
            total += summary
        return total

    def _blocks(self, sources: list[Path]) -> Iterator[tuple[TextStream, Block]]:
        """Each file has a stream of its own. Its last line gets an ending if another file follows."""
        hint = legacy_hint(self._stage.legacy_encoding)
        for number, source in enumerate(sources, 1):
            stream = self._stage.stream()
            for block in read_blocks(source, self._encoding, hint=hint, size=_BLOCK_SIZE):
                is_open = number < len(sources) and block.data[-1] not in b"\r\n"
                yield stream, block._replace(data=block.data + b"\n") if is_open else block


def _normalized(given: tuple[TextStream, Block]) -> _Result:
    stream, block = given
    result, summary = stream.stage.normalize_lines(block.checked())
    return len(block.data), result, replace(summary, rows=block.line_count)


def _record_in_pieces(stage: TextStage, text: str) -> Iterator[_Result]:
    """Yields the JSON of a long line a few edits at a time, so that they are never all held as dictionaries."""
    analysis = stage.analyze(text)
    yield 0, json_text({"source": text, "text": analysis.text, "edits": []})[:-2].encode(), Summary()
    for start in range(0, len(analysis.edits), _LINES_AT_ONCE):
        edits = analysis.edits[start : start + _LINES_AT_ONCE]
        part = Analysis("", "", edits, analysis.confidences[start : start + _LINES_AT_ONCE])
        listed = ", " * bool(start) + json_text(part.to_dict()["edits"])[1:-1]
        yield 0, listed.encode(), Summary(edits=Counter(edit.kind for edit in edits))
    yield len(text.encode()) + 1, b"]}\n", Summary(1, int(bool(analysis.edits)))


def _records(given: tuple[TextStream, Block]) -> Iterator[_Result]:
    stream, block = given
    lines = block.lines()
    for start in range(0, len(lines), _LINES_AT_ONCE):
        texts = lines[start : start + _LINES_AT_ONCE]
        if max(map(len, texts)) > _LONG_LINE and type(stream.stage).records is TextStage.records:
            yield from chain.from_iterable(_record_in_pieces(stream.stage, text) for text in texts)
            continue
        records = stream.stage.records(texts)
        edits = Counter(edit["kind"] for record in records for edit in record["edits"])
        yield (
            sum(len(text.encode()) + 1 for text in texts),
            "".join(f"{json_text(record)}\n" for record in records).encode(),
            Summary(len(records), sum(bool(record["edits"]) for record in records), edits=edits),
        )
