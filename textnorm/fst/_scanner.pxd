# cython: language_level=3
"""Finds where a match may start, one window of text at a time."""

from libc.stdint cimport uint8_t, uint16_t
from libc.string cimport memchr

from textnorm.fst._buffer cimport continues
from textnorm.fst._machines cimport HIT, START, Grammar

cdef enum:
    # Each lookup waits for the one before it, so several parts of a window are scanned side by side.
    LANES = 8
    LONG_LANE = 488
    SHORT_LANE = 64
    WINDOW = LANES * LONG_LANE
    END_OF_LINE = 10

# The scanner's state after each byte of a text, from `start` to `end`
ctypedef struct Window:
    size_t start
    size_t end
    uint16_t states[WINDOW]
    uint8_t is_hit[WINDOW + 1]


cdef inline void scan_lanes(
    const Grammar* grammar, uint16_t* states, const uint8_t* text, size_t stride
) noexcept nogil:
    """With a constant `stride`, every lane's state fits in a register."""
    cdef size_t lanes[LANES]
    cdef size_t index, lane, state
    for lane in range(<size_t>LANES):
        lanes[lane] = START
    for index in range(stride):
        for lane in range(<size_t>LANES):
            lanes[lane] = grammar.scanner[(text + index)[lane * stride]][lanes[lane]]
            (states + index)[lane * stride] = <uint16_t>lanes[lane]


cdef inline void join_lanes(
    const Grammar* grammar, uint16_t* states, const uint8_t* text, size_t stride
) noexcept nogil:
    """A lane starts without its left context. The one before it runs on until the two agree, which takes a few bytes."""
    cdef size_t lane, state, index = 0
    for lane in range(1, <size_t>LANES):
        index = max(index, lane * stride)
        while index < LANES * stride:
            state = grammar.scanner[text[index]][states[index - 1]]
            if state == states[index]:
                break
            states[index] = <uint16_t>state
            index += 1


cdef inline void scan(
    const Grammar* grammar, Window* window, const uint8_t* text, size_t start, size_t limit, bint ends_text
) noexcept nogil:
    """Fills the window. Its end counts as a hit, since a match may run on beyond it."""
    cdef uint16_t* states = window.states
    cdef size_t size = limit - start, index, state = START
    text += start
    if size >= WINDOW:
        size = WINDOW
        scan_lanes(grammar, states, text, LONG_LANE)
    elif size >= LANES * SHORT_LANE:
        size = LANES * SHORT_LANE
        scan_lanes(grammar, states, text, SHORT_LANE)
    if size >= LANES * SHORT_LANE:
        join_lanes(grammar, states, text, size // LANES)
    else:
        for index in range(size):
            state = grammar.scanner[text[index]][state]
            states[index] = <uint16_t>state
    window.start, window.end = start, start + size
    # The end of the text reads as a line feed, which rules out most of what was still under way.
    if not ends_text or window.end < limit or grammar.scanner[END_OF_LINE][states[size - 1]] == HIT:
        states[size - 1] = HIT
    for index in range(size):
        window.is_hit[index] = window.states[index] == HIT
    window.is_hit[size] = True


cdef inline size_t next_stretch(
    const Grammar* grammar, Window* window, const uint8_t* text, size_t* position, size_t limit
) noexcept nogil:
    """Moves `position` past text where no match starts. Returns the end of the stretch where one may."""
    cdef const uint16_t* states = window.states
    cdef size_t least = position[0] - window.start, hit = least, first, end
    # A hit earlier in this character still counts for the next one.
    while hit and continues(text[window.start + hit]):
        hit -= 1
    hit = <const uint8_t*>memchr(window.is_hit + hit, True, WINDOW + 1 - hit) - &window.is_hit[0]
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
