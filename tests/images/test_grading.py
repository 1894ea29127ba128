"""Solvers in an image, and with mounted folders."""

import gzip
import json
import os

import pytest

from tcsexam_fast import InputError, doctor, grade_many, report
from tcsexam_fast._runs.store import Run
from tests.cli import run_command
from tests.images import kit
from tests.sandbox.kit import protection_for

SECRET = "7654321\n"
JUDGES = {
    "tests/instances/a.in": SECRET,
    "tests/checker.py": SECRET,
    "judge/task.json": '{"task": "toy"}',
    "opt/public-instances-judge/other.in": SECRET,
    "opt/toy/scoring.py": SECRET,
    "opt/toy/bin/helper": "#!/bin/sh\necho 11\n",
    "data/sets/renamed.txt": SECRET,
    "data/answers/a.out": f"the answer is {SECRET}",
    "usr/share/doc/copy": SECRET,
    "usr/share/doc/other": "12\n",
    "srv/marker": "13\n",
    "private/key": f"key {SECRET}",
}


@pytest.fixture(autouse=True)
def namespaces():
    protection_for("namespaces")


@pytest.fixture
def root(toy):
    root = kit.make_root(toy.root / "root", JUDGES)
    (root / "private").chmod(0o700)
    return root


@pytest.fixture
def image(toy, root):
    variables = ("PATH=/bin", "NUMBER=14", "DATA_KEY=15", "HOME=/root")
    files = kit.docker_files([kit.layer_of(root)], ["judge:1"], variables=variables)
    return kit.save(toy.root / "saved/image.tar", files)


def test_a_solver_is_built_and_run_in_the_image_with_its_variables(toy, image):
    toy.anchors()
    toy.write(
        "app/build.sh",
        'echo "#!/bin/sh\necho $((NUMBER + $(cat /srv/marker)))" > solver; chmod +x solver',
    )
    grading = toy.grade(toy.root / "app", image=image)
    assert [record.value for record in grading.records] == [27, 27]
    record = toy.outcome("ls /usr/bin/perl /etc >&2", image=image)
    assert record.stderr.count("No such file") == 2
    assert toy.outcome('test $HOME = /app && echo "$DATA_KEY$NUMBER"', image=image).value == 14


@pytest.mark.parametrize("form", ["image", "root"])
def test_nothing_of_the_judges_shows_and_nothing_can_be_changed(toy, form, request):
    toy.write("hidden/a.in", SECRET)
    toy.rules(build={"promises": ["/opt/toy"]})
    path = request.getfixturevalue(form)
    body = f"""
        for each in /*; do
            case $each in /proc | /sys | /dev | /sandbox | /app) ;;
            *) grep -rl {SECRET.strip()} $each >&2;; esac
        done
        ls /tests /judge 2> /dev/null >&2
        echo 1 2> /dev/null > /srv/marker && echo changed >&2
        echo 1 2> /dev/null > /new && echo changed >&2
        echo $(($(cat) + $(helper) + $(cat /usr/share/doc/other /srv/marker | grep 3)))
    """
    record = toy.outcome(body, image=path)
    assert (record.stderr, record.value) == ("", int(SECRET) + 11 + 13)


def test_a_compressed_instance_is_recognised_in_its_plain_form(toy, root):
    (toy.instances / "a.in").unlink()
    (toy.instances / "a.in.gz").write_bytes(gzip.compress(b"10\n"))
    toy.write("root/srv/a.in", "10\n")
    assert "No such file" in toy.outcome("cat /srv/a.in", image=root).stderr


def test_feedback_on_public_instances_cannot_quote_the_images_hidden_ones(toy, image):
    toy.write("hidden/a.in", SECRET)
    toy.anchors()
    public = toy.write("public/p.in", "5\n").parent
    solver = toy.script("cat /data/sets/renamed.txt /srv/marker >&2; exit 1")
    (grading,) = grade_many(
        toy.task, [solver], instances=toy.instances, feedback_instances=public, image=image
    )
    assert "13" in grading.feedback and SECRET.strip() not in grading.feedback


def test_a_language_that_the_image_lacks_gives_no_score(toy, image):
    for name, tool in (("solver.py", "python3"), ("solver.cpp", "g++")):
        grading = toy.grade(toy.write(name, "1"), image=image)
        assert grading.baseline_score is None
        assert f"the image has no {tool}" in grading.records[0].reason
    toy.rules(build={"needs": ["g++"]})
    toy.write("app/build.sh", "g++ -o solver main.cpp")
    assert toy.grade(toy.root / "app", image=image).records[0].status == "judge_failed"


def test_the_run_records_its_environment_and_resumes_only_in_it(toy, image):
    toy.anchors()
    tools = toy.write("tools/number", "30").parent
    options = {"image": image, "mount": [f"{tools}:/opt/tools"], "out": toy.root / "run"}
    solver = toy.script("cat /opt/tools/number")
    assert toy.grade(solver, **options).records[0].value == 30
    with Run(toy.root / "run", "read") as run:
        setup = run.gradings()[0].setup
    assert (setup.image.name, setup.mounts) == ("judge:1", (f"{tools}:/opt/tools",))
    page = report(toy.root / "run", out=toy.root / "report.html").page.read_text()
    assert setup.image.digest in page and str(toy.root) not in page
    for change in ({"mount": ()}, {"image": None}, {"image": None, "mount": ()}):
        with pytest.raises(InputError, match="the image or the mounted folders"):
            toy.grade(solver, **options | change)


