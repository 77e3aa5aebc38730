# cython: language_level=3, boundscheck=False, wraparound=False
"""Unicode's grapheme clusters (UAX 29), with conjuncts kept whole in more scripts."""

from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND, PyUnicode_Substring
from libc.stdint cimport uint32_t

from textnorm.tasks.text._characters cimport CharacterTable, look_up, read_character

# A character's value is one of these, with flags.
cdef enum:
    OTHER, CR, LF, CONTROL, EXTEND, ZWJ, REGIONAL, PREPEND, SPACING_MARK, L, V, T, LV, LVT

cdef enum:
    BREAK = 0xF
    PICTURE = 0x10
    CONSONANT = 0x20
    LINKER = 0x40
    WEAK_LINKER = 0x80  # links only beside a joiner, as in Sinhala
    INSIDE = 0x100      # may stand within a conjunct

BREAKS = [
    "Other", "CR", "LF", "Control", "Extend", "ZWJ", "Regional_Indicator", "Prepend", "SpacingMark",
    "L", "V", "T", "LV", "LVT",
]
FLAGS = {"picture": PICTURE, "consonant": CONSONANT, "linker": LINKER, "weak linker": WEAK_LINKER, "inside": INSIDE}


cdef inline bint pair_joins(uint32_t first, uint32_t second) noexcept:
    if CR <= first <= CONTROL or CR <= second <= CONTROL:
        return first == CR and second == LF
    return (
        second == EXTEND or second == ZWJ or second == SPACING_MARK or first == PREPEND
        or (first == L and (second == L or second == V or second == LV or second == LVT))
        or ((first == LV or first == V) and (second == V or second == T))
        or ((first == LVT or first == T) and second == T)
    )


def clusters(CharacterTable table not None, str text not None, dict known not None, parse):
    """What `known` holds for each cluster, or else what `parse` gives."""
    cdef const void* data = PyUnicode_DATA(text)
    cdef int kind = PyUnicode_KIND(text)
    cdef Py_ssize_t index, start = 0, size = len(text)
    cdef uint32_t value, here, last = CONTROL
    cdef bint in_picture = False, odd_flag = False, linked = False, weakly_linked = False, has_joiner = False
    cdef list found = []
    for index in range(size + 1):
        value = look_up(table, read_character(kind, data, index)) if index < size else CONTROL
        here = value & BREAK
        if index and not (
            pair_joins(last, here)
            or (value & CONSONANT and (linked or (weakly_linked and has_joiner)))
            or (value & PICTURE and last == ZWJ and in_picture)
            or (here == REGIONAL and odd_flag)
        ):
            cluster = PyUnicode_Substring(text, start, index)
            parsed = known.get(cluster)
            found.append(parse(cluster) if parsed is None else parsed)
            start = index
        in_picture = value & PICTURE or (in_picture and last != ZWJ and (here == EXTEND or here == ZWJ))
        odd_flag = here == REGIONAL and not odd_flag
        linked = value & LINKER or (linked and value & INSIDE)
        weakly_linked = value & WEAK_LINKER or (weakly_linked and here == ZWJ)
        has_joiner = here == ZWJ or (has_joiner and value & WEAK_LINKER)
        last = here
    return found
