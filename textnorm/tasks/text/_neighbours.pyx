# cython: language_level=3, boundscheck=False, wraparound=False
"""Finds the few lines in which a number may need a comma beside it, without decoding the others."""

from libc.stdint cimport uint8_t

from textnorm.fst._buffer cimport line_end

cdef enum:
    LONGEST = 128  # bytes of a neighbour that are passed on
    STRETCH = 32
    SPACE = 32


cdef inline bint is_digit(uint8_t byte) noexcept:
    return <uint8_t>(byte - 48) < 10


cdef inline bint ends_line(uint8_t byte) noexcept:
    return byte == 10 or byte == 13


cdef size_t next_digit(const uint8_t* text, size_t index, size_t size) noexcept:
    cdef uint8_t found
    cdef size_t offset
    while index + STRETCH <= size:
        found = 0
        for offset in range(<size_t>STRETCH):
            found |= is_digit((text + index)[offset])
        if found:
            break
        index += STRETCH
    while index < size and not is_digit(text[index]):
        index += 1
    return index


cdef inline size_t gap_at(const uint8_t* text, size_t room) noexcept:
    """The bytes of the space, no-break space or narrow no-break space that starts here, or 0."""
    if room >= 3 and text[0] == 0xE2:
        return 3 * (text[1] == 0x80 and text[2] == 0xAF)
    if room >= 2 and text[0] == 0xC2:
        return 2 * (text[1] == 0xA0)
    return room >= 1 and text[0] == SPACE


cdef int has_neighbour(const uint8_t* line, size_t size, size_t start, before, after) except -1:
    cdef size_t gap, edge, end
    while start < size:
        for gap in range(1, min(start, <size_t>3) + 1):
            if gap_at(line + start - gap, gap) == gap:
                edge = end = start - gap
                while edge and end - edge < LONGEST and line[edge - 1] != SPACE:
                    edge -= 1
                if before((<const char*>line)[edge:end]):
                    return True
        while start < size and is_digit(line[start]):
            start += 1
        edge = end = start + gap_at(line + start, size - start)
        while start < end < size and end - edge < LONGEST and line[end] != SPACE:
            end += 1
        if edge < end and after((<const char*>line)[edge:end]):
            return True
        start = next_digit(line, start, size)
    return False


def doubtful_lines(bytes lines not None, before, after, is_shouted):
    """Returns the spans of the lines with a digit for which one of three tests is true.

    `before` and `after` get what stands across a space from a number, up to the next plain space. `is_shouted` gets
    each such line that has no small ASCII letter.
    """
    cdef const uint8_t* text = lines
    cdef size_t digit, start, end = 0, small, size = len(lines)
    cdef list spans = []
    while True:
        start = digit = next_digit(text, end, size)
        if digit == size:
            return spans
        while start > end and not ends_line(text[start - 1]):
            start -= 1
        small, end = start, line_end(text + digit, text + size) - text
        while small < end and <uint8_t>(text[small] - 97) >= 26:
            small += 1
        if (small == end and is_shouted(lines[start:end])) or has_neighbour(text + start, end - start, digit - start, before, after):
            spans.append((start, end))
