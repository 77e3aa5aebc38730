"""Checks and counts on blocks of UTF-8, which run without the GIL."""

from textnorm.core._utf8 import count_changed_lines, count_line_ends, is_utf8

__all__ = ["count_changed_lines", "count_line_ends", "is_utf8"]
