# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
"""The best path at one position: first the rule and its length, then what that rule writes."""

from libc.stdint cimport UINT32_MAX, UINT64_MAX, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from textnorm.fst._buffer cimport append, continues, first_character, last_character, reserve
from textnorm.fst._clauses cimport NO_COST, clause_cost, focus
from textnorm.fst._machines cimport (
    DEAD, FINAL, MAX_CONTEXT, MAX_MATCH, MAX_PARTS, START, Arc, Matcher, Rule, is_letter, step,
)

cdef enum:
    # A context's cost is stored plus one, which leaves zero for a veto.
    VETOED = 0
    UNMATCHED = 0xFFFF
    SENTENCE_EDGE = 0  # the first context on each side
    FULL_STOP = 46
    UNSUPPORTED = 200000  # among candidates, for a context that does not hold: well above all real costs together

MODE_OFF, MODE_APPLY, MODE_KEEP = OFF, APPLY, KEEP


cdef inline bint holds(uint16_t cost) noexcept nogil:
    return cost != VETOED and cost != UNMATCHED


cdef inline void lower_costs(const Matcher* matcher, uint32_t number, uint16_t* costs) noexcept nogil:
    cdef size_t index, entry
    for index in range(matcher.list_starts[number], matcher.list_starts[number + 1]):
        entry = matcher.entries[index]
        costs[entry >> 16] = min(costs[entry >> 16], <uint16_t>entry)


cdef inline bint read_context(
    const Grammar* grammar, const uint8_t* edge, size_t size, bint leftwards, uint16_t* costs
) noexcept nogil:
    """Reads away from `edge` to the end of the line, keeping each context's lowest cost. Returns whether text ran out."""
    cdef const Matcher* matcher = &grammar.before if leftwards else &grammar.after
    cdef uint32_t state = START, code, number, last = UINT32_MAX, before_last = UINT32_MAX
    cdef size_t distance = 0, limit = MAX_CONTEXT
    cdef uint8_t byte
    memset(costs, 0xFF, (grammar.before_count if leftwards else grammar.after_count) * sizeof(uint16_t))
    while state != DEAD:
        number = matcher.states[state].matches
        # Inside a word, the same two lists tend to take turns, and applying one again changes nothing.
        if number != last and number != before_last:
            before_last, last = last, number
            lower_costs(matcher, number, costs)
        if distance == limit:
            break
        byte = 10 if distance == size else (edge - distance - 1)[0] if leftwards else edge[distance]
        # A cue may end in any letter beyond ASCII, or in any other character. Each case has its own list.
        if byte >= 0x80 and number and matcher.edge_lists != NULL:
            if not leftwards:
                code = 0 if continues(byte) else first_character(edge + distance, size - distance)
            elif distance and continues((edge - distance)[0]):
                code = 0
            else:
                code = last_character(edge - size, size - distance)
            if code:
                lower_costs(matcher, matcher.edge_lists[2 * number + is_letter(grammar, code)], costs)
        distance += 1
        if byte == 10 or byte == 13:
            byte = 10
            limit = distance
        state = step(matcher, state, byte)
    return distance > size


cdef inline int closes_sentence(
    const Grammar* grammar, Scratch* scratch, const uint16_t* after, uint8_t last
) except -1 nogil:
    if last != FULL_STOP or not holds(after[SENTENCE_EDGE]):
        return False
    return clause_cost(&grammar.clauses, &scratch.clause, grammar.rule_count, NO_COST) != NO_COST


