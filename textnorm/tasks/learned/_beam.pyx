# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, auto_pickle=False
"""Beam search through the composition of a text, weighted edits, and n-gram models of the edits and the letters."""

from libc.stdint cimport UINT32_MAX, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free, qsort
from libc.string cimport memset

import numpy as np

from textnorm.fst._buffer cimport Buffer, append, reserve
from textnorm.tasks.learned._ngrams cimport EDGE, Model, NGrams, advance

cdef enum:
    LONGEST_SOURCE = 7
    PREFIX_BITS = 26
    MOST_INSERTIONS = 2  # in a row

MAX_SOURCE = LONGEST_SOURCE

ctypedef struct Path:
    float cost
    uint32_t edit_state
    uint32_t letter_state
    uint32_t previous
    uint32_t edit
    uint64_t written  # a hash of the output so far


cdef inline uint64_t extended(uint64_t written, uint32_t character) noexcept nogil:
    return ((written ^ written >> 29) + character + 1) * 0x9E3779B97F4A7C15ULL


cdef class Prefixes:
    """Which strings start a word of a list. It may say yes wrongly, now and then."""

    cdef uint8_t[::1] bits

    def __cinit__(self, words):
        cdef uint64_t written
        cdef Py_UCS4 character
        self.bits = np.zeros(1 << PREFIX_BITS >> 3, np.uint8)
        for word in words:
            written = 0
            for character in <str?>word + "\0":
                written = extended(written, character)
                self.bits[written >> 64 - PREFIX_BITS >> 3] |= 1 << (written >> 64 - PREFIX_BITS & 7)


cdef inline bint starts_word(const uint8_t* bits, uint64_t written) noexcept nogil:
    return bits == NULL or bits[written >> 64 - PREFIX_BITS >> 3] >> (written >> 64 - PREFIX_BITS & 7) & 1


cdef int by_cost(const void* first, const void* second) noexcept nogil:
    cdef const Path* one = <const Path*>first
    cdef const Path* other = <const Path*>second
    if one.cost != other.cost:
        return -1 if one.cost < other.cost else 1
    return (one.written > other.written) - (one.written < other.written)


ctypedef struct Search:
    const Model* edits
    const Model* letters
    const uint8_t* prefixes
    const uint32_t* starts
    const uint32_t* characters
    const float* costs
    float letter_weight
    float margin
    size_t width
    bint keeps_outputs_apart
    Buffer kept
    Buffer waiting[LONGEST_SOURCE + 1]  # by position, as a ring
    float best[LONGEST_SOURCE + 1]


cdef int follow(Search* search, uint32_t number, uint32_t edit, uint32_t copied, size_t ring) except -1 nogil:
    """Extends a kept path by an edit. Edit 0 copies the character `copied`, which no other edit reads."""
    cdef Path path = (<Path*>search.kept.data)[number]
    cdef uint32_t index, character
    path.previous, path.edit = number, edit
    path.cost += search.costs[edit]
    if search.edits != NULL:
        path.cost += advance(search.edits, &path.edit_state, edit if edit else UINT32_MAX)
    for index in range(search.starts[edit], search.starts[edit + 1]):
        character = search.characters[index] if edit else copied
        path.written = extended(path.written, character)
        if path.cost > search.best[ring] + search.margin or not starts_word(search.prefixes, path.written):
            return 0
        path.cost += search.letter_weight * advance(search.letters, &path.letter_state, character)
    if path.cost <= search.best[ring] + search.margin:
        search.best[ring] = min(search.best[ring], path.cost)
        append(&search.waiting[ring], &path, sizeof(Path))
    return 0


cdef int keep_best(Search* search, size_t ring) except -1 nogil:
    """Moves the best of the waiting paths to those kept. Of paths with the same future, only the cheapest."""
    cdef Path* paths = <Path*>search.waiting[ring].data
    cdef size_t index, other, count = search.waiting[ring].size // sizeof(Path), taken = 0
    if count:
        qsort(paths, count, sizeof(Path), by_cost)
    for index in range(count):
        if taken == search.width or paths[index].cost > search.best[ring] + search.margin:
            break
        for other in range(taken):
            if paths[other].written == paths[index].written if search.keeps_outputs_apart else (
                paths[other].letter_state == paths[index].letter_state
            ):
                break
        else:
            paths[taken] = paths[index]
            taken += 1
    if taken:
        append(&search.kept, paths, taken * sizeof(Path))
    search.waiting[ring].size = 0
    return 0


