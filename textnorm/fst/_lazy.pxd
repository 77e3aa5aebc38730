# cython: language_level=3
"""Runs the packed matchers through plain tables, which are filled in as the text asks for them.

A state of a context's table also stands for the lowest cost so far of every context, so that reading a byte is one
lookup. What is filled in depends only on the grammar, so it never changes a result.
"""

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from textnorm.fst._buffer cimport Buffer, continues, first_character, last_character, reserve
from textnorm.fst._machines cimport DEAD, MAX_CONTEXT, MAX_MATCH, START, Grammar, Matcher, is_letter, step
from textnorm.fst._memo cimport STATE_KEY, Memo, clear_memo, key_of, new_record, note, recall, record, shared
from textnorm.fst._reach cimport reachable

cdef enum:
    AFTER, BEFORE, BODIES

cdef enum:
    OFF = 0  # the mode of a rule that is not in use
    CHARACTER = 256  # this symbol and the next stand before any other character, and before a letter, beyond ASCII
    STOP = 258  # leads to the one final state of all that have the same costs
    SYMBOLS = 259
    MOST_STATES = 12000
    ENDS_BODY = 1 << 14  # in a cell of the bodies, above the state: a rule in use can end there
    MOST_BYTES = 6 << 20  # of the memo's records
    MOST_KEYS = 80000
    PATIENCE = 48  # bytes of left context for each state, after which finding what each can reach pays

# `value` is the record of a context's costs. For the bodies, it is the list of rules.
ctypedef struct LazyState:
    uint32_t state
    uint32_t value

ctypedef struct Ending:
    uint32_t length
    uint32_t value  # at first the state, and then its list of rules

# A cell holds 0 until it is filled, and then the next state, negated if the reading ends there. The cells of one symbol
# stand together, so those of the common states, which are met first, share a few lines of the cache.
ctypedef struct Lazy:
    int16_t* cells
    Buffer states
    int16_t starts[3]
    Memo memo
    uint32_t* reachable  # for each state of the left matcher, the contexts that can still match. NULL until it pays.
    size_t bytes_read
    bint has_tried


cdef inline void free_lazy(Lazy* lazy) noexcept nogil:
    clear_memo(&lazy.memo)
    free(lazy.memo.words.data)
    free(lazy.cells)
    free(lazy.reachable)
    free(lazy.states.data)


cdef inline int make_room(Lazy* lazy) except -1 nogil:
    """Starts afresh if it is all zeros, or if a body or two contexts might not fit. Returns whether it did."""
    if (
        lazy.cells != NULL and lazy.states.size < (MOST_STATES - 2 * MAX_MATCH) * sizeof(LazyState)
        and lazy.memo.words.size < MOST_BYTES and lazy.memo.count < MOST_KEYS
    ):
        return False
    clear_memo(&lazy.memo)
    lazy.states.size = 0
    memset(lazy.starts, 0, sizeof(lazy.starts))
    free(lazy.cells)
    lazy.cells = <int16_t*>calloc(SYMBOLS * MOST_STATES, sizeof(int16_t))  # only the pages in use take memory
    if lazy.cells == NULL:
        with gil:
            raise MemoryError()
    return True


cdef inline LazyState state_at(const Lazy* lazy, size_t number) noexcept nogil:
    return (<const LazyState*>lazy.states.data)[number]


cdef inline const uint16_t* costs_at(const Lazy* lazy, size_t number) noexcept nogil:
    """Each context's cost, as of a state. The pointer holds until the memo's next record is made."""
    return <const uint16_t*>record(&lazy.memo, state_at(lazy, number).value)


