"""Each reader gives the same result however its file was saved, or names the cause.

The files of solver tasks have their forms in tests/solver/test_every_task.py.
"""

import gzip
import json
import unicodedata

import pytest

from tcsexam_fast import InputError, cec, check, score, solver_score, tasks
from tcsexam_fast._catalogue.task import BUNDLED
from tcsexam_fast._solver.anchors import read_entries
from tcsexam_fast._verify.answers.task import find_solver_task
from tests.cli import run_command

FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "cr, and a last lf": lambda text: text.replace("\n", "\r").encode() + b"\n",
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 1).encode(),
    "blanks around lines": lambda text: ("\n" + text.replace("\n", " \t\n") + "\n \n").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "mark": lambda text: text.encode("utf-8-sig"),
    "two marks": lambda text: f"\ufeff{text}".encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16, big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "gzip": lambda text: gzip.compress(text.encode("utf-16")),
}
TASK_FILE = 'title = "Zoë"\ntrack = "construction"\nfamily = "ramsey"\n[params]\ns = 3\nt = 3\n'
TABLE = (
    "model,track,item,attempt,adoption_status,score_status,score\n"
    "Zoë,theorem,insertion-sort,1,selected,valid,1\n"
)

each_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)


def saved(path, content, form):
    text = (
        content if isinstance(content, str) else json.dumps(content, indent=1, ensure_ascii=False)
    )
    path.write_bytes(form(text))
    return path


def theorem_score(folder, form, table=TABLE):
    suite = {"suite": "own", "tasks": [{"id": "insertion-sort", "track": "theorem"}]}
    cohort = {
        "suite": "own",
        "solver_reference_id": "r",
        "models": {"Zoë": {"attempts_per_task": 1}},
    }
    result = score(
        suite=saved(folder / "suite.json", suite, form),
        attempts=saved(folder / "attempts.csv", table, form),
        cohort=saved(folder / "cohort.json", cohort, form),
    )
    return {model.model: model.theorem for model in result.models}


@each_form
def test_suites_tables_and_cohorts(tmp_path, form):
    assert theorem_score(tmp_path, form) == {"Zoë": 1}


def test_accents_as_macos_stores_them(tmp_path):
    assert theorem_score(tmp_path, str.encode, unicodedata.normalize("NFD", TABLE)) == {"Zoë": 1}


@each_form
def test_references_anchors_and_records(tmp_path, form):
    entry = {"direction": "min", "kind": "objective", "reference_values": {"é": [1, 3]}}
    floors = {"sigma_floor_relative": 0, "sigma_floor_absolute": 1}
    reference = {"reference_id": "r", **floors, "tasks": {"bpp-bpplib": entry}}
    result = solver_score(
        task="bpp-bpplib",
        records=saved(tmp_path / "records", [{"instance": "é", "status": "ok", "A": 2}], form),
        reference=saved(tmp_path / "reference", reference, form),
    )
    assert result.relative_score == 0.5
    anchors = saved(tmp_path / "anchors", {"B": {"é": 3}, "K": {"é": 1}}, form)
    assert read_entries(find_solver_task("bpp-bpplib"), anchors) == {"é": {"B": 3, "K": 1}}


@each_form
def test_task_files_and_witnesses(tmp_path, form):
    saved(tmp_path / "task.toml", TASK_FILE, form)
    assert tasks(tmp_path).title == "Zoë"
    for pentagon in (
        "Dhc\n",
        "from;to\n0;1\n1;2\n2;3\n3;4\n4;0\n",
        "01001\n10100\n01010\n00101\n10010\n",
        '{"n":\u00a05,\n"edges": [[0, 1], [1, 2], [2, 3], [3, 4], [4, 0]]}\n',
    ):
        assert check(tmp_path, form(pentagon)).value == 5, pentagon


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TASK_FILE.replace("s = ", "s\u00a0= ").encode(), r"line 5, .* in 's\\xa0= 3'"),
        (TASK_FILE.replace("construction", "Construction").encode(), "found 'Construction'"),
        (TASK_FILE.encode("latin-1"), "line 1: not UTF-8"),
    ],
)
def test_a_task_file_that_cannot_be_read_names_the_cause(tmp_path, content, cause):
    (tmp_path / "task.toml").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        tasks(tmp_path)


@each_form
def test_circuits(form):
    aiger = form("aag 3 2 0 1 1\n2\n4\n6\n6 2 4\ni0 a\ni1 b\no0 y\n")
    blif = ".model m\n.inputs a \\\n b\n.outputs y\n.names a b y\n11 1\n.end\n"
    assert cec(aiger, form(blif)).status == "equivalent"
    assert cec(aiger, form(blif.replace("11", "10"))).status == "different"


@pytest.mark.parametrize("form", ["utf-16", "cr"])
def test_a_saved_batch_on_standard_input(tmp_path, form):
    request = {"task": "bpp-bpplib", "instance": "sample.txt", "answer": "valid.txt"}
    with saved(tmp_path / "batch", f"{json.dumps(request)}\n" * 2, FORMS[form]).open() as batch:
        done = run_command("check", "--batch", "-", stdin=batch, cwd=BUNDLED / "bpp-bpplib/samples")
    assert [json.loads(line)["value"] for line in done.stdout.splitlines()] == [3, 3]


def test_cut_off_wide_text_names_its_encoding():
    verdict = check("bpp-bpplib", b"1 9 5", "1 1".encode("utf-16")[:-1])
    assert verdict.status == "invalid" and "starts as UTF-16" in verdict.reason


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_wide_text_without_a_mark_gets_a_message(tmp_path, encoding):
    verdict = check("bpp-bpplib", b"1 9 5", "1 1".encode(encoding))
    assert verdict.status == "invalid" and "as UTF-8" in verdict.reason
    (tmp_path / "task.toml").write_bytes(TASK_FILE.replace("ë", "e").encode(encoding))
    with pytest.raises(InputError, match="save the file as UTF-8"):
        tasks(tmp_path)


def test_binary_files_of_an_own_grader_are_not_taken_for_wide_text(toy):
    toy.write("toy/grader.py", "load = len\ndef check(size, answer): return size + len(answer)")
    numbers = b"A\0B\0"
    assert check(toy.task, numbers, numbers).value == 8
    (toy.instances / "a.in").write_bytes(numbers)
    assert toy.outcome("cat").value == 8
