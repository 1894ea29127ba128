from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._base.verdict import Verdict
from ._native import Cancellation
from ._verify.constructions.parameters import Parameters
from ._verify.constructions.referee import Referee
from ._verify.constructions.witness import AnyWitness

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
    def __init__(self, family: Family, referee: Referee, verdict_type: type[Verdict]) -> None: ...
    def grade(
        self,
        witnesses: list[AnyWitness] | NDArray[Any],
        count: int,
        budget: float,
        threads: int,
        cancel: Cancellation | None,
        /,
    ) -> list[Verdict]: ...
