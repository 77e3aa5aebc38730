import numpy as np
from numpy.typing import NDArray

def scan_delimited(
    block: bytes, separator: int, width: int, slots: NDArray[np.int64], is_lax: bool
) -> tuple[NDArray[np.int64], int, int] | None: ...
def scan_json_lines(
    block: bytes, path: list[tuple[bytes, bytes]]
) -> tuple[NDArray[np.int64], NDArray[np.int64]] | None: ...
