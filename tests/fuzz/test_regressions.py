"""What fuzzing has found, each with the other faults of its kind."""

import json

import pytest

from tcsexam_fast import InputError, JudgeError, check, tasks
from tcsexam_fast._base.json import read_json
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._verify.lean.checking import load_problem
from tests.proof.kit import file, write_task
from tests.server.kit import need_extra


def scored_task(folder, **changes):
    keys = {"direction": "max", "curve": "cubic", "baseline": 1, "record": 2} | changes
    lines = ['title = "a"', 'track = "construction"', 'family = "capset"', "[scoring]"]
    lines += [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
    (folder / "task.toml").write_text("\n".join(lines))
    return folder


@pytest.mark.parametrize("key", ["baseline", "record", "bound", "record_margin"])
@pytest.mark.parametrize("number", ["0>1", "", "1/0", "1e400", "1e999999999", "nan"])
def test_each_number_of_a_scale_is_checked_when_the_task_is_read(tmp_path, key, number):
    with pytest.raises(InputError, match=f"`{key}` is '{number}', wanted"):
        tasks(scored_task(tmp_path, **{key: number}))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"decimals": 400}, "wanted 0 to 30"),
        ({"decimals": -400}, "wanted 0 to 30"),
        ({"record": "1.00000000000000000001"}, 'need arithmetic = "exact"'),
        ({"baseline": 0, "record": "1e-200"}, "a record that differs"),
    ],
)
def test_a_scale_that_would_give_no_finite_reward_is_refused(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        tasks(scored_task(tmp_path, **changes))


@pytest.mark.parametrize("content", [rb'"\ud800"', rb'{"a": [{"\uDFFF": 1}]}'])
def test_half_a_character_in_json_is_refused(content):
    with pytest.raises(InputError, match="half a character"):
        read_json(content, "file")
    assert read_json(rb'"\ud83d\ude00"', "file") == "\U0001f600"


def test_a_length_may_have_any_number_of_leading_zeros():
    need_extra()
    from tests.fuzz import server

    head = b"GET /v1/tasks HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + b"0" * 5000
    assert server.answer(False, head, b"")


@pytest.mark.parametrize("key", ["baseline_alpha", "standing_alpha"])
@pytest.mark.parametrize("number", ["10/0", "1e999999999", "nan"])
def test_the_anchors_of_a_lean_task_are_checked_when_it_is_read(tmp_path, key, number):
    settings = {"interface_defs": ["alpha"], "baseline_alpha": "1", "standing_alpha": "2"}
    write_task(tmp_path, file(""), settings | {key: number}, "judge.json")
    with pytest.raises(JudgeError, match=f"is '{number}', wanted"):
        load_problem(find_task(tmp_path))


@pytest.mark.parametrize("family", ["x" * 300, "../../README"], ids=["long", "a path"])
def test_an_unknown_family_is_no_path(tmp_path, family):
    lines = ['title = "a"', 'track = "construction"', f'family = "{family}"']
    (tmp_path / "task.toml").write_text("\n".join(lines))
    assert tasks(tmp_path).statement == "# a\n"
    with pytest.raises(InputError, match="family"):
        check(tmp_path, b"0")


def test_a_grader_whose_name_no_file_can_have_is_missing(toy):
    settings = toy.task / "task.toml"
    settings.write_text(settings.read_text().replace("grader.py", "x" * 300 + ".py"))
    assert "is missing" in check(toy.task, b"1", b"1").reason


@pytest.mark.parametrize("line", ["\x1c\x1d", "\x85", "\u2028"])
def test_a_line_that_only_python_takes_for_blank(line):
    verdict = check("girth5", f"p edge 3 2\n{line}\ne 1 2\ne 2 3\n".encode())
    assert (verdict.status, verdict.value) in [("ok", 2), ("invalid", None)]
