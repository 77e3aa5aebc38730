from collections.abc import Callable

from textnorm.tasks.text._characters import CharacterTable

NEVER_IN_FORM: int
COMPOSES_BACKWARDS: int
COMPOSES_FORWARDS: int

def doubtful_spans(table: CharacterTable, text: str) -> list[tuple[int, int]]: ...
def normalized_lines(
    table: CharacterTable, normalize: Callable[[bytes], bytes], lines: bytes
) -> tuple[bytes, int, int]: ...
