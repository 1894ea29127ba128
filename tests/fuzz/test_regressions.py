"""What fuzzing has found, each with the other faults of its kind."""

import json

import pytest

from tcsexam_fast import InputError, tasks
from tcsexam_fast._json import read_json
from tests.fuzz import server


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
    head = b"GET /v1/tasks HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + b"0" * 5000
    assert server.answer(False, head, b"")
