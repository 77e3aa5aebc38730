# cython: language_level=3, boundscheck=False, wraparound=False
"""Replaces characters by a table, and closes each run of separators up to one space."""

from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_DATA, PyUnicode_FromKindAndData, PyUnicode_KIND
from libc.stdint cimport uint32_t
from libc.stdlib cimport free

from textnorm.fst._buffer cimport Buffer, reserve
from textnorm.tasks.text._characters cimport CharacterTable, look_up, read_character

# A character's value is the code point to write, with these flags.
cdef enum:
    CODE = 0x1FFFFF
    SEVERAL = 1 << 21         # `expand` gives what to write
    SEPARATOR = 1 << 22
    BETWEEN_DIGITS = 1 << 23  # this and the next two: where a separator is written after all
    BETWEEN_LETTERS = 1 << 24
    BEFORE_DIGIT = 1 << 25
    DIGIT = 1 << 26
    LETTER = 1 << 27
    LINE_END = 1 << 28
    LONGEST_EXPANSION = 32

FLAGS = {
    "several": SEVERAL, "separator": SEPARATOR, "between digits": BETWEEN_DIGITS, "between letters": BETWEEN_LETTERS,
    "before digit": BEFORE_DIGIT, "digit": DIGIT, "letter": LETTER, "line end": LINE_END,
}


cdef inline bint separates(uint32_t before, uint32_t value, uint32_t after) noexcept:
    if not value & SEPARATOR:
        return False
    return not (
        (value & BETWEEN_DIGITS and before & after & DIGIT)
        or (value & BETWEEN_LETTERS and before & (LETTER | DIGIT) and after & LETTER)
        or (value & BEFORE_DIGIT and after & DIGIT and not before & (DIGIT | LETTER))
    )


def fold(CharacterTable table not None, expand, str text not None, list edits):
    """The folded text, its count of edits, and of changed lines. Adds `(start, end, replacement)` to `edits`."""
    cdef const void* data = PyUnicode_DATA(text)
    cdef int kind = PyUnicode_KIND(text)
    cdef Py_ssize_t index = 0, start, size = len(text), count = 0, counted = 0, changed_lines = 0, written = 0, first
    cdef uint32_t before = LINE_END, value, after
    cdef Buffer buffer = Buffer(NULL, 0, 0)
    cdef uint32_t* out
    cdef Py_UCS4 character
    try:
        after = look_up(table, read_character(kind, data, 0)) if size else LINE_END
        while index < size:
            buffer.size = written * sizeof(uint32_t)
            reserve(&buffer, LONGEST_EXPANSION * sizeof(uint32_t))
            out, start, first, value = <uint32_t*>buffer.data, index, written, after
            index += 1
            after = look_up(table, read_character(kind, data, index)) if index < size else LINE_END
            if separates(before, value, after):
                while after & SEPARATOR:
                    value = look_up(table, read_character(kind, data, index + 1)) if index + 1 < size else LINE_END
                    if not separates(SEPARATOR, after, value):
                        break
                    index, after = index + 1, value
                if not (before | after) & LINE_END:
                    out[written] = 32
                    written += 1
                value = SEPARATOR
            elif value & SEVERAL:
                for character in <str>expand(text[start])[:LONGEST_EXPANSION]:
                    out[written] = character
                    written += 1
            else:
                out[written] = value & CODE
                written += 1
            before = value
            if index - start != 1 or written - first != 1 or out[first] != read_character(kind, data, start):
                count += 1
                if edits is not None:
                    new = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, out + first, written - first)
                    edits.append((start, index, new))
            if after & LINE_END:
                changed_lines += count > counted
                counted = count
        folded = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, buffer.data, written) if count else text
        return folded, count, changed_lines
    finally:
        free(buffer.data)
