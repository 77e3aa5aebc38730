# cython: language_level=3
"""Cuts the text on both sides of a match into tokens, and tags them. docs/clauses.md describes it."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from textnorm.fst._buffer cimport Buffer, continues, first_character, width
from textnorm.fst._machines cimport (
    CAPITAL_LETTER, DIGIT, EDGE_TOKEN, LINE_EDGE, MARK, MAX_CLAUSE, MAX_WORDS, NUMBER_TOKEN, SHAPES, SIGN, SIGN_TOKENS,
    SMALL_LETTER, SPACE, WORD_START, WORD_TOKENS, Clauses,
)

cdef enum:
    LOOKAHEAD = 4  # bytes after a token that can change what it is
    DOT = 46
    COMMA = 44
    LONGEST_TAGGED = 26  # bytes of a word whose token is kept
    TAGGED_BITS = 13

ctypedef struct Span:
    size_t start
    size_t end
    uint32_t rule

# The tokens on one side, read only as far as some pattern asks.
ctypedef struct Side:
    uint32_t classes[MAX_WORDS + 1]
    uint64_t* passing[MAX_WORDS + 1]
    const uint32_t* allowed  # the rows that the nearest token allows
    size_t count
    size_t position
    size_t limit
    size_t edit
    bint ended

ctypedef struct Tagged:
    uint32_t token
    uint8_t size
    uint8_t word[LONGEST_TAGGED]

# One thread's view of the clause. All zeros is a valid start.
ctypedef struct Clause:
    Span edits[MAX_WORDS]  # the latest matches in this text, as a ring
    size_t edit_count
    const uint8_t* text
    size_t size
    size_t start
    size_t end
    bint is_open
    bint reached_end  # set when a context or a clause looked at the end of the text
    Side sides[2]
    Buffer known  # for this match: the progress of each family, the row that fits in each block, and each pattern's result
    # For each class of tokens that was met, a bit for each position whose test it passes. A pattern's start has no
    # test, so its bit says that the pattern's others are filled in.
    Buffer passing
    Buffer places  # for each class, where in `passing` its bits are, or 0
    Buffer tagged  # the latest words, by a hash of each


cdef inline void remember(Clause* clause, size_t start, size_t end, uint32_t rule) noexcept nogil:
    clause.edits[clause.edit_count % MAX_WORDS] = Span(start, end, rule)
    clause.edit_count += 1


cdef inline void focus(Clause* clause, const uint8_t* text, size_t size, size_t start, size_t end) noexcept nogil:
    """Names the match. Most rules ask nothing of the clause, so the work waits until one does."""
    clause.text, clause.size, clause.start, clause.end, clause.is_open = text, size, start, end, False


cdef inline uint16_t character(const Clauses* clauses, const Clause* clause, size_t position) noexcept nogil:
    """The kind of the character at a position in the high byte, and its symbol in the low one."""
    if position >= clause.size:
        return LINE_EDGE << 8
    cdef uint32_t code = first_character(clause.text + position, clause.size - position)
    return clauses.characters[code] if code <= 0xFFFF else SIGN << 8


cdef inline size_t back(const Clause* clause, size_t position, size_t limit) noexcept nogil:
    position -= 1
    while position > limit and continues(clause.text[position]):
        position -= 1
    return position


cdef inline uint8_t kind_at(const Clauses* clauses, const Clause* clause, size_t position) noexcept nogil:
    return character(clauses, clause, position) >> 8


cdef inline uint8_t kind_before(const Clauses* clauses, const Clause* clause, size_t position) noexcept nogil:
    return kind_at(clauses, clause, back(clause, position, position - min(position, <size_t>4))) if position else LINE_EDGE


cdef inline bint is_in_word(uint8_t kind) noexcept nogil:
    return SMALL_LETTER <= kind <= MARK


cdef inline bint is_in_number(const Clauses* clauses, const Clause* clause, size_t position) noexcept nogil:
    if clause.text[position] == DOT or clause.text[position] == COMMA:
        return kind_before(clauses, clause, position) == DIGIT == kind_at(clauses, clause, position + 1)
    return kind_at(clauses, clause, position) == DIGIT


cdef inline bint is_skipped(const Clauses* clauses, const Clause* clause, size_t position) noexcept nogil:
    """A space is no token, and nor is the dot of an initial or one before a word in lower case."""
    if clause.text[position] != DOT:
        return kind_at(clauses, clause, position) == SPACE
    if not is_in_word(kind_before(clauses, clause, position)):
        return False
    if kind_before(clauses, clause, position) == CAPITAL_LETTER:
        if not is_in_word(kind_before(clauses, clause, back(clause, position, position - min(position, <size_t>4)))):
            return True
    position += 1
    if kind_at(clauses, clause, position) == SPACE:
        position += width(clause.text[position])
    return kind_at(clauses, clause, position) == SMALL_LETTER or (position < clause.size and clause.text[position] == COMMA)


cdef inline uint32_t word_token(const Clauses* clauses, const Clause* clause, size_t start, size_t end) noexcept nogil:
    """Spells a word in the tagger's symbols, and follows them through its tree from the last."""
    cdef uint8_t symbols[MAX_CLAUSE + 2]
    cdef size_t count = 1, capitals = 0, index, variant = 0, size
    cdef uint32_t node = 0, child
    cdef uint16_t found
    cdef bint starts_with_capital = kind_at(clauses, clause, start) == CAPITAL_LETTER
    symbols[0] = WORD_START
    while start < end:
        found = character(clauses, clause, start)
        start += width(clause.text[start])
        if found >> 8 == MARK:
            for index in range(clauses.composed_count):
                if clauses.composed[index] >> 8 == <uint32_t>((found & 0xFF) << 8 | symbols[count - 1]):
                    symbols[count - 1] = <uint8_t>clauses.composed[index]
                    break
        else:
            capitals += found >> 8 == CAPITAL_LETTER
            symbols[count] = <uint8_t>found
            count += 1
    for index in range(clauses.prefix_count):
        size = clauses.prefix_starts[index + 1] - clauses.prefix_starts[index]
        if size < count and not memcmp(symbols + 1, clauses.prefixes + clauses.prefix_starts[index], size):
            variant = (index + 1) * SHAPES
            break
    if starts_with_capital:
        variant += 1 + (capitals > 1 and capitals == count - 1)
    while count:
        count -= 1
        child = clauses.child_starts[node]
        while child < clauses.child_starts[node + 1] and clauses.symbols[child] != symbols[count]:
            child += 1
        if child == clauses.child_starts[node + 1]:
            break
        node = child
    return WORD_TOKENS + clauses.labels[node] * (clauses.prefix_count + 1) * SHAPES + variant


