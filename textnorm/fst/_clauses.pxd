# cython: language_level=3
"""Prices the clause that the tokens on both sides of a match make. docs/clauses.md describes it."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from textnorm.fst._buffer cimport prefetch, reserve
from textnorm.fst._machines cimport EDGE_TOKEN, MAX_CLAUSE, MAX_WORDS, NO_COST, Clauses, Pattern, Position, follow
from textnorm.fst._tokens cimport TAGGED_BITS, Clause, Side, Tagged, next_on_left, next_on_right

cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    static int lowest_bit(unsigned __int64 bits) { unsigned long at; _BitScanForward64(&at, bits); return at; }
    #else
    #define lowest_bit(bits) ((unsigned)__builtin_ctzll(bits))
    #endif
    """
    size_t lowest_bit(uint64_t bits) noexcept nogil

cdef enum:
    LEFT = 1
    RIGHT = 0
    NO_ROW = 0xFF
    MOST_PASSING = 3 << 20  # bytes

# How far the search through a family's rows has come
ctypedef struct Progress:
    uint32_t blocks
    uint32_t bound  # twice the rows that failed, plus one if the next fits


cdef inline void read_token(const Clauses* clauses, Clause* clause, Side* side) noexcept nogil:
    cdef bint is_left = side == &clause.sides[LEFT]
    cdef size_t index, found = clauses.tokens[EDGE_TOKEN]
    if side.count < MAX_WORDS:
        found = next_on_left(clauses, clause, side) if is_left else next_on_right(clauses, clause, side)
    if not side.count:
        side.allowed = clauses.row_sets + clauses.nearest[2 * found + is_left] * clauses.row_set_size
        for index in range(0, clauses.row_set_size, 16):
            prefetch(side.allowed + index)
    cdef uint32_t* place = <uint32_t*>clause.places.data + found
    if not place[0]:
        place[0] = clause.passing.size // sizeof(uint64_t)
        memset(clause.passing.data + clause.passing.size, 0, clauses.position_words * sizeof(uint64_t))
        clause.passing.size += clauses.position_words * sizeof(uint64_t)
    side.ended = found == clauses.tokens[EDGE_TOKEN]
    side.classes[side.count], side.passing[side.count] = found, <uint64_t*>clause.passing.data + place[0]
    side.count += 1


cdef inline uint64_t passed_positions(
    const Clauses* clauses, const Pattern* pattern, uint32_t token_class
) noexcept nogil:
    cdef const Position* positions = clauses.positions + pattern.start
    cdef const uint8_t* passed = clauses.passed + token_class * clauses.class_size
    cdef uint64_t found = 1
    cdef size_t index
    for index in range(1, pattern.size):
        found |= <uint64_t>(passed[positions[index].test >> 3] >> (positions[index].test & 7) & 1) << index
    return found


cdef inline bint matches(const Clauses* clauses, Clause* clause, const Pattern* pattern) noexcept nogil:
    """Runs a pattern's position automaton away from the match. Bit 0 of a set of positions says that it has ended."""
    cdef Side* side = &clause.sides[pattern.side]
    cdef const Position* positions = clauses.positions + pattern.start
    cdef uint64_t current = pattern.first, passing
    cdef size_t index = 0
    while not current & 1:
        if index == side.count:
            if side.ended:
                return False
            read_token(clauses, clause, side)
        passing = side.passing[index][pattern.word] >> pattern.shift
        if not passing & 1:
            passing = passed_positions(clauses, pattern, side.classes[index])
            side.passing[index][pattern.word] |= passing << pattern.shift
        passing &= current
        if not passing:
            return False
        current = 0
        while passing:
            current |= follow(positions + lowest_bit(passing))
            passing &= passing - 1
        index += 1
    return True


cdef inline uint8_t first_fitting(const Clauses* clauses, Clause* clause, size_t first, size_t count) noexcept nogil:
    """The first of some rows, counted from 1, whose patterns all match, or fail where they must."""
    cdef uint8_t* results = clause.known.data + sizeof(Progress) * clauses.family_count + clauses.block_count
    cdef const uint32_t* right = clause.sides[RIGHT].allowed + first // 32
    cdef const uint32_t* left = clause.sides[LEFT].allowed + first // 32
    cdef size_t row, index, pattern
    # The two nearest tokens rule out most rows.
    cdef uint64_t possible = (<uint64_t>(right[1] & left[1]) << 32 | right[0] & left[0]) >> first % 32
    possible &= (<uint64_t>1 << count) - 1
    while possible:
        row = first + lowest_bit(possible)
        possible &= possible - 1
        for index in range(clauses.condition_starts[row], clauses.condition_starts[row + 1]):
            pattern = clauses.conditions[index] >> 1
            if not results[pattern]:
                results[pattern] = 2 | matches(clauses, clause, clauses.patterns + pattern)
            if results[pattern] & 1 == clauses.conditions[index] & 1:
                break
        else:
            return 1 + row - first
    return NO_ROW


