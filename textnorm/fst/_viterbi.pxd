# cython: language_level=3
"""Finds what a rule writes, by a Viterbi search whose steps are each worked out once.

A column's record is a count and that many survivors. A step's record has the next column, and the offset of a trail for
each of its survivors. A trail has the survivor that it came from, a count, and that many pieces of output, last first.
"""

from libc.stdint cimport UINT64_MAX, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from textnorm.fst._buffer cimport Buffer, prefetch, reserve
from textnorm.fst._machines cimport FINAL, MAX_MATCH, MAX_PARTS, Grammar
from textnorm.fst._memo cimport START_KEY, STEP_KEY, Memo, Slot, key_of, new_record, note, record, shared, slot_for

# One hypothesis of the Viterbi search: a state of one of the rule's parts, after some bytes of input.
ctypedef struct Node:
    uint64_t weight
    uint32_t part
    uint32_t state
    uint32_t arc  # its first arc that reads the next byte, or NONE if the node only holds some output
    uint32_t output
    uint32_t place  # where that output goes
    uint32_t previous
    uint32_t bucket
    uint32_t next_in_bucket

# Working memory. All zeros is a valid start.
ctypedef struct Nodes:
    Buffer buffer
    uint32_t buckets[256]

# A node that can go on, as a column's record keeps it. The weight is counted from the column's lowest.
ctypedef struct Survivor:
    uint32_t part
    uint32_t state
    uint32_t arc
    uint32_t weight_low
    uint32_t weight_high

ctypedef struct Piece:
    uint32_t start
    uint32_t size
    uint32_t place

ctypedef struct Lattice:
    const Grammar* grammar
    Nodes* nodes
    uint32_t end_part
    uint32_t count
    uint32_t column  # the first node at the current input position
    uint16_t label  # of the next byte, or FINAL at the end

cdef extern from "<stdint.h>":
    const uint32_t NONE "UINT32_MAX"


cdef inline Node* node_at(Lattice* lattice, uint32_t index) noexcept nogil:
    return <Node*>lattice.nodes.buffer.data + index


cdef inline Node* new_node(Lattice* lattice) except NULL nogil:
    cdef Buffer* nodes = &lattice.nodes.buffer
    nodes.size = <size_t>lattice.count * sizeof(Node)
    reserve(nodes, sizeof(Node))
    lattice.count += 1
    return node_at(lattice, lattice.count - 1)


cdef inline Node* node_for(Lattice* lattice, uint32_t part, uint32_t state) except NULL nogil:
    """Returns the state's node in the current column. A new one has the greatest weight."""
    cdef uint32_t bucket = (state + 61 * part) & 255
    cdef uint32_t head = lattice.nodes.buckets[bucket], index
    cdef Node* node
    # Buckets are never cleared: a head counts only if it is in this column and points back at its bucket.
    if not lattice.column <= head < lattice.count or node_at(lattice, head).bucket != bucket:
        head = NONE
    index = head
    while index != NONE:
        node = node_at(lattice, index)
        if node.state == state and node.part == part:
            return node
        index = node.next_in_bucket
    lattice.nodes.buckets[bucket] = lattice.count
    node = new_node(lattice)
    node.part, node.state, node.bucket, node.next_in_bucket, node.weight = part, state, bucket, head, UINT64_MAX
    return node


cdef inline uint32_t arc_that_reads(const uint16_t* labels, uint32_t low, uint32_t end, uint16_t label) noexcept nogil:
    cdef uint32_t size = end - low, half
    if not size:
        return NONE
    while size > 1:
        half = size // 2
        low += half * (labels[low + half - 1] < label)
        size -= half
    return low if labels[low] == label else NONE


