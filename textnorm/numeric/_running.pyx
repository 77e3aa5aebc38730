# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
"""Running means and deviations of many series. Rows are taken one by one, so it cannot matter where batches end."""

import numpy as np

from cpython.mem cimport PyMem_Free, PyMem_Realloc
from libc.math cimport INFINITY, NAN, exp2, isfinite, sqrt
from libc.stdint cimport int64_t
from libc.string cimport memmove


# The mean is anchor + offset, where the anchor is the latest value. So a flat run has exactly no spread.
cdef struct Moments:
    double count, weight, anchor, offset, squares


cdef struct Entry:
    double time
    Moments own, onward  # onward: of this entry and the later ones up to the split


cdef Moments NOTHING = Moments(0, 0, 0, 0, 0)


cdef inline Moments merged(Moments old, Moments new) noexcept:
    if old.weight == 0 or new.weight == 0:
        return new if new.weight else old
    cdef double weight = old.weight + new.weight, gap = (new.anchor - old.anchor) + (new.offset - old.offset)
    cdef double pull = gap * (old.weight / weight)
    return Moments(
        old.count + new.count, weight, new.anchor, new.offset - pull, old.squares + new.squares + gap * pull * new.weight
    )


cdef class _Series:
    """A queue in two parts. Nothing is ever subtracted, so a spike leaves no trace once it is out of the window."""

    cdef Entry *entries
    cdef Py_ssize_t first, split, end, room
    cdef Moments newest  # of the entries from the split on
    cdef Moments today
    cdef double time

    def __dealloc__(self):
        PyMem_Free(self.entries)

    cdef int push(self, double time, Moments moments) except -1:
        cdef Entry *larger
        if self.end == self.room and self.first > self.room // 2:
            memmove(self.entries, self.entries + self.first, (self.end - self.first) * sizeof(Entry))
            self.first, self.split, self.end = 0, self.split - self.first, self.end - self.first
        elif self.end == self.room:
            larger = <Entry *>PyMem_Realloc(self.entries, (2 * self.room + 2) * sizeof(Entry))
            if larger == NULL:
                raise MemoryError
            self.entries, self.room = larger, 2 * self.room + 2
        self.entries[self.end].time, self.entries[self.end].own = time, moments
        self.end += 1
        self.newest = merged(self.newest, moments)
        return 0

    cdef Moments latest(self, double length, double after) noexcept:
        """Of at most so many entries, all later than `after`. The others are dropped."""
        cdef Py_ssize_t index
        cdef Moments onward = NOTHING
        while self.first < self.end and (self.end - self.first > length or self.entries[self.first].time <= after):
            self.first += 1
        if self.first > self.split:
            for index in range(self.end - 1, self.first - 1, -1):
                onward = merged(self.entries[index].own, onward)
                self.entries[index].onward = onward
            self.split, self.newest = self.end, NOTHING
        return merged(self.entries[self.first].onward, self.newest) if self.first < self.split else self.newest


cdef class Running:
    """The window holds `length` values, or whole earlier days with `by_day`, and reaches `span` back in time.

    Weights halve after `half_life` values, or after that much time with `by_time`. Infinity turns a limit off.
    """

    cdef double length, span, half_life
    cdef bint by_time, by_day
    cdef list series

    def __init__(self, double length, double span, double half_life, bint by_time, bint by_day):
        self.length, self.span, self.half_life, self.by_time, self.by_day = length, span, half_life, by_time, by_day
        self.series = []

    def advance(self, const int64_t[:] series, const double[:] times, const double[:] values):
        """For each row: its count of values, their mean and deviation, and its distance from that mean."""
        if not series.shape[0] == times.shape[0] == values.shape[0] or np.any(np.asarray(series) < 0):
            raise ValueError("each row needs a series, a time and a value")
        result = np.empty((4, series.shape[0]))
        cdef double[:, ::1] out = result
        cdef Py_ssize_t row
        cdef Moments found
        for row in range(series.shape[0]):
            while series[row] >= len(self.series):
                self.series.append(_Series())
            found = self.step(<_Series>self.series[series[row]], times[row], values[row])
            out[0, row] = found.count
            out[1, row] = found.anchor + found.offset if found.count else NAN
            out[2, row] = sqrt(found.squares / found.weight) if found.count else NAN
            out[3, row] = (values[row] - found.anchor) - found.offset
        return result

    cdef Moments step(self, _Series series, double time, double value) except *:
        cdef Moments new = Moments(1, 1, value, 0, 0) if isfinite(value) else NOTHING
        cdef double decay
        if self.by_day:
            if time != series.time and series.today.count:
                series.push(series.time, series.today)
                series.today = NOTHING
            series.time, series.today = time, merged(series.today, new)
        elif self.length < INFINITY or self.span < INFINITY:
            if new.count:
                series.push(time, new)
        else:
            if new.count and series.newest.count and self.half_life < INFINITY:
                decay = exp2(-(time - series.time if self.by_time else 1) / self.half_life)
                series.newest.weight *= decay
                series.newest.squares *= decay
            if new.count:
                series.time, series.newest = time, merged(series.newest, new)
            return series.newest
        return series.latest(self.length, time - self.span)
