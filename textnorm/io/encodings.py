"""Which encoding a file has, and what to tell the user when it has another."""

import codecs
from collections.abc import Iterator
from itertools import chain

from textnorm.core.errors import InputError, SettingError

UTF8 = "utf-8"

# UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, UTF8),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


def checked_encoding(name: str) -> str:
    try:
        "".encode(name)
        canonical = codecs.lookup(name).name
    except (LookupError, ValueError):
        raise SettingError(f"unknown encoding {name!r}. Use a name such as utf-8, utf-16 or cp1257.") from None
    return UTF8 if canonical == "utf-8-sig" else canonical


def without_bom(chunks: Iterator[bytes], encoding: str) -> tuple[Iterator[bytes], str, bool]:
    """Returns the chunks after any BOM, their encoding, and whether there was a BOM. A BOM overrides `encoding`."""
    head = b""
    while any(mark != head and mark.startswith(head) for mark, _ in _MARKS) and (more := next(chunks, b"")):
        head += more
    mark, encoding = next((row for row in _MARKS if head.startswith(row[0])), (b"", encoding))
    return filter(None, chain([head.removeprefix(mark)], chunks)), encoding, bool(mark)


def legacy_hint(encoding: str) -> str:
    if not encoding:
        return "If the file is in a legacy encoding, name that with --encoding."
    return f"If the file is in a legacy encoding, it is likely --encoding {encoding}."


def undecodable(name: str, line: int, error: UnicodeDecodeError, hint: str) -> InputError:
    byte = error.object[error.start]
    return InputError(f"{name}, line {line}: byte 0x{byte:02X} is not valid {error.encoding.upper()}. {hint}")