cdef inline uint32_t known_word_token(
    const Clauses* clauses, const Clause* clause, size_t start, size_t end
) noexcept nogil:
    cdef uint64_t first, last
    cdef size_t size = end - start
    if size > LONGEST_TAGGED or start + 8 > clause.size or end < 8 or end > clause.size:
        return word_token(clauses, clause, start, end)
    memcpy(&first, clause.text + start, 8)
    memcpy(&last, clause.text + end - 8, 8)
    # Where the low byte comes last, a short word is only hashed with its neighbours, and so is found less often.
    first = first << 8 * (8 - size) if size < 8 else first + 3 * last
    cdef Tagged* each = <Tagged*>clause.tagged.data + ((first ^ first >> 32) * 0x9E3779B97F4A7C15ULL >> 64 - TAGGED_BITS)
    if each.size != size or memcmp(each.word, clause.text + start, size):
        each.token, each.size = word_token(clauses, clause, start, end), size
        memcpy(each.word, clause.text + start, size)
    return each.token


cdef inline uint32_t token(const Clauses* clauses, const Clause* clause, size_t start, size_t end) noexcept nogil:
    cdef uint16_t first = character(clauses, clause, start)
    if is_in_word(first >> 8):
        return known_word_token(clauses, clause, start, end)
    if first >> 8 == SIGN:
        return SIGN_TOKENS + 2 * (first & 0xFF) + (
            kind_before(clauses, clause, start) == SPACE or kind_at(clauses, clause, end) == SPACE
        )
    return NUMBER_TOKEN if first >> 8 == DIGIT else EDGE_TOKEN


cdef inline uint32_t next_on_right(const Clauses* clauses, Clause* clause, Side* side) noexcept nogil:
    cdef size_t start = side.position, end
    while start < side.limit and is_skipped(clauses, clause, start):
        start += width(clause.text[start])
    if start >= side.limit:
        clause.reached_end |= start + LOOKAHEAD > clause.size
        return clauses.tokens[EDGE_TOKEN]
    cdef uint8_t kind = kind_at(clauses, clause, start)
    end = start + width(clause.text[start])
    while end < side.limit and (
        is_in_word(kind_at(clauses, clause, end)) if is_in_word(kind) else kind == DIGIT and is_in_number(clauses, clause, end)
    ):
        end += width(clause.text[end])
    side.position = end
    clause.reached_end |= kind != LINE_EDGE and end + LOOKAHEAD > clause.size
    return clauses.tokens[token(clauses, clause, start, end)]


cdef inline uint32_t next_on_left(const Clauses* clauses, Clause* clause, Side* side) noexcept nogil:
    """An earlier match is one token, which shows the form that its rule gave it."""
    cdef size_t end = side.position, limit = side.limit, start, earlier
    cdef const Span* edit = NULL
    if side.edit and side.edit + MAX_WORDS > clause.edit_count:
        edit = &clause.edits[(side.edit - 1) % MAX_WORDS]
        limit = max(limit, edit.end)
    while end > limit:
        start = back(clause, end, limit)
        if not is_skipped(clauses, clause, start):
            break
        end = start
    else:
        if edit == NULL or edit.end != end:
            return clauses.tokens[EDGE_TOKEN]
        side.position, side.edit = edit.start, side.edit - 1
        return clauses.rule_classes[edit.rule]
    cdef uint8_t kind = kind_at(clauses, clause, start)
    while start > limit:
        earlier = back(clause, start, limit)
        if not (
            is_in_word(kind_at(clauses, clause, earlier)) if is_in_word(kind) else kind == DIGIT and is_in_number(clauses, clause, earlier)
        ):
            break
        start = earlier
    side.position = start
    return clauses.tokens[token(clauses, clause, start, end)]