cdef inline int reach(
    Lattice* lattice, uint32_t part, uint32_t state, uint64_t weight, uint32_t output, uint32_t previous
) except -1 nogil:
    """Follows a path into the current column and out of each part that it can leave.

    Most states cannot read the next byte, and those get no node.
    """
    cdef const Grammar* grammar = lattice.grammar
    cdef uint32_t place = grammar.places[part], arc = 0, first, end = 0
    cdef bint at_end = lattice.label == FINAL, can_leave
    cdef Node* node
    while True:
        can_leave = False
        if part == lattice.end_part:
            arc = 0
        else:
            first, end = grammar.first_arcs[state], grammar.first_arcs[state + 1]
            arc = NONE if at_end else arc_that_reads(grammar.labels, first, end, lattice.label)
            can_leave = end > first and grammar.labels[end - 1] == FINAL and (at_end or part + 1 < lattice.end_part)
        if arc != NONE or (can_leave and output):
            if arc == NONE:
                node = new_node(lattice)
                node.part = node.bucket = NONE
            else:
                node = node_for(lattice, part, state)
                if node.weight <= weight:
                    return 0
            node.weight, node.arc, node.output, node.place, node.previous = weight, arc, output, place, previous
            previous = node - node_at(lattice, 0)
        if not can_leave:
            return 0
        weight += grammar.arcs[end - 1].weight
        output, place = grammar.arcs[end - 1].output, grammar.places[part]
        part += 1
        state = grammar.parts[part] if part < lattice.end_part else 0


cdef inline int advance(Lattice* lattice, const uint32_t* column, uint8_t byte) except -1 nogil:
    """Puts a column's survivors in the lattice, and follows each of their arcs over the byte."""
    cdef const Grammar* grammar = lattice.grammar
    cdef const Survivor* each
    cdef uint32_t index, arc
    cdef uint64_t weight
    for index in range(column[0]):
        new_node(lattice)
    lattice.column = lattice.count
    for index in range(column[0]):
        each = <const Survivor*>(column + 1) + index
        arc, weight = each.arc, <uint64_t>each.weight_high << 32 | each.weight_low
        while arc < grammar.first_arcs[each.state + 1] and grammar.labels[arc] == (byte or 1):
            # NUL has no label. It can be deleted as byte 1, but a copy would turn it into that.
            if byte or not grammar.arcs[arc].output:
                reach(
                    lattice, each.part, each.state + grammar.arcs[arc].jump, weight + grammar.arcs[arc].weight,
                    grammar.arcs[arc].output, index,
                )
            arc += 1
    return 0