cdef inline uint32_t least_cost(const Clauses* clauses, const Clause* clause, uint32_t choice) noexcept nogil:
    """What a choice costs at least, by the rows that have been tried. Once one fits, that is its cost."""
    cdef const Progress* progress = <const Progress*>clause.known.data + clauses.priced[choice].family
    return clauses.bounds[clauses.priced[choice].first_bound + progress.bound]


cdef inline void try_rows(const Clauses* clauses, Clause* clause, uint32_t choice, uint32_t limit) noexcept nogil:
    """Tries a choice's rows until one fits, or until none of the rest costs less than `limit`."""
    cdef Progress* progress = <Progress*>clause.known.data + clauses.priced[choice].family
    cdef uint8_t* fitting = clause.known.data + sizeof(Progress) * clauses.family_count
    cdef const uint16_t* bounds = clauses.bounds + clauses.priced[choice].first_bound
    cdef const uint32_t* blocks = clauses.blocks + clauses.block_starts[choice]
    cdef size_t block, count, done = progress.blocks, bound = progress.bound
    while not bound & 1 and bounds[bound] < limit:
        block, done = blocks[done], done + 1
        count = clauses.row_starts[block + 1] - clauses.row_starts[block]
        if not fitting[block]:
            fitting[block] = first_fitting(clauses, clause, clauses.row_starts[block], count)
        bound += 2 * count if fitting[block] == NO_ROW else 2 * <size_t>fitting[block] - 1
    progress[0] = Progress(done, bound)


cdef inline bint has_choices(const Clauses* clauses, size_t rule) noexcept nogil:
    return clauses.choice_starts != NULL and clauses.choice_starts[rule] != clauses.choice_starts[rule + 1]


cdef inline void free_clause(Clause* clause) noexcept nogil:
    free(clause.known.data)
    free(clause.passing.data)
    free(clause.places.data)
    free(clause.tagged.data)


cdef inline int open_clause(const Clauses* clauses, Clause* clause) except -1 nogil:
    cdef size_t index, size = sizeof(Progress) * clauses.family_count + clauses.block_count + clauses.pattern_count
    if not clause.tagged.size:
        reserve(&clause.tagged, sizeof(Tagged) << TAGGED_BITS)
        clause.tagged.size = sizeof(Tagged) << TAGGED_BITS
        memset(clause.tagged.data, 0, clause.tagged.size)
    if not clause.passing.size or clause.passing.size > MOST_PASSING:
        reserve(&clause.places, 4 * clauses.class_count)
        memset(clause.places.data, 0, 4 * clauses.class_count)
        clause.passing.size = 0
        reserve(&clause.passing, sizeof(uint64_t))
        clause.passing.size = sizeof(uint64_t)
    # The sides point into it, so it must not move while the clause is open.
    reserve(&clause.passing, 2 * (MAX_WORDS + 1) * clauses.position_words * sizeof(uint64_t))
    reserve(&clause.known, size)
    clause.sides[LEFT].position, clause.sides[LEFT].edit = clause.start, clause.edit_count
    clause.sides[LEFT].limit = clause.start - min(clause.start, <size_t>MAX_CLAUSE)
    clause.sides[RIGHT].position, clause.sides[RIGHT].limit = clause.end, min(clause.size, clause.end + MAX_CLAUSE)
    for index in range(2):
        clause.sides[index].count = 0
        read_token(clauses, clause, &clause.sides[index])
    memset(clause.known.data, 0, size)
    clause.is_open = True
    return 0


cdef inline uint64_t least_total(const Clauses* clauses, const Clause* clause, size_t rule) noexcept nogil:
    cdef uint64_t total = 0
    cdef size_t index
    for index in range(clauses.choice_starts[rule], clauses.choice_starts[rule + 1]):
        total += least_cost(clauses, clause, clauses.choices[index])
    return total


cdef inline int clause_cost(const Clauses* clauses, Clause* clause, size_t rule, uint32_t bound) except -1 nogil:
    """What a rule's choices cost together, or NO_COST if the rule does not apply or they reach the bound."""
    cdef uint32_t index, choice, limit
    if not has_choices(clauses, rule):
        return 0
    if not clause.is_open:
        open_clause(clauses, clause)
    cdef uint64_t total = least_total(clauses, clause, rule)
    if total >= bound:
        return NO_COST
    for index in range(clauses.choice_starts[rule], clauses.choice_starts[rule + 1]):
        choice = clauses.choices[index]
        total -= least_cost(clauses, clause, choice)
        limit = min(bound - total, <uint64_t>NO_COST - 1)
        try_rows(clauses, clause, choice, limit)
        if least_cost(clauses, clause, choice) >= limit:
            return NO_COST
        total += least_cost(clauses, clause, choice)
    # Two choices of one family raise each other's bounds, so the sum is taken anew.
    total = least_total(clauses, clause, rule)
    return min(total, <uint64_t>NO_COST - 1) if total < bound else NO_COST
