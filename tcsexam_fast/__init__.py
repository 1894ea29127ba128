"""A fast and sound grading engine for the TCSExam benchmark.

Everything public is named here. Each name is imported on first use, so that a check does not pay
for the parts that it does not need.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from ._base import forks as _forks  # noqa: F401  # It must be in place before any late import.

if TYPE_CHECKING:
    from ._adapters.harbor.export import export_harbor as export_harbor
    from ._adapters.harbor.reward import HarborReward as HarborReward
    from ._adapters.harbor.reward import harbor_reward as harbor_reward
    from ._base.errors import InputError as InputError
    from ._base.errors import JudgeError as JudgeError
    from ._base.verdict import Diagnostic as Diagnostic
    from ._base.verdict import Verdict as Verdict
    from ._bench.bench import bench as bench
    from ._bench.results import Bench as Bench
    from ._catalogue.find import TaskInfo as TaskInfo
    from ._catalogue.find import tasks as tasks
    from ._exam.audit import Audit as Audit
    from ._exam.audit import audit as audit
    from ._exam.calibrate import Calibration as Calibration
    from ._exam.calibrate import calibrate as calibrate
    from ._exam.exam import exam as exam
    from ._exam.index import Attempt as Attempt
    from ._exam.index import ModelScore as ModelScore
    from ._exam.recheck import recheck as recheck
    from ._exam.results import Exam as Exam
    from ._exam.review import Review as Review
    from ._exam.review import review as review
    from ._exam.score import IndexScore as IndexScore
    from ._exam.score import score as score
    from ._exam.solver_score import SolverScore as SolverScore
    from ._exam.solver_score import solver_score as solver_score
    from ._exam.vet import Vetting as Vetting
    from ._exam.vet import vet as vet
    from ._native import Cancellation as Cancellation
    from ._native import Cancelled as Cancelled
    from ._report.report import report as report
    from ._report.results import Report as Report
    from ._runs.entries import Flag as Flag
    from ._runs.entries import Record as Record
    from ._server.serve import serve as serve
    from ._solver.compare import Comparison as Comparison
    from ._solver.compare import compare as compare
    from ._solver.doctor import Diagnosis as Diagnosis
    from ._solver.doctor import doctor as doctor
    from ._solver.generate import generate as generate
    from ._solver.generated import Generated as Generated
    from ._solver.grade import grade as grade
    from ._solver.grade_many import grade_many as grade_many
    from ._solver.import_data import Imported as Imported
    from ._solver.import_data import import_data as import_data
    from ._solver.rerun import Rerun as Rerun
    from ._solver.rerun import rerun as rerun
    from ._solver.results import Grading as Grading
    from ._verify.answers.checking import Instance as Instance
    from ._verify.batch import check_batch as check_batch
    from ._verify.check import check as check
    from ._verify.check import check_many as check_many
    from ._verify.check import load_instance as load_instance
    from ._verify.circuits.check import cec as cec
    from ._verify.circuits.result import CecResult as CecResult
    from ._verify.circuits.result import CecStatistics as CecStatistics
    from ._verify.circuits.verify_proof import verify_proof as verify_proof
    from ._verify.lean.export import LeanExport as LeanExport
    from ._verify.lean.export import export_lean as export_lean
    from ._verify.lean.statements import lean_task as lean_task

__version__ = "0.1.0"

_HOMES = {
    "Attempt": "_exam.index",
    "Audit": "_exam.audit",
    "Bench": "_bench.results",
    "Calibration": "_exam.calibrate",
    "Cancellation": "_native",
    "Cancelled": "_native",
    "CecResult": "_verify.circuits.result",
    "CecStatistics": "_verify.circuits.result",
    "Comparison": "_solver.compare",
    "Diagnosis": "_solver.doctor",
    "Diagnostic": "_base.verdict",
    "Exam": "_exam.results",
    "Flag": "_runs.entries",
    "Generated": "_solver.generated",
    "Grading": "_solver.results",
    "HarborReward": "_adapters.harbor.reward",
    "Imported": "_solver.import_data",
    "IndexScore": "_exam.score",
    "InputError": "_base.errors",
    "Instance": "_verify.answers.checking",
    "JudgeError": "_base.errors",
    "LeanExport": "_verify.lean.export",
    "ModelScore": "_exam.index",
    "Record": "_runs.entries",
    "Report": "_report.results",
    "Rerun": "_solver.rerun",
    "Review": "_exam.review",
    "SolverScore": "_exam.solver_score",
    "TaskInfo": "_catalogue.find",
    "Verdict": "_base.verdict",
    "Vetting": "_exam.vet",
    "audit": "_exam.audit",
    "bench": "_bench.bench",
    "calibrate": "_exam.calibrate",
    "cec": "_verify.circuits.check",
    "check": "_verify.check",
    "check_batch": "_verify.batch",
    "check_many": "_verify.check",
    "compare": "_solver.compare",
    "doctor": "_solver.doctor",
    "exam": "_exam.exam",
    "export_harbor": "_adapters.harbor.export",
    "export_lean": "_verify.lean.export",
    "generate": "_solver.generate",
    "grade": "_solver.grade",
    "grade_many": "_solver.grade_many",
    "harbor_reward": "_adapters.harbor.reward",
    "import_data": "_solver.import_data",
    "lean_task": "_verify.lean.statements",
    "load_instance": "_verify.check",
    "recheck": "_exam.recheck",
    "report": "_report.report",
    "rerun": "_solver.rerun",
    "review": "_exam.review",
    "score": "_exam.score",
    "serve": "_server.serve",
    "solver_score": "_exam.solver_score",
    "tasks": "_catalogue.find",
    "verify_proof": "_verify.circuits.verify_proof",
    "vet": "_exam.vet",
}

if not TYPE_CHECKING:
    del TYPE_CHECKING  # Type checkers know it only by this name, which is not ours to export.
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(_import_module(f"{__name__}.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
