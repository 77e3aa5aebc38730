# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
"""The best path at one position: first the rule and its length, then what that rule writes."""

from libc.stdint cimport UINT32_MAX, uint16_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from textnorm.fst._buffer cimport append, reserve
from textnorm.fst._clauses cimport NO_COST, clause_cost, focus, has_choices
from textnorm.fst._lazy cimport AFTER, BEFORE, OFF, costs_at, make_room, read_bodies, read_context
from textnorm.fst._machines cimport MAX_MATCH, START, Rule, step
from textnorm.fst._memo cimport RULES_KEY, key_of, new_record, note, recall, record
from textnorm.fst._viterbi cimport search

cdef enum:
    # A context's cost is stored plus one, which leaves zero for a veto.
    VETOED = 0
    UNMATCHED = 0xFFFF
    SENTENCE_EDGE = 0  # the first context on each side
    FULL_STOP = 46
    RECENT_BITS = 12
    UNSUPPORTED = 200000  # among candidates, for a context that does not hold: well above all real costs together

MODE_OFF, MODE_APPLY, MODE_KEEP = OFF, APPLY, KEEP

# A rule whose contexts hold, and its cost with theirs
ctypedef struct Rival:
    uint32_t rule
    uint32_t cost

ctypedef struct Recent:
    uint32_t rule
    uint8_t read
    uint8_t written
    uint8_t both[122]


cdef inline bint holds(uint16_t cost) noexcept nogil:
    return cost != VETOED and cost != UNMATCHED


cdef inline int closes_sentence(const Grammar* grammar, Scratch* scratch, int after, uint8_t last) except -1 nogil:
    if last != FULL_STOP or not holds(costs_at(&scratch.lazy, after)[SENTENCE_EDGE]):
        return False
    return clause_cost(&grammar.clauses, &scratch.clause, grammar.rule_count, NO_COST) != NO_COST


cdef uint32_t list_rivals(
    const Grammar* grammar, const uint8_t* modes, Lazy* lazy, uint32_t matches, int after, int before
) except 0 nogil:
    """Makes a record of a count and that many rivals, the cheapest first. With no `before`, only the count matters."""
    cdef const uint32_t* starts = grammar.bodies.list_starts + matches
    cdef uint32_t found = new_record(&lazy.memo, 1 + 2 * <size_t>(starts[1] - min(starts[0], starts[1])))
    cdef Rival* rivals = <Rival*>(record(&lazy.memo, found) + 1)
    cdef const Rule* rule
    cdef uint32_t index, number, place, cost, count = 0
    cdef uint16_t left, right
    for index in range(starts[0], starts[1]):
        number = grammar.bodies.entries[index]
        rule = &grammar.rules[number]
        left, right = costs_at(lazy, before)[rule.before] if before else 1, costs_at(lazy, after)[rule.after]
        if modes[number] == OFF or not holds(left) or not holds(right):
            continue
        place, cost, count = count, rule.cost + left + right, count + 1
        while place and rivals[place - 1].cost > cost:
            rivals[place] = rivals[place - 1]
            place -= 1
        rivals[place] = Rival(number, cost)
        if not before:
            break
    # No rule can beat a cheaper one that asks nothing of the clause.
    for index in range(count):
        if not has_choices(&grammar.clauses, rivals[index].rule):
            count = index + 1
            break
    record(&lazy.memo, found)[0] = count
    lazy.memo.words.size = 4 * (found + 1 + 2 * <size_t>count)
    return found


cdef inline const uint32_t* rivals_of(
    const Grammar* grammar, const uint8_t* modes, Lazy* lazy, uint32_t matches, int after, int before
) except NULL nogil:
    cdef uint64_t key = key_of(RULES_KEY, matches, after << 16 | before)
    cdef uint32_t found = recall(&lazy.memo, key)
    if not found:
        found = note(&lazy.memo, key, list_rivals(grammar, modes, lazy, matches, after, before))
    return record(&lazy.memo, found)


