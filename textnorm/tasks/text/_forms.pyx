# cython: language_level=3, boundscheck=False, wraparound=False
"""Unicode's quick check (UAX 15), which finds the few spans that may need normalizing."""

from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND
from libc.stdint cimport uint8_t, uint32_t

from textnorm.fst._buffer cimport first_character, width
from textnorm.tasks.text._characters cimport CharacterTable, look_up, read_character

# A character's value is its combining class, with these flags.
cdef enum:
    CLASS = 0xFF
    NO = 0x100      # never in the form
    MAYBE = 0x200   # composes with some character before it
    OPEN = 0x400    # a character after it may compose with it
    UNSAFE = CLASS | NO | MAYBE  # a span cannot start here

cdef enum:
    UTF8 = 0  # beside Python's own kinds of string

NEVER_IN_FORM, COMPOSES_BACKWARDS, COMPOSES_FORWARDS = NO, MAYBE, OPEN


def doubtful_spans(CharacterTable table not None, text):
    """`text` is a str, or bytes of valid UTF-8."""
    cdef bint is_utf8 = isinstance(text, bytes)
    cdef const void* data = <const char*><bytes>text if is_utf8 else PyUnicode_DATA(<str?>text)
    cdef int kind = UTF8 if is_utf8 else PyUnicode_KIND(text)
    cdef Py_ssize_t index = 0, start = 0, here, size = len(text)
    cdef uint32_t code, value, starter = 0, last_class = 0
    cdef bint in_doubt = False
    cdef list spans = []
    if text.isascii():
        return spans
    while index < size:
        here = index
        if kind == UTF8:
            code = first_character(<const uint8_t*>data + index, size - index) % 0x110000
            index += width((<const uint8_t*>data)[index])
        else:
            code = read_character(kind, data, index)
            index += 1
        value = look_up(table, code)
        if not value & UNSAFE:
            if in_doubt:
                spans.append((start, here))
            start, starter, last_class, in_doubt = index if code == 10 or code == 13 else here, value, 0, False
        elif value & NO or (value & MAYBE and starter & OPEN) or 0 < value & CLASS < last_class:
            in_doubt = True
        else:
            last_class = value & CLASS
            starter = starter if last_class else value
    if in_doubt:
        spans.append((start, size))
    return spans
