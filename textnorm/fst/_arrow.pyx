# cython: language_level=3, boundscheck=False, wraparound=False, auto_pickle=False
"""Runs the decoder from Arrow string views to Arrow buffers, with no Python object for a row."""

from cpython.buffer cimport PyBuffer_FillInfo
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from textnorm.fst._buffer cimport Buffer, append, count_characters, reserve
from textnorm.fst._decoder cimport Decoder, EditSpan, Job, release

cdef enum:
    VIEW_SIZE = 16
    MOST_INLINE = 12

ctypedef struct Slice:
    const uint8_t* data
    size_t size

# Arrow's string view. Text of up to 12 bytes is stored in place of all but the size.
ctypedef struct View:
    uint32_t size
    uint32_t prefix
    uint32_t buffer
    uint32_t offset


cdef class Memory:
    """Bytes that Arrow can borrow."""

    cdef Buffer buffer

    def __cinit__(self):
        reserve(&self.buffer, 0)

    def __dealloc__(self):
        free(self.buffer.data)

    def __getbuffer__(self, Py_buffer* view, int flags):
        PyBuffer_FillInfo(view, self, self.buffer.data, self.buffer.size, True, flags)

    def __len__(self):
        return self.buffer.size


cdef inline int put(Buffer* buffer, int64_t value) except -1 nogil:
    return append(buffer, &value, sizeof(int64_t))


cdef class Edits:
    """The edits of all rows, a column for each field. Numbers are 64 bits, and offsets count characters."""

    cdef readonly Memory row_counts, start, end, output_start, output_end, rule
    cdef readonly Memory original, original_starts, replacement, replacement_starts

    def __cinit__(self):
        self.row_counts, self.rule, self.start, self.end = Memory(), Memory(), Memory(), Memory()
        self.output_start, self.output_end = Memory(), Memory()
        self.original, self.original_starts = Memory(), Memory()
        self.replacement, self.replacement_starts = Memory(), Memory()
        put(&self.original_starts.buffer, 0)
        put(&self.replacement_starts.buffer, 0)

    cdef int add_row(self, const Job* job, const uint8_t* text) except -1 nogil:
        cdef const EditSpan* edit
        cdef size_t index, counted = 0, copied, position = 0, output_position = 0
        for index in range(job.edits.size // sizeof(EditSpan)):
            edit = <const EditSpan*>job.edits.data + index
            copied = count_characters(text + counted, edit.start - counted)
            put(&self.start.buffer, position + copied)
            put(&self.output_start.buffer, output_position + copied)
            position += copied + count_characters(text + edit.start, edit.end - edit.start)
            output_position += copied
            output_position += count_characters(job.out.data + edit.output_start, edit.output_end - edit.output_start)
            put(&self.end.buffer, position)
            put(&self.output_end.buffer, output_position)
            put(&self.rule.buffer, edit.rule)
            append(&self.original.buffer, text + edit.start, edit.end - edit.start)
            put(&self.original_starts.buffer, self.original.buffer.size)
            append(&self.replacement.buffer, job.out.data + edit.output_start, edit.output_end - edit.output_start)
            put(&self.replacement_starts.buffer, self.replacement.buffer.size)
            counted = edit.end
        return put(&self.row_counts.buffer, job.edits.size // sizeof(EditSpan))


cdef class StringViews:
    """The rows `offset` to `offset + length` of an Arrow string view array."""

    cdef const uint8_t[::1] validity, views
    cdef list held
    cdef Buffer slices
    cdef size_t offset, length

    def __cinit__(self, const uint8_t[::1] validity, const uint8_t[::1] views, buffers, size_t offset, size_t length):
        cdef const uint8_t[::1] data
        cdef Slice each
        if <size_t>len(views) < (offset + length) * VIEW_SIZE or 0 < <size_t>len(validity) * 8 < offset + length:
            raise ValueError("the Arrow array is shorter than its length")
        self.validity, self.views, self.offset, self.length, self.held = validity, views, offset, length, list(buffers)
        for data in self.held:
            each = Slice(&data[0], len(data))
            append(&self.slices, &each, sizeof(Slice))

    def __dealloc__(self):
        free(self.slices.data)

    cdef inline bint is_valid(self, size_t row) noexcept nogil:
        row += self.offset
        return self.validity.shape[0] == 0 or self.validity[row >> 3] >> (row & 7) & 1

    cdef inline int read(self, size_t row, Slice* text) except -1 nogil:
        cdef const uint8_t* stored = &self.views[(self.offset + row) * VIEW_SIZE]
        cdef const Slice* slices = <const Slice*>self.slices.data
        cdef View view
        memcpy(&view, stored, VIEW_SIZE)
        if view.size <= MOST_INLINE:
            text[0] = Slice(stored + 4, view.size)
        elif view.buffer < self.slices.size // sizeof(Slice) and <size_t>view.offset + view.size <= slices[view.buffer].size:
            text[0] = Slice(slices[view.buffer].data + view.offset, view.size)
        else:
            with gil:
                raise ValueError("an Arrow string view points outside its buffer")
        return 0

    def rewrite(self, Decoder decoder not None, Edits edits):
        """The validity, offsets and data of a large string array, and the count of edits by rule number.

        A row that does not change is null there, so that its text is not stored again.
        """
        cdef Memory validity = Memory(), starts = Memory(), data = Memory(), counts = Memory()
        cdef bint wants_edits = edits is not None
        cdef size_t row, index
        cdef Slice text
        cdef Job job
        memset(&job, 0, sizeof(Job))
        job.records_edits = True
        decoder.begin(&job)
        try:
            with nogil:
                fill_zeros(&validity.buffer, self.length // 8 + 1)
                fill_zeros(&counts.buffer, (decoder.machines.grammar.rule_count + 1) * sizeof(int64_t))
                reserve(&job.out, 0)
                reserve(&starts.buffer, (self.length + 1) * sizeof(int64_t))
                put(&starts.buffer, 0)
                for row in range(self.length):
                    job.edits.size = 0
                    if self.is_valid(row):
                        self.read(row, &text)
                        decoder.rewrite(&job, text.data, text.size)
                        if job.edits.size:
                            validity.buffer.data[row >> 3] |= 1 << (row & 7)
                        else:
                            job.out.size = job.text_start
                    put(&starts.buffer, job.out.size)
                    for index in range(job.edits.size // sizeof(EditSpan)):
                        (<int64_t*>counts.buffer.data)[(<EditSpan*>job.edits.data)[index].rule] += 1
                    if wants_edits:
                        edits.add_row(&job, text.data)
            data.buffer, job.out = job.out, data.buffer
            return validity, starts, data, memoryview(counts).cast("q")
        finally:
            decoder.end(&job)
            release(&job)


cdef int fill_zeros(Buffer* buffer, size_t size) except -1 nogil:
    reserve(buffer, size)
    memset(buffer.data, 0, size)
    buffer.size = size
    return 0
