# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, auto_pickle=False
"""An n-gram model with interpolated Kneser-Ney smoothing: a weighted automaton with back-off arcs."""

from libc.math cimport exp, log
from libc.stdlib cimport calloc, free, realloc

import numpy as np


cdef class NGrams:
    """Symbols are positive numbers. `add` sequences or `restore` counts, and then `finish`."""

    def __cinit__(self, uint32_t order):
        self.order, self.size, self.capacity = order, 1, 1024
        self.model.nodes = <Node*>calloc(self.capacity, sizeof(Node))
        self.model.slots, self.model.mask = <Slot*>calloc(2 * self.capacity, sizeof(Slot)), 2 * self.capacity - 1
        if self.model.nodes == NULL or self.model.slots == NULL:
            raise MemoryError()

    def __dealloc__(self):
        free(self.model.nodes)
        free(self.model.slots)

    def _grow(self):
        cdef Node* nodes = <Node*>realloc(self.model.nodes, 2 * self.capacity * sizeof(Node))
        if nodes == NULL:
            raise MemoryError()
        self.model.nodes = nodes
        cdef Slot* slots = <Slot*>calloc(4 * self.capacity, sizeof(Slot))
        if slots == NULL:
            raise MemoryError()
        free(self.model.slots)
        self.capacity *= 2
        self.model.slots, self.model.mask = slots, 2 * self.capacity - 1
        cdef uint32_t number
        for number in range(1, self.size):
            slot_of(&self.model, nodes[number].parent, nodes[number].symbol)[0] = Slot(
                <uint64_t>nodes[number].parent << 32 | nodes[number].symbol, number
            )

    cdef uint32_t child(self, uint32_t parent, uint32_t symbol) except 0:
        cdef uint32_t shorter = ROOT, found = slot_of(&self.model, parent, symbol).node
        if found:
            return found
        if parent != ROOT:
            shorter = self.child(self.model.nodes[parent].shorter, symbol)
        if self.size == self.capacity:
            self._grow()
        self.model.nodes[self.size] = Node(parent, symbol, shorter, ROOT, 0, self.model.nodes[parent].depth + 1, 0, 0)
        slot_of(&self.model, parent, symbol)[0] = Slot(<uint64_t>parent << 32 | symbol, self.size)
        self.size += 1
        return self.size - 1

    def add(self, symbols, uint32_t count=1):
        """Counts each n-gram of a text, or of a list of numbers."""
        cdef uint32_t node = self.child(ROOT, EDGE), symbol
        for symbol in [*(map(ord, symbols) if isinstance(symbols, str) else symbols), EDGE]:
            if self.model.nodes[node].depth == self.order:
                node = self.model.nodes[node].shorter
            node = self.child(node, symbol)
            self.model.nodes[node].count += count

    def counts(self):
        """Every n-gram, in the order of a walk by levels: its last symbol, its count, and how many extend it."""
        table = np.empty((self.size, 4), np.uint32)
        cdef uint32_t[:, ::1] rows = table
        cdef size_t number
        cdef Node node
        for number in range(self.size):
            node = self.model.nodes[number]
            rows[number, 0], rows[number, 1], rows[number, 2] = node.parent, node.symbol, node.count
            rows[number, 3] = node.depth
        parents, symbols, counts, depths = table.T
        places, levels, done = np.zeros(self.size, np.int64), [np.zeros(1, np.int64)], 1
        for depth in range(1, self.order + 1):
            level = np.flatnonzero(depths == depth)
            levels.append(level[np.lexsort((symbols[level], places[parents[level]]))])
            places[levels[depth]] = np.arange(done, done + len(level))
            done += len(level)
        walk = np.concatenate(levels)
        return symbols[walk], counts[walk], np.bincount(parents[1:], minlength=self.size).astype(np.uint32)[walk]

    def restore(self, const uint32_t[:] symbols, const uint32_t[:] counts, const uint32_t[:] children):
        cdef size_t parent, number = 1, size = symbols.shape[0]
        if not size or <size_t>counts.shape[0] != size or <size_t>children.shape[0] != size:
            raise ValueError("its columns differ in length")
        for parent in range(size):
            for _ in range(children[parent]):
                if parent >= number or number >= size or self.model.nodes[parent].depth >= min(self.order, 64u):
                    raise ValueError("its n-grams do not form a tree")
                if self.child(parent, symbols[number]) != number:
                    raise ValueError("an n-gram is there twice, or lacks its ending")
                self.model.nodes[number].count = counts[number]
                number += 1

    def finish(self):
        """Works out the costs. A node's parent and its shorter form always come before it."""
        cdef Node* nodes = self.model.nodes
        cdef double[::1] weight = np.zeros(self.size), total = np.zeros(self.size), spare = np.zeros(self.size)
        cdef size_t number, parent, kinds = 1
        cdef double lower
        for number in range(1, self.size):
            # The longest n-grams have counts of their own. The others count the contexts that they follow.
            weight[number] += nodes[number].count
            weight[nodes[number].shorter] += 1
        for number in range(1, self.size):
            total[nodes[number].parent] += weight[number]
            spare[nodes[number].parent] += discount(weight[number])
            kinds += nodes[number].parent == ROOT
        for number in range(self.size):
            nodes[number].backoff = -log(spare[number] / total[number]) if total[number] else 0
        self.model.unknown = nodes[ROOT].backoff + log(kinds)
        for number in range(1, self.size):
            parent = nodes[number].parent
            lower = 1.0 / kinds if parent == ROOT else exp(-nodes[nodes[number].shorter].cost)
            if total[parent]:
                lower = (weight[number] - discount(weight[number]) + spare[parent] * lower) / total[parent]
            nodes[number].cost = -log(lower)
            nodes[number].state = number if total[number] else nodes[nodes[number].shorter].state
        self.model.start = nodes[slot_of(&self.model, ROOT, EDGE).node].state

    def cost(self, str text not None):
        cdef uint32_t state = self.model.start
        cdef float cost = 0
        cdef Py_UCS4 character
        for character in text:
            cost += advance(&self.model, &state, character)
        return cost + advance(&self.model, &state, EDGE)


cdef inline double discount(double count) noexcept nogil:
    return 0 if count == 0 else 0.75 if count == 1 else 1.2 if count == 2 else 1.5