cdef inline int number_of(Lazy* lazy, int which, uint32_t state, uint32_t value) except 0 nogil:
    cdef uint32_t number = recall(&lazy.memo, key_of(STATE_KEY, value, state << 2 | which))
    if number:
        return number
    number = max(lazy.states.size // sizeof(LazyState), <size_t>1)
    reserve(&lazy.states, 2 * sizeof(LazyState))
    (<LazyState*>lazy.states.data)[number] = LazyState(state, value)
    lazy.states.size = (number + 1) * sizeof(LazyState)
    return note(&lazy.memo, key_of(STATE_KEY, value, state << 2 | which), number)


cdef inline uint32_t lowered(
    const Matcher* matcher, Memo* memo, uint32_t costs, size_t count, uint32_t number
) except 0 nogil:
    """Returns the record of `count` costs after the list `number`. With no `costs`, every context is unmatched."""
    cdef size_t index, entry, size = (count + 1) // 2
    cdef uint32_t result = costs
    cdef uint16_t* own
    if not costs:
        result = new_record(memo, size)
        memset(record(memo, result), 0xFF, 4 * size)
    for index in range(matcher.list_starts[number], matcher.list_starts[number + 1]):
        entry = matcher.entries[index]
        if <uint16_t>entry < (<uint16_t*>record(memo, result))[entry >> 16]:
            if result == costs:
                result = new_record(memo, size)
                memcpy(record(memo, result), record(memo, costs), 4 * size)
            own = <uint16_t*>record(memo, result)
            own[entry >> 16] = <uint16_t>entry
    return costs if result == costs else shared(memo, result)


cdef inline int fill_context(
    const Grammar* grammar, Lazy* lazy, int which, size_t number, size_t symbol
) except 0 nogil:
    """Returns the cell of a state and a symbol, or the first state if `number` is 0."""
    cdef const Matcher* matcher = &grammar.before if which == BEFORE else &grammar.after
    cdef size_t count = grammar.before_count if which == BEFORE else grammar.after_count
    cdef LazyState here = state_at(lazy, number) if number else LazyState(START, 0)
    cdef uint32_t matches = matcher.states[here.state].matches
    cdef bint ends_line = symbol == 10 or symbol == 13
    if not number:
        lazy.starts[which] = number_of(lazy, which, START, lowered(matcher, &lazy.memo, 0, count, matches))
        return lazy.starts[which]
    if symbol < CHARACTER:
        here.state = step(matcher, here.state, 10 if ends_line else symbol)
        if here.state != DEAD:
            here.value = lowered(matcher, &lazy.memo, here.value, count, matcher.states[here.state].matches)
    elif symbol == STOP:
        here.state = DEAD
    elif matches:
        here.value = lowered(matcher, &lazy.memo, here.value, count, matcher.edge_lists[2 * matches + symbol - CHARACTER])
    cdef int cell = number_of(lazy, which, DEAD if ends_line else here.state, here.value)
    cell = -cell if ends_line or here.state == DEAD else cell
    lazy.cells[symbol * MOST_STATES + number] = cell
    return cell


cdef inline int next_in_context(
    const Grammar* grammar, Lazy* lazy, int which, size_t number, size_t symbol
) except 0 nogil:
    cdef int cell = (lazy.cells + symbol * MOST_STATES)[number]
    return cell if cell else fill_context(grammar, lazy, which, number, symbol)


cdef inline size_t set_size(const Grammar* grammar) noexcept nogil:
    """The words in a set of left contexts."""
    return (grammar.before_count + 31) // 32


cdef inline bint can_change(const Grammar* grammar, const Lazy* lazy, size_t number, uint32_t needed) noexcept nogil:
    cdef const uint32_t* live = lazy.reachable + state_at(lazy, number).state * set_size(grammar)
    cdef uint32_t both = 0
    cdef size_t index
    for index in range(set_size(grammar)):
        both |= live[index] & record(&lazy.memo, needed)[index]
    return both != 0


cdef inline size_t class_at(
    const Grammar* grammar, int which, const uint8_t* edge, size_t size, size_t distance
) noexcept nogil:
    """Returns the symbol that stands before a character beyond ASCII, or 0 inside one."""
    cdef uint32_t code
    if which == AFTER:
        code = 0 if continues(edge[distance]) else first_character(edge + distance, size - distance)
    else:
        code = 0 if distance and continues((edge - distance)[0]) else last_character(edge - size, size - distance)
    return CHARACTER + is_letter(grammar, code) if code else 0


cdef inline int read_after(
    const Grammar* grammar, Lazy* lazy, const uint8_t* edge, size_t size, bint* ran_out
) except 0 nogil:
    """Reads on from `edge`, at most to the end of the line. Returns the last state, which has the costs."""
    cdef int number = lazy.starts[<int>AFTER] or fill_context(grammar, lazy, AFTER, 0, 0)
    cdef size_t distance, symbol
    for distance in range(min(size, <size_t>MAX_CONTEXT)):
        # A cue may end in any letter beyond ASCII, or in any other character. Each case has its own list.
        if edge[distance] >= 0x80 and grammar.after.edge_lists != NULL:
            symbol = class_at(grammar, AFTER, edge, size, distance)
            number = next_in_context(grammar, lazy, AFTER, number, symbol) if symbol else number
        number = next_in_context(grammar, lazy, AFTER, number, edge[distance])
        if number < 0:
            return -number
    if size >= MAX_CONTEXT:
        return number
    ran_out[0] = True
    return -next_in_context(grammar, lazy, AFTER, number, 10)


cdef inline int read_before(
    const Grammar* grammar, Lazy* lazy, const uint8_t* edge, size_t size, uint32_t needed
) except 0 nogil:
    """The same, backwards. Given the record of a set of contexts, it may stop once the costs of those are final."""
    cdef int number = lazy.starts[<int>BEFORE] or fill_context(grammar, lazy, BEFORE, 0, 0)
    cdef size_t distance, symbol
    cdef uint8_t byte
    if lazy.bytes_read > PATIENCE * grammar.before.state_count and not lazy.has_tried:
        lazy.reachable, lazy.has_tried = reachable(&grammar.before, set_size(grammar)), True
    needed = needed if lazy.reachable != NULL else 0
    for distance in range(min(size, <size_t>MAX_CONTEXT)):
        byte = (edge - distance - 1)[0]
        if byte >= 0x80 and grammar.before.edge_lists != NULL:
            symbol = class_at(grammar, BEFORE, edge, size, distance)
            number = next_in_context(grammar, lazy, BEFORE, number, symbol) if symbol else number
        number = next_in_context(grammar, lazy, BEFORE, number, byte)
        lazy.bytes_read += 1
        if number < 0:
            return -number
        if distance & 3 == 3 and needed and not can_change(grammar, lazy, number, needed):
            return -next_in_context(grammar, lazy, BEFORE, number, STOP)
    return number if size >= MAX_CONTEXT else -next_in_context(grammar, lazy, BEFORE, number, 10)


cdef inline int fill_body(
    const Grammar* grammar, const uint8_t* modes, Lazy* lazy, size_t number, uint8_t byte
) except 0 nogil:
    """Returns the cell of a state and a byte, or the first state if `number` is 0."""
    cdef const Matcher* bodies = &grammar.bodies
    cdef uint32_t state = step(bodies, state_at(lazy, number).state, byte) if number else START
    cdef uint32_t index, matches = bodies.states[state].matches
    cdef int cell = -1 if state == DEAD else number_of(lazy, BODIES, state, matches)
    if not number:
        lazy.starts[<int>BODIES] = cell
        return cell
    for index in range(bodies.list_starts[matches], bodies.list_starts[matches + 1]):
        cell |= ENDS_BODY * (modes[bodies.entries[index]] != OFF)
    lazy.cells[<size_t>byte * MOST_STATES + number] = cell
    return cell


cdef inline Py_ssize_t read_bodies(
    const Grammar* grammar, const uint8_t* modes, Lazy* lazy, const uint8_t* text, size_t size, Ending* endings,
    size_t* read,
) except -1 nogil:
    """Lists where a rule in use can end, and returns how many places those are. `read` gets how far some body goes."""
    cdef int cell, number = lazy.starts[<int>BODIES] or fill_body(grammar, modes, lazy, 0, 0)
    cdef size_t length = 0, count = 0
    while length < size:
        cell = (lazy.cells + <size_t>text[length] * MOST_STATES)[number]
        if cell <= 0:
            cell = cell or fill_body(grammar, modes, lazy, number, text[length])
            if cell < 0:
                break
        length, number = length + 1, cell & ENDS_BODY - 1
        endings[count] = Ending(length, number)
        count += cell >= ENDS_BODY
    read[0] = length
    return count
