"""Folders of instances, their anchors, and the baseline where B is missing."""

import gzip
import json
import os

import pytest

from tcsexam_fast import InputError, generate, grade


def summary(grading):
    return [(r.instance, r.value, r.baseline, r.best_known) for r in grading.records]


def test_anchors_give_b_and_k_and_define_the_set(toy):
    toy.write("toy/baseline.py", "not run (")
    toy.anchors(b={"B": 30, "K": 10, "note": "ignored"})
    grading = toy.grade(toy.script("cat"))
    assert summary(grading) == [("b", 20, 30, 10)]
    assert (
        grading.reward == 0.5
        and "such as a.in, are excluded by reference.json, or not" in grading.warnings[0]
    )


def test_anchors_in_columns_from_another_place(toy):
    anchors = toy.write("anchors.json", '\ufeff{"B": {"a": 15},\r\n"K": {"a": "5", "b": 20}}')
    assert summary(toy.grade(toy.script("cat"), anchors=anchors)) == [
        ("a", 10, 15, 5),
        ("b", 20, 40, 20),
    ]


def test_without_anchors_the_baseline_runs_once(toy):
    toy.write("toy/baseline.py", "import random\nprint(random.randrange(100, 10**12))")
    first = toy.grade(toy.script("cat"))
    assert first.baseline_score > 1 and first.reward is None
    assert summary(toy.grade(toy.script("cat; true"))) == summary(first)
    toy.write("hidden/a.in", "11\n")
    changed = summary(toy.grade(toy.script("cat")))
    assert changed[0][2] != first.records[0].baseline and changed[1] == summary(first)[1]


def test_an_unusable_cache_changes_nothing(toy):
    toy.write("cache/baselines.sqlite", "no database" * 100)
    assert toy.grade(toy.script("cat")).baseline_score == 1.5


def test_success_where_the_baseline_fails_scores_two(toy):
    toy.write("toy/baseline.py", "print(15)")
    grading = toy.grade(toy.script("cat"))
    assert [record.baseline_score for record in grading.records] == [pytest.approx(4 / 3), 2]
    assert "no valid answer on 1 instance(s), such as b" in grading.warnings[0]
    toy.anchors(a={"B": None, "K": 10}, b={"B": None, "K": None})
    assert summary(toy.grade(toy.script("cat")))[0] == ("a", 10, None, 10)


def test_a_baseline_that_does_not_build_gives_no_score(toy):
    toy.write("toy/baseline.py", "not ( code")
    assert toy.grade(toy.script("cat")).baseline_score is None


def test_without_b_there_is_no_score(toy):
    toy.anchors(a={"K": 10}, b={"K": 20})
    toy.rules(build={"needs": ["no-such-compiler"]})
    (toy.task / "baseline.py").unlink()
    toy.write("toy/baseline/build.sh", "")
    grading = toy.grade(toy.script("echo 10"))
    assert all("no-such-compiler" in record.reason for record in grading.records)
    assert [record.baseline_score for record in grading.records] == [None, None]


def test_an_excluded_entry_is_neither_run_nor_scored(toy):
    toy.anchors(a={"B": 20, "K": 10}, gone={"B": 1, "K": 0, "exclude": True})
    assert summary(toy.grade(toy.script("cat"))) == [("a", 10, 20, 10)]


def test_without_k_a_solved_flag_sets_no_mark(toy):
    toy.rules(["K"], scoring={"direction": "max", "kind": "solve", "solved_at_k": "min"})
    toy.anchors(a={"B": 0}, b={"B": 0, "K": None})
    statuses = [record.status for record in toy.grade(toy.script("echo 30")).records]
    assert statuses == ["unsolved", "ok"]


def test_a_folder_whose_name_is_not_utf8(toy):
    toy.anchors()
    toy.write("hidden/b.in", "rubbish")
    toy.instances = toy.instances.rename(toy.root / os.fsdecode(b"caf\xe9"))
    assert [r.status for r in toy.grade(toy.script("cat")).records] == ["ok", "judge_failed"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"run": {"arguments": ["{files[1]}"]}}, "unknown placeholder"),
        ({"run": {"arguments": ["{limit:d}"]}}, "unknown placeholder"),
        ({"run": {"answer": "../{name}"}}, "plain file name"),
        ({"instance": {"files": ["in/{name}"]}}, "plain file name"),
        ({"time": {"passes": [{}, {}]}}, "of its own"),
        ({"time": {"limit_s": 1e300}}, "limit_s"),
        ({"scoring": {"kind": "solve", "solved_at_k": "min"}}, "params"),
    ],
)
def test_rules_that_could_not_be_followed_are_refused(toy, changes, message):
    toy.rules(**changes)
    with pytest.raises(InputError, match=message):
        toy.grade("baseline")


def test_a_broken_instance_is_never_a_zero(toy):
    toy.anchors()
    toy.write("hidden/b.in", "rubbish")
    grading = toy.grade(toy.script("cat"))
    assert [record.status for record in grading.records] == ["ok", "judge_failed"]
    assert "b.in" in grading.records[1].reason
    assert (grading.baseline_score, grading.reward) == (None, None)


