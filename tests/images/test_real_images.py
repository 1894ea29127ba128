"""A real Debian with MiniZinc and a JDK, packed by umoci and converted by skopeo."""

import os
import subprocess
from pathlib import Path

import pytest

from tcsexam_fast import generate, grade
from tests.harbor.kit import write
from tests.sandbox.kit import protection_for

MODEL = """
int: m; int: n;
array[1..m, 1..n] of int: Intensity;
int: T = max(Intensity);
function var int: rise(array[int] of var int: row) =
    row[1] + sum(j in 2..n)(max(row[j] - row[j - 1], 0));
array[1..T] of var 0..sum(Intensity): N;
array[1..m, 1..n, 1..T] of var 0..T: Q;
constraint forall(i in 1..m, j in 1..n)(sum(b in 1..T)(b * Q[i, j, b]) = Intensity[i, j]);
constraint forall(i in 1..m, b in 1..T)(rise([Q[i, j, b] | j in 1..n]) <= N[b]);
constraint sum(b in 1..T)(b * N[b]) <= max(i in 1..m)(rise([Intensity[i, j] | j in 1..n]));
solve minimize sum(N);
output ["N = \\(N);\\nQ = array3d(1..\\(m), 1..\\(n), 1..\\(T), \\(Q));\\n"];
"""
ONE_BIN_EACH = """
public class Main {
    public static void main(String[] arguments) {
        int count = new java.util.Scanner(System.in).nextInt();
        System.out.println(count);
        for (int bin = 1; bin <= count; bin++) System.out.println(bin);
    }
}
"""
SAMPLES = Path(__file__).parents[2] / "tasks"


def wrapper(command):
    return f"printf '#!/bin/sh\\nexec {command}\\n' > solver; chmod +x solver\n"


def test_minizinc_and_java_solvers(tmp_path, need_program, monkeypatch):
    """One test, since packing takes most of its time."""
    protection_for("namespaces")
    if not (debian := os.environ.get("TCSEXAM_TEST_ROOT")):
        pytest.skip("needs TCSEXAM_TEST_ROOT, a Debian root with MiniZinc and a JDK")
    monkeypatch.setenv("TCSEXAM_CACHE", str(tmp_path / "cache"))
    umoci, layout, saved = need_program("umoci"), tmp_path / "oci", tmp_path / "saved.tar"
    for command in (
        [umoci, "init", "--layout", layout],
        [umoci, "new", "--image", layout],
        [umoci, "insert", "--image", layout, debian, "/"],
        [umoci, "insert", "--image", layout, "--whiteout", "/usr/bin/perl"],
        [umoci, "config", "--image", layout, "--config.env", "SOLVER=gecode"],
        [need_program("skopeo"), "copy", f"oci:{layout}:latest", f"docker-archive:{saved}:real:1"],
    ):
        subprocess.run(command, check=True, capture_output=True)

    minizinc = "test ! -e /usr/bin/perl &&" + wrapper("minizinc --solver $SOLVER /app/model.mzn $1")
    write(tmp_path, {"mzn/model.mzn": MODEL, "mzn/build.sh": minizinc})
    write(
        tmp_path,
        {"doses/a.dzn": (SAMPLES / "radiation-mznchallenge/samples/sample.dzn").read_text()},
    )
    for image in (saved, layout):
        grading = grade(
            "radiation-mznchallenge", tmp_path / "mzn", instances=tmp_path / "doses", image=image
        )
        assert [(each.status, each.value) for each in grading.records] == [("ok", 2)], grading

    write(tmp_path, {"java/Main.java": ONE_BIN_EACH})
    write(tmp_path, {"java/build.sh": "javac Main.java &&" + wrapper("java -cp /app Main")})
    generate("bpp-bpplib", count=1, seed=1, size=30, out=tmp_path / "bins")
    (record,) = grade(
        "bpp-bpplib", tmp_path / "java", instances=tmp_path / "bins", image=debian
    ).records
    assert (record.status, record.value) == ("ok", 30), record
