# cython: language_level=3, boundscheck=False, wraparound=False, auto_pickle=False
"""Finds a user's entries in text, as whole words, by narrowing a sorted list one byte at a time."""

cimport cython
from libc.stdlib cimport calloc, free

from textnorm.fst._buffer cimport first_character, last_character
from textnorm.fst._machines cimport in_word


cdef inline bint splits_word(const Grammar* grammar, const uint8_t* text, size_t at, size_t size) noexcept nogil:
    return in_word(grammar, last_character(text, at)) and in_word(grammar, first_character(text + at, size - at))


cdef inline size_t first_from(
    const Entry* entries, size_t low, size_t high, size_t depth, int byte
) noexcept nogil:
    cdef size_t middle
    while low < high:
        middle = (low + high) // 2
        if entries[middle].written[depth] < byte:
            low = middle + 1
        else:
            high = middle
    return low


@cython.final
cdef class Lexicon:
    """Takes UTF-8 replacements by written form. An empty replacement means that the form is kept."""

    def __cinit__(self, dict replacements not None):
        cdef bytes written, replacement
        cdef size_t index
        self.pairs = sorted(pair for pair in replacements.items() if pair[0])
        self.entries = <Entry*>calloc(len(self.pairs) + 1, sizeof(Entry))
        if self.entries == NULL:
            raise MemoryError()
        for index, (written, replacement) in enumerate(self.pairs):
            self.entries[index] = Entry(written, len(written), replacement, len(replacement))
        for index in range(257):
            self.first_entries[index] = first_from(self.entries, 0, len(self.pairs), 0, index)

    def __dealloc__(self):
        free(self.entries)

    cdef size_t find(
        self, const Grammar* grammar, const uint8_t* text, size_t start, size_t size, bint goes_on,
        const Entry** found,
    ) noexcept nogil:
        """Where the first entry from `start` on begins, or `size`. Of several there, `found` is the longest.

        If the text `goes_on`, the search also stops where an entry may begin, and `found` is then NULL.
        """
        cdef size_t position, low, high, depth
        found[0] = NULL
        if self.first_entries[256] == 0:
            return size
        for position in range(start, size):
            low, high = self.first_entries[text[position]], self.first_entries[text[position] + 1]
            if low == high or splits_word(grammar, text, position, size):
                continue
            depth = 1
            while low < high:
                if self.entries[low].written_size == depth:
                    if not splits_word(grammar, text, position + depth, size):
                        found[0] = &self.entries[low]
                    low += 1
                if position + depth == size:
                    if goes_on:
                        found[0] = NULL
                        return position
                    break
                low = first_from(self.entries, low, high, depth, text[position + depth])
                high = first_from(self.entries, low, high, depth, text[position + depth] + 1)
                depth += 1
            if found[0] != NULL:
                return position
        return size
