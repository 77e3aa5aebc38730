# cython: language_level=3
"""Finds where a match may start, one window of text at a time."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from textnorm.fst._buffer cimport continues
from textnorm.fst._machines cimport HIT, START, Grammar

cdef enum:
    # Each lookup waits for the one before it, so several parts of a window are scanned side by side.
    LANES = 6
    WINDOW = 6000
    SHORTEST_LANE = 64
    END_OF_LINE = 10

# The scanner's state after each byte of a text, from `start` to `end`
ctypedef struct Window:
    size_t start
    size_t end
    uint16_t states[WINDOW + 4]


cdef inline void scan(
    const Grammar* grammar, Window* window, const uint8_t* text, size_t start, size_t limit, bint ends_text
) noexcept nogil:
    """Fills the window. The end of a lane counts as a hit, since a match may run on beyond it."""
    cdef const uint16_t* targets = grammar.scanner
    cdef const uint32_t* columns = grammar.scanner_columns
    cdef uint16_t* states = window.states
    cdef size_t size = min(limit - start, <size_t>WINDOW), stride = size // LANES, index, lane, done = 0, state = START
    cdef size_t lanes[LANES]
    window.start, window.end = start, start + size
    text += start
    if stride >= SHORTEST_LANE:
        for lane in range(LANES):
            lanes[lane] = START
        for index in range(stride):
            for lane in range(LANES):
                lanes[lane] = (targets + columns[text[lane * stride + index]])[lanes[lane]]
                states[lane * stride + index] = <uint16_t>lanes[lane]
        for lane in range(1, LANES):
            states[lane * stride - 1] = HIT
        done, state = LANES * stride, lanes[LANES - 1]
    for index in range(done, size):
        state = (targets + columns[text[index]])[state]
        states[index] = <uint16_t>state
    # The end of the text reads as a line feed, which rules out most of what was still under way.
    if not ends_text or window.end < limit or (targets + columns[END_OF_LINE])[state] == HIT:
        states[size - 1] = HIT
    for index in range(size, size + 4):
        states[index] = HIT


cdef inline size_t next_stretch(
    const Grammar* grammar, Window* window, const uint8_t* text, size_t* position, size_t limit
) noexcept nogil:
    """Moves `position` past text where no match starts. Returns the end of the stretch where one may."""
    cdef const uint16_t* states = window.states
    cdef size_t least = position[0] - window.start, hit = least, first, end
    cdef uint64_t four
    # A hit earlier in this character still counts for the next one.
    while hit and continues(text[window.start + hit]):
        hit -= 1
    while True:
        memcpy(&four, states + hit, 8)
        if (four - 0x0001000100010001ULL) & ~four & 0x8000800080008000ULL:
            break
        hit += 4
    while states[hit] != HIT:
        hit += 1
    if window.start + hit == window.end:
        position[0] = window.end
        return window.end
    first = max(hit, least)
    while first > least and states[first - 1] > grammar.last_new_state:
        first -= 1
    first -= first > least and states[first - 1] > grammar.last_quiet_state
    position[0], end = window.start + first, window.start + hit + 1
    # A scanner that starts again inside a character does not know what precedes the next one.
    if end < limit and continues(text[end]):
        while end < limit and continues(text[end]):
            end += 1
        end += end < limit
    return end
