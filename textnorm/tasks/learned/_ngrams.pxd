# cython: language_level=3

from libc.stdint cimport uint32_t, uint64_t

cdef enum:
    ROOT = 0
    EDGE = 0  # the symbol that opens and closes a sequence

ctypedef struct Node:
    uint32_t parent
    uint32_t symbol
    uint32_t shorter  # the same n-gram without its first symbol
    uint32_t state    # the longest of its endings that is the context of something
    uint32_t count
    uint32_t depth
    float cost
    float backoff

ctypedef struct Slot:
    uint64_t key
    uint32_t node

ctypedef struct Model:
    Node* nodes
    Slot* slots
    uint64_t mask
    uint32_t start
    float unknown


cdef class NGrams:
    cdef Model model
    cdef size_t size, capacity
    cdef readonly uint32_t order
    cdef uint32_t child(self, uint32_t parent, uint32_t symbol) except 0


cdef inline Slot* slot_of(const Model* model, uint32_t parent, uint32_t symbol) noexcept nogil:
    """The slot that holds this child, or else the empty one where it belongs."""
    cdef uint64_t key = <uint64_t>parent << 32 | symbol
    cdef uint64_t index = key * 0x9E3779B97F4A7C15ULL >> 24 & model.mask
    while model.slots[index].node and model.slots[index].key != key:
        index = (index + 1) & model.mask
    return &model.slots[index]


cdef inline float advance(const Model* model, uint32_t* state, uint32_t symbol) noexcept nogil:
    """The cost of a symbol, as a negative logarithm. It moves the state on."""
    cdef float cost = 0
    cdef uint32_t context = state[0], node
    while True:
        node = slot_of(model, context, symbol).node
        if node:
            state[0] = model.nodes[node].state
            return cost + model.nodes[node].cost
        if context == ROOT:
            state[0] = ROOT
            return cost + model.unknown
        cost += model.nodes[context].backoff
        context = model.nodes[context].shorter
