# cython: language_level=3
"""Records of 32-bit words, found by a key. A record is named by its offset, and none has the offset 0."""

from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcmp, memcpy

from textnorm.fst._buffer cimport Buffer, reserve

# What a key stands for, in its three highest bits
cdef enum:
    CONTENT_KEY, STATE_KEY, RULES_KEY, START_KEY, STEP_KEY

ctypedef struct Slot:
    uint64_t key
    uint32_t value
    uint32_t first  # of the record's words, where that spares the reader a second wait for memory

# All zeros is a valid start.
ctypedef struct Memo:
    Buffer words
    Slot* slots
    size_t mask
    size_t count


cdef inline void clear_memo(Memo* memo) noexcept nogil:
    free(memo.slots)
    memo.slots, memo.mask, memo.count, memo.words.size = NULL, 0, 0, 0


cdef inline uint64_t key_of(uint64_t kind, uint64_t high, uint32_t low) noexcept nogil:
    """`high` has at most 29 bits."""
    return kind << 61 | high << 32 | low


cdef inline Slot* slot_for(const Memo* memo, uint64_t key) noexcept nogil:
    cdef size_t index = (key ^ key >> 29) * 0x9E3779B97F4A7C15ULL >> 36 & memo.mask
    while memo.slots[index].key != key and memo.slots[index].value:
        index = (index + 1) & memo.mask
    return &memo.slots[index]


cdef inline uint32_t recall(const Memo* memo, uint64_t key) noexcept nogil:
    """Returns 0 for a key that has no value."""
    return slot_for(memo, key).value if memo.slots != NULL else 0


cdef inline uint32_t note(Memo* memo, uint64_t key, uint32_t value) except 0 nogil:
    cdef Memo old = memo[0]
    cdef size_t index
    if 2 * memo.count >= memo.mask:
        old.slots = <Slot*>calloc(2 * (memo.mask + 1 if memo.mask else 256), sizeof(Slot))
        if old.slots == NULL:
            with gil:
                raise MemoryError()
        memo.slots, old.slots, memo.mask = old.slots, memo.slots, 2 * memo.mask + 1 if memo.mask else 511
        for index in range(old.mask + 1 if old.mask else 0):
            if old.slots[index].value:
                slot_for(memo, old.slots[index].key)[0] = old.slots[index]
        free(old.slots)
    slot_for(memo, key)[0] = Slot(key, value, 0)
    memo.count += 1
    return value


cdef inline uint32_t* record(const Memo* memo, uint32_t offset) noexcept nogil:
    """The pointer holds until the next record is made."""
    return <uint32_t*>memo.words.data + offset


cdef inline uint32_t new_record(Memo* memo, size_t count) except 0 nogil:
    cdef size_t offset = max(memo.words.size // 4, <size_t>1)
    if offset + count >= 1 << 29:
        with gil:
            raise MemoryError()
    reserve(&memo.words, 4 * count + 4)
    memo.words.size = 4 * (offset + count)
    return offset


cdef inline uint32_t shared(Memo* memo, uint32_t offset) except 0 nogil:
    """Takes the latest record. Returns an earlier one with the same content, and then drops this one, or else this."""
    cdef size_t index, count = memo.words.size // 4 - offset
    cdef uint64_t key = count
    for index in range(count):
        key = (key ^ key >> 32 ^ record(memo, offset)[index]) * 0x9E3779B97F4A7C15ULL
    cdef uint32_t earlier = recall(memo, key >> 3)
    if not earlier or memcmp(record(memo, earlier), record(memo, offset), 4 * count):
        return note(memo, key >> 3, offset)
    memo.words.size = 4 * <size_t>offset
    return earlier