cdef int choose(
    const Grammar* grammar, const uint8_t* modes, Scratch* scratch, const uint8_t* written, size_t written_size,
    const uint8_t* text, size_t start, size_t room, size_t size, Match* match,
) except -1 nogil:
    """Finds the longest match at the start of `text`, and of those the cheapest. Returns whether one exists.

    `written` is the output so far, which is the context on the left. The match stays within `room` bytes,
    but the context on the right may read all `size`. The source has `start` bytes before `text`.
    """
    cdef uint32_t lists[MAX_MATCH + 1]
    cdef Lazy* lazy = &scratch.lazy
    cdef const uint32_t* found
    cdef Rival rival
    cdef uint32_t index, more, best = UINT32_MAX
    cdef int after, before = 0
    cdef bint unused

    make_room(lazy)
    room = min(room, <size_t>MAX_MATCH)
    cdef size_t length = read_bodies(grammar, modes, lazy, text, room, lists)
    scratch.reached_limit = length == room and (length < MAX_MATCH or length == size)

    for length in range(length, 0, -1):
        if not lists[length]:
            continue
        if make_room(lazy):
            before = 0
        # Each side is read only once some rule needs it. The right one is the quicker to rule out.
        after = read_context(grammar, lazy, AFTER, text + length, size - length, &scratch.clause.reached_end)
        if not rivals_of(grammar, modes, lazy, lists[length] - 1, after, 0)[0]:
            continue
        if not before:
            before = read_context(grammar, lazy, BEFORE, written + written_size, written_size, &unused)
        found = rivals_of(grammar, modes, lazy, lists[length] - 1, after, before)
        focus(&scratch.clause, text - start, start + size, start, start + length)
        for index in range(found[0]):
            rival = (<const Rival*>(found + 1))[index]
            if rival.cost > best:
                break
            # Of two rules that cost the same, the earlier wins.
            more = best - rival.cost + (best != UINT32_MAX and rival.rule < match.rule)
            more = clause_cost(&grammar.clauses, &scratch.clause, rival.rule, more) if more else NO_COST
            if more != NO_COST:
                best, match.rule = rival.cost + more, rival.rule
        if best != UINT32_MAX:
            match.size = length
            match.opens_sentence = holds(costs_at(lazy, before)[SENTENCE_EDGE])
            match.closes_sentence = closes_sentence(grammar, scratch, after, text[length - 1])
            return True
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
    make_room(&scratch.lazy)
    cdef bint unused
    cdef int left = read_context(grammar, &scratch.lazy, BEFORE, written + written_size, written_size, &unused)
    cdef int right = read_context(grammar, &scratch.lazy, AFTER, text + length, size - length, &unused)
    cdef const uint16_t* before = costs_at(&scratch.lazy, left)
    cdef const uint16_t* after = costs_at(&scratch.lazy, right)
    cdef const uint32_t* matches = grammar.bodies.list_starts + grammar.bodies.states[state].matches
    focus(&scratch.clause, text - start, start + size, start, start + length)
    cdef bint closes = length and closes_sentence(grammar, scratch, right, text[length - 1])
    for index in range(matches[0], matches[1]):
        weighed.match = Match(grammar.bodies.entries[index], length, holds(before[SENTENCE_EDGE]), closes)
        rule = &grammar.rules[weighed.match.rule]
        weighed.cost = rule.cost + (<uint32_t>before[rule.before] if holds(before[rule.before]) else UNSUPPORTED)
        weighed.cost += <uint32_t>after[rule.after] if holds(after[rule.after]) else UNSUPPORTED
        more = clause_cost(&grammar.clauses, &scratch.clause, weighed.match.rule, NO_COST)
        weighed.cost += UNSUPPORTED if more == NO_COST else more
        append(found, &weighed, sizeof(Weighed))
    return 0


cdef int transduce(
    const Grammar* grammar, Scratch* scratch, uint32_t rule, const uint8_t* text, size_t size, Buffer* out
) except -1 nogil:
    """Appends the rule's cheapest output for all of `text`. Returns False if the rule has none."""
    cdef size_t index, start = out.size
    cdef uint64_t mixed = rule
    if not scratch.recent.size:
        reserve(&scratch.recent, sizeof(Recent) << RECENT_BITS)
        scratch.recent.size = sizeof(Recent) << RECENT_BITS
        memset(scratch.recent.data, 0, scratch.recent.size)
    for index in range(size):
        mixed = 257 * mixed + text[index]
    cdef Recent* each = <Recent*>scratch.recent.data + (mixed * 0x9E3779B97F4A7C15ULL >> 64 - RECENT_BITS)
    if each.rule == rule and each.read == size and not memcmp(each.both, text, size):
        append(out, each.both + size, each.written)
        return True
    make_room(&scratch.lazy)
    if not search(grammar, &scratch.nodes, &scratch.lazy.memo, rule, text, size, out):
        return False
    if start < out.size and size + out.size - start <= sizeof(each.both):
        each.rule, each.read, each.written = rule, size, out.size - start
        memcpy(each.both, text, size)
        memcpy(each.both + size, out.data + start, each.written)
    return True
