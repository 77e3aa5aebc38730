"""Which encoding a file has, and what to tell the user when it has another."""

import codecs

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
_OTHER_FILES = {
    b"PK\x03\x04": "a zip archive, such as a .docx or .xlsx file",
    b"%PDF-": "a PDF",
    b"PAR1\x15": "a Parquet file",
    b"\xd0\xcf\x11\xe0": "an old Office document",
}


def checked_encoding(name: str) -> str:
    try:
        "".encode(name)
        canonical = codecs.lookup(name).name
    except (LookupError, ValueError):
        raise SettingError(f"unknown encoding {name!r}. Use a name such as utf-8, utf-16 or cp1257.") from None
    return UTF8 if canonical == "utf-8-sig" else canonical


def may_start_mark(head: bytes) -> bool:
    return any(mark != head and mark.startswith(head) for mark, _ in _MARKS)


def detect(head: bytes, name: str, given: str | None) -> tuple[str, int]:
    """The encoding of a file that starts with `head`, and the length of its byte order mark."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding, len(mark)
    for signature, description in _OTHER_FILES.items():
        if head.startswith(signature):
            raise InputError(
                f"{name} is {description}, not plain text. Save it as text, or if it is a table, pass --column."
            )
    if given is None:
        # UTF-16 of Latin letters is often valid UTF-8 as well, and would pass with a NUL beside each letter.
        sample = head[:512]
        even, odd = sample[0::2].count(0), sample[1::2].count(0)
        if max(even, odd) > max(len(sample) // 4, 1, 8 * min(even, odd)):
            likely = "utf-16-be" if even > odd else "utf-16-le"
            raise InputError(f"{name}, line 1: this looks like UTF-16 with no BOM. Pass --encoding {likely}.")
    return given or UTF8, 0


def legacy_hint(encoding: str) -> str:
    if not encoding:
        return "If the file is in a legacy encoding, name that with --encoding."
    return f"If the file is in a legacy encoding, it is likely --encoding {encoding}."


def undecodable(name: str, line: int, error: UnicodeDecodeError, hint: str) -> InputError:
    byte = error.object[error.start]
    return InputError(f"{name}, line {line}: byte 0x{byte:02X} is not valid {error.encoding.upper()}. {hint}")
