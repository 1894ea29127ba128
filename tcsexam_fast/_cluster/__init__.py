"""Grading on a Ray cluster. docs/clusters.md says what holds.

The coordinator plans, stores and scores as it does alone, and is the only writer of the run. A node
builds, runs and checks with the same code as a lone host. This package carries the work between
them: `slots` finds it a place, `parcels` brings its files, and `agent` is the other end.
"""

from importlib.util import find_spec

from tcsexam_fast._base.errors import InputError, missing_extra

if find_spec("ray") is None:
    raise InputError(missing_extra("a cluster needs Ray", "ray"))

from . import objects as objects  # It registers its way of checking, and `solvers` of running.
from . import solvers as solvers
from .batch import answers_on as answers_on
from .cluster import Cluster as Cluster
