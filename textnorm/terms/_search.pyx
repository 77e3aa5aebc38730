# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
"""The nearest entries by an inverted index. Its arrays are built in this process, and never read from a file."""

import numpy as np

from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

EVIDENCE = 8


cdef inline int64_t first_from(const int32_t *postings, int64_t low, int64_t high, int32_t name) noexcept nogil:
    cdef int64_t middle
    while low < high:
        middle = (low + high) // 2
        if postings[middle] < name:
            low = middle + 1
        else:
            high = middle
    return low


cdef inline Py_ssize_t first_above(const float *values, Py_ssize_t at, Py_ssize_t end, float bar) noexcept nogil:
    cdef int above, step
    while at + 16 <= end:
        above = 0
        for step in range(16):  # with no branch, so that the compiler can compare them all at once
            above += values[at + step] > bar
        if above:
            break
        at += 16
    while at < end and values[at] <= bar:
        at += 1
    return at


def search(
    const int64_t[::1] offsets,
    const int32_t[::1] postings,
    const float[::1] scales,
    const int32_t[::1] starts,
    float preferred_share,
    const int64_t[::1] query_offsets,
    const int32_t[::1] query_grams,
    const float[::1] query_weights,
    int32_t[:, ::1] entries,
    Py_ssize_t wanted,
    const float[::1] uses,
):
    """Writes each query's best entries into the first `wanted` places of its row of `entries`, or -1.

    Returns, for all that the row then holds, cosines with the entry's names: the best, the preferred name's, the mean,
    the second best, the best with a name from training, and a sum that counts each use of a close one. Then the
    share of the query that is in any of the names, and how much of each trigram's postings the entry owns.
    """
    result = np.zeros((entries.shape[0], entries.shape[1], EVIDENCE), np.float32)
    cdef float[:, :, ::1] evidence = result
    cdef float[::1] sums = np.zeros(scales.shape[0], np.float32), best = np.zeros(wanted + 1, np.float32)
    cdef Py_ssize_t query, gram, at, end, owned, entry, name, place
    cdef float weight, top, cosine, score, total
    cdef float *found
    with nogil:
        for query in range(entries.shape[0]):
            memset(&sums[0], 0, sums.shape[0] * sizeof(float))
            for gram in range(query_offsets[query], query_offsets[query + 1]):
                weight = query_weights[gram]
                for at in range(offsets[query_grams[gram]], offsets[query_grams[gram] + 1]):
                    sums[postings[at]] += weight
            for name in range(sums.shape[0]):
                sums[name] *= scales[name]
            for place in range(wanted):
                best[place], entries[query, place] = 0, -1
            end = 0
            while (end := first_above(&sums[0], end, sums.shape[0], best[wanted - 1])) < sums.shape[0]:
                # No entry scores more than its closest name, so the others need no look.
                entry = first_from(&starts[0], 0, starts.shape[0], end + 1) - 1
                end = starts[entry + 1]
                top = 0
                for name in range(starts[entry], starts[entry + 1]):
                    top = sums[name] if sums[name] > top else top
                score = top + preferred_share * (sums[starts[entry]] - top)
                if score > best[wanted - 1]:
                    place = wanted - 1
                    while place and score > best[place - 1]:
                        best[place], entries[query, place] = best[place - 1], entries[query, place - 1]
                        place -= 1
                    best[place], entries[query, place] = score, entry
            for place in range(entries.shape[1]):
                entry, found = entries[query, place], &evidence[query, place, 0]
                if entry < 0:
                    continue
                found[1] = sums[starts[entry]]
                for name in range(starts[entry], starts[entry + 1]):
                    cosine = sums[name]
                    found[3] = max(found[3], min(found[0], cosine))
                    found[0] = max(found[0], cosine)
                    found[2] += cosine / (starts[entry + 1] - starts[entry])
                    found[4] = max(found[4], cosine if uses[name] else 0)
                    found[5] += uses[name] * cosine * cosine * cosine * cosine
                total = 1e-9
                for gram in range(query_offsets[query], query_offsets[query + 1]):
                    at, end, weight = offsets[query_grams[gram]], offsets[query_grams[gram] + 1], query_weights[gram]
                    owned = first_from(&postings[0], at, end, starts[entry + 1]) - first_from(&postings[0], at, end, starts[entry])
                    found[6] += weight if owned else 0
                    found[7] += weight * owned / (end - at + 1)
                    total += weight
                found[6] /= total
                found[7] /= total
    return result
