"""The solver tasks: an instance and an answer, either of which may be damaged."""

import functools

from tcsexam_fast import JudgeError, _native
from tcsexam_fast._base import files
from tcsexam_fast._native import Control, Rejection, Undecided
from tcsexam_fast._verify.answers import checking
from tcsexam_fast._verify.answers.task import find_solver_task
from tests.fuzz.target import BUDGET, Target, accepted, one_in
from tests.solver.kit import generated, text

_SIZES = (1, 6, 9, 16, 70)
_LARGEST_SEED_BYTES = 12_000


def _tsplib(kind, section, more=""):
    return text(f"NAME: a-k2 / DIMENSION: 3 / EDGE_WEIGHT_TYPE: {kind} / {section} / {more}EOF")


def _tsplib_forms(more=""):
    for kind in ("CEIL_2D", "ATT", "GEO"):
        yield _tsplib(kind, "NODE_COORD_SECTION / 1 0 0 / 2 3.5 1e1 / 3 -4 4", more)
    for layout, count in (("FULL_MATRIX", 9), ("UPPER_ROW", 3), ("LOWER_DIAG_COL", 6)):
        yield _tsplib(
            f"EXPLICIT / EDGE_WEIGHT_FORMAT: {layout}", "EDGE_WEIGHT_SECTION" + " 7" * count, more
        )


_DEMANDS = "CAPACITY: 5 / DEMAND_SECTION / 1 0 / 2 3 / 3 2 / DEPOT_SECTION / 1 / -1 / "
_FALSE = text("p cnf 2 2 / a 1 0 / e 2 0 / 1 2 0 / 1 -2 0")
_SYNTHESIS = (
    "(set-logic {}) (define-fun g ((a {sort})) {sort} a) (synth-fun f ((x {sort})) {sort} {})"
)
_SYNTHESIS += " (constraint (= (f {value}) (g {value}))) (check-synth)"


def _synthesis(logic, sort, value, body, grammar=""):
    problem = _SYNTHESIS.format(logic, grammar, sort=sort, value=value)
    return problem.encode(), f"(define-fun f ((x {sort})) {sort} {body})".encode()