cdef int choose(
    const Grammar* grammar, const uint8_t* modes, Scratch* scratch, const uint8_t* written, size_t written_size,
    const uint8_t* text, size_t start, size_t room, size_t size, Match* match,
) except -1 nogil:
    """Finds the longest match at the start of `text`, and of those the cheapest. Returns whether one exists.

    `written` is the output so far, which is the context on the left. The match stays within `room` bytes,
    but the context on the right may read all `size`. The source has `start` bytes before `text`.
    """
    cdef uint32_t states[MAX_MATCH + 1]
    cdef const Matcher* bodies = &grammar.bodies
    cdef const Rule* rule
    cdef const uint32_t* matches
    cdef uint32_t state = START, index, number, cost, more, best
    cdef size_t length = 0
    cdef uint16_t* before = NULL
    cdef uint16_t* after = NULL

    room = min(room, <size_t>MAX_MATCH)
    while length < room:
        state = step(bodies, state, text[length])
        if state == DEAD:
            break
        length += 1
        states[length] = state
    scratch.reached_limit = state != DEAD and (length < MAX_MATCH or length == size)

    while length:
        matches = bodies.list_starts + bodies.states[states[length]].matches
        best, after = UINT32_MAX, NULL
        # Rules are listed in order, so of two that cost the same, the earlier stays.
        for index in range(matches[0], matches[1]):
            number = bodies.entries[index]
            if modes[number] == OFF:
                continue
            # Each side is read only once some rule needs it. The right one is the quicker to rule out.
            if after == NULL:
                reserve(&scratch.costs, (grammar.before_count + grammar.after_count) * sizeof(uint16_t))
                after = <uint16_t*>scratch.costs.data + grammar.before_count
                scratch.clause.reached_end |= read_context(grammar, text + length, size - length, False, after)
                focus(&scratch.clause, text - start, start + size, start, start + length)
            rule = &grammar.rules[number]
            if not holds(after[rule.after]):
                continue
            if before == NULL:
                before = <uint16_t*>scratch.costs.data
                read_context(grammar, written + written_size, written_size, True, before)
            cost = rule.cost + before[rule.before] + after[rule.after]
            if holds(before[rule.before]) and cost < best:
                more = clause_cost(&grammar.clauses, &scratch.clause, number, best - cost)
                if more != NO_COST:
                    best = cost + more
                    match.rule = number
        if best != UINT32_MAX:
            match.size = length
            match.opens_sentence = holds(before[SENTENCE_EDGE])
            match.closes_sentence = closes_sentence(grammar, scratch, after, text[length - 1])
            return True
        length -= 1
    return False


cdef int weigh(
    const Grammar* grammar, Scratch* scratch, const uint8_t* written, size_t written_size, const uint8_t* text,
    size_t start, size_t length, size_t size, Buffer* found,
) except -1 nogil:
    """Lists as Weighed every rule whose body reads the first `length` bytes, whether or not its contexts hold."""
    cdef uint32_t state = START, index, more
    cdef const Rule* rule
    cdef Weighed weighed
    for index in range(length):
        state = step(&grammar.bodies, state, text[index])
    reserve(&scratch.costs, (grammar.before_count + grammar.after_count) * sizeof(uint16_t))
    cdef uint16_t* before = <uint16_t*>scratch.costs.data
    cdef uint16_t* after = before + grammar.before_count
    read_context(grammar, written + written_size, written_size, True, before)
    read_context(grammar, text + length, size - length, False, after)
    cdef const uint32_t* matches = grammar.bodies.list_starts + grammar.bodies.states[state].matches
    focus(&scratch.clause, text - start, start + size, start, start + length)
    cdef bint closes = length and closes_sentence(grammar, scratch, after, text[length - 1])
    for index in range(matches[0], matches[1]):
        weighed.match = Match(grammar.bodies.entries[index], length, holds(before[SENTENCE_EDGE]), closes)
        rule = &grammar.rules[weighed.match.rule]
        weighed.cost = rule.cost + (<uint32_t>before[rule.before] if holds(before[rule.before]) else UNSUPPORTED)
        weighed.cost += <uint32_t>after[rule.after] if holds(after[rule.after]) else UNSUPPORTED
        more = clause_cost(&grammar.clauses, &scratch.clause, weighed.match.rule, NO_COST)
        weighed.cost += UNSUPPORTED if more == NO_COST else more
        append(found, &weighed, sizeof(Weighed))
    return 0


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

