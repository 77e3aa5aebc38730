# cython: language_level=3
"""A number for each code point, looked up without Python once its block has been met."""

from libc.stdint cimport uint32_t


cdef class CharacterTable:
    cdef uint32_t* blocks[0x1100]
    cdef object value_of
    cdef uint32_t* fill(self, uint32_t block) except NULL


cdef inline uint32_t look_up(CharacterTable table, uint32_t code) except 0xFFFFFFFF:
    cdef uint32_t* block = table.blocks[code >> 8]
    if block == NULL:
        block = table.fill(code >> 8)
    return block[code & 255]


cdef extern from "Python.h":
    uint32_t read_character "PyUnicode_READ"(int kind, const void* data, Py_ssize_t index) noexcept nogil
