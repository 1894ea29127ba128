"""The submission is found wherever models put it."""

import pytest

from tcsexam_fast._tracks.replies import data_in, lean_file_in, program_in

CODE = "if True:\n    print(1)\n"
CPP = "int main() {}\n"
LEAN = "def a := 1\n-- END OF FIXED PART\ntheorem b : a = 1 := rfl\n"


@pytest.mark.parametrize(
    "reply",
    [
        CODE,
        f"```python\n{CODE}```",
        f"```\n{CODE}```\n",
        f"Sure.\r\n``` Python3 \r\n{CODE}```\r\n".replace("):\n", "):\r\n"),
        f"~~~py\n{CODE}~~~",
        f"````python\n{CODE}````",
        f'```python title="a.py"\n{CODE}```',
        f"```solver.py\n{CODE}```",
        f"Here it is: ```python\n{CODE}```",
        f"```python\n{CODE.rstrip()}```\nDone.",
        f"```python\n{CODE}``` That is all.\nDone.",
        f"```python\n{CODE}",
        f"```python\n{CODE}```\n```",
        "1. Save this:\n\n    ```python\n    if True:\n        print(1)\n    ```\n",
        f"```python\nprint('a much longer draft')\n```\nBetter:\n```python\n{CODE}```",
        f"```python\n{CODE}```\nThe key step:\n```python\nbest = max(all_the_others)\n```",
        f"```python\n{CODE}```\n```bash\npython -c 'print(2)'\n```\n```\n1\n```",
        f"```python\nx = 1\n```\n```\n{CODE}```",
        f"<think>```python\nprint(0)\n</think>\n```python\n{CODE}```",
        f"Let me see.</think>{CODE}",
        f"<answer>\n{CODE}</answer>",
    ],
)
def test_programs(reply):
    assert program_in(reply, None).text == CODE


@pytest.mark.parametrize("tag", ["cpp", "C++", "c++20", "cpp17", "main.cpp", "cpp:main.cpp"])
def test_the_tag_gives_the_language(tag):
    block = program_in(f"```{tag}\n{CPP}```", None)
    assert (block.text, block.language) == (CPP, "c++")


def test_a_required_language_picks_the_block():
    reply = f"```cpp\n{CPP}```\nA script to test it:\n```python\n{CODE}```"
    assert program_in(reply, "c++").text == CPP


@pytest.mark.parametrize(
    "inner",
    [
        '"""\n```sh\nrun\n```\n"""\n',
        'def f():\n    """\n    ```\n    f()\n    ```\n    """\n',
        "# Use ```this```\n",
    ],
)
def test_fences_within_code_stay(inner):
    assert program_in(f"```python\n{inner}{CODE}```\nDone.", None).text == inner + CODE


@pytest.mark.parametrize(
    "reply",
    [
        "2 1\n",
        "```text\n2 1\n```",
        "It is ```2 1```.",
        "```\n9 9\n```\nNo, rather:\n```\n2 1\n```",
        "```\n2 1\n```\nTo verify:\n```python\nprint(3)\n```",
        "```python\n2 1\n```",
        "```2 1\n```",
        "Not <answer>9</answer> but <answer>2 1\n</answer>.",
    ],
)
def test_answers(reply):
    assert data_in(reply) == ["2 1\n"]


def test_an_answer_may_be_empty_or_have_a_proof():
    assert data_in("None is needed:\n```\n```") == [""]
    assert data_in("```\ndraft\n```\n```\nanswer\n```\n```qrp\nproof\n```", 2) == [
        "answer\n",
        "proof\n",
    ]


def test_lean_files():
    assert lean_file_in(f"```lean4\n{LEAN}```\nIt rests on\n```lean\nrfl\n```") == LEAN
    commented = f"/-!\n```lean\n#eval a\n```\n-/\n{LEAN}"
    assert lean_file_in(commented) == lean_file_in(f"```lean\n{commented}```") == commented


@pytest.mark.parametrize("piece", ["`", "``` ", " ", "```\n", "<answer>", "main ", "a```"])
def test_a_runaway_reply_is_read_in_one_pass(piece):
    assert len(program_in(piece * 30_000, None).text) <= 300_000
