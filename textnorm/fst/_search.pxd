# cython: language_level=3

from libc.stdint cimport uint8_t, uint32_t

from textnorm.fst._buffer cimport Buffer
from textnorm.fst._tokens cimport Clause
from textnorm.fst._lazy cimport Lazy
from textnorm.fst._machines cimport Grammar
from textnorm.fst._viterbi cimport Nodes

# What the decoder does with a rule that is not off
cdef enum:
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

# Memory that one thread reuses from text to text, for one decoder. All zeros is a valid start.
ctypedef struct Scratch:
    Lazy lazy
    Nodes nodes
    Buffer recent  # what rules wrote lately, by a hash of the rule and its text
    Clause clause
    bint reached_limit  # set when a body could have gone on past the room that it had

# A text on its way to the output. A match ends by `limit`, and the bytes from `copied` on are not written yet.
ctypedef struct Source:
    const uint8_t* text
    size_t size
    size_t limit
    size_t copied

cdef Py_ssize_t choose(
    const Grammar* grammar, const uint8_t* modes, Scratch* scratch, Buffer* out, size_t out_start, Source* source,
    size_t start, size_t last, Match* match,
) except -1 nogil

cdef int weigh(
    const Grammar* grammar, Scratch* scratch, const uint8_t* written, size_t written_size, const uint8_t* text,
    size_t start, size_t length, size_t size, Buffer* found,
) except -1 nogil

cdef int transduce(
    const Grammar* grammar, Scratch* scratch, uint32_t rule, const uint8_t* text, size_t size, Buffer* out
) except -1 nogil
