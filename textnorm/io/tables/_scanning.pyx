# cython: language_level=3, boundscheck=False, wraparound=False
"""Finds the wanted values in a block of regular records. For any other block it gives None, and Python reads that.

The blocks are bytes objects, so a zero byte always follows them, and it is valid nowhere in a JSON record.
"""

import numpy as np

from libc.stdint cimport int64_t
from libc.string cimport memcmp

from textnorm.core._utf8 import count_line_ends

cdef enum:
    DEEPEST = 64
    LF = 10
    CR = 13
    SPACE = 32
    QUOTE = 34
    BACKSLASH = 92


def scan_delimited(bytes block, unsigned char separator, Py_ssize_t width, const int64_t[::1] slots, bint is_lax):
    """Returns a table of rows, the bytes that they cover, and the lines in those. A last, open record is left over.

    A row has its line from 0, its start, the end of its last field, its end, and then the start and end of each
    field that has a slot. `slots` gives each field's, or -1.
    """
    if slots.shape[0] != width:
        raise ValueError("each field needs a slot")
    cdef const unsigned char *data = block
    cdef Py_ssize_t size = len(block), at = 0, rows = 0, line = 0, done = 0, done_lines = 0, field, start
    table = np.empty((count_line_ends(block) + 1, 6 + 2 * max(slots)), np.int64)
    cdef int64_t[:, ::1] out = table
    cdef bint is_regular = True, is_filled
    cdef unsigned char byte
    cdef bint is_special[256]
    for field in range(256):
        is_special[field] = field in (0, LF, CR, QUOTE, separator)
    with nogil:
        while at < size and is_regular:
            out[rows, 0], out[rows, 1], field, is_filled = line, at, 0, False
            while True:
                start = at
                while data[at] == SPACE and separator != SPACE:
                    at += 1
                if data[at] == QUOTE:
                    is_regular = is_regular and at == start
                    at += 1
                    while at < size and not (data[at] == QUOTE and data[at + 1] != QUOTE):
                        byte = data[at]
                        if byte == LF or byte == CR or byte == separator:
                            line += byte == LF
                            if is_lax or (byte == CR and data[at + 1] != LF):
                                is_regular = False
                        elif byte != SPACE and byte != QUOTE:
                            is_filled = True
                        at += 2 if byte == QUOTE else 1
                        while is_filled and not is_special[data[at]]:
                            at += 1
                    at += 1
                    if at > size:
                        break
                else:
                    is_filled |= at < size and data[at] != separator and data[at] != LF and data[at] != CR
                    while at < size and data[at] != separator and data[at] != LF and data[at] != CR:
                        at += 1
                        while not is_special[data[at]]:
                            at += 1
                if field < width and slots[field] >= 0:
                    out[rows, 4 + 2 * slots[field]], out[rows, 5 + 2 * slots[field]] = start, at
                field += 1
                if at == size or data[at] != separator:
                    break
                at += 1
            if at > size:
                break
            out[rows, 2] = at
            at += data[at] == CR and data[at + 1] == LF
            if field != width or not is_filled or (at < size and data[at] != LF):
                is_regular = False
            at += at < size
            out[rows, 3] = at
            rows, line = rows + 1, line + 1
            done, done_lines = at, line
    return (table[:rows], done, done_lines) if is_regular and rows else None


cdef struct Key:
    # Writers spell a key that is not ASCII in two ways. An empty spelling stands for the items of a list.
    const char *plain
    const char *escaped
    Py_ssize_t plain_size, escaped_size


cdef struct Scan:
    const unsigned char *data
    Key *path
    Py_ssize_t steps, count, room
    int64_t *spans


cdef inline Py_ssize_t past_spaces(const unsigned char *data, Py_ssize_t at) noexcept nogil:
    while data[at] == SPACE or data[at] == 9:
        at += 1
    return at


cdef inline Py_ssize_t past_digits(const unsigned char *data, Py_ssize_t at) noexcept nogil:
    if not 48 <= data[at] <= 57:
        return -1
    while 48 <= data[at] <= 57:
        at += 1
    return at


cdef inline int code_unit(const unsigned char *data, Py_ssize_t at) noexcept nogil:
    """Returns the value of the escape \\uXXXX at this place, or -1."""
    cdef int value = 0, digit, index
    if data[at] != BACKSLASH or data[at + 1] != c"u":
        return -1
    for index in range(2, 6):
        digit = data[at + index]
        if 48 <= digit <= 57:
            value = value * 16 + digit - 48
        elif 97 <= digit | 32 <= 102:
            value = value * 16 + (digit | 32) - 87
        else:
            return -1
    return value


