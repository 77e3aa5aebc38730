"""What each fuzzer feeds its bytes to. Anything but a clear error of ours is a find."""

import hashlib
import tempfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import polars as pl

import textnorm
from textnorm.core.errors import TextnormError
from textnorm.evaluation.readers import FORMATS, read_corpus
from textnorm.fst._decoder import Decoder
from textnorm.fst._machines import Machines
from textnorm.fst._search import MODE_APPLY
from textnorm.fst.lexicon import compile_lexicon
from textnorm.fst.table import unpack_table
from textnorm.terms.reading import read_vocabulary

SAMPLES = Path(__file__).parent.parent / "tests" / "samples"
_TASKS = [(lang, task) for lang in ("lt", "en", "de", "th") for task in ("spoken", "written")]
_TASKS += [
    ("any", "clean"),
    ("any", "variants"),
    ("hi", "script"),
    ("bn", "script"),
    ("en", "scoring"),
    ("en", "lexical"),
    ("ru", "spoken"),
    ("zh", "written"),
]
MARKUPS = ("markdown", "html", "xml", "ssml", "srt", "vtt", "wrapped", "none")
_SUFFIXES = (".txt", ".tsv", ".csv", ".jsonl", ".norm", ".obo")
_LINE = "12 a1b 1 place, 1 places '13' dr. 1 m. 2\u00a0m. Ana kon sit 2#, 2# mat"


@cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


def _saved(name: str, content: bytes) -> Path:
    (path := Path(_folder().name) / name).write_bytes(content)
    return path


@cache
def _stage(number: int) -> textnorm.TextStage:
    return textnorm.load(*_TASKS[number // 2], lexicon={"ES": "x 1", "a b": ""} if number % 2 else None)


def decoder(data: bytes) -> None:
    """The first byte picks a grammar, and the rest is text."""
    stage, text = _stage(sum(data[:1]) % (2 * len(_TASKS))), data[1:].decode(errors="surrogateescape")
    analysis = stage.analyze(text)
    assert analysis.text == stage(text)
    assert len(stage.candidates(text)) == len(analysis.edits)
    valid = data[1:].decode(errors="replace")
    assert stage.normalize_lines(valid.encode())[0].decode() == stage(valid)
    # Repeated, the text is long enough for the scanner's lanes, and for a stream to forget its start.
    text, stream = (text * (len(data) % 64))[:5000], stage.stream()
    assert "".join(stream.feed(text[at : at + 5]) for at in range(0, len(text), 5)) + stream.flush() == stage(text)


@cache
def _sample(has_clauses: bool) -> tuple[bytes, dict[str, bytearray]]:
    content = (SAMPLES / ("clauses.v2.tnfst" if has_clauses else "counting.v1.tnfst")).read_bytes()
    return content, unpack_table(content, SAMPLES)[1]


def split_header(content: bytes) -> tuple[bytes, bytes]:
    """Returns a table's header, unpacked, and its planes."""
    end = 48 + int.from_bytes(content[44:48], "little")
    return zlib.decompress(content[48:end]), content[end:]


def table(data: bytes) -> None:
    """Every four bytes change one byte of an array. After a 0 the rest is a file's body, and after a 255 its header."""
    content, stored = _sample(data[:1] > b"\1")
    if data[:1] in (b"\0", b"\xff"):
        header = zlib.compress(data[1:])
        body = len(header).to_bytes(4, "little") + header + split_header(content)[1] if data[0] else data[1:]
        path = _saved(f"{(digest := hashlib.sha256(body)).hexdigest()}.tnfst", content[:12] + digest.digest() + body)
        with suppress(TextnormError):
            textnorm.load(grammar=path)(_LINE)
        return path.unlink()
    arrays = {name: bytearray(values) for name, values in stored.items() if values}
    changes, _, text = data[1:].partition(b"\n")
    for which, high, low, value in zip(*(changes[n:64:4] for n in range(4)), strict=False):
        values = list(arrays.values())[which % len(arrays)]
        place = (high << 8 | low) % max(len(values), 1)
        values[place : place + 1 if which < 240 else None] = bytes([value] * (which < 240))
    with suppress(ValueError):  # the loader reports these as damage
        machines = Machines({**stored, **arrays})
        running = Decoder(machines, bytes([MODE_APPLY] * machines.rule_count), compile_lexicon({}))
        # A decoder stops its left contexts early only after much text.
        running.rewrite_utf8((_LINE + text.decode(errors="replace")).encode() * (1 if len(data) % 8 else 100))
        running.readings(_LINE)
    return None


def corpus(data: bytes) -> None:
    """The first byte picks a file name, and the second a format, or that of a vocabulary."""
    path, format = (
        _saved("corpus" + _SUFFIXES[sum(data[:1]) % len(_SUFFIXES)], data[2:]),
        sum(data[1:2]) % (len(FORMATS) + 4),
    )
    with suppress(TextnormError):
        if format == len(FORMATS):
            read_vocabulary(path)
        else:
            read_corpus(path, format=FORMATS[format] if format < len(FORMATS) else None)


def toml(data: bytes) -> None:
    """Keys that name a file or a network are left out, so that nothing outside the scratch folder is opened."""
    if not any(word in data for word in (b"model", b"encoder", b"/", b"\\")):
        with suppress(TextnormError):
            pipeline = textnorm.Pipeline.load(_saved("pipeline.toml", data))
            frame = pl.DataFrame(
                {"text": ["1 m.", None], "x": [1.0, 2.0], "t": ["2024-01-01"] * 2, "v": [[1.0], [2.0]]}
            )
            pipeline.fit(frame).transform(frame)


def document(data: bytes) -> None:
    """The first byte picks a format and a task, the second the size of a stream's pieces, and the rest is text."""
    stage, size, text = _document_stage(sum(data[:1])), sum(data[1:2]) % 16 + 1, data[2:].decode(errors="replace")
    with suppress(TextnormError):
        result, stream = stage(text), stage.stream()
        assert result == stage.analyze(text).text
        assert result == "".join(stream.feed(text[at : at + size]) for at in range(0, len(text), size)) + stream.flush()
        if stage.markup in ("xml", "ssml") and not stage.settings.get("strip_markup"):
            try:
                stage(result)
            except TextnormError as error:
                raise AssertionError("the result is not well-formed") from error


@cache
def _document_stage(number: int) -> textnorm.TextStage:
    markup, (strip, written, choice) = MARKUPS[number % 8], (bool(number >> bit & 1) for bit in (3, 4, 5))
    options = {"choice": "on"} if choice and markup == "xml" and not strip else {}
    task = ("en", "written") if written else ("lt", "spoken")
    return textnorm.load(*task, markup=markup, strip_markup=strip and markup != "none", options=options)


TARGETS: dict[str, Callable[[bytes], None]] = {each.__name__: each for each in (decoder, table, corpus, toml, document)}
