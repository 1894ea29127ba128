"""Every reader, in families of like formats. Each family is fuzzed with a corpus of its own."""

from tests.fuzz import (
    circuits,
    lean,
    programs,
    settings,
    sources,
    stores,
    trials,
    witnesses,
)
from tests.fuzz.answers import SYNTHESIS, of_tasks
from tests.server.kit import HAS_EXTRA
from tests.solver.kit import SOLVER_TASKS

if HAS_EXTRA:
    from tests.fuzz import server

_SPECIAL = {
    "graphs": of_tasks(
        "ce-pace2021 coloring-dimacs dfvs-pace2022 ds-pace2025 gp-dimacs10 hs-pace2025 "
        "maxclique-dimacs maxcut-mqlib oscm-pace2024 tw-heuristic vc-pace2019"
    ),
    "documents": of_tasks(
        "tsp-tsplib cvrp-cvrplib celar-rlfap radiation-mznchallenge "
        "itc2021-sports-timetabling nurse-inrc"
    ),
    "logic": [*of_tasks("qbf-qbfeval maxsat-mse"), SYNTHESIS],
    "circuits": [*of_tasks("aig-minimize logic-syn-iwls2023"), *circuits.TARGETS],
    "programs": programs.TARGETS,
    "witnesses": witnesses.TARGETS,
    "sources": [*lean.TARGETS, *sources.TARGETS],
    "settings": settings.TARGETS,
    "services": [*stores.TARGETS, *trials.TARGETS],
    "server": server.TARGETS if HAS_EXTRA else [],
}
_PLACED = {target.name for targets in _SPECIAL.values() for target in targets}

# A new solver task counts as a table until it is placed elsewhere.
FAMILIES = {
    "tables": of_tasks(" ".join(task for task in SOLVER_TASKS if task not in _PLACED)),
    **_SPECIAL,
}
