# cython: language_level=3, boundscheck=False, wraparound=False, auto_pickle=False
"""Runs a compiled grammar over text, without the GIL: skips, matches, and joins edits to their neighbours."""

from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_DecodeUTF8, PyUnicode_KIND
from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcmp, memset

from textnorm.fst._buffer cimport (
    append, continues, count_characters, first_character, last_character, line_end, put_character, reserve, width
)
from textnorm.fst._clauses cimport free_clause
from textnorm.fst._lazy cimport free_lazy
from textnorm.fst._lexicon cimport Entry
from textnorm.fst._machines cimport Grammar, in_word, upper
from textnorm.fst._scanner cimport Window, next_stretch, scan
from textnorm.fst._search cimport APPLY, KEEP, Match, Source, Weighed, choose, transduce, weigh
from textnorm.fst._tokens cimport remember

cdef enum:
    LINE_FEED = 10
    CARRIAGE_RETURN = 13
    FULL_STOP = 46

# A Python string's storage, which may be read without the GIL while a reference to the string is held.
ctypedef struct Characters:
    const void* data
    size_t count
    int kind
    size_t output_end


cdef void release(Job* job) noexcept nogil:
    free(job.out.data)
    free(job.edits.data)
    free(job.reading.data)


cdef int write_edit(
    const Grammar* grammar, Job* job, const uint8_t* text, size_t size, EditSpan edit, const uint8_t* replacement,
    size_t replacement_size, bint capitalize,
) except -1 nogil:
    """Writes the replacement of the edit's span, with a space where it would run into a word."""
    cdef size_t start = edit.start, end = edit.end
    edit.output_start = job.out.size
    cdef uint32_t first = first_character(replacement, replacement_size)
    cdef uint32_t previous = last_character(job.out.data + job.text_start, job.out.size - job.text_start)
    cdef size_t skipped = 0
    reserve(&job.out, replacement_size + 8)
    if in_word(grammar, first) and in_word(grammar, previous):
        append(&job.out, b" ", 1)
    if capitalize and upper(grammar, first) != first and first:
        job.out.size += put_character(job.out.data + job.out.size, upper(grammar, first))
        skipped = width(replacement[0])
    append(&job.out, replacement + skipped, replacement_size - skipped)
    previous = last_character(job.out.data + job.text_start, job.out.size - job.text_start)
    if in_word(grammar, previous) and in_word(grammar, first_character(text + end, size - end)):
        append(&job.out, b" ", 1)
    edit.output_end = job.out.size
    if job.records_edits and (
        edit.output_end - edit.output_start != end - start
        or memcmp(job.out.data + edit.output_start, text + start, end - start)
    ):
        append(&job.edits, &edit, sizeof(EditSpan))
    return 0


cdef Py_ssize_t apply_match(
    const Grammar* grammar, const uint8_t* modes, Job* job, const uint8_t* text, size_t size, size_t start, Match match
) except -1 nogil:
    cdef size_t taken
    if modes[match.rule] == KEEP:
        append(&job.out, text + start, match.size)
        taken = match.size
    else:
        taken = write_match(grammar, job, text, size, start, match)
    if taken:
        remember(&job.scratch.clause, start, start + taken, match.rule)
    return taken


cdef int apply_entry(
    const Grammar* grammar, Job* job, const uint8_t* text, size_t size, size_t start, const Entry* entry
) except -1 nogil:
    if not entry.replacement_size:
        return append(&job.out, text + start, entry.written_size)
    return write_edit(
        grammar, job, text, size, EditSpan(start, start + entry.written_size, 0, 0, grammar.rule_count, 0),
        entry.replacement, entry.replacement_size, False,
    )


cdef inline bint breaks_line(uint8_t byte) noexcept nogil:
    return byte == LINE_FEED or byte == CARRIAGE_RETURN


cdef Py_ssize_t write_match(
    const Grammar* grammar, Job* job, const uint8_t* text, size_t size, size_t start, Match match
) except -1 nogil:
    cdef Buffer* reading = &job.reading
    cdef size_t end = start + match.size
    reading.size = 0
    if not transduce(grammar, job.scratch, match.rule, text + start, match.size, reading):
        return 0
    # An abbreviation's dot that also ends the sentence stays outside the edit.
    if match.size > 1 and text[end - 1] == FULL_STOP and reading.size:
        if reading.data[reading.size - 1] == FULL_STOP:
            reading.size -= 1
            end -= 1
        elif match.closes_sentence:
            end -= 1
    cdef uint32_t first = first_character(text + start, end - start)
    # An edit that fills its line is a cell or a label, not a sentence.
    cdef bint is_alone = (start == 0 or breaks_line(text[start - 1])) and (end == size or breaks_line(text[end]))
    write_edit(
        grammar, job, text, size, EditSpan(start, end, 0, 0, match.rule, match.size), reading.data, reading.size,
        match.opens_sentence and not is_alone and upper(grammar, first) == first,
    )
    return end - start


