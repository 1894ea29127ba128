from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._construction.parameters import Parameters
from ._construction.referee import Referee
from ._construction.witness import AnyWitness
from ._native import Cancellation
from ._verdict import Verdict

ELEMENTS: Mapping[np.dtype[Any], int]

class Family:
    name: str
    layout: str
    fact_names: tuple[str, ...]
    has_decimal_values: bool
    def __init__(self, params: Parameters) -> None: ...

class TspGap(Family):
    @staticmethod
    def subtour_point(rows: list[list[int]]) -> tuple[list[list[int]], int]: ...

class Grader:
    def __init__(self, family: Family, referee: Referee) -> None: ...
    def grade(
        self,
        witnesses: list[AnyWitness] | NDArray[Any],
        count: int,
        budget: float,
        threads: int,
        cancel: Cancellation | None,
        /,
    ) -> list[Verdict]: ...
