from collections.abc import Callable

from textnorm.tasks.text._characters import CharacterTable

FLAGS: dict[str, int]

def fold(
    table: CharacterTable, expand: Callable[[str], str], data: bytes, edits: list[tuple[int, int, str]] | None
) -> tuple[bytes, int, int]: ...
