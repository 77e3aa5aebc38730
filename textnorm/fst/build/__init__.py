"""What a grammar is written with. docs/grammars.md is the guide."""

from textnorm.core.errors import MissingExtraError

try:
    import pynini  # noqa: F401
except ImportError:
    raise MissingExtraError.of("compiling grammars", "grammars") from None

from textnorm.fst.build.builders import (
    DIGIT,
    Fst,
    byte_in,
    cross,
    delete,
    inputs,
    insert,
    join,
    mapping,
    maybe,
    one_of,
    read_table,
    repeat,
    seq,
    text,
    without,
)
from textnorm.fst.build.numbers import NumberNames
from textnorm.fst.build.packing import inverted, unpacked
from textnorm.fst.build.rules import Context, Grammar, Rule

__all__ = [
    "DIGIT",
    "Context",
    "Fst",
    "Grammar",
    "NumberNames",
    "Rule",
    "byte_in",
    "cross",
    "delete",
    "inputs",
    "insert",
    "inverted",
    "join",
    "mapping",
    "maybe",
    "one_of",
    "read_table",
    "repeat",
    "seq",
    "text",
    "unpacked",
    "without",
]
