"""What `export_harbor` writes, and what it refuses."""

import json
import subprocess
import tomllib

import pytest

from tcsexam_fast import InputError, export_harbor, generate, harbor_reward, tasks
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._tracks.solver.harbor import write_baseline
from tests.harbor import kit
from tests.proof.kit import theorem_task

SMALL = {"count": 2, "size": 30}


def contents(folder):
    return {path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_hidden_data_is_only_the_verifiers_and_the_seed_is_nowhere(tmp_path):
    folder = export_harbor("bpp-bpplib", out=tmp_path / "task", seed="sesame", **SMALL)
    paths = generate("bpp-bpplib", out=tmp_path / "same", seed="sesame", **SMALL)
    hidden = {path.read_bytes() for path in paths}
    assert hidden < contents(folder / "tests")
    assert not hidden & (contents(folder / "environment") | contents(folder / "solution"))
    assert not any(b"sesame" in content for content in contents(folder))


def test_without_a_seed_each_export_has_other_instances(tmp_path):
    first, second = (export_harbor("bpp-bpplib", out=tmp_path / name, **SMALL) for name in "ab")
    assert contents(first / "tests") != contents(second / "tests")
    assert contents(first / "environment") == contents(second / "environment")


def test_a_public_instance_that_is_also_hidden_is_left_out(tmp_path):
    (path,) = generate("bpp-bpplib", out=tmp_path / "set", seed="public", count=1, size=30)
    folder = export_harbor("bpp-bpplib", out=tmp_path / "task", instances=path.parent, size=30)
    assert path.read_bytes() not in contents(folder / "environment")
    listed = json.loads((folder / "environment/public/reference.json").read_text())["instances"]
    assert len(listed) == 5


def test_a_task_of_ones_own_stays_with_the_verifier(toy):
    anchors = toy.write("anchors.json", '{"B": {"a": 20}, "K": {"a": 10}}')
    public = toy.write("public/p.in", "5\n").parent
    rules = (toy.task / "task.toml").read_text()
    toy.write("toy/task.toml", rules.replace('"Toy"', r'"A \"toy\" \\ \n 🙂"'))
    options = {"instances": toy.instances, "anchors": anchors, "public": public}
    folder = export_harbor(toy.task, out=toy.root / "out", **options)
    assert {path.name for path in (folder / "tests/instances").iterdir()} == {
        "a.in",
        "reference.json",
    }
    assert (toy.task / "grader.py").read_bytes() not in contents(folder / "environment")
    configuration = tomllib.loads((folder / "task.toml").read_text())
    assert configuration["task"]["description"] == 'A "toy" \\ \n 🙂'
    assert "share of the gap" in (folder / "instruction.md").read_text()
    app = kit.write(toy.root / "app", {"solver.py": "print(14)"})
    toy.task.rename(toy.root / "moved")
    assert harbor_reward(folder, app, out=toy.root / "logs").reward == 0.6
    with pytest.raises(InputError, match="a is also a hidden one"):
        export_harbor(
            toy.root / "moved", out=toy.root / "new", **options | {"public": toy.instances}
        )


@pytest.mark.parametrize("method", ["build.sh", "make"])
def test_the_starting_folder_is_a_submission(toy, method):
    toy.rules(build={"method": method})
    toy.anchors()
    app = toy.write("app/notes.md", "Ideas").parent
    write_baseline(find_task(toy.task), app)
    assert toy.grade(app, relocate=True).baseline_score == 1


def test_every_task_without_instances_can_be_exported(tmp_path):
    for task in tasks():
        if task.track != "solver":
            folder = export_harbor(task.id, out=tmp_path / task.id)
            (start,) = contents(folder / "environment/app")
            assert start and (folder / "instruction.md").read_text().startswith(task.statement)
            assert not contents(task.folder / "solution") & contents(folder / "environment")


def test_the_agents_image_loses_the_bundled_solutions(tmp_path):
    recipe = (
        export_harbor("collatz", out=tmp_path / "task") / "environment/Dockerfile"
    ).read_text()
    (line,) = (line for line in recipe.splitlines() if line.startswith("RUN find / "))
    files = {
        "tcsexam_fast/_tasks/a/solution/Basic.lean": "proof",
        "tcsexam_fast/_tasks/a/s": "kept",
    }
    image = kit.write(tmp_path / "image", files)
    subprocess.run(line.replace("RUN find /", "find ."), shell=True, cwd=image, check=True)
    assert contents(image) == {b"kept"}


def test_a_library_must_be_in_the_image(tmp_path):
    task = theorem_task(tmp_path / "big", "import Mathlib", ": True")
    with pytest.raises(InputError, match="imports Mathlib"):
        export_harbor(task, out=tmp_path / "out")
    folder = export_harbor(task, out=tmp_path / "out", lean_project="/opt/m", image="mine:1")
    assert (folder / "tests/Dockerfile").read_text().startswith("FROM mine:1\n")
    with pytest.raises(InputError, match="'/opt/m' is no folder"):
        harbor_reward(folder, folder / "environment/app", out=tmp_path / "logs")


@pytest.mark.parametrize(
    ("task", "options", "words"),
    [
        ("ramsey", {}, "defines no reward"),
        ("ramsey-r55", {"count": 0}, "has no instances"),
        ("ramsey-r55", {"time_limit": 1}, "no time limit"),
        ("ramsey-r55", {"image": "a\nRUN b"}, "not the name of an image"),
        ("bpp-bpplib", {"lean_project": "/opt/m"}, "no Lean project"),
        ("bpp-bpplib", {"seed": "public"}, "choose another"),
        ("bpp-bpplib", {"seed": ""}, "the seed is empty"),
        ("bpp-bpplib", {"count": 0}, "positive"),
        ("bpp-bpplib", {"time_limit": -1}, "positive"),
        ("bpp-bpplib", {"instances": "set", "seed": 1}, "do not go with"),
        ("bpp-bpplib", {"anchors": "anchors.json"}, "name that too"),
        ("bpp-bpplib", {"public": "missing", **SMALL}, "cannot list"),
    ],
)
def test_a_refusal_leaves_nothing_behind(tmp_path, task, options, words):
    with pytest.raises(InputError, match=words):
        export_harbor(task, out=tmp_path / "out", **options)
    assert not any(tmp_path.iterdir())


def test_nothing_is_overwritten(tmp_path):
    kit.write(tmp_path, {"notes": "mine"})
    for out, words in ((tmp_path, "not empty"), (tmp_path / "notes", "cannot export")):
        with pytest.raises(InputError, match=words):
            export_harbor("ramsey-r55", out=out)
    assert contents(tmp_path) == {b"mine"}