cdef class Decoder:
    """A table's machines with one choice of rules, and a lexicon. Threads share it."""

    def __cinit__(self, Machines machines not None, bytes modes not None, Lexicon lexicon not None):
        if <size_t>len(modes) != machines.grammar.rule_count:
            raise ValueError("there must be one mode for each rule")
        self.machines, self.lexicon, self.mode_bytes, self.modes = machines, lexicon, modes, modes

    def __dealloc__(self):
        cdef size_t index
        cdef Scratch* scratch
        for index in range(self.idle.size // sizeof(Scratch*)):
            scratch = (<Scratch**>self.idle.data)[index]
            free_lazy(&scratch.lazy)
            free(scratch.nodes.buffer.data)
            free(scratch.recent.data)
            free_clause(&scratch.clause)
            free(scratch)
        free(self.idle.data)

    cdef int begin(self, Job* job) except -1:
        """Lends the job a scratch, with what earlier jobs filled in. The GIL keeps threads from getting the same."""
        if not self.idle.size:
            reserve(&self.idle, (self.scratch_count + 1) * sizeof(Scratch*))
            job.scratch = <Scratch*>calloc(1, sizeof(Scratch))
            if job.scratch == NULL:
                raise MemoryError()
            self.scratch_count += 1
        else:
            self.idle.size -= sizeof(Scratch*)
            job.scratch = (<Scratch**>(self.idle.data + self.idle.size))[0]
        return 0

    cdef void end(self, Job* job) noexcept:
        (<Scratch**>(self.idle.data + self.idle.size))[0], job.scratch = job.scratch, NULL
        self.idle.size += sizeof(Scratch*)

    cdef int rewrite(self, Job* job, const uint8_t* text, size_t size) except -1 nogil:
        """Appends the normalized `text` to the job's output."""
        cdef const Grammar* grammar = &self.machines.grammar
        cdef const Entry* entry
        cdef size_t position = 0, limit, stretch_end, taken
        cdef Source source = Source(text, size, 0, 0)
        cdef Match match
        cdef Window window
        window.end = 0
        reserve(&job.out, size)
        job.text_start = job.out.size
        job.scratch.clause.edit_count = 0
        while True:
            # The grammar runs up to the next lexicon entry, and so can never take a part of one.
            source.limit = limit = self.lexicon.find(grammar, text, position, size, False, &entry)
            while position < limit:
                if position >= window.end:
                    # The scanner must start on a whole character.
                    if continues(text[position]):
                        position += 1
                        continue
                    scan(grammar, &window, text, position, limit, limit == size)
                stretch_end = next_stretch(grammar, &window, text, &position, limit)
                while position < stretch_end:
                    position = choose(
                        grammar, self.modes, job.scratch, &job.out, job.text_start, &source, position, stretch_end, &match
                    )
                    if position == stretch_end:
                        break
                    taken = apply_match(grammar, self.modes, job, text, size, position, match)
                    source.copied += taken
                    position += max(taken, <size_t>1)
                    # The scanner saw the source, but what follows an edit has the output as its context.
                    if taken and position >= stretch_end:
                        stretch_end = min(position + 1, limit)
            append(&job.out, text + source.copied, limit - source.copied)
            if entry == NULL:
                return 0
            position = source.copied = limit + entry.written_size
            apply_entry(grammar, job, text, size, limit, entry)

    def rewrite_utf8(self, bytes text not None):
        """The normalized lines, how many of them changed, and `(rule number, count)` for the edits."""
        cdef Job job
        cdef const uint8_t* data = text
        cdef size_t size = len(text), index, changed = 0, counted_to = 0
        cdef const EditSpan* edit
        cdef size_t rules = self.machines.grammar.rule_count + 1
        cdef bytearray counted = bytearray(rules * sizeof(int64_t))
        cdef int64_t* counts = <int64_t*><char*>counted
        memset(&job, 0, sizeof(Job))
        job.records_edits = True
        self.begin(&job)
        try:
            with nogil:
                self.rewrite(&job, data, size)
                for index in range(job.edits.size // sizeof(EditSpan)):
                    edit = <EditSpan*>job.edits.data + index
                    counts[edit.rule] += 1
                    if edit.start >= counted_to:
                        changed += 1
                        counted_to = line_end(data + edit.end, data + size) - data
            result = PyBytes_FromStringAndSize(<char*>job.out.data, job.out.size) if changed else text
            return result, changed, [(index, counts[index]) for index in range(rules) if counts[index]]
        finally:
            self.end(&job)
            release(&job)

    def rewrite_all(self, list texts not None):
        """Each text normalized. One that does not change comes back as the same object."""
        cdef Job job
        cdef Buffer sources = Buffer(NULL, 0, 0), encoded = Buffer(NULL, 0, 0)
        cdef Characters source
        cdef Characters* each
        cdef list results = list(texts)
        cdef size_t index, count = len(results), start = 0
        memset(&job, 0, sizeof(Job))
        self.begin(&job)
        try:
            for text in results:
                source = characters_of(text)
                append(&sources, &source, sizeof(Characters))
            each = <Characters*>sources.data
            with nogil:
                for index in range(count):
                    encode(&each[index], &encoded)
                    self.rewrite(&job, encoded.data, encoded.size)
                    if job.out.size - job.text_start == encoded.size and not memcmp(
                        job.out.data + job.text_start, encoded.data, encoded.size
                    ):
                        job.out.size = job.text_start
                        each[index].data = NULL
                    each[index].output_end = job.out.size
            for index in range(count):
                if each[index].data != NULL:
                    results[index] = decode(job.out.data + start, each[index].output_end - start)
                start = each[index].output_end
            return results
        finally:
            free(sources.data)
            free(encoded.data)
            self.end(&job)
            release(&job)

    def replacements(self, text):
        """`(start, end, replacement, rule number)` for each edit, with offsets in characters."""
        cdef Job job
        cdef Buffer encoded = Buffer(NULL, 0, 0)
        cdef Characters source = characters_of(text)
        cdef EditSpan* edit
        cdef size_t index, start, end = 0, counted = 0
        cdef list found = []
        memset(&job, 0, sizeof(Job))
        job.records_edits = True
        self.begin(&job)
        try:
            with nogil:
                encode(&source, &encoded)
                self.rewrite(&job, encoded.data, encoded.size)
            for index in range(job.edits.size // sizeof(EditSpan)):
                edit = <EditSpan*>job.edits.data + index
                start = end + count_characters(encoded.data + counted, edit.start - counted)
                end = start + count_characters(encoded.data + edit.start, edit.end - edit.start)
                counted = edit.end
                replacement = decode(job.out.data + edit.output_start, edit.output_end - edit.output_start)
                found.append((start, end, replacement, edit.rule))
            return found
        finally:
            free(encoded.data)
            self.end(&job)
            release(&job)

    def readings(self, text):
        """For each edit, `(cost, rule number, replacement)` for every rule in use that reads the same span."""
        cdef const Grammar* grammar = &self.machines.grammar
        cdef Job job, trial
        cdef Buffer encoded = Buffer(NULL, 0, 0), found = Buffer(NULL, 0, 0)
        cdef Characters source = characters_of(text)
        cdef EditSpan edit
        cdef Weighed each
        cdef size_t index, number, lead, taken
        cdef list by_edit = []
        memset(&job, 0, sizeof(Job))
        memset(&trial, 0, sizeof(Job))
        job.records_edits = True
        self.begin(&job)
        try:
            encode(&source, &encoded)
            self.rewrite(&job, encoded.data, encoded.size)
            trial.scratch, job.scratch.clause.edit_count = job.scratch, 0
            for index in range(job.edits.size // sizeof(EditSpan)):
                edit = (<EditSpan*>job.edits.data)[index]
                found.size = 0
                weigh(
                    grammar, job.scratch, job.out.data, edit.output_start, encoded.data + edit.start, edit.start,
                    edit.matched, encoded.size - edit.start, &found,
                )
                if edit.matched:
                    remember(&job.scratch.clause, edit.start, edit.end, edit.rule)
                by_edit.append([])
                # The character before decides whether a reading needs a space.
                lead = min(edit.output_start, <size_t>4)
                for number in range(found.size // sizeof(Weighed) if edit.matched else 0):
                    each = (<Weighed*>found.data)[number]
                    trial.out.size = taken = 0
                    append(&trial.out, job.out.data + edit.output_start - lead, lead)
                    if self.modes[each.match.rule] == APPLY:
                        taken = write_match(grammar, &trial, encoded.data, encoded.size, edit.start, each.match)
                    elif self.modes[each.match.rule] != KEEP:
                        continue
                    if edit.start + taken < edit.end:
                        append(&trial.out, encoded.data + edit.start + taken, edit.end - edit.start - taken)
                    by_edit[index].append(
                        (each.cost, each.match.rule, decode(trial.out.data + lead, trial.out.size - lead))
                    )
            return by_edit
        finally:
            free(encoded.data)
            free(found.data)
            self.end(&job)
            release(&job)
            release(&trial)


cdef Characters characters_of(object text) except *:
    if not isinstance(text, str):
        raise TypeError(f"expected a str to normalize, but got {type(text).__name__}")
    return Characters(PyUnicode_DATA(text), len(text), PyUnicode_KIND(text), 0)


cdef extern from "Python.h":
    # A macro that only reads memory, so it needs no GIL.
    uint32_t read_character "PyUnicode_READ"(int kind, const void* data, Py_ssize_t index) noexcept nogil


cdef int encode(const Characters* source, Buffer* out) except -1 nogil:
    cdef size_t index
    cdef const void* data = source.data
    cdef int kind = source.kind
    out.size = 0
    reserve(out, source.count * min(kind + 1, 4))
    cdef uint8_t* cursor = out.data
    for index in range(source.count):
        cursor += put_character(cursor, read_character(kind, data, index))
    out.size = cursor - out.data
    return 0


cdef str decode(const uint8_t* text, size_t size):
    return PyUnicode_DecodeUTF8(<const char*>text, size, "surrogatepass")