cdef Py_ssize_t past_string(const unsigned char *data, Py_ssize_t at) noexcept nogil:
    cdef int unit
    at += 1
    while data[at] != QUOTE:
        if data[at] < SPACE:
            return -1
        if data[at] != BACKSLASH:
            at += 1
        elif data[at + 1] in b'"\\/bfnrt':
            at += 2
        else:
            unit = code_unit(data, at)
            if 0xD800 <= unit < 0xDC00 and 0xDC00 <= code_unit(data, at + 6) < 0xE000:
                at += 12
            elif unit < 0 or 0xD800 <= unit < 0xE000:
                return -1
            else:
                at += 6
    return at + 1


cdef Py_ssize_t past_number(const unsigned char *data, Py_ssize_t at) noexcept nogil:
    at += data[at] == c"-"
    at = at + 1 if data[at] == c"0" else past_digits(data, at)
    if at > 0 and data[at] == c".":
        at = past_digits(data, at + 1)
    if at > 0 and data[at] in b"eE":
        at = past_digits(data, at + 1 + (data[at + 1] in b"+-"))
    return at


cdef inline Py_ssize_t past_word(const unsigned char *data, Py_ssize_t at, const char *word) noexcept nogil:
    while word[0]:
        if data[at] != word[0]:
            return -1
        at, word = at + 1, word + 1
    return at


cdef inline bint is_key(Key *key, const unsigned char *name, Py_ssize_t size) noexcept nogil:
    return (size == key.plain_size and memcmp(name, key.plain, size) == 0) or (
        size == key.escaped_size and memcmp(name, key.escaped, size) == 0
    )


cdef Py_ssize_t past_value(Scan *scan, Py_ssize_t at, Py_ssize_t step, int depth) noexcept nogil:
    """Returns the end of a valid value, or -1. `step` counts the keys of the path that lead here, or is -1."""
    cdef const unsigned char *data = scan.data
    cdef unsigned char first = data[at], last = c"}" if first == c"{" else c"]"
    cdef Py_ssize_t end, found = 0
    cdef bint is_wanted
    if step == scan.steps:
        end = past_string(data, at) if first == QUOTE else past_word(data, at, b"null")
        if scan.count == scan.room:
            return -1
        scan.spans[2 * scan.count], scan.spans[2 * scan.count + 1] = at, end
        scan.count += 1
        return end
    if depth > DEEPEST or (step >= 0 and first != (c"{" if scan.path[step].plain_size else c"[")):
        return -1
    if first == QUOTE:
        return past_string(data, at)
    if first in b"tfn":
        return past_word(data, at, b"true" if first == c"t" else b"false" if first == c"f" else b"null")
    if first not in b"{[":
        return past_number(data, at)
    at = past_spaces(data, at + 1)
    while data[at] != last:
        is_wanted = step >= 0
        if first == c"{":
            end = past_string(data, at) if data[at] == QUOTE else -1
            if end < 0:
                return -1
            is_wanted = is_wanted and is_key(&scan.path[step], data + at, end - at)
            found += is_wanted
            at = past_spaces(data, end)
            if data[at] != c":":
                return -1
            at = past_spaces(data, at + 1)
        at = past_value(scan, at, step + 1 if is_wanted else -1, depth + 1)
        if at < 0:
            return -1
        at = past_spaces(data, at)
        if data[at] == c",":
            at = past_spaces(data, at + 1)
            if data[at] == last:
                return -1
        elif data[at] != last:
            return -1
    return -1 if step >= 0 and first == c"{" and found != 1 else at + 1


def scan_json_lines(bytes block, list path):
    """Returns a table of rows and the spans of their values, if each line has the path once and text or null there.

    `path` has each key in its two spellings, with quotes. A row has its line from 0, its start, the place of its
    closing brace, its end, and its count of values.
    """
    cdef Key keys[DEEPEST]
    cdef Scan scan
    cdef Py_ssize_t size = len(block), at = 0, rows = 0, before, index
    if not 0 < len(path) < DEEPEST:
        return None
    for index, (plain, escaped) in enumerate(path):
        keys[index].plain, keys[index].plain_size = <bytes?>plain, len(plain)
        keys[index].escaped, keys[index].escaped_size = <bytes?>escaped, len(escaped)
    table = np.empty((count_line_ends(block) + 1, 5), np.int64)
    spans = np.empty((size // 3 + 1, 2), np.int64)  # no value with its comma is shorter
    cdef int64_t[:, ::1] out = table, found = spans
    scan.data, scan.path, scan.steps = block, &keys[0], len(path)
    scan.count, scan.room, scan.spans = 0, found.shape[0], &found[0, 0]
    with nogil:
        while 0 <= at < size:
            out[rows, 0], out[rows, 1], before = rows, at, scan.count
            at = past_value(&scan, past_spaces(scan.data, at), 0, 0)
            if at >= 0:
                out[rows, 2] = at - 1
                at = past_spaces(scan.data, at)
                at += scan.data[at] == CR and scan.data[at + 1] == LF
                at = at if at == size else at + 1 if scan.data[at] == LF else -1
                out[rows, 3], out[rows, 4] = at, scan.count - before
                rows += 1
    return (table[:rows], spans[: scan.count].copy()) if at >= 0 and rows else None
