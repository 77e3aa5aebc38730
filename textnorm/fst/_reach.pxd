# cython: language_level=3
"""Finds which contexts can still match from each state of a matcher, so that reading can stop once none matters."""

from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport calloc, free

from textnorm.fst._machines cimport STATE_MASK, Matcher

cdef enum:
    MOST_ROUNDS = 24
    MOST_WORDS = 1 << 19


cdef inline bint join(uint32_t* into, const uint32_t* other, size_t words) noexcept nogil:
    """Adds one set to another. Returns whether that grew."""
    cdef uint32_t new = 0
    cdef size_t index
    for index in range(words):
        new |= other[index] & ~into[index]
        into[index] |= other[index]
    return new != 0


cdef inline void add_list(const Matcher* matcher, uint32_t* into, uint32_t number) noexcept nogil:
    cdef size_t index
    for index in range(matcher.list_starts[number], matcher.list_starts[number + 1]):
        into[matcher.entries[index] >> 21] |= 1u << (matcher.entries[index] >> 16 & 31)


cdef inline uint32_t* reachable(const Matcher* matcher, size_t words) noexcept nogil:
    """Returns a set of `words` words for each state, which may hold too many contexts and never too few.

    The caller frees it. It is NULL where the sets would take too much time or memory.
    """
    cdef size_t state, index, number, total = matcher.state_count + matcher.row_count + matcher.block_count
    cdef uint32_t* sets = <uint32_t*>calloc(total * words, 4) if <uint64_t>total * words <= MOST_WORDS else NULL
    cdef uint32_t matches
    cdef bint grew
    if sets == NULL:
        return NULL
    cdef uint32_t* rows = sets + matcher.state_count * words
    cdef uint32_t* blocks = rows + matcher.row_count * words
    for state in range(matcher.state_count):
        matches = matcher.states[state].matches
        add_list(matcher, sets + state * words, matches)
        for index in range(2 if matcher.edge_lists != NULL else 0):
            add_list(matcher, sets + state * words, matcher.edge_lists[2 * matches + index])
    for _ in range(<int>MOST_ROUNDS):
        for index in range(16 * matcher.block_count):
            join(blocks + index // 16 * words, sets + matcher.blocks[index] * words, words)
        for index in range(16 * matcher.row_count):
            join(rows + index // 16 * words, blocks + matcher.rows[index] * words, words)
        grew = False
        # Most arcs lead to a later state.
        for number in range(matcher.state_count):
            state = matcher.state_count - 1 - number
            grew |= join(sets + state * words, rows + matcher.states[state].row * words, words)
            for index in range(matcher.states[state].first_exception, matcher.states[state + 1].first_exception):
                grew |= join(sets + state * words, sets + ((state + matcher.exceptions[index]) & STATE_MASK) * words, words)
        if not grew:
            return sets
    free(sets)
    return NULL
