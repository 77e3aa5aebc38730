import numpy as np
from numpy.typing import NDArray

_Ints = NDArray[np.int32]
_Floats = NDArray[np.float32]
EVIDENCE: int

def search(
    offsets: NDArray[np.int64],
    postings: _Ints,
    scales: _Floats,
    starts: _Ints,
    preferred_share: float,
    query_offsets: NDArray[np.int64],
    query_grams: _Ints,
    query_weights: _Floats,
    entries: _Ints,
    wanted: int,
    uses: _Floats,
) -> _Floats: ...
