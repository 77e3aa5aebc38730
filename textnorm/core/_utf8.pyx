# cython: language_level=3, boundscheck=False, wraparound=False
"""Checks UTF-8 and counts lines without the GIL, so that it does not hold up the threads that normalize."""

from libc.stdint cimport uint8_t
from libc.string cimport memcmp, memcpy, memset

from textnorm.fst._buffer cimport line_end

cdef enum:
    STRETCH = 128


cdef inline uint8_t is_broken(const uint8_t* at) noexcept nogil:
    """Whether a byte cannot follow the three before it. It has no branch, so the compiler checks many bytes at once."""
    cdef uint8_t byte = at[0], last = (at - 1)[0]
    cdef uint8_t is_due = (last >= 0xC0) | ((at - 2)[0] >= 0xE0) | ((at - 3)[0] >= 0xF0)
    return (
        (is_due ^ (byte & 0xC0 == 0x80)) | (byte & 0xFE == 0xC0) | (byte >= 0xF5)
        # Overlong forms, surrogates, and what lies beyond Unicode
        | (last == 0xE0) & (byte < 0xA0) | (last == 0xED) & (byte >= 0xA0)
        | (last == 0xF0) & (byte < 0x90) | (last == 0xF4) & (byte >= 0x90)
    )


cdef uint8_t has_broken(const uint8_t* text) noexcept nogil:
    cdef uint8_t broken = 0, joined = (text - 1)[0] | (text - 2)[0] | (text - 3)[0]
    cdef size_t index
    for index in range(<size_t>STRETCH):
        joined |= text[index]
    if joined >= 0x80:
        for index in range(<size_t>STRETCH):
            broken |= is_broken(text + index)
    return broken


def is_utf8(bytes data not None):
    cdef const uint8_t* text = data
    cdef size_t start = 0, size = len(data), lead
    cdef uint8_t padded[3 + STRETCH]
    cdef uint8_t broken = 0
    with nogil:
        while start <= size:
            if 0 < start and start + STRETCH <= size:
                broken |= has_broken(text + start)
            else:
                # At both ends, NUL stands for what is not there. It also shows up a last character that is cut short.
                lead = min(start, <size_t>3)
                memset(padded, 0, sizeof(padded))
                memcpy(padded + 3 - lead, text + start - lead, lead + min(size - start, <size_t>STRETCH))
                broken |= has_broken(padded + 3)
            start += STRETCH
    return not broken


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
