from collections.abc import Callable
from typing import TypeVar

from textnorm.tasks.text._characters import CharacterTable

_Parsed = TypeVar("_Parsed")
BREAKS: list[str]
FLAGS: dict[str, int]

def clusters(
    table: CharacterTable, text: str, known: dict[str, _Parsed], parse: Callable[[str], _Parsed]
) -> list[_Parsed]: ...
