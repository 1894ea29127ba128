"""Finds the Python file that lies beside a family's grader, in graders/construction.

The file and each name in it are optional.

- `confirms(witness, params, value)` is the second checker, which a task with a record needs. It
  follows the definition in Python's own integers, by another method than the grader's and with none
  of its code, and says whether the witness proves the value.
- `draw(picture)` fills a `plots.Picture`.
- `lean_term(witness, params, value)` gives a `lean_terms.Term`, for `export-lean`.
- `RECIPE` is a `recipes.Recipe`, for `bench`.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from .task import family_names


def of(family: str) -> Any:
    """None if the family has no such file."""
    name = f"tcsexam_fast._constructions.{family.replace('-', '_')}"
    return import_module(name) if family in family_names() and find_spec(name) else None


def families_with(name: str) -> list[str]:
    return [family for family in sorted(family_names()) if hasattr(of(family), name)]
