from collections.abc import Callable

class CharacterTable:
    def __init__(self, value_of: Callable[[str], int]) -> None: ...