cdef class EditTable:
    """Edits numbered from 1, each as what it reads and what it writes. One that reads nothing is an insertion."""

    cdef dict by_source
    cdef size_t longest
    cdef uint32_t[::1] starts, characters

    def __cinit__(self, edits):
        self.by_source = {}
        for number, (source, _) in enumerate(edits, 1):
            self.by_source.setdefault(source, []).append(number)
        self.longest = max(map(len, self.by_source), default=1)
        if self.longest > LONGEST_SOURCE:
            raise ValueError(f"an edit reads over {LONGEST_SOURCE} characters")
        targets = ["\0", *(target for _, target in edits)]
        self.starts = np.cumsum([0, *map(len, targets)], dtype=np.uint32)
        self.characters = np.array(list(map(ord, "".join(targets))), np.uint32)

    def search(
        self, str text not None, const float[::1] costs, NGrams edits, NGrams letters not None, float letter_weight,
        Prefixes prefixes, size_t width, float margin, size_t count,
    ):
        """The `count` best paths, each as its cost and its edits."""
        if costs.shape[0] != self.starts.shape[0] - 1:
            raise ValueError("there must be a cost for each edit")
        cdef Search search
        memset(&search, 0, sizeof(Search))
        search.edits, search.letters = NULL if edits is None else &edits.model, &letters.model
        search.prefixes = NULL if prefixes is None else &prefixes.bits[0]
        search.starts, search.characters, search.costs = &self.starts[0], &self.characters[0], &costs[0]
        search.letter_weight, search.width, search.margin = letter_weight, width, margin
        search.keeps_outputs_apart = edits is not None
        cdef size_t position, length, ring, first, later, end, size = len(text), rings = LONGEST_SOURCE + 1
        cdef uint32_t number, edit
        cdef Path path = Path(0, 0 if edits is None else edits.model.start, letters.model.start, 0, 0, 0)
        cdef list insertions = self.by_source.get("", []), found = []
        try:
            for ring in range(1, rings):
                search.best[ring] = 1e30
            append(&search.waiting[0], &path, sizeof(Path))
            for position in range(size + 1):
                ring, first = position % rings, search.kept.size // sizeof(Path)
                later = first
                keep_best(&search, ring)
                for _ in range(MOST_INSERTIONS if insertions else 0):
                    end = search.kept.size // sizeof(Path)
                    for edit in insertions:
                        for number in range(later, end):
                            follow(&search, number, edit, 0, ring)
                    later = end
                    keep_best(&search, ring)
                search.best[ring], end = 1e30, search.kept.size // sizeof(Path)
                for length in range(1, min(self.longest, size - position) + 1):
                    for edit in self.by_source.get(text[position : position + length], (0,) if length == 1 else ()):
                        for number in range(first, end):
                            follow(&search, number, edit, ord(text[position]), (position + length) % rings)
            for number in range(first, end):
                path = (<Path*>search.kept.data)[number]
                if starts_word(search.prefixes, extended(path.written, 0)):
                    path.cost += letter_weight * advance(search.letters, &path.letter_state, EDGE)
                    if edits is not None:
                        path.cost += advance(search.edits, &path.edit_state, EDGE)
                    found.append((path.cost, number))
            return [(cost, edits_of(<Path*>search.kept.data, last)) for cost, last in sorted(found)[:count]]
        finally:
            free(search.kept.data)
            for ring in range(rings):
                free(search.waiting[ring].data)


cdef list edits_of(const Path* paths, uint32_t number):
    cdef list edits = []
    while number:
        edits.append(paths[number].edit)
        number = paths[number].previous
    edits.reverse()
    return edits