cdef inline uint32_t column_record(Lattice* lattice, Memo* memo) except 0 nogil:
    cdef uint32_t index, count = 0
    cdef uint64_t lowest = UINT64_MAX
    cdef const Node* node
    for index in range(lattice.column, lattice.count):
        if node_at(lattice, index).arc != NONE:
            count, lowest = count + 1, min(lowest, node_at(lattice, index).weight)
    cdef uint32_t column = new_record(memo, 1 + count * (sizeof(Survivor) // 4))
    cdef Survivor* each = <Survivor*>(record(memo, column) + 1)
    record(memo, column)[0] = count
    for index in range(lattice.column, lattice.count):
        node = node_at(lattice, index)
        if node.arc != NONE:
            each[0] = Survivor(node.part, node.state, node.arc, <uint32_t>(node.weight - lowest), (node.weight - lowest) >> 32)
            each += 1
    return shared(memo, column)


cdef inline uint32_t trail_record(Lattice* lattice, Memo* memo, uint32_t index) except 0 nogil:
    cdef const uint32_t* starts = lattice.grammar.string_starts
    cdef uint32_t trail = new_record(memo, 2), piece, size, count = 0
    cdef const Node* node
    while index != NONE and index >= lattice.column:
        node = node_at(lattice, index)
        size = starts[node.output + 1] - starts[node.output]
        if size:
            piece, count = new_record(memo, sizeof(Piece) // 4), count + 1
            (<Piece*>record(memo, piece))[0] = Piece(starts[node.output], size, node.place)
        index = node.previous
    record(memo, trail)[0], record(memo, trail)[1] = index, count
    return trail


cdef inline uint32_t step_record(
    const Grammar* grammar, Nodes* nodes, Memo* memo, uint32_t rule, uint32_t column, uint8_t byte, uint16_t label
) except 0 nogil:
    """Works out the step from a column over a byte, or into the rule if there is none. `label` is of the next byte."""
    cdef Lattice lattice = Lattice(grammar, nodes, grammar.rules[rule].end_part, 0, 0, label)
    cdef uint32_t index, trail, part = grammar.rules[rule].first_part, count = 0
    if column:
        advance(&lattice, record(memo, column), byte)
    else:
        reach(&lattice, part, grammar.parts[part], 0, 0, NONE)
    column = column_record(&lattice, memo)
    cdef uint32_t step = new_record(memo, 1 + <size_t>record(memo, column)[0])
    record(memo, step)[0] = column
    for index in range(lattice.column, lattice.count):
        if node_at(&lattice, index).arc != NONE:
            trail, count = trail_record(&lattice, memo, index), count + 1
            record(memo, step)[count] = trail
    return step


cdef inline int search(
    const Grammar* grammar, Nodes* nodes, Memo* memo, uint32_t rule, const uint8_t* text, size_t size, Buffer* out
) except -1 nogil:
    """Appends the rule's cheapest output for all of `text`. Returns False if the rule has none."""
    cdef uint32_t steps[MAX_MATCH + 1]
    cdef uint32_t step, column = 0
    cdef size_t position
    cdef uint64_t key
    cdef Slot* slot
    cdef uint16_t label
    cdef uint8_t byte = 0
    for position in range(size + 1):
        label = FINAL if position == size else text[position] or 1
        # Rules may share their parts and end at different ones, so the rule is a part of the key.
        key = key_of(STEP_KEY if column else START_KEY, column or rule, (rule << 9 | label) << 1 | (byte == 0))
        slot = slot_for(memo, key) if memo.slots != NULL else NULL
        if slot == NULL or not slot.value:
            step = note(memo, key, step_record(grammar, nodes, memo, rule, column, byte, label))
            slot = slot_for(memo, key)
            slot.first = record(memo, step)[0]
        prefetch(record(memo, slot.value))
        prefetch(record(memo, slot.value) + 15)
        steps[position], column, byte = slot.value, slot.first, text[position] if position < size else 0
    # At the end of the text, only a path that has left the last part survives.
    if not record(memo, column)[0]:
        return False
    write_path(grammar, memo, steps, size + 1, out)
    return True


cdef inline int write_path(
    const Grammar* grammar, const Memo* memo, const uint32_t* steps, size_t count, Buffer* out
) except -1 nogil:
    """Follows the path back to size each place in the output, and then fills each from its end."""
    cdef const uint32_t* trails[MAX_MATCH + 1]
    cdef size_t ends[MAX_PARTS]
    cdef size_t index, number, place, used = 0, kept = 0, survivor = 0
    cdef const uint32_t* trail
    cdef const Piece* piece
    for index in range(count):
        trail = record(memo, record(memo, steps[count - 1 - index])[1 + survivor])
        trails[kept], survivor = trail, trail[0]
        kept += trail[1] != 0
    for index in range(kept):
        for number in range(trails[index][1]):
            piece = <const Piece*>(trails[index] + 2) + number
            while used <= piece.place:
                ends[used] = 0
                used += 1
            ends[piece.place] += piece.size
    for place in range(used):
        reserve(out, ends[place])
        out.size += ends[place]
        ends[place] = out.size
    for index in range(kept):
        for number in range(trails[index][1]):
            piece = <const Piece*>(trails[index] + 2) + number
            ends[piece.place] -= piece.size
            if piece.size == 1:
                out.data[ends[piece.place]] = grammar.strings[piece.start]
            else:
                memcpy(out.data + ends[piece.place], grammar.strings + piece.start, piece.size)
    return 0
