"""Makes the folder of the bundled tasks a package, in a checkout as in an installed copy.

The generators import what they share from `tcsexam_fast._tasks.generating`.
"""

from ._base.places import shipped_folder

__path__ = [str(shipped_folder("_tasks", "tasks"))]
