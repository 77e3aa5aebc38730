# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
"""The best path at one position: first the rule and its length, then what that rule writes."""

from libc.stdint cimport UINT32_MAX, uint16_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from textnorm.fst._buffer cimport append, continues, reserve
from textnorm.fst._clauses cimport clause_cost, has_choices
from textnorm.fst._lazy cimport (
    OFF, Ending, costs_at, make_room, read_after, read_before, read_bodies, set_size, state_at
)
from textnorm.fst._machines cimport MAX_MATCH, NO_COST, START, Rule, step
from textnorm.fst._memo cimport RULES_KEY, Slot, key_of, new_record, note, record, shared, slot_for
from textnorm.fst._tokens cimport Clause, focus
from textnorm.fst._viterbi cimport search

cdef enum:
    # A context's cost is stored plus one, which leaves zero for a veto.
    VETOED = 0
    UNMATCHED = 0xFFFF
    SENTENCE_EDGE = 0  # the first context on each side
    FULL_STOP = 46
    RECENT_BITS = 12
    # The flags beside a list of rivals. Above them stands the winner plus one, if the clause has no say.
    OPENS = 1
    CLOSES = 2
    WINNER = 4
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


cdef inline int closes_sentence(
    const Grammar* grammar, Scratch* scratch, bint is_at_edge, uint8_t last
) except -1 nogil:
    if last != FULL_STOP or not is_at_edge:
        return False
    return clause_cost(&grammar.clauses, &scratch.clause, grammar.rule_count, NO_COST) != NO_COST


cdef int list_needs(
    const Grammar* grammar, const uint8_t* modes, Lazy* lazy, uint32_t matches, int after, uint64_t key
) except -1 nogil:
    """Notes the set of the left contexts that the rules need, and whether any rule's right context holds."""
    cdef uint32_t index, number, needed = new_record(&lazy.memo, set_size(grammar))
    cdef uint32_t* bits = record(&lazy.memo, needed)
    cdef const Rule* rule
    cdef bint has_rule = False
    memset(bits, 0, 4 * set_size(grammar))
    bits[0] = 1 << SENTENCE_EDGE
    for index in range(grammar.bodies.list_starts[matches], grammar.bodies.list_starts[matches + 1]):
        number = grammar.bodies.entries[index]
        rule = &grammar.rules[number]
        if modes[number] != OFF and holds(costs_at(lazy, after)[rule.after]):
            bits[rule.before >> 5] |= 1u << (rule.before & 31)
            has_rule = True
    note(&lazy.memo, key, shared(&lazy.memo, needed))
    slot_for(&lazy.memo, key).first = has_rule
    return 0


cdef int list_rivals(
    const Grammar* grammar, const uint8_t* modes, Lazy* lazy, uint32_t matches, int after, int before, uint64_t key
) except -1 nogil:
    """Notes a record of a count and that many rivals, the cheapest first."""
    cdef const uint32_t* starts = grammar.bodies.list_starts + matches
    cdef uint32_t found = new_record(&lazy.memo, 1 + 2 * <size_t>(starts[1] - min(starts[0], starts[1])))
    cdef Rival* rivals = <Rival*>(record(&lazy.memo, found) + 1)
    cdef const Rule* rule
    cdef uint32_t index, number, place, cost, count = 0
    cdef uint16_t left, right
    for index in range(starts[0], starts[1]):
        number = grammar.bodies.entries[index]
        rule = &grammar.rules[number]
        left, right = costs_at(lazy, before)[rule.before], costs_at(lazy, after)[rule.after]
        if modes[number] == OFF or not holds(left) or not holds(right):
            continue
        place, cost, count = count, rule.cost + left + right, count + 1
        while place and rivals[place - 1].cost > cost:
            rivals[place] = rivals[place - 1]
            place -= 1
        rivals[place] = Rival(number, cost)
    cdef uint32_t flags = OPENS * holds(costs_at(lazy, before)[<int>SENTENCE_EDGE])
    flags |= CLOSES * holds(costs_at(lazy, after)[<int>SENTENCE_EDGE])
    # No rule can beat a cheaper one that asks nothing of the clause.
    for index in range(count):
        if not has_choices(&grammar.clauses, rivals[index].rule):
            count, flags = index + 1, flags | (0 if index else WINNER * (rivals[0].rule + 1))
            break
    record(&lazy.memo, found)[0] = count
    lazy.memo.words.size = 4 * (found + 1 + 2 * <size_t>count)
    note(&lazy.memo, key, shared(&lazy.memo, found))
    slot_for(&lazy.memo, key).first = flags
    return 0


cdef inline const Slot* rules_for(
    const Grammar* grammar, const uint8_t* modes, Lazy* lazy, uint32_t matches, int after, int before
) except NULL nogil:
    """Returns what `list_rivals` noted, or with no `before` what `list_needs` did. It holds until the next note."""
    cdef uint64_t key = key_of(RULES_KEY, matches, after << 16 | before)
    cdef const Slot* slot = slot_for(&lazy.memo, key)
    if slot.value:
        return slot
    if before:
        list_rivals(grammar, modes, lazy, matches, after, before, key)
    else:
        list_needs(grammar, modes, lazy, matches, after, key)
    return slot_for(&lazy.memo, key)


