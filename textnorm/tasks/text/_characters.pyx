# cython: language_level=3, boundscheck=False, wraparound=False, auto_pickle=False
"""Tables are filled from Python on demand, so they cost no start-up time and follow the installed Unicode data."""

from libc.stdlib cimport free, malloc
from libc.string cimport memcpy


cdef class CharacterTable:
    def __cinit__(self, value_of):
        self.value_of = value_of

    def __dealloc__(self):
        cdef size_t block
        for block in range(0x1100):
            free(self.blocks[block])

    cdef uint32_t* fill(self, uint32_t block) except NULL:
        cdef uint32_t values[256]
        cdef uint32_t index
        for index in range(256):
            values[index] = self.value_of(chr(block << 8 | index))
        # Another thread may have got here while Python ran.
        if self.blocks[block] == NULL:
            self.blocks[block] = <uint32_t*>malloc(sizeof(values))
            if self.blocks[block] == NULL:
                raise MemoryError()
            memcpy(self.blocks[block], values, sizeof(values))
        return self.blocks[block]
