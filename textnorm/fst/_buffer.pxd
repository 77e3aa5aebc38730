# cython: language_level=3
"""Growable memory and UTF-8 steps, usable without the GIL. They are safe on bytes that are not UTF-8."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport realloc
from libc.string cimport memcpy

cdef extern from *:
    """
    #ifdef __GNUC__
    #define prefetch(address) __builtin_prefetch(address)
    #else
    #define prefetch(address) ((void)0)
    #endif
    """
    void prefetch(const void* address) noexcept nogil

ctypedef struct Buffer:
    uint8_t* data
    size_t size
    size_t capacity


cdef inline int reserve(Buffer* buffer, size_t more) except -1 nogil:
    cdef size_t capacity
    cdef void* grown
    if buffer.capacity - buffer.size > more:
        return 0
    capacity = buffer.size + more
    capacity += capacity // 2 + 256
    grown = realloc(buffer.data, capacity)
    if grown == NULL:
        with gil:
            raise MemoryError()
    buffer.data = <uint8_t*>grown
    buffer.capacity = capacity
    return 0


cdef inline int append(Buffer* buffer, const void* data, size_t size) except -1 nogil:
    reserve(buffer, size)
    memcpy(buffer.data + buffer.size, data, size)
    buffer.size += size
    return 0


cdef inline bint continues(uint8_t byte) noexcept nogil:
    return byte & 0xC0 == 0x80


cdef inline size_t width(uint8_t lead) noexcept nogil:
    return 1 if lead < 0xC0 else 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4


cdef inline uint32_t first_character(const uint8_t* text, size_t size) noexcept nogil:
    """The code point that `text` starts with, or 0 if it has no whole one."""
    cdef size_t index, count
    cdef uint32_t code
    if size == 0:
        return 0
    if text[0] < 0x80:
        return text[0]
    count = width(text[0])
    if count > size:
        return 0
    code = text[0] & (0x7F >> count)
    for index in range(1, count):
        code = code << 6 | text[index] & 0x3F
    return code


cdef inline uint32_t last_character(const uint8_t* text, size_t size) noexcept nogil:
    cdef size_t count = 1
    if size == 0:
        return 0
    while count < 4 and count < size and continues(text[size - count]):
        count += 1
    return first_character(text + size - count, count)


cdef inline size_t put_character(uint8_t* out, uint32_t code) noexcept nogil:
    """Writes up to four bytes. A lone surrogate is encoded like any other code point."""
    if code < 0x80:
        out[0] = code
        return 1
    if code < 0x800:
        out[0] = 0xC0 | code >> 6
        out[1] = 0x80 | code & 0x3F
        return 2
    if code < 0x10000:
        out[0] = 0xE0 | code >> 12
        out[1] = 0x80 | code >> 6 & 0x3F
        out[2] = 0x80 | code & 0x3F
        return 3
    out[0] = 0xF0 | code >> 18 & 0x07
    out[1] = 0x80 | code >> 12 & 0x3F
    out[2] = 0x80 | code >> 6 & 0x3F
    out[3] = 0x80 | code & 0x3F
    return 4


cdef inline size_t count_characters(const uint8_t* text, size_t size) noexcept nogil:
    cdef size_t index, count = 0
    for index in range(size):
        count += not continues(text[index])
    return count


cdef inline const uint8_t* line_end(const uint8_t* text, const uint8_t* end) noexcept nogil:
    """Returns the first LF or CR, or else `end`."""
    cdef uint64_t eight, feeds, returns
    while end - text >= 8:
        memcpy(&eight, text, 8)
        feeds, returns = eight ^ 0x0A0A0A0A0A0A0A0AULL, eight ^ 0x0D0D0D0D0D0D0D0DULL
        if ((feeds - 0x0101010101010101ULL) & ~feeds | (returns - 0x0101010101010101ULL) & ~returns) & 0x8080808080808080ULL:
            break
        text += 8
    while text < end and text[0] != 10 and text[0] != 13:
        text += 1
    return text
