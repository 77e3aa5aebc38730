from collections.abc import Callable

def doubtful_lines(
    lines: bytes, before: Callable[[bytes], bool], after: Callable[[bytes], bool], is_shouted: Callable[[bytes], bool]
) -> list[tuple[int, int]]: ...
