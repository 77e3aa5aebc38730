from textnorm.tasks.text._characters import CharacterTable

NEVER_IN_FORM: int
COMPOSES_BACKWARDS: int
COMPOSES_FORWARDS: int

def doubtful_spans(table: CharacterTable, text: str | bytes) -> list[tuple[int, int]]: ...
