import numpy as np
from numpy.typing import NDArray

PIECE_LENGTHS: int

def expect(edits: NDArray[np.intc], chances: NDArray[np.float64], counts: NDArray[np.float64]) -> None: ...
def likeliest(edits: NDArray[np.intc], chances: NDArray[np.float64]) -> list[int] | None: ...
