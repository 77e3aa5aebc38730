MATCH_LIMIT: int
CONTEXT_LIMIT: int
PART_LIMIT: int
FINAL_LABEL: int
WORD_LIMIT: int
CLAUSE_LIMIT: int
POSITION_LIMIT: int
BLOCK_LIMIT: int

class Machines:
    def __init__(self, arrays: dict[str, bytearray]) -> None: ...
    @property
    def rule_count(self) -> int: ...

def join_planes(planes: list[bytes], data: bytearray, field: int, fields: int, is_differenced: bool) -> None: ...