def test_solvers_get_compressed_instances_unpacked(toy):
    toy.anchors()
    (toy.instances / "a.in").unlink()
    (toy.instances / "a.in.gz").write_bytes(gzip.compress(b"\xef\xbb\xbf11"))
    assert summary(toy.grade(toy.script("read n; echo $((n + 1))")))[0] == ("a", 12, 20, 10)


def test_other_file_names_serve_when_none_fits(toy):
    for name in ("a", "b"):
        (toy.instances / f"{name}.in").rename(toy.instances / f"{name}.dat")
    toy.write("hidden/README.md", "not an instance")
    assert [row[:2] for row in summary(toy.grade(toy.script("cat")))] == [("a", 10), ("b", 20)]


def test_an_entry_may_name_its_file(toy):
    toy.rules(instance={"reference_fields": ["file"]})
    toy.anchors(other={"B": 40, "file": "b.in"})
    assert summary(toy.grade(toy.script("cat"))) == [("other", 20, 40, None)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"instances": {"a": {"B": 1}\n', "line 2: not JSON at the end of the file"),
        ("// anchors\n{}", "line 1: not JSON at '// anchors'"),
        ("[]", "wanted"),
        ('{"instances": {}}', "at least one"),
        ('{"instances": {"a": 5}}', "wanted an object"),
        ('{"instances": {"a": {"B": "many"}}}', "instance 'a': B is 'many'"),
        ('{"instances": {"a": {"B": 1, "K": NaN}}}', "K is nan"),
        ('{"instances": {"a": {"B": true}}}', "B is True"),
        ('{"instances": {"a": {"B": 1}, "a": {"B": 2}}}', "occurs twice"),
        ('{"instances": {"c": {"B": 1}}}', "c.in is missing"),
        ('{"instances": {"../hidden/a": {"B": 1}}}', "plain file name"),
        pytest.param("[" * 100_000, "reference.json", id="deep"),
    ],
)
def test_a_broken_reference_is_refused(toy, content, message):
    toy.write("hidden/reference.json", content)
    with pytest.raises(InputError, match=message):
        toy.grade("baseline")


def test_an_empty_or_missing_folder_is_refused(toy):
    (toy.root / "empty").mkdir()
    for name, message in (("empty", "holds no instance"), ("absent", "cannot list")):
        with pytest.raises(InputError, match=message):
            grade(toy.task, "baseline", instances=toy.root / name)


@pytest.mark.parametrize("option", ["time_limit", "jobs", "budget"])
@pytest.mark.parametrize("value", [0, -1, float("nan")])
def test_options_must_be_positive(toy, option, value):
    with pytest.raises(InputError, match=option):
        toy.grade("baseline", **{option: value})


def fixed_reference(toy, values, **changes):
    entry = {"direction": "min", "kind": "objective", "reference_values": values} | changes
    floors = {"sigma_floor_relative": 0.02, "sigma_floor_absolute": 1e-9}
    return toy.write(
        "fixed.json", json.dumps({"reference_id": "r", "tasks": {"toy": entry}} | floors)
    )


def test_the_relative_score(toy):
    toy.anchors()
    reference = fixed_reference(toy, {"a": [9, "11"], "b": [1, 1]})
    assert toy.grade(toy.script("echo 10"), reference=reference).relative_score == 0.25


@pytest.mark.parametrize(
    ("values", "changes", "message"),
    [
        ({"c": [1, 2]}, {}, "the set lacks, such as 'c'"),
        ({"a": [1]}, {}, "two or more"),
        ({"a": [1, 2]}, {"direction": "max"}, "direction min"),
        ({"a": [1, None]}, {}, "Expected `float`"),
    ],
)
def test_a_broken_fixed_reference_is_refused(toy, values, changes, message):
    with pytest.raises(InputError, match=message):
        toy.grade("baseline", reference=fixed_reference(toy, values, **changes))


def test_anchors_given_as_the_fixed_reference_are_named(toy):
    with pytest.raises(InputError, match="--anchors"):
        toy.grade("baseline", reference=toy.anchors())


def test_a_longer_set_starts_with_the_shorter_and_hides_its_seed(tmp_path):
    short = generate("bpp-bpplib", count=2, seed="top-secret", size=9, out=tmp_path / "short")
    long = generate("bpp-bpplib", count=3, seed="top-secret", size=9, out=tmp_path / "long")
    contents = [path.read_bytes() for path in long]
    assert [path.read_bytes() for path in short] == contents[:2] and len(set(contents)) == 3
    assert not any(b"top-secret" in path.read_bytes() for path in (tmp_path / "long").iterdir())
    with pytest.raises(InputError, match="not empty"):
        generate("bpp-bpplib", count=1, seed=1, out=tmp_path / "long")
    with pytest.raises(InputError, match="seed is empty"):
        generate("bpp-bpplib", count=1, seed="", out=tmp_path / "other")
    with pytest.raises(InputError, match="from 3 to"):
        generate("bpp-bpplib", count=1, seed=1, size=2, out=tmp_path / "other")


def test_equal_instances_each_get_the_baseline(toy):
    toy.write("hidden/c.in", "10\n")
    assert [each.baseline for each in toy.grade(toy.script("cat")).records] == [20, 40, 20]
