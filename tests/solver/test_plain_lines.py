"""The vector kernel that reads plain lines in bulk must change no verdict and no message."""

from random import Random

import pytest
from hypothesis import settings

from tcsexam_fast import check
from tests.solver.kit import damage, generated, text, value_of

# Sizes at which an instance spans several runs of the kernel.
SIZES = {
    "maxcut-mqlib": 200,
    "coloring-dimacs": 120,
    "maxclique-dimacs": 60,
    "vc-pace2019": 500,
    "hs-pace2025": 200,
    "dfvs-pace2022": 400,
    "ce-pace2021": 300,
    "gp-dimacs10": 500,
    "oscm-pace2024": 300,
    "tw-heuristic": 250,
}
INSERTIONS = (
    *(bytes([byte]) for byte in b" \t\r\n\v\0-+_.:/%#0cbe\x80\xb1"),
    *(
        b"\n\n",
        b" -",
        b"- ",
        b" -0",
        b" 0000000",
        b"\nc 1 2\n",
        b"\ne ",
        b"\nb ",
        b"\nb\n",
        b"\nb 1\n",
    ),
    *(b" " * 5000, b"\n" * 5000, b" 1" * 3000),
)


def damage_bytes(random, content):
    start = random.randrange(len(content) + 1)
    if random.random() < 0.5:
        start = content.rfind(random.choice((b"\n", b" ")), 0, start) + 1
    return content[:start] + random.choice(INSERTIONS) + content[start + random.randrange(2) :]


@pytest.mark.parametrize("task", SIZES)
def test_both_kernels_give_the_same_verdict(monkeypatch, task):
    made = generated(task, size=SIZES[task])
    random = Random(task)
    statuses = set()
    for _ in range(3 * settings().max_examples):
        files = [*made.files, *made.answer]
        chosen = random.randrange(len(files))
        change = random.choice((damage, damage_bytes, damage_bytes, damage_bytes))
        files[chosen] = change(random, files[chosen])
        verdicts = []
        for kernel in ("native", "portable"):
            monkeypatch.setenv("TCSEXAM_KERNEL", kernel)
            verdicts.append(check(task, *files))
        assert verdicts[0] == verdicts[1], files
        statuses.add(verdicts[0].status)
    assert statuses == {"ok", "invalid", "judge_failed"}


@pytest.mark.parametrize("most_digits", [2, 7, 8, 9])
def test_numbers_of_every_length_at_every_offset(kernel, most_digits):
    random = Random(most_digits)
    lengths = [random.randint(1, most_digits) for _ in range(5000)]
    weights = [random.choice((-1, 1)) * random.randrange(10**length) for length in lengths]
    lines = [f"{' ' * random.randrange(3)}1 002\t{weight}" for weight in weights]
    instance = text(" / ".join([f"2 {len(lines)}", *lines]))
    assert value_of("maxcut-mqlib", instance, b"0 1") == sum(weights)


def test_vertices_of_eight_digits(kernel):
    instance = text("p td 99999999 3 / 99999999 1 / 2 12345678 / 87654321 99999999")
    assert value_of("vc-pace2019", instance, text("s vc 99999999 2 / 12345678 / 99999999")) == 2
