# cython: language_level=3
"""A number for each code point, looked up without Python once its block has been met."""

from libc.stdint cimport uint8_t, uint32_t


cdef class CharacterTable:
    cdef uint32_t* blocks[0x1100]
    cdef object value_of
    cdef uint32_t* fill(self, uint32_t block) except NULL


cdef inline uint32_t look_up(CharacterTable table, uint32_t code) except 0xFFFFFFFF:
    cdef uint32_t* block = table.blocks[code >> 8]
    if block == NULL:
        block = table.fill(code >> 8)
    return block[code & 255]


cdef inline uint32_t take_character(const uint8_t* text, size_t* index, size_t size) noexcept nogil:
    """Decodes UTF-8 with no branch on the width, which scripts with spaces would keep guessing wrong.

    `text` is the content of a bytes object. Bytes that are not UTF-8 give some code point.
    """
    cdef const uint8_t* at = text + index[0]
    cdef uint32_t lead = at[0], more = 0xE5000000u >> (lead >> 4 << 1) & 3, code
    if index[0] + 4 <= size:
        code = (at[1] & 0x3F) << 12 | (at[2] & 0x3F) << 6 | at[3] & 0x3F
        index[0] += 1 + more
    else:
        code = (at[1] & 0x3F) << 12 | (at[2] & 0x3F if index[0] + 2 < size else 0) << 6
        index[0] = min(index[0] + 1 + more, size)
    return min(((lead & 0x070F1F7Fu >> 8 * more & 0xFF) << 18 | code) >> 18 - 6 * more, 0x10FFFFu)


cdef extern from "Python.h":
    uint32_t read_character "PyUnicode_READ"(int kind, const void* data, Py_ssize_t index) noexcept nogil
