# cython: language_level=3

from libc.stdint cimport int32_t, uint8_t, uint32_t

from textnorm.fst._buffer cimport Buffer
from textnorm.fst._clauses cimport Clause
from textnorm.fst._machines cimport Grammar

# What the decoder does with a rule.
cdef enum:
    OFF = 0
    APPLY = 1
    KEEP = 2

ctypedef struct Match:
    uint32_t rule
    size_t size
    bint opens_sentence
    bint closes_sentence

ctypedef struct Weighed:
    Match match
    uint32_t cost

# Memory that one thread reuses from match to match. All zeros is a valid start.
ctypedef struct Scratch:
    Buffer costs
    Buffer nodes
    uint32_t buckets[256]
    Clause clause
    bint reached_limit  # set when a body could have gone on past the room that it had

cdef int choose(
    const Grammar* grammar, const uint8_t* modes, Scratch* scratch, const uint8_t* written, size_t written_size,
    const uint8_t* text, size_t start, size_t room, size_t size, Match* match,
) except -1 nogil

cdef int weigh(
    const Grammar* grammar, Scratch* scratch, const uint8_t* written, size_t written_size, const uint8_t* text,
    size_t start, size_t length, size_t size, Buffer* found,
) except -1 nogil

cdef int transduce(
    const Grammar* grammar, Scratch* scratch, uint32_t rule, const uint8_t* text, size_t size, Buffer* out
) except -1 nogil
