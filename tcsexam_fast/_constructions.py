"""Makes the Python files beside the families' graders a package, also in a checkout."""

from ._base.places import shipped_folder

__path__ = [str(shipped_folder("_constructions", "graders/construction"))]
