# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
"""Expectation-maximization over all the ways in which each source character can write a piece of the target."""

import numpy as np

cdef enum:
    WIDTH = 5  # a character writes from none to four

PIECE_LENGTHS = WIDTH


def expect(const int[:, :, ::1] edits, const double[::1] chances, double[::1] counts):
    """`edits[i, j, n]` is the edit that reads character i and writes n from j on, or 0. Adds its expected counts."""
    cdef Py_ssize_t rows = edits.shape[0], columns = edits.shape[1], i, j, n
    cdef double[:, :, ::1] sums = np.zeros((2, rows + 1, columns + WIDTH))
    cdef double chance
    sums[0, 0, 0] = sums[1, rows, columns - 1] = 1
    for i in range(rows):
        for j in range(columns):
            for n in range(WIDTH):
                sums[0, i + 1, j + n] += sums[0, i, j] * chances[edits[i, j, n]]
    if sums[0, rows, columns - 1] <= 0:
        return
    for i in range(rows - 1, -1, -1):
        for j in range(columns):
            for n in range(WIDTH):
                chance = chances[edits[i, j, n]] * sums[1, i + 1, j + n]
                sums[1, i, j] += chance
                counts[edits[i, j, n]] += sums[0, i, j] * chance / sums[0, rows, columns - 1]


def likeliest(const int[:, :, ::1] edits, const double[::1] chances):
    """The edits of the best alignment, or None."""
    cdef Py_ssize_t rows = edits.shape[0], columns = edits.shape[1], i, j, n
    cdef double[:, ::1] best = np.zeros((rows + 1, columns + WIDTH))
    cdef int[:, ::1] taken = np.zeros((rows + 1, columns + WIDTH), np.intc)
    cdef list path = []
    best[0, 0] = 1
    for i in range(rows):
        for j in range(columns):
            for n in range(WIDTH):
                # The margin settles ties one way, whatever the rounding.
                if best[i, j] * chances[edits[i, j, n]] > best[i + 1, j + n] * 1.000001:
                    best[i + 1, j + n], taken[i + 1, j + n] = best[i, j] * chances[edits[i, j, n]], n
    j = columns - 1
    if best[rows, j] <= 0:
        return None
    for i in range(rows, 0, -1):
        n = taken[i, j]
        j -= n
        path.append(edits[i - 1, j, n])
    path.reverse()
    return path