_OTHER_FORMS = {
    "tsp-tsplib": [
        (each, text("TYPE: TOUR / DIMENSION: 3 / TOUR_SECTION / 1 / 3 / 2 / -1 / EOF"))
        for each in _tsplib_forms()
    ],
    "cvrp-cvrplib": [(each, text("Route #1: 1 2 / Cost 21")) for each in _tsplib_forms(_DEMANDS)],
    "qap-qaplib": [(text("2 / 0 1 / 1 0 / 0 3 / 3 0"), text("2 6 / 2 1"))],
    "jsplib-jssp": [(text("# remark / instance a / 1 2 / 0 3 1 2"), text("0 3"))],
    "maxsat-mse": [
        (text("c new / h 1 2 0 / 3 -1 0 / 4 -2 0"), text("o 3 / s OPTIMUM FOUND / v 10")),
        (text("p wcnf 2 2 9 / 9 1 2 0 / 3 -1 0"), text("o 0 / s SATISFIABLE / v -1 / v 2 0")),
    ],
    "qbf-qbfeval": [
        (_FALSE, b"s FALSE\n", text("a 1 0 / e 2 0 / 1 0 1 2 0 0 / 2 0 1 -2 0 0 / 3 0 0 2 1 0")),
        (
            _FALSE,
            text("p qrp 2 2 / a 1 0 / e 2 0 / 1 1 2 0 0 / 2 1 -2 0 0 / 3 0 2 1 0 / r UNSAT"),
            b"",
        ),
        (text("p cnf 1 1 / e 1 0 / 1 0"), b"s TRUE\n", text("e 1 0 / 1 1 1 0 0 / 2 1 0 1 0")),
    ],
    "sygus-comp": [
        _synthesis(
            "LIA",
            "Int",
            "(- 3)",
            "(let ((y x)) (+ y 0))",
            "((E Int)) ((E Int (x (Constant Int) (+ E E))))",
        ),
        _synthesis(
            "LIA",
            "Int",
            "5",
            "(ite (and (<= x 7) (not (distinct x 5))) (div (* x 2) 2) (mod (abs x) 3))",
        ),
        _synthesis(
            "LIA",
            "Int",
            "5",
            "(let ((z Int x)) z)",
            "((Start Int (x (Variable Int) (let ((z Int Start)) z))))",
        ),
        _synthesis(
            "BV",
            "(_ BitVec 8)",
            "#x0f",
            "(bvor (bvshl x (_ bv0 8)) (bvlshr (bvudiv (bvneg x) x) #b00001000))",
        ),
        _synthesis(
            "BV",
            "(BitVec 64)",
            "#x" + "f" * 16,
            "(bvand x (bvnot (bvurem (bvashr (bvmul x x) x) (bvsub x x))))",
        ),
        _synthesis(
            "SLIA",
            "String",
            '"a""b"',
            '(str.++ (str.substr x 0 (str.len x)) (str.at x (str.indexof x "c" 0)))',
        ),
        _synthesis(
            "SLIA",
            "String",
            '"12"',
            '(ite (str.prefixof "1" x) (str.from_int (str.to_int x)) (str.replace x "1" ""))',
        ),
        (
            b"(set-logic LIA) (define-sort N () Int) (synth-inv f ((x Int)))"
            b"(declare-primed-var x Int)"
            b"(define-fun pre ((x Int)) Bool (= x 0)) (define-fun post ((x Int)) Bool (>= x 0))"
            b"(define-fun step ((x Int) (x! Int)) Bool (= x! (+ x 1)))"
            b"(inv-constraint f pre step post) (check-synth)",
            b"((define-fun f ((|a b| Int)) Bool (>= |a b| 0))) ; remark",
        ),
    ],
}
"""What the generators never write."""


def seeds(task_id):
    task = find_solver_task(task_id)
    samples = task.folder / "samples"
    instance = checking.instance_sources(
        task, samples / task.instance.files[0].format(name="sample")
    )
    for kind in ("valid*", "invalid*"):
        yield tuple(path.read_bytes() for path in (*instance, *sorted(samples.glob(kind))))
    yield from _OTHER_FORMS.get(task_id, ())
    for index, size in enumerate(_SIZES):
        made = generated(task_id, size=max(size, task.generator.min_size), index=index)
        if index and sum(map(len, made.files + made.answer)) > _LARGEST_SEED_BYTES:
            break
        yield made.files + made.answer


def _loaded(task, files):
    try:
        return checking.load(task, files)
    except JudgeError as error:
        assert str(error).startswith("broken instance"), error
        return None


def grade(task_id, *files):
    task = find_solver_task(task_id)
    instance, answer = files[: len(task.instance.files)], files[len(task.instance.files) :]
    checker = _loaded(task, instance)
    if checker is None:
        return False
    if (rewritten := checker.for_solver()) is not None:
        assert _loaded(task, (rewritten, *instance[1:])), "solvers would get a broken instance"
    return accepted(
        checking.judge(
            task,
            checker,
            lambda: checking.read_answer(task, answer),
            {},
            Control(BUDGET),
            allow_customary=not one_in(4, instance[0]),
        )
    )


def examine_synthesis(problem, answer):
    """Up to the query for cvc5, which is slow and not ours."""
    try:
        instance = _native.load("sygus-comp", [files.read(problem, "instance")])
        result = _native.examine_synthesis(instance, files.read(answer, "answer"), Control(BUDGET))
    except (Rejection, Undecided):
        return False
    return not isinstance(result, tuple) or result[0]


def of_tasks(task_ids):
    return [
        Target(each, functools.partial(seeds, each), functools.partial(grade, each))
        for each in task_ids.split()
    ]


SYNTHESIS = Target("sygus-comp", functools.partial(seeds, "sygus-comp"), examine_synthesis)