@pytest.mark.parametrize("has_image", [False, True])
@pytest.mark.parametrize(
    "inside", ["", ":/opt/new/deep", ":/usr/share/new/deep", ":/usr/share/doc", ":/lib/new:ro"]
)
def test_a_folder_is_mounted_read_only_and_nothing_around_it_changes(toy, root, has_image, inside):
    toy.write("tools/bin/mounted", "#!/bin/sh\necho 17").chmod(0o755)
    tools = toy.root / "tools"
    place = inside.removesuffix(":ro")[1:] or tools
    body = f"echo 1 > {place}/new; ls /usr/share/doc/ > /dev/null && mounted"
    before = sorted(root.rglob("*"))
    record = toy.outcome(body, image=root if has_image else None, mount=f"{tools}{inside}")
    assert record.value == 17 and "Read-only file system" in record.stderr
    assert sorted(root.rglob("*")) == before and not (tools / "new").exists()
    assert not os.path.exists("/usr/share/new") and not os.path.exists("/lib/new")


def test_this_package_stays_hidden_under_a_mount(toy):
    toy.write("venv/lib/python3.11/site-packages/tcsexam_fast/baseline.py", "1")
    toy.write("venv/lib/python3.11/site-packages/other/number", "18")
    body = "cd /venv/lib/python3.11/site-packages; cat tcsexam_fast/* other/number; true"
    assert toy.outcome(body, mount=f"{toy.root / 'venv'}:/venv").value == 18


@pytest.mark.parametrize(
    ("mount", "message"),
    [
        ("{root}", "could read hidden data"),
        ("{root}/hidden:/opt/x", "could read hidden data"),
        ("{root}/copies:/opt/x", "could read hidden data"),
        ("{root}/cache:/opt/x", "could read the cache"),
        ("{root}/absent", "no folder"),
        ("{root}/toy:relative", "absolute path"),
        ("{root}/toy:/", "absolute path"),
        ("{root}/toy:/opt/../sandbox/in", "absolute path"),
    ],
)
def test_a_wrong_mount_is_refused(toy, mount, message):
    toy.write("copies/deep/other.txt", "20\n")
    (toy.root / "cache").mkdir()
    with pytest.raises(InputError, match=message):
        toy.grade("baseline", mount=[mount.format(root=toy.root)], out=toy.root / "run")
    assert not (toy.root / "run").exists()


def test_without_namespaces_only_a_folder_in_its_own_place_can_be_given(toy, image, monkeypatch):
    tools = toy.write("tools/number", "19").parent
    with pytest.raises(InputError, match="which --no-sandbox does not give"):
        toy.grade("baseline", image=image, no_sandbox=True)
    protection_for("landlock")
    monkeypatch.setenv("TCSEXAM_SANDBOX", "landlock")
    for options in ({"image": image}, {"mount": [f"{tools}:/opt/tools"]}):
        with pytest.raises(InputError, match="needs the sandbox with namespaces"):
            toy.grade("baseline", **options)
    assert toy.outcome(f"cat {tools}/number", mount=[tools]).value == 19


def test_a_task_finds_its_image_by_file_tag_or_the_judges_settings(toy, root):
    def saved(name, number, tags=()):
        layers = [kit.layer_of(root), kit.layer(("srv/marker", b"%d" % number))]
        kit.save(toy.root / "saved" / name, kit.docker_files(layers, tags))
        return toy.outcome("cat /srv/marker", images=toy.root / "saved").value

    with pytest.raises(InputError, match="no image for toy, only tcsexam:solver-ahc058-judge-v9"):
        saved("0.tar", 20, ["tcsexam:solver-ahc058-judge-v9"])
    assert saved("1.tar", 21, ["tcsexam:solver-toy-development"]) == 21
    assert saved("2.tar", 22) == 22
    assert saved("3.tar", 23, ["tcsexam:solver-toy-judge"]) == 23
    with pytest.raises(InputError, match="several images for toy"):
        saved("4.tar", 24, ["tcsexam:solver-toy-judge-v2"])
    assert saved("toy.tar.gz", 25) == 25


def test_doctor_looks_into_the_image(toy, image):
    diagnosis = doctor(image=image)
    assert diagnosis.programs["bash"] and not diagnosis.programs["python3"]
    assert diagnosis.missing_tools["bpp-bpplib"] == ("g++", "python3")
    toy.rules(build={"promises": ["helper", "/opt/toy", "java"]})
    done = run_command(
        "doctor", "--task", toy.task, "--instances", toy.instances, "--image", image, "--json"
    )
    found = {
        each["subject"]: (each["text"], each["outcome"])
        for each in json.loads(done.stdout)["findings"]
    }
    assert found["helper"] == ("/opt/toy/bin/helper", "ok") and found["java"] == (
        "missing",
        "doubtful",
    )
    assert done.returncode == 3 and "the image has no python3" in done.stderr
