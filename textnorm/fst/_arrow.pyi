from collections.abc import Iterable, Sequence

from textnorm.fst._decoder import Decoder

class Memory:
    def __len__(self) -> int: ...

class Edits:
    row_counts: Memory
    start: Memory
    end: Memory
    output_start: Memory
    output_end: Memory
    rule: Memory
    original: Memory
    original_starts: Memory
    replacement: Memory
    replacement_starts: Memory

class StringViews:
    def __init__(
        self, validity: memoryview, views: memoryview, buffers: Iterable[memoryview], offset: int, length: int
    ) -> None: ...
    def rewrite(self, decoder: Decoder, edits: Edits | None) -> tuple[Memory, Memory, Memory, Sequence[int]]: ...
