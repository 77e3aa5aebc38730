# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, auto_pickle=False
"""Checks every index in a table once, so that the search can follow them unchecked."""

from libc.stdint cimport UINT32_MAX

MATCH_LIMIT = MAX_MATCH
CONTEXT_LIMIT = MAX_CONTEXT
PART_LIMIT = MAX_PARTS
FINAL_LABEL = FINAL
WORD_LIMIT = MAX_WORDS
CLAUSE_LIMIT = MAX_CLAUSE
POSITION_LIMIT = MAX_POSITIONS
BLOCK_LIMIT = MAX_BLOCK


cdef inline int require(bint condition, str name) except -1:
    if not condition:
        raise ValueError(f"its array '{name}' is inconsistent")
    return 0


cdef bint ascends(const uint32_t* values, size_t count) noexcept:
    cdef size_t index
    for index in range(1, count):
        if values[index] < values[index - 1]:
            return False
    return True


cdef class Machines:
    """Takes a table's arrays, in this machine's byte order, for good. Raises ValueError if they are unsafe."""

    def __cinit__(self, dict arrays not None):
        cdef Grammar* grammar = &self.grammar
        cdef size_t count, index, state, part_count, state_count, arc_count, string_count, pool_size
        cdef uint16_t highest = 0
        cdef uint16_t* column
        cdef const Rule* rule
        self.arrays = dict(arrays)

        cdef const uint32_t* sizes = self.words("context_counts", 2, 1 << 16)
        grammar.before_count, grammar.after_count = sizes[0], sizes[1]
        require(grammar.before_count > 0 and grammar.after_count > 0, "context_counts")

        sizes = self.words("scanner.sizes", 2, (1 << 16) + 1)
        grammar.last_quiet_state = grammar.last_new_state = sizes[1]
        if "scanner.last_new" in self.arrays:
            grammar.last_new_state = self.words("scanner.last_new", 1, 1 << 16)[0]
        cdef uint16_t* targets = <uint16_t*>self.view("scanner.targets", 2, &count)
        for index in range(count):
            highest = max(highest, targets[index])
        require(max(highest, START) < sizes[0] <= count, "scanner.targets")
        cdef const uint32_t* columns = self.words("scanner.columns", 256, count - sizes[0] + 1)
        # After a hit, the scanner goes on as it does from the start.
        for index in range(256):
            grammar.scanner[index] = column = targets + columns[index]
            column[HIT] = column[START]

        grammar.strings = <const uint8_t*>self.view("strings", 1, &pool_size)
        self.view("string_starts", 4, &string_count)
        grammar.string_starts = self.words("string_starts", string_count, pool_size + 1)
        require(string_count > 1 and ascends(grammar.string_starts, string_count), "string_starts")

        grammar.labels = <const uint16_t*>self.view("labels", 2, &arc_count)
        self.view("first_arcs", 4, &state_count)
        grammar.first_arcs = self.words("first_arcs", state_count, arc_count + 1)
        require(state_count > 1 and ascends(grammar.first_arcs, state_count), "first_arcs")
        grammar.arcs = <const Arc*>self.view("arcs", sizeof(Arc), &count)
        require(count == arc_count, "arcs")
        for state in range(state_count - 1):
            for index in range(grammar.first_arcs[state], grammar.first_arcs[state + 1]):
                require(grammar.arcs[index].output < string_count - 1, "arcs")
                require(<uint32_t>(state + grammar.arcs[index].jump) < state_count - 1, "arcs")

        self.view("parts", 4, &part_count)
        grammar.parts = self.words("parts", part_count, state_count - 1)
        self.arrays.setdefault("places", bytearray(4 * part_count))
        grammar.places = self.words("places", part_count, MAX_PARTS)
        grammar.rules = <const Rule*>self.view("rules", sizeof(Rule), &grammar.rule_count)
        require(grammar.rule_count < 1 << 22, "rules")
        for index in range(grammar.rule_count):
            rule = &grammar.rules[index]
            require(rule.before < grammar.before_count and rule.after < grammar.after_count, "rules")
            require(rule.first_part < rule.end_part <= part_count, "rules")
            require(rule.end_part - rule.first_part <= MAX_PARTS and rule.cost < 1 << 16, "rules")

        grammar.bodies = self.matcher("bodies", grammar.rule_count)
        grammar.before = self.matcher("before", grammar.before_count << 16)
        grammar.after = self.matcher("after", grammar.after_count << 16)

        grammar.word_edges = <const uint32_t*>self.view("word_edges", 4, &grammar.word_edge_count)
        self.arrays.setdefault("letter_edges", bytearray())
        grammar.letter_edges = <const uint32_t*>self.view("letter_edges", 4, &grammar.letter_edge_count)
        for index in range(TWO_BYTES):
            grammar.short_letters[index] = count_up_to(grammar.letter_edges, grammar.letter_edge_count, index) & 1
        grammar.lower_case = <const uint32_t*>self.view("lower_case", 4, &grammar.case_count)
        grammar.upper_case = self.words("upper_case", grammar.case_count, 0x110000)
        if "clauses.choices" in self.arrays:
            self.read_clauses(&grammar.clauses)

    @property
    def rule_count(self):
        return self.grammar.rule_count

    cdef const void* view(self, str name, size_t item_size, size_t* count) except NULL:
        require(type(self.arrays.get(name)) is bytearray, name)
        cdef bytearray data = self.arrays[name]
        require(<size_t>len(data) % item_size == 0 and <size_t>len(data) < UINT32_MAX, name)
        count[0] = <size_t>len(data) // item_size
        return <const char*>data

    cdef const uint32_t* words(self, str name, size_t count, size_t limit) except NULL:
        """An array of exactly `count` numbers, each below `limit`."""
        cdef size_t found, index
        cdef uint32_t highest = 0
        cdef const uint32_t* values = <const uint32_t*>self.view(name, 4, &found)
        for index in range(found):
            highest = max(highest, values[index])
        require(found == count and (count == 0 or highest < limit), name)
        return values

    cdef const uint32_t* numbers(self, str name, size_t* count, size_t limit) except NULL:
        """An array of any length, whose numbers are each below `limit`."""
        self.view(name, 4, count)
        return self.words(name, count[0], limit)

    cdef const uint32_t* starts(self, str name, size_t* count, size_t items) except NULL:
        """An array that divides `items` things into `count` runs."""
        cdef const uint32_t* values = self.numbers(name, count, items + 1)
        require(count[0] > 0 and ascends(values, count[0]), name)
        count[0] -= 1
        return values

    cdef int read_clauses(self, Clauses* clauses) except -1:
        cdef size_t count, runs, index, choice_count, classes, nodes, tokens
        clauses.class_size = self.words("clauses.class_size", 1, 1 << 16)[0]
        require(clauses.class_size > 0, "clauses.class_size")
        clauses.passed = <const uint8_t*>self.view("clauses.passed", clauses.class_size, &classes)
        clauses.rule_classes = self.words("clauses.rule_classes", self.grammar.rule_count, classes)
        clauses.positions = <const Position*>self.view("clauses.positions", sizeof(Position), &count)
        require(count >= MAX_POSITIONS, "clauses.positions")
        clauses.class_count = classes
        for index in range(count):
            require(clauses.positions[index].test < 8 * clauses.class_size, "clauses.positions")
        self.lay_out_patterns(clauses, count)
        clauses.conditions = self.numbers("clauses.conditions", &count, 2 * clauses.pattern_count)
        clauses.condition_starts = self.starts("clauses.condition_starts", &runs, count)
        clauses.row_set_size = runs // 32 + 2
        clauses.row_sets = <const uint32_t*>self.view("clauses.row_sets", 4 * clauses.row_set_size, &count)
        clauses.nearest = self.words("clauses.nearest", 2 * classes, count)
        clauses.row_starts = self.starts("clauses.row_starts", &clauses.block_count, runs)
        for index in range(clauses.block_count):
            require(clauses.row_starts[index + 1] - clauses.row_starts[index] <= MAX_BLOCK, "clauses.row_starts")
        clauses.blocks = self.numbers("clauses.blocks", &count, clauses.block_count)
        clauses.block_starts = self.starts("clauses.block_starts", &choice_count, count)
        self.price_choices(clauses, choice_count)
        clauses.choices = self.numbers("clauses.choices", &count, choice_count)
        clauses.choice_starts = self.starts("clauses.choice_starts", &runs, count)
        require(runs == self.grammar.rule_count + 1, "clauses.choice_starts")

        clauses.characters = <const uint16_t*>self.view("tagger.characters", 2, &count)
        require(count == 1 << 16, "tagger.characters")
        clauses.composed = self.numbers("tagger.composed", &clauses.composed_count, 1 << 24)
        clauses.prefixes = <const uint8_t*>self.view("tagger.prefixes", 1, &count)
        clauses.prefix_starts = self.starts("tagger.prefix_starts", &clauses.prefix_count, count)
        clauses.symbols = <const uint8_t*>self.view("tagger.symbols", 1, &nodes)
        clauses.child_starts = self.starts("tagger.child_starts", &runs, nodes)
        require(0 < runs == nodes, "tagger.child_starts")
        clauses.tokens = self.numbers("tagger.tokens", &tokens, classes)
        require(tokens >= WORD_TOKENS, "tagger.tokens")
        clauses.labels = self.words("tagger.labels", nodes, (tokens - WORD_TOKENS) // (SHAPES * (clauses.prefix_count + 1)))
        return 0

    cdef int lay_out_patterns(self, Clauses* clauses, size_t position_count) except -1:
        cdef size_t index, size, used = 0
        cdef uint64_t reached
        cdef const uint32_t* stored = self.numbers(
            "clauses.patterns", &clauses.pattern_count, 2 * (position_count - MAX_POSITIONS + 1)
        )
        self.arrays["clauses.laid_out"] = bytearray(clauses.pattern_count * sizeof(Pattern))
        cdef Pattern* patterns = <Pattern*>self.view("clauses.laid_out", 1, &size)
        for index in range(clauses.pattern_count):
            reached, size = 1, 0
            while size < MAX_POSITIONS and reached >> size:
                reached |= follow(clauses.positions + stored[index] // 2 + size)
                size += 1
            if used % 64 + size > 64:
                used += 64 - used % 64
            patterns[index] = Pattern(
                follow(clauses.positions + stored[index] // 2), stored[index] // 2, used // 64, used % 64, size, stored[index] & 1
            )
            used += size
        clauses.patterns, clauses.position_words = patterns, used // 64 + 1
        return 0

    cdef int price_choices(self, Clauses* clauses, size_t count) except -1:
        cdef size_t cost_count, runs, choice, index, rows, first, end
        cdef uint16_t least, cost
        cdef dict families = {}
        cdef const uint32_t* costs = self.numbers("clauses.costs", &cost_count, 1 << 16)
        cdef const uint32_t* starts = self.starts("clauses.cost_starts", &runs, cost_count)
        require(runs == count, "clauses.cost_starts")
        self.arrays["clauses.priced"] = bytearray(count * sizeof(Choice))
        self.arrays["clauses.bounds"] = bytearray(4 * (cost_count + count))
        cdef Choice* priced = <Choice*>self.view("clauses.priced", 1, &runs)
        cdef uint16_t* bounds = <uint16_t*>self.view("clauses.bounds", 1, &runs)
        clauses.priced, clauses.bounds = priced, bounds
        for choice in range(count):
            first, end, rows = clauses.block_starts[choice], clauses.block_starts[choice + 1], 0
            for index in range(first, end):
                rows += clauses.row_starts[clauses.blocks[index] + 1] - clauses.row_starts[clauses.blocks[index]]
            require(rows == starts[choice + 1] - starts[choice], "clauses.costs")
            family = families.setdefault((<const char*>clauses.blocks)[4 * first : 4 * end], len(families))
            first = 2 * (starts[choice] + choice)
            priced[choice] = Choice(family, first)
            least = bounds[first + 2 * rows] = NO_COST
            while rows:
                rows -= 1
                cost = costs[starts[choice] + rows]
                least = min(least, cost)
                bounds[first + 2 * rows], bounds[first + 2 * rows + 1] = least, cost
        clauses.family_count = len(families)
        return 0

    cdef Matcher matcher(self, str name, size_t entry_limit) except *:
        cdef Matcher matcher
        cdef size_t states, exceptions, rows, blocks, lists, entries, state, index
        cdef const State* each
        matcher.states = <const State*>self.view(name + ".states", sizeof(State), &states)
        matcher.exceptions = <const uint32_t*>self.view(name + ".exceptions", 4, &exceptions)
        self.view(name + ".rows", 16 * 4, &rows)
        self.view(name + ".blocks", 16 * 4, &blocks)
        self.view(name + ".list_starts", 4, &lists)
        self.view(name + ".entries", 4, &entries)
        # The last record is no state: it only ends the exceptions of the one before.
        require(START + 1 < states <= STATE_MASK + 1 and lists < 1 << 28, name + ".states")
        states -= 1
        matcher.state_count, matcher.row_count, matcher.block_count = states, rows, blocks
        matcher.rows = self.words(name + ".rows", rows * 16, blocks)
        matcher.blocks = self.words(name + ".blocks", blocks * 16, states)
        matcher.list_starts = self.words(name + ".list_starts", lists, entries + 1)
        matcher.entries = self.words(name + ".entries", entries, entry_limit)
        matcher.edge_lists = NULL
        if name + ".edge_lists" in self.arrays:
            matcher.edge_lists = self.words(name + ".edge_lists", 2 * (lists - 1), lists - 1)
        for state in range(states):
            each = &matcher.states[state]
            require(each.row < rows and <size_t>each.matches + 1 < lists, name)
            require(each.first_exception <= each[1].first_exception <= exceptions, name)
            for index in range(each.first_exception, each[1].first_exception):
                require((state + matcher.exceptions[index]) & STATE_MASK < states, name)
        return matcher


def join_planes(list planes not None, bytearray data not None, size_t field, size_t fields, bint is_differenced):
    """Fills one field of every record. Each plane has one byte of each number, lowest first.

    A differenced field holds the difference from the record before.
    """
    cdef size_t index, item_size = len(planes)
    if item_size not in (1, 2, 4) or field >= fields or (is_differenced and item_size != 4):
        raise ValueError("an array has a wrong field")
    cdef size_t count = <size_t>len(data) // fields // item_size
    if any([<size_t>len(<bytes?>plane) != count for plane in planes]):
        raise ValueError("an array has a wrong size")
    cdef uint8_t* target = <uint8_t*><char*>data
    cdef const uint8_t* low = <bytes>planes[0]
    cdef const uint8_t* second = <bytes>planes[1 % item_size]
    cdef const uint8_t* third = <bytes>planes[2 % item_size]
    cdef const uint8_t* high = <bytes>planes[3 % item_size]
    cdef uint32_t value = 0, carried = UINT32_MAX if is_differenced else 0
    if item_size == 1:
        for index in range(count):
            target[index * fields + field] = low[index]
    elif item_size == 2:
        for index in range(count):
            (<uint16_t*>target)[index * fields + field] = low[index] | second[index] << 8
    else:
        for index in range(count):
            value = (value & carried) + (low[index] | second[index] << 8 | third[index] << 16 | <uint32_t>high[index] << 24)
            (<uint32_t*>target)[index * fields + field] = value
