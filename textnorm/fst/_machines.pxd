# cython: language_level=3
"""The machines of one table, as the decoder reads them. docs/formats.md describes each array."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

cdef enum:
    DEAD = 0            # a matcher's state from which nothing matches
    HIT = 0             # the scanner's state once a rule may match
    START = 1           # the first state of a matcher, and of the scanner
    FINAL = 256         # the label of an arc that leaves a part
    MAX_MATCH = 512     # bytes that one rule consumes
    MAX_CONTEXT = 128   # bytes that one context reads
    STATE_MASK = 0xFFFFFF
    MAX_PARTS = 64      # parts in one rule; bounds a recursion
    TWO_BYTES = 0x800   # the code points below this take at most two bytes
    MAX_WORDS = 32      # tokens that a clause has on each side of a match
    MAX_CLAUSE = 384    # bytes that a clause has on each side
    MAX_POSITIONS = 64  # places in one pattern of words, its start included
    NO_COST = 0xFFFF    # no row of a choice fits
    MAX_BLOCK = 32      # rows in one block

# The kinds of character that a clause tells apart
cdef enum:
    SIGN, SPACE, SMALL_LETTER, CAPITAL_LETTER, MARK, DIGIT, LINE_EDGE

# The numbering of tokens. A sign has one with a space beside it and one without. A word has one for each shape.
cdef enum:
    EDGE_TOKEN = 0
    NUMBER_TOKEN = 1
    SIGN_TOKENS = 2
    WORD_TOKENS = 514
    SHAPES = 3
    WORD_START = 1      # the symbol before a word's first letter

ctypedef struct State:
    uint32_t first_exception
    uint32_t row
    uint32_t matches

# A state follows a row that it shares with others, but for a few exceptions of its own.
ctypedef struct Matcher:
    const State* states
    size_t state_count
    size_t row_count
    size_t block_count
    const uint32_t* exceptions
    const uint32_t* rows
    const uint32_t* blocks
    const uint32_t* list_starts
    const uint32_t* entries
    const uint32_t* edge_lists  # NULL if no pattern ends in a class of characters

ctypedef struct Rule:
    uint32_t before
    uint32_t after
    uint32_t cost
    uint32_t first_part
    uint32_t end_part

ctypedef struct Arc:
    uint32_t output
    uint32_t weight
    uint32_t jump  # from this state to the next, modulo 2**32, so that like parts compress well

ctypedef struct Position:
    uint32_t test
    uint32_t follow_low
    uint32_t follow_high

# In a set of the positions of all patterns, each pattern's `size` bits lie within one word.
ctypedef struct Pattern:
    uint64_t first  # the positions that follow its start
    uint32_t start
    uint32_t word
    uint8_t shift
    uint8_t size
    uint8_t side

# The choices of one family have the same rows, at other costs. So one search for the first row that fits serves them all.
ctypedef struct Choice:
    uint32_t family
    uint32_t first_bound

ctypedef struct Clauses:
    const uint32_t* choice_starts  # by rule, and then for the end of a sentence. NULL if the grammar has no clauses.
    const uint32_t* choices
    const Choice* priced
    size_t family_count
    const uint16_t* bounds  # for each row of each choice, the lowest cost from that row on, and then its own
    const uint32_t* block_starts
    const uint32_t* blocks  # a block is a run of rows that several choices may share
    size_t block_count
    const uint32_t* row_starts
    const uint32_t* nearest  # for each class of tokens and each side, the set of rows that it allows beside a match
    const uint32_t* row_sets
    size_t row_set_size
    const uint32_t* condition_starts
    const uint32_t* conditions
    const Pattern* patterns
    size_t pattern_count
    const Position* positions
    size_t position_words
    const uint8_t* passed  # for each class of tokens, one bit for each test
    size_t class_size
    size_t class_count
    const uint32_t* tokens
    const uint32_t* rule_classes
    const uint16_t* characters
    const uint32_t* composed
    size_t composed_count
    const uint32_t* prefix_starts
    const uint8_t* prefixes
    size_t prefix_count
    const uint32_t* child_starts
    const uint8_t* symbols
    const uint32_t* labels

ctypedef struct Grammar:
    const uint16_t* scanner[256]  # for each byte, the state that it leads to from each state
    uint32_t last_quiet_state
    uint32_t last_new_state  # up to here, no match began before the last byte
    Matcher bodies
    Matcher before
    Matcher after
    size_t before_count
    size_t after_count
    const Rule* rules
    size_t rule_count
    const uint32_t* parts
    const uint32_t* places
    const uint32_t* first_arcs
    const uint16_t* labels
    const Arc* arcs
    const uint32_t* string_starts
    const uint8_t* strings
    const uint32_t* word_edges
    size_t word_edge_count
    const uint32_t* letter_edges
    size_t letter_edge_count
    uint8_t short_letters[TWO_BYTES]  # spares the commonest letters a search
    const uint32_t* lower_case
    const uint32_t* upper_case
    size_t case_count
    Clauses clauses


cdef class Machines:
    cdef Grammar grammar
    cdef dict arrays
    cdef const void* view(self, str name, size_t item_size, size_t* count) except NULL
    cdef const uint32_t* words(self, str name, size_t count, size_t limit) except NULL
    cdef Matcher matcher(self, str name, size_t entry_limit) except *
    cdef const uint32_t* numbers(self, str name, size_t* count, size_t limit) except NULL
    cdef const uint32_t* starts(self, str name, size_t* count, size_t items) except NULL
    cdef int read_clauses(self, Clauses* clauses) except -1
    cdef int lay_out_patterns(self, Clauses* clauses, size_t position_count) except -1
    cdef int price_choices(self, Clauses* clauses, size_t count) except -1


cdef inline uint32_t step(const Matcher* matcher, uint32_t state, uint8_t byte) noexcept nogil:
    cdef size_t index
    for index in range(matcher.states[state].first_exception, matcher.states[state + 1].first_exception):
        if matcher.exceptions[index] >> 24 == byte:
            return (state + matcher.exceptions[index]) & STATE_MASK
    index = matcher.rows[<size_t>matcher.states[state].row * 16 + (byte >> 4)]
    return matcher.blocks[<size_t>index * 16 + (byte & 15)]


cdef inline uint64_t follow(const Position* position) noexcept nogil:
    return <uint64_t>position.follow_high << 32 | position.follow_low


cdef inline size_t count_up_to(const uint32_t* ascending, size_t count, uint32_t value) noexcept nogil:
    cdef size_t low = 0, high = count, middle
    while low < high:
        middle = (low + high) // 2
        if ascending[middle] <= value:
            low = middle + 1
        else:
            high = middle
    return low


cdef inline bint in_word(const Grammar* grammar, uint32_t code) noexcept nogil:
    """Whether a character joins its neighbours into a word. In a script without spaces, none does."""
    if code < 0x80:
        return grammar.word_edge_count and ((code | 0x20) - 0x61u < 26 or code - 0x30u < 10)
    return count_up_to(grammar.word_edges, grammar.word_edge_count, code) & 1


cdef inline bint is_letter(const Grammar* grammar, uint32_t code) noexcept nogil:
    if code < TWO_BYTES:
        return grammar.short_letters[code]
    return count_up_to(grammar.letter_edges, grammar.letter_edge_count, code) & 1


cdef inline uint32_t upper(const Grammar* grammar, uint32_t code) noexcept nogil:
    cdef size_t count = count_up_to(grammar.lower_case, grammar.case_count, code)
    return grammar.upper_case[count - 1] if count and grammar.lower_case[count - 1] == code else code
