# cython: language_level=3

cimport cython
from libc.stdint cimport uint8_t

from textnorm.fst._machines cimport Grammar

ctypedef struct Entry:
    const uint8_t* written
    size_t written_size
    const uint8_t* replacement
    size_t replacement_size


@cython.final
cdef class Lexicon:
    cdef list pairs
    cdef Entry* entries
    cdef size_t first_entries[257]
    cdef size_t find(
        self, const Grammar* grammar, const uint8_t* text, size_t start, size_t size, bint goes_on,
        const Entry** found,
    ) noexcept nogil
