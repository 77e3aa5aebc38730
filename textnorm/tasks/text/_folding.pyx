# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
"""Replaces characters by a table, and closes each run of separators up to one space."""

from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport uint8_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memcmp

from textnorm.fst._buffer cimport Buffer, append, count_characters, put_character, reserve
from textnorm.tasks.text._characters cimport CharacterTable, look_up, take_character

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
    KEPT = BETWEEN_DIGITS | BETWEEN_LETTERS | BEFORE_DIGIT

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


def fold(CharacterTable table not None, expand, bytes data not None, list edits):
    """Takes UTF-8. Returns it folded, its count of edits, and its count of changed lines.

    Adds `(start, end, replacement)` to `edits`, with offsets in characters.
    """
    cdef const uint8_t* text = data
    cdef size_t index = 0, following = 0, beyond, start, first, size = len(data)
    cdef size_t count = 0, counted = 0, changed_lines = 0, offset = 0, measured = 0
    cdef uint32_t before = LINE_END, value, after
    cdef Buffer out = Buffer(NULL, 0, 0)
    cdef bytes expansion
    try:
        after = look_up(table, take_character(text, &following, size)) if size else LINE_END
        while index < size:
            reserve(&out, size - index + 4)
            if edits is None and text[index] < 0x80:
                start, index = index, fold_ascii(table.blocks[0], text, index, size, &out, &before, &count)
                if index > start:
                    following = index
                    after = look_up(table, take_character(text, &following, size))
            start, first, value, index = index, out.size, after, following
            after = look_up(table, take_character(text, &following, size)) if index < size else LINE_END
            if separates(before, value, after):
                while after & SEPARATOR:
                    beyond = following
                    value = look_up(table, take_character(text, &beyond, size)) if following < size else LINE_END
                    if not separates(SEPARATOR, after, value):
                        break
                    index, following, after = following, beyond, value
                if not (before | after) & LINE_END:
                    append(&out, b" ", 1)
                value = SEPARATOR
            elif value & SEVERAL:
                expansion = expand(data[start:index].decode("utf-8", "surrogatepass")).encode("utf-8", "surrogatepass")
                append(&out, <const char*>expansion, len(expansion))
            else:
                out.size += put_character(out.data + out.size, value & CODE)
            before = value
            if out.size - first != index - start or memcmp(out.data + first, text + start, index - start):
                count += 1
                if edits is not None:
                    offset += count_characters(text + measured, start - measured)
                    new = (<char*>out.data)[first : out.size].decode("utf-8", "surrogatepass")
                    edits.append((offset, offset + count_characters(text + start, index - start), new))
                    measured = start
            if after & LINE_END:
                changed_lines += count > counted
                counted = count
        return PyBytes_FromStringAndSize(<char*>out.data, out.size) if count else data, count, changed_lines
    finally:
        free(out.data)


cdef inline size_t fold_ascii(
    const uint32_t* values, const uint8_t* text, size_t index, size_t size, Buffer* out, uint32_t* before, size_t* count
) noexcept:
    """Folds for as long as each byte becomes one byte, with no branch at the spaces. It leaves the last to the caller."""
    cdef uint8_t* cursor = out.data + out.size
    cdef uint32_t last = before[0], value = values[text[index]], after, new
    cdef size_t changed = 0
    while index + 1 < size and text[index + 1] < 0x80:
        after = values[text[index + 1]]
        # A separator beside another one, or at the start of a line, is no plain space.
        if value & (SEVERAL | KEPT | LINE_END) | after & LINE_END | value & SEPARATOR & (after | last // (LINE_END // SEPARATOR)):
            break
        new = value & CODE | (value & SEPARATOR) // SEPARATOR * 32
        cursor[0] = <uint8_t>new
        changed += new != text[index]
        cursor, index, last, value = cursor + 1, index + 1, value, after
    out.size, before[0] = cursor - out.data, last
    count[0] += changed
    return index
