"""Reads a document's file as text, and writes it back in the encoding that it had."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from textnorm.core.errors import InputError, OutputError, SettingError
from textnorm.io import encodings
from textnorm.io.lines import display_name, raw_chunks

_XML = re.compile(rb"""\s*<\?xml[^>]*?\sencoding\s*=\s*["']([\w.:-]+)""")
_DECLARATIONS = {
    "xml": _XML,
    "ssml": _XML,
    "html": re.compile(rb"""(?><!--.*?-->|.)*?<meta[^>]*?charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE | re.DOTALL),
}
_HEAD = 1024  # bytes in which a declaration must stand
_HAVE_REFERENCES = ("markdown", "html", "xml", "ssml", "vtt")


class DocumentFile:
    """A BOM names the encoding, or else `encoding` does, or else the document's own declaration."""

    def __init__(self, path: Path, markup: str, encoding: str | None, hint: str) -> None:
        self.name, self._hint, self.lines = display_name(path), hint, 0
        chunks, head = raw_chunks(path), b""
        while markup in _DECLARATIONS and len(head) < _HEAD and (more := self._next(chunks)):
            head += more
        given = encodings.checked_encoding(encoding) if encoding else self._declared(markup, head[:_HEAD])
        self._chunks, self._encoding, has_bom = encodings.without_bom(filter(None, chain([head], chunks)), given)
        self._bom = "\ufeff" * has_bom
        errors = "xmlcharrefreplace" if markup in _HAVE_REFERENCES else "strict"
        self._encoder = codecs.getincrementalencoder(self._encoding)(errors)

    def _declared(self, markup: str, head: bytes) -> str:
        found = _DECLARATIONS[markup].match(head) if markup in _DECLARATIONS else None
        try:
            name = encodings.checked_encoding(found[1].decode()) if found else encodings.UTF8
        except SettingError as error:
            raise InputError(f"{self.name} declares an {error} Name it with --encoding.") from None
        # A declaration that can be read as ASCII is not in UTF-16.
        return encodings.UTF8 if name.startswith(("utf-16", "utf-32")) else name

    def _next(self, chunks: Iterator[bytes]) -> bytes:
        try:
            return next(chunks, b"")
        except OSError as error:
            raise InputError(f"cannot read {self.name}, at line {self.lines + 1}: {error}. Check the file.") from None

    def pieces(self) -> Iterator[tuple[int, str]]:
        """Yields each count of bytes with its text."""
        decoder = codecs.getincrementaldecoder(self._encoding)()
        for chunk in chain(iter(lambda: self._next(self._chunks), b""), [b""]):
            try:
                text = decoder.decode(chunk, not chunk)
            except UnicodeDecodeError as error:
                line = self.lines + error.object[: error.start].decode(self._encoding, "replace").count("\n") + 1
                raise encodings.undecodable(self.name, line, error, self._hint) from None
            self.lines += text.count("\n")
            yield len(chunk), text

    def encoded(self, text: str) -> bytes:
        text, self._bom = self._bom + text, ""
        try:
            return self._encoder.encode(text)
        except UnicodeEncodeError as error:
            raise OutputError(
                f"{self.name} is in {self._encoding}, which has no {text[error.start]!r}. Convert the file to UTF-8."
            ) from None
