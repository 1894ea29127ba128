"""Single files in the languages of the table, and solvers on another Python."""

import subprocess
import sys

import pytest

from tcsexam_fast import InputError, grade_many
from tcsexam_fast._solver.java import class_names
from tcsexam_fast._tracks.replies import program_in

JAVA = """
/* public class Remark { */
package my.solvers;
import java.util.*;
class Helper { static String text = "} public class Quoted {"; static char brace = '{'; }
public class Echo { public static void main(String[] words) {
    System.out.println(new Scanner(System.in).nextInt() + 1); } }
"""
SOURCES = {
    "c": (
        "gcc",
        "a.c",
        "#include <stdio.h>\n#include <stdlib.h>\n#include <math.h>\n"
        'int main(void) { int *new = malloc(4); scanf("%d", new); '
        'printf("%d", (int)floor(cbrt(*new) * 0) + *new + 1); }',
    ),
    "rust": (
        "rustc",
        "my solver.rs",
        "fn main() { let mut line = String::new(); "
        "std::io::stdin().read_line(&mut line).unwrap(); "
        'let least: i64 = line.trim().parse().unwrap(); println!("{}", least + 1); }',
    ),
    "go": (
        "go",
        "main_test.go",
        'package main\nimport "fmt"\n'
        "func main() { var least int; fmt.Scan(&least); fmt.Println(least + 1) }",
    ),
    "java": ("javac", "solver.java", JAVA),
}


def values(grading):
    return [record.value for record in grading.records]


@pytest.mark.parametrize("language", SOURCES)
def test_a_single_file_is_built_and_its_errors_are_told(toy, need_program, language):
    compiler, name, source = SOURCES[language]
    need_program(compiler)
    toy.anchors()
    grading = toy.grade(toy.write(name, "\ufeff" * (language == "java") + source))
    assert values(grading) == [11, 21], grading
    broken = source.replace("+ 1", "+ undeclared").encode()
    (failed,) = grade_many(toy.task, [broken], language=language, instances=toy.instances)
    assert failed.baseline_score == 0 and "undeclared" in failed.feedback


@pytest.mark.parametrize(
    ("source", "file", "main"),
    [
        (JAVA, "Echo", "my.solvers.Echo"),
        ("class A {} class B { public static void main(String... x) {} }", "B", "B"),
        ("public class A {} class B { static public void main(String x[]) {} }", "A", "B"),
        (
            "public final class A<T> { static class In { static void main(String[] x) {} } }",
            "A",
            "A$In",
        ),
        (
            "class T { static void main(String[] x) {} } public record R() { void main() {} }",
            "R",
            "R",
        ),
        (
            'class A { String s = """\n } " class X {\n"""; Class<?> c = A.class; void main() {} }',
            "A",
            "A",
        ),
        ("void main() { }", "Main", "Main"),
        ("} } class", "Main", "Main"),
    ],
)
def test_java_classes_are_found(source, file, main):
    assert class_names(source) == {"java_class": file, "java_main": main}


def own_table(toy, monkeypatch, text):
    monkeypatch.setenv("TCSEXAM_LANGUAGES", str(toy.write("languages.toml", text)))
    toy.anchors()


def test_a_user_can_add_a_language(toy, monkeypatch):
    own_table(toy, monkeypatch, '[shell]\nsuffixes = [".shell"]\nrun = ["sh", "{file}"]')
    assert values(toy.grade(toy.write("echo.SHELL", "cat"))) == [10, 20]


def test_a_missing_compiler_gives_no_score(toy, monkeypatch):
    own_table(toy, monkeypatch, '[go]\nsuffixes = [".go"]\nbuild = ["no-such-go", "solver.go"]')
    grading = toy.grade(toy.write("a.go", "package main"))
    assert (grading.baseline_score, grading.reward) == (None, None)
    assert "no no-such-go" in grading.records[0].reason


def test_the_table_has_no_say_in_the_baseline(toy, monkeypatch):
    own_table(toy, monkeypatch, '[python]\nsuffixes = [".py"]\nrun = ["cat"]')
    (toy.instances / "reference.json").unlink()
    records = toy.grade(toy.write("a.py", "")).records
    assert [(each.value, each.baseline) for each in records] == [(10, 20), (20, 40)]


def test_a_toolchain_elsewhere_is_shown_but_never_with_hidden_data(toy, monkeypatch):
    toy.write("kit/bin/echoer", "#!/bin/sh\ncat").chmod(0o755)
    table = '[echo]\nsuffixes = [".echo"]\nrun = ["echoer"]\nhome = "echo {}"'
    own_table(toy, monkeypatch, table.format(toy.root / "kit"))
    assert values(toy.grade(toy.write("a.echo", ""))) == [10, 20]
    toy.instances = toy.instances.rename(toy.root / "kit/hidden")
    with pytest.raises(InputError, match="could read the instances"):
        toy.grade(toy.root / "a.echo")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[zig", "languages.toml"),
        ("[zig]\nsuffix = 1", "suffix"),
        ('[z]\nsuffixes = ["z"]', "suffixes"),
    ],
)
def test_a_wrong_table_is_named(toy, monkeypatch, text, words):
    own_table(toy, monkeypatch, text)
    with pytest.raises(InputError, match=words):
        toy.grade(toy.script("cat"))


def test_a_reply_is_in_a_third_language_only_when_that_is_asked_for():
    reply = "```rs\nfn main() {}\n```\n```python\nprint(1)\n```"
    assert program_in(reply, "rust").text == "fn main() {}\n"
    assert program_in(reply, None).language == "python"
    assert program_in("```go\nfunc main() {}\n```", None).language is None


def test_a_solver_runs_on_another_python_and_the_baseline_does_not(toy):
    other = toy.root / "environment"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", other], check=True)
    (next(other.glob("lib/*/site-packages")) / "only_there.py").write_text("STEP = 3")
    toy.write("toy/baseline.py", "import numpy\nprint(2 * int(input()))")
    source = "from only_there import STEP\nprint(int(input()) + STEP)"
    solver, script = toy.write("a.py", source), toy.write("b", f"#!/usr/bin/env python3\n{source}")
    assert toy.grade(solver).records[0].status == "crash"
    for each, python in ((solver, other / "bin/python"), (script, other)):
        records = toy.grade(each, python=python).records
        assert [(r.value, r.baseline) for r in records] == [(13, 20), (23, 40)]
    for wrong in (toy.root, "/bin/true"):
        with pytest.raises(InputError, match="Python"):
            toy.grade(solver, python=wrong)
