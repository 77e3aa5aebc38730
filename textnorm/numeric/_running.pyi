import numpy as np
from numpy.typing import NDArray

class Running:
    def __init__(self, length: float, span: float, half_life: float, by_time: bool, by_day: bool) -> None: ...
    def advance(
        self, series: NDArray[np.int64], times: NDArray[np.float64], values: NDArray[np.float64]
    ) -> NDArray[np.float64]: ...