cdef inline int best_by_clause(const Grammar* grammar, Clause* clause, const uint32_t* rivals) except -1 nogil:
    """Returns the cheapest of the rivals plus one, or 0 if the clause rules them all out."""
    cdef uint32_t index, more, best = UINT32_MAX, winner = 0
    cdef Rival rival
    for index in range(rivals[0]):
        rival = (<const Rival*>(rivals + 1))[index]
        if rival.cost > best:
            break
        # Of two rules that cost the same, the earlier wins.
        more = best - rival.cost + (rival.rule + 1 < winner)
        more = clause_cost(&grammar.clauses, clause, rival.rule, more) if more else NO_COST
        if more != NO_COST:
            best, winner = rival.cost + more, rival.rule + 1
    return winner


cdef int choose_among(
    const Grammar* grammar, const uint8_t* modes, Scratch* scratch, Ending* endings, size_t count,
    const uint8_t* written, size_t written_size, const uint8_t* text, size_t start, size_t size, Match* match,
) except -1 nogil:
    """Finds the longest match at `start`, and of those the cheapest. Returns whether one exists.

    `written` is the output up to `start`, which is the context on the left.
    """
    cdef Lazy* lazy = &scratch.lazy
    cdef const Slot* slot
    cdef size_t index, end
    cdef uint32_t matches, needed = 0, flags, winner
    cdef int after, before = 0
    for index in range(count):
        endings[index].value = state_at(lazy, endings[index].value).value
    while count:
        count -= 1
        end, matches = start + endings[count].length, endings[count].value
        if make_room(lazy):
            needed = 0
        # Each side is read only once some rule needs it. The right one is the quicker to rule out.
        after = read_after(grammar, lazy, text + end, size - end, &scratch.clause.reached_end)
        slot = rules_for(grammar, modes, lazy, matches, after, 0)
        if not slot.first:
            continue
        if slot.value != needed:
            needed = slot.value
            before = read_before(grammar, lazy, written + written_size, written_size, needed)
        slot = rules_for(grammar, modes, lazy, matches, after, before)
        focus(&scratch.clause, text, size, start, end)
        flags = slot.first
        winner = flags // WINNER or best_by_clause(grammar, &scratch.clause, record(&lazy.memo, slot.value))
        if winner:
            match.rule, match.size, match.opens_sentence = winner - 1, end - start, flags & OPENS
            match.closes_sentence = closes_sentence(grammar, scratch, flags & CLOSES, text[end - 1])
            return True
    return False


cdef Py_ssize_t choose(
    const Grammar* grammar, const uint8_t* modes, Scratch* scratch, Buffer* out, size_t out_start, Source* source,
    size_t start, size_t last, Match* match,
) except -1 nogil:
    """Returns the first position from `start` to before `last` at which a rule matches, or else `last`.

    If one does, the source is copied to `out` up to there. This text's output begins at `out_start`.
    """
    cdef Ending endings[MAX_MATCH + 1]
    cdef const uint8_t* text = source.text
    cdef size_t count, length, room
    for start in range(start, last):
        if continues(text[start]):
            continue
        make_room(&scratch.lazy)
        room = min(source.limit - start, <size_t>MAX_MATCH)
        count = read_bodies(grammar, modes, &scratch.lazy, text + start, room, endings, &length)
        scratch.reached_limit = length == room and (length < MAX_MATCH or start + length == source.size)
        if not count:
            continue
        append(out, text + source.copied, start - source.copied)
        source.copied = start
        if choose_among(
            grammar, modes, scratch, endings, count, out.data + out_start, out.size - out_start, text, start,
            source.size, match,
        ):
            return start
    return last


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
    cdef int left = read_before(grammar, &scratch.lazy, written + written_size, written_size, 0)
    cdef int right = read_after(grammar, &scratch.lazy, text + length, size - length, &unused)
    cdef const uint16_t* before = costs_at(&scratch.lazy, left)
    cdef const uint16_t* after = costs_at(&scratch.lazy, right)
    cdef const uint32_t* matches = grammar.bodies.list_starts + grammar.bodies.states[state].matches
    focus(&scratch.clause, text - start, start + size, start, start + length)
    cdef bint closes = length and closes_sentence(grammar, scratch, holds(after[SENTENCE_EDGE]), text[length - 1])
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
        reserve(&scratch.recent, sizeof(Recent) + 2 << RECENT_BITS)
        scratch.recent.size = sizeof(Recent) + 2 << RECENT_BITS
        memset(scratch.recent.data, 0, scratch.recent.size)
    for index in range(size):
        mixed = 257 * mixed + text[index]
    mixed = (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15ULL >> 48 - RECENT_BITS
    cdef Recent* each = <Recent*>scratch.recent.data + (mixed >> 16)
    # A text is looked up and kept only from its second visit on, since most long numbers never come again.
    cdef uint16_t* visitor = <uint16_t*>(scratch.recent.data + (sizeof(Recent) << RECENT_BITS)) + (mixed >> 16)
    cdef bint is_back = visitor[0] == <uint16_t>mixed
    visitor[0] = <uint16_t>mixed
    if is_back and each.rule == rule and each.read == size and not memcmp(each.both, text, size):
        append(out, each.both + size, each.written)
        return True
    make_room(&scratch.lazy)
    if not search(grammar, &scratch.nodes, &scratch.lazy.memo, rule, text, size, out):
        return False
    if is_back and start < out.size and size + out.size - start <= sizeof(each.both):
        each.rule, each.read, each.written = rule, size, out.size - start
        memcpy(each.both, text, size)
        memcpy(each.both + size, out.data + start, each.written)
    return True
