from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from textnorm.tasks.learned._ngrams import NGrams

MAX_SOURCE: int

class Prefixes:
    def __init__(self, words: Iterable[str]) -> None: ...

class EditTable:
    def __init__(self, edits: Sequence[tuple[str, str]]) -> None: ...
    def search(
        self,
        text: str,
        costs: NDArray[np.float32],
        edits: NGrams | None,
        letters: NGrams,
        letter_weight: float,
        prefixes: Prefixes | None,
        width: int,
        margin: float,
        count: int,
    ) -> list[tuple[float, list[int]]]: ...
