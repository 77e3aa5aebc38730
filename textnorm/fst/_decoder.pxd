# cython: language_level=3

from libc.stdint cimport uint8_t

from textnorm.fst._buffer cimport Buffer
from textnorm.fst._lexicon cimport Entry, Lexicon
from textnorm.fst._machines cimport Grammar, Machines
from textnorm.fst._search cimport Match, Scratch

# Byte offsets. A lexicon entry's rule is the number of rules in the table.
ctypedef struct EditSpan:
    size_t start
    size_t end
    size_t output_start
    size_t output_end
    size_t rule
    size_t matched  # the bytes that the rule read: one more than the edit's, if a full stop stayed

# One thread's output and working memory.
ctypedef struct Job:
    Buffer out
    Buffer edits
    bint records_edits
    size_t text_start  # where the current text begins in `out`
    Buffer reading
    Scratch* scratch  # lent by the decoder


cdef class Decoder:
    cdef Machines machines
    cdef Lexicon lexicon
    cdef bytes mode_bytes
    cdef const uint8_t* modes
    cdef Buffer idle  # pointers to the scratches that no job has
    cdef size_t scratch_count
    cdef int begin(self, Job* job) except -1
    cdef void end(self, Job* job) noexcept
    cdef int rewrite(self, Job* job, const uint8_t* text, size_t size) except -1 nogil

cdef void release(Job* job) noexcept nogil

cdef Py_ssize_t apply_match(
    const Grammar* grammar, const uint8_t* modes, Job* job, const uint8_t* text, size_t size, size_t start, Match match
) except -1 nogil

cdef int apply_entry(
    const Grammar* grammar, Job* job, const uint8_t* text, size_t size, size_t start, const Entry* entry
) except -1 nogil
