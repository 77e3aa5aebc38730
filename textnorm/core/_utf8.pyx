# cython: language_level=3, boundscheck=False, wraparound=False
"""Checks UTF-8 and counts lines without the GIL, so that it does not hold up the threads that normalize."""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcmp, memcpy

from textnorm.fst._buffer cimport line_end

# Each state is a bit offset into a byte's row of next states, so that one step is one shift.
cdef enum:
    BROKEN = 0
    WHOLE = 6
    NEEDS_ONE = 12
    NEEDS_TWO = 18
    NEEDS_THREE = 24
    AFTER_E0 = 30
    AFTER_ED = 36
    AFTER_F0 = 42
    AFTER_F4 = 48

cdef uint64_t rows[256]

for state, low, high, following in [
    (WHOLE, 0x00, 0x7F, WHOLE),
    (WHOLE, 0xC2, 0xDF, NEEDS_ONE),
    (WHOLE, 0xE0, 0xE0, AFTER_E0),
    (WHOLE, 0xE1, 0xEC, NEEDS_TWO),
    (WHOLE, 0xED, 0xED, AFTER_ED),
    (WHOLE, 0xEE, 0xEF, NEEDS_TWO),
    (WHOLE, 0xF0, 0xF0, AFTER_F0),
    (WHOLE, 0xF1, 0xF3, NEEDS_THREE),
    (WHOLE, 0xF4, 0xF4, AFTER_F4),
    (NEEDS_ONE, 0x80, 0xBF, WHOLE),
    (NEEDS_TWO, 0x80, 0xBF, NEEDS_ONE),
    (NEEDS_THREE, 0x80, 0xBF, NEEDS_TWO),
    (AFTER_E0, 0xA0, 0xBF, NEEDS_ONE),
    (AFTER_ED, 0x80, 0x9F, NEEDS_ONE),
    (AFTER_F0, 0x90, 0xBF, NEEDS_TWO),
    (AFTER_F4, 0x80, 0x8F, NEEDS_TWO),
]:
    for byte in range(low, high + 1):
        rows[byte] |= <uint64_t>following << <int>state


def is_utf8(bytes data not None):
    cdef const uint8_t* text = data
    cdef size_t index, start = 0, size = len(data)
    cdef uint64_t state = WHOLE
    cdef uint64_t words[4]
    with nogil:
        while start + 32 <= size:
            memcpy(words, text + start, 32)
            # A run of ASCII does to the state what one such byte does.
            if (words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080ULL:
                for index in range(32):
                    state = rows[text[start + index]] >> (state & 63)
            else:
                state = rows[0] >> (state & 63)
            start += 32
        for index in range(start, size):
            state = rows[text[index]] >> (state & 63)
    return state & 63 == WHOLE


def count_line_ends(bytes data not None):
    """A line ends with LF, CR LF or a lone CR."""
    cdef const uint8_t* text = data
    cdef size_t start = 0, index, size = len(data), count = 0
    cdef uint8_t in_block
    with nogil:
        # Counting a short block in one byte lets the compiler use vector instructions.
        while start < size:
            in_block = 0
            for index in range(start, min(start + 240, size)):
                # A bytes object ends with a NUL, so the byte after the last can be read.
                in_block += (text[index] == 10) | ((text[index] == 13) & (text[index + 1] != 10))
            count += in_block
            start += 240
    return count


def count_changed_lines(bytes old not None, bytes new not None):
    """Takes two texts with the same line endings."""
    cdef const uint8_t* first = old
    cdef const uint8_t* second = new
    cdef const uint8_t* first_end = first + len(old)
    cdef const uint8_t* second_end = second + len(new)
    cdef size_t count = 0
    with nogil:
        while True:
            while first_end - first >= 16 and second_end - second >= 16 and not memcmp(first, second, 16):
                first, second = first + 16, second + 16
            while first < first_end and second < second_end and first[0] == second[0]:
                first, second = first + 1, second + 1
            if first == first_end and second == second_end:
                break
            count += 1
            first, second = line_end(first, first_end), line_end(second, second_end)
            first, second = first + (first < first_end), second + (second < second_end)
    return count