ctypedef struct Lattice:
    const Grammar* grammar
    Scratch* scratch
    uint32_t end_part
    uint32_t count
    uint32_t column  # the first node at the current input position
    uint16_t label  # of the next byte, or FINAL at the end

cdef extern from "<stdint.h>":
    const uint32_t NONE "UINT32_MAX"


cdef inline Node* node_at(Lattice* lattice, uint32_t index) noexcept nogil:
    return <Node*>lattice.scratch.nodes.data + index


cdef inline Node* new_node(Lattice* lattice) except NULL nogil:
    cdef Buffer* nodes = &lattice.scratch.nodes
    nodes.size = <size_t>lattice.count * sizeof(Node)
    reserve(nodes, sizeof(Node))
    lattice.count += 1
    return node_at(lattice, lattice.count - 1)


cdef inline Node* node_for(Lattice* lattice, uint32_t part, uint32_t state) except NULL nogil:
    """Returns the state's node in the current column. A new one has the greatest weight."""
    cdef uint32_t bucket = (state + 61 * part) & 255
    cdef uint32_t head = lattice.scratch.buckets[bucket], index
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
    lattice.scratch.buckets[bucket] = lattice.count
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


cdef inline uint16_t label_at(const uint8_t* text, size_t position, size_t size) noexcept nogil:
    return FINAL if position == size else text[position] or 1


cdef int transduce(
    const Grammar* grammar, Scratch* scratch, uint32_t rule, const uint8_t* text, size_t size, Buffer* out
) except -1 nogil:
    """Appends the rule's cheapest output for all of `text`. Returns False if the rule has none."""
    cdef Lattice lattice = Lattice(grammar, scratch, grammar.rules[rule].end_part, 0, 0, label_at(text, 0, size))
    cdef uint32_t first_part = grammar.rules[rule].first_part, index, first, arc, end, part, state
    cdef size_t position
    cdef uint16_t label
    cdef uint64_t weight
    cdef const Node* node

    reach(&lattice, first_part, grammar.parts[first_part], 0, 0, NONE)
    for position in range(size):
        first, lattice.column = lattice.column, lattice.count
        label, lattice.label = lattice.label, label_at(text, position + 1, size)
        for index in range(first, lattice.column):
            node = node_at(&lattice, index)
            if node.arc == NONE:
                continue
            arc, part, state, weight = node.arc, node.part, node.state, node.weight
            end = grammar.first_arcs[state + 1]
            while arc < end and grammar.labels[arc] == label:
                # NUL has no label. It can be deleted as byte 1, but a copy would turn it into that.
                if text[position] or not grammar.arcs[arc].output:
                    reach(
                        &lattice, part, state + grammar.arcs[arc].jump, weight + grammar.arcs[arc].weight,
                        grammar.arcs[arc].output, index,
                    )
                arc += 1

    for index in range(lattice.column, lattice.count):
        if node_at(&lattice, index).part == lattice.end_part:
            write_path(&lattice, index, out)
            return True
    return False


cdef int write_path(Lattice* lattice, uint32_t last, Buffer* out) except -1 nogil:
    """Follows the path back twice: to size each place in the output, and to fill it from its end."""
    cdef const uint32_t* starts = lattice.grammar.string_starts
    cdef size_t ends[MAX_PARTS]
    cdef size_t size, place, used = 0
    cdef uint32_t index = last
    cdef const Node* node
    while index != NONE:
        node = node_at(lattice, index)
        while used <= node.place:
            ends[used] = 0
            used += 1
        ends[node.place] += starts[node.output + 1] - starts[node.output]
        index = node.previous
    for place in range(used):
        reserve(out, ends[place])
        out.size += ends[place]
        ends[place] = out.size
    index = last
    while index != NONE:
        node = node_at(lattice, index)
        size = starts[node.output + 1] - starts[node.output]
        ends[node.place] -= size
        if size == 1:
            out.data[ends[node.place]] = lattice.grammar.strings[starts[node.output]]
        elif size:
            memcpy(out.data + ends[node.place], lattice.grammar.strings + starts[node.output], size)
        index = node.previous
    return 0
