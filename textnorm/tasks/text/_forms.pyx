# cython: language_level=3, boundscheck=False, wraparound=False
"""Unicode's quick check (UAX 15), which finds the few spans that may need normalizing."""

from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport uint8_t, uint32_t
from libc.stdlib cimport free

from textnorm.fst._buffer cimport Buffer, append, continues, count_characters, line_end
from textnorm.tasks.text._characters cimport CharacterTable, look_up, take_character

# A character's value is its combining class, with these flags.
cdef enum:
    CLASS = 0xFF
    NO = 0x100      # never in the form
    MAYBE = 0x200   # composes with some character before it
    OPEN = 0x400    # a character after it may compose with it
    SPACE = 32
    NO_BREAK_SPACE = 0xA0  # the compatibility forms change this
    SMALL_E_ACUTE = 0xE9  # and the decomposed forms this
    STRETCH = 32
    UNSAFE = CLASS | NO | MAYBE  # a span cannot start here

NEVER_IN_FORM, COMPOSES_BACKWARDS, COMPOSES_FORWARDS = NO, MAYBE, OPEN


cdef inline bint is_suspect(uint32_t last, uint32_t value) noexcept:
    """Whether it is out of the form, a mark after a mark, or a character that may compose with what precedes it."""
    return value & (NO | (last & (OPEN | CLASS) != 0) * MAYBE | (last & CLASS != 0) * CLASS) != 0


cdef inline uint8_t is_plain(uint8_t byte, uint8_t is_nfc) noexcept:
    """Whether a byte starts no suspect character. In NFC none lies below U+0300, or from U+0400 to U+047F."""
    return (byte < 0xC0) | is_nfc & ((byte < 0xCC) | (byte & 0xFE == 0xD0))


cdef inline size_t last_plain(const uint8_t* text, size_t start, size_t size, uint8_t is_nfc) noexcept:
    """Returns where the last character of a run of plain bytes starts."""
    cdef size_t offset, index = start + 1
    cdef uint8_t other = 0
    while index + STRETCH <= size and not other:
        for offset in range(<size_t>STRETCH):
            other |= is_plain((text + index)[offset], is_nfc) ^ 1
        index += 0 if other else STRETCH
    while index < size and is_plain(text[index], is_nfc):
        index += 1
    index -= 1
    return index - (index > start and continues(text[index]))


cdef inline Py_ssize_t next_suspect(CharacterTable table, const uint8_t* text, size_t index, size_t size) except -1:
    """Returns where the first suspect character is, or `size`."""
    cdef size_t here
    cdef uint32_t value, last = 0
    cdef const uint32_t* block
    cdef bint is_nfc = not look_up(table, SMALL_E_ACUTE) & NO and not look_up(table, NO_BREAK_SPACE) & NO
    while index < size:
        # The scripts of Asia take three bytes for a letter, and the spaces between their words need no branch.
        while index + 4 < size and text[index] >> 4 == 0xE:
            block = table.blocks[(text[index] & 15) << 4 | text[index + 1] >> 2 & 15]
            value = block[(text[index + 1] << 6 | text[index + 2] & 63) & 255] if block != NULL else <uint32_t>NO
            if is_suspect(last, value):
                break
            last = value & -<uint32_t>(text[index + 3] != SPACE)  # a space composes with nothing
            index += 3 + (text[index + 3] == SPACE)
        if index + STRETCH <= size and is_plain(text[index], is_nfc):
            index = last_plain(text, index, size, is_nfc)
        here = index
        value = look_up(table, take_character(text, &index, size))
        if is_suspect(last, value):
            return here
        last = value
    return size


cdef inline Py_ssize_t safe_start(CharacterTable table, const uint8_t* text, size_t least, size_t index, size_t size) except -1:
    """Goes back from a character to the nearest earlier one at which a span can start."""
    cdef size_t after
    while index > least:
        index -= 1
        while index > least and continues(text[index]):
            index -= 1
        after = index
        if not look_up(table, take_character(text, &after, size)) & UNSAFE:
            break
    return index


cdef Py_ssize_t next_span(CharacterTable table, const uint8_t* text, size_t* start, size_t size) except -1:
    """Moves `start` to the next doubtful span. Returns its end, or 0 if there is none."""
    cdef size_t index, here
    cdef uint32_t value, starter, last_class
    cdef bint in_doubt = False
    while True:
        index = next_suspect(table, text, start[0], size)
        if index == size:
            return 0
        index = safe_start(table, text, start[0], index, size)
        start[0], starter, last_class = index + (text[index] == 10 or text[index] == 13), 0, 0
        value = look_up(table, take_character(text, &index, size))
        while True:
            if not value & UNSAFE:
                starter = value
            elif value & NO or (value & MAYBE and starter & OPEN) or 0 < value & CLASS < last_class:
                in_doubt = True
            else:
                last_class = value & CLASS
                starter = starter if last_class else value
            here = index
            value = look_up(table, take_character(text, &index, size)) if index < size else 0
            if not value & UNSAFE:
                break
        if in_doubt:
            return here
        start[0] = here


def doubtful_spans(CharacterTable table not None, str text not None):
    cdef list spans = []
    if text.isascii():
        return spans
    cdef bytes data = text.encode("utf-8", "surrogatepass")
    cdef const uint8_t* encoded = data
    cdef size_t start = 0, end, counted = 0, first, last = 0
    while True:
        end = next_span(table, encoded, &start, len(data))
        if not end:
            return spans
        first = last + count_characters(encoded + counted, start - counted)
        last = first + count_characters(encoded + start, end - start)
        spans.append((first, last))
        start = counted = end


def normalized_lines(CharacterTable table not None, normalize, bytes lines not None):
    """`normalize` takes a doubtful span. Returns the text, its count of edits, and its count of changed lines."""
    cdef const uint8_t* text = lines
    cdef size_t start = 0, end, copied = 0, counted = 0, count = 0, changed = 0, size = len(lines)
    cdef Buffer out = Buffer(NULL, 0, 0)
    cdef bytes old, new
    try:
        while True:
            end = next_span(table, text, &start, size)
            if not end:
                break
            old = lines[start:end]
            new = normalize(old)
            if new != old:
                append(&out, text + copied, start - copied)
                append(&out, <const char*>new, len(new))
                copied, count = end, count + 1
                if start >= counted:
                    changed, counted = changed + 1, line_end(text + end, text + size) - text
            start = end
        if not count:
            return lines, 0, 0
        append(&out, text + copied, size - copied)
        return PyBytes_FromStringAndSize(<char*>out.data, out.size), count, changed
    finally:
        free(out.data)
