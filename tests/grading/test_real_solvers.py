"""Real solvers on real circuits, from the build to the score."""

from tcsexam_fast import grade

# The larger ones are in benchmarks/test_cec.py.
CIRCUITS = ("bar", "cavlc", "ctrl", "i2c", "max", "priority", "router", "sin")


def test_abc_beats_the_baseline_and_every_answer_is_proved(tmp_path, shared_data, need_program):
    (tmp_path / "circuits").mkdir()
    for name in CIRCUITS:
        (tmp_path / f"circuits/{name}.aig").symlink_to(shared_data / f"cec/original/{name}.aig")
    solver = tmp_path / "solver"
    solver.write_text(
        f'#!/bin/sh\nexec {need_program("berkeley-abc")} -c "read $1; dc2; write $2"\n'
    )
    grading = grade("aig-minimize", solver, instances=tmp_path / "circuits")
    assert [(each.instance, each.status) for each in grading.records] == [
        (name, "ok") for name in CIRCUITS
    ]
    assert all(each.value < each.baseline for each in grading.records)
    assert grading.baseline_score > 1
