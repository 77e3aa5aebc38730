# cython: language_level=3, boundscheck=False, wraparound=False, auto_pickle=False
"""Decodes a text that arrives in pieces. It stops at the first choice that looked at the end of what has come."""

from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memmove

from textnorm.fst._buffer cimport Buffer, append, reserve, width
from textnorm.fst._decoder cimport Decoder, Job, apply_entry, apply_match, release
from textnorm.fst._lexicon cimport Entry
from textnorm.fst._machines cimport MAX_WORDS, Grammar
from textnorm.fst._search cimport Match, Source, choose
from textnorm.fst._tokens cimport Span

cdef enum:
    HISTORY = 1024  # bytes: more than a clause and a match at its far end


cdef size_t trim(Buffer* buffer, size_t done) noexcept:
    """Forgets the start of a buffer once that is worth the copy. Returns how many bytes went."""
    if done < 4 * HISTORY:
        return 0
    buffer.size -= done - HISTORY
    memmove(buffer.data, buffer.data + done - HISTORY, buffer.size)
    return done - HISTORY


cdef class Incremental:
    cdef Decoder decoder
    cdef Job job
    cdef Buffer source
    cdef size_t position, edit_count
    cdef Span edits[MAX_WORDS]  # the clause's, kept here since a scratch is lent for one piece only

    def __cinit__(self, Decoder decoder not None):
        self.decoder = decoder

    def __dealloc__(self):
        free(self.source.data)
        release(&self.job)

    def feed(self, str text not None, bint is_last):
        """Returns the output that no later text can change. After the last piece, it starts a new text."""
        cdef bytes data = text.encode("utf-8", "surrogatepass")
        cdef size_t given = self.job.out.size, gone, index
        append(&self.source, <const char*>data, len(data))
        reserve(&self.job.out, 1)
        self.decoder.begin(&self.job)
        try:
            memcpy(self.job.scratch.clause.edits, self.edits, sizeof(self.edits))
            self.job.scratch.clause.edit_count = self.edit_count
            self.advance(is_last)
            memcpy(self.edits, self.job.scratch.clause.edits, sizeof(self.edits))
            self.edit_count = self.job.scratch.clause.edit_count
        finally:
            self.decoder.end(&self.job)
        result = PyUnicode_DecodeUTF8(<const char*>self.job.out.data + given, self.job.out.size - given, "surrogatepass")
        if is_last:
            self.source.size = self.job.out.size = self.position = self.edit_count = 0
        trim(&self.job.out, self.job.out.size)
        gone = trim(&self.source, self.position)
        self.position -= gone
        for index in range(MAX_WORDS if gone else 0):
            span = &self.edits[index]
            span.start, span.end = span.start - min(span.start, gone), span.end - min(span.end, gone)
        return result

    cdef int advance(self, bint is_last) except -1:
        cdef const Grammar* grammar = &self.decoder.machines.grammar
        cdef const uint8_t* text = self.source.data
        cdef Job* job = &self.job
        cdef size_t size = self.source.size, limit, taken
        cdef const Entry* entry
        cdef Match match
        cdef Source source
        cdef bint found
        while True:
            limit = self.decoder.lexicon.find(grammar, text, self.position, size, not is_last, &entry)
            while self.position < limit:
                job.scratch.reached_limit = job.scratch.clause.reached_end = False
                source = Source(text, size, limit, self.position)
                found = self.position == <size_t>choose(
                    grammar, self.decoder.modes, job.scratch, &job.out, 0, &source, self.position, self.position + 1, &match
                )
                if not is_last and (job.scratch.clause.reached_end or (job.scratch.reached_limit and entry == NULL)):
                    return 0
                taken = apply_match(grammar, self.decoder.modes, job, text, size, self.position, match) if found else 0
                if not taken:
                    taken = width(text[self.position])
                    append(&job.out, text + self.position, taken)
                self.position += taken
            if entry == NULL:
                return 0
            apply_entry(grammar, job, text, size, limit, entry)
            self.position = limit + entry.written_size
