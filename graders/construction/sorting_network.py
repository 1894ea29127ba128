"""What goes with sorting_network.pyx. _verify/constructions/helpers.py has the contract."""

from itertools import product

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from tcsexam_fast._native import Undecided
from tcsexam_fast._verify.constructions.lean_terms import Term
from tcsexam_fast._verify.constructions.objects import number_rows
from tcsexam_fast._verify.constructions.plain import Params, Value
from tcsexam_fast._verify.constructions.plots import ALARM, FAINT, INK, SIDE, Picture
from tcsexam_fast._verify.constructions.recipes import Recipe, baseline_of
from tcsexam_fast._verify.constructions.witness import AnyWitness, Array, Witness

_MAX_OUTPUTS = 1 << 22


def confirms(witness: AnyWitness, params: Params, value: Value) -> bool:
    comparators = number_rows(witness)
    stated = witness.order if isinstance(witness, Witness) else 0
    wires = params.get("inputs") or stated or 1 + max(map(max, comparators))
    # Wires that have not met yet keep their outputs apart, under the mask of their group.
    groups = {1 << wire: {0, 1 << wire} for wire in range(wires)}
    for low, high in comparators:
        swap, joined, outputs = 1 << low | 1 << high, 0, {0}
        for group in [group for group in groups if group & swap]:
            if len(outputs) * len(groups[group]) > _MAX_OUTPUTS:
                raise Undecided(f"more outputs than the limit of {_MAX_OUTPUTS}")
            joined |= group
            outputs = {one | other for one, other in product(outputs, groups.pop(group))}
        groups[joined] = {each ^ swap if each & swap == 1 << low else each for each in outputs}
    well_formed = all(0 <= low < high < wires for low, high in comparators)
    sorted_outputs = {2**wires - 2**zeros for zeros in range(wires + 1)}
    return len(comparators) == value and well_formed and [*groups.values()] == [sorted_outputs]


def draw(picture: Picture) -> None:
    """The wires that carry a 1 of the unsorted input are red."""
    comparators = [(low, high) for low, high in number_rows(picture.witness)]
    stated = picture.witness.order if isinstance(picture.witness, Witness) else 0
    wires = picture.params.get("inputs") or stated or 1 + max(map(max, comparators))
    columns = _comparator_columns(comparators, wires)
    gap = min(36, SIDE / wires)
    step = (SIDE - 2 * gap) / (max(columns, default=0) + 2)
    picture.height = gap * wires
    values = list(picture.culprit or [0] * wires)
    since = [gap] * wires

    def run_wire(wire: int, x: float) -> None:
        y = gap * (wire + 0.5)
        picture.line(
            (since[wire], y), (x, y), ALARM if values[wire] else FAINT, 1 + 2 * values[wire]
        )
        since[wire] = x

    places = [gap + step * (column + 1) for column in columns]
    for x, (low, high) in zip(places, comparators, strict=True):
        run_wire(low, x)
        run_wire(high, x)
        values[low], values[high] = sorted((values[low], values[high]))
    for wire in range(wires):
        run_wire(wire, SIDE - gap)
        picture.label(gap / 2, gap * (wire + 0.5), wire, gap / 2.5)
        if picture.culprit:
            picture.label(SIDE - gap / 2, gap * (wire + 0.5), values[wire], gap / 2.5, ALARM)
    for x, pair in zip(places, comparators, strict=True):
        ends = [(x, gap * (wire + 0.5)) for wire in pair]
        picture.line(ends[0], ends[1], INK, min(1.5, step / 3))
        for _, y in ends:
            picture.add("circle", cx=x, cy=y, r=min(3.5, step / 1.5), fill=INK)


def _comparator_columns(comparators: list[tuple[int, int]], wires: int) -> list[int]:
    """Each layer takes as many columns as keep its comparators from overlapping, and one more."""
    depths = [0] * wires
    layers: dict[int, list[int]] = {}
    for index, (low, high) in enumerate(comparators):
        depths[low] = depths[high] = max(depths[low], depths[high]) + 1
        layers.setdefault(depths[low], []).append(index)
    columns, start = [0] * len(comparators), 0
    for depth in sorted(layers):
        lowest_ends: list[int] = []
        for index in sorted(layers[depth], key=comparators.__getitem__):
            low, high = comparators[index]
            free = next((at for at, end in enumerate(lowest_ends) if end < low), len(lowest_ends))
            lowest_ends[free : free + 1] = [high]
            columns[index] = start + free
        start += len(lowest_ends) + 1
    return columns


def lean_term(witness: AnyWitness, params: Params, value: str) -> Term:
    text = "witnessTable.toList.map fun row => (row[0]!.toNat, row[1]!.toNat)"
    return Term(number_rows(witness), text, (value,))


def _mirrored(rng: Generator, network: Array) -> ArrayLike:
    return network.max() - network[:, ::-1] if rng.integers(2) else network


RECIPE = Recipe(baseline_of("sorting-network-size"), np.int64, _mirrored)
