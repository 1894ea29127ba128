import io
import subprocess
from random import Random

import pytest
from hypothesis import settings

from tcsexam_fast import check, load_instance
from tcsexam_fast._verify.answers.task import find_solver_task
from tests.solver.kit import (
    assert_broken,
    assert_invalid,
    generated,
    plain_module,
    plain_value,
    published,
    text,
    value_of,
)

TASK = "qbf-qbfeval"
PLAIN = plain_module(TASK)
STATUS = {True: b"s TRUE\n", False: b"s FALSE\n"}

FALSE = text("p cnf 2 2 / a 1 0 / e 2 0 / 1 2 0 / 1 -2 0")
REFUTATION = text("p qrp 2 2 / a 1 0 / e 2 0 / 1 1 2 0 0 / 2 1 -2 0 0 / 3 0 2 1 0 / r UNSAT")
COMPACT_REFUTATION = text("a 1 0 / e 2 0 / 1 0 1 2 0 0 / 2 0 1 -2 0 0 / 3 0 0 2 1 0")
# 2 must equal 1, which it can only if it is chosen later.
COPY = "p cnf 2 2 / a 1 0 / e 2 0 / 1 -2 0 / -1 2 0"
GUESS = "p cnf 2 2 / e 2 0 / a 1 0 / 1 -2 0 / -1 2 0"

DEPQBF = ("--trace", "--dep-man=simple", "--no-qbce-dynamic")
DEPQBF_MODES = [
    (*learning, *distance)
    for learning in (["--traditional-qcdcl"], ["--no-lazy-qpup"])
    for distance in ([], ["--long-dist-res"])
]


def classic(steps, result):
    return text(f"p qrp 0 0 / {steps} / r {result}")


@pytest.mark.parametrize("proof", [REFUTATION, COMPACT_REFUTATION])
def test_one_file_or_two(proof):
    status = STATUS[False]
    for answer in ((status, proof), proof, status + proof, proof + status):
        assert value_of(TASK, FALSE, answer) == 1
    assert_invalid(TASK, FALSE, (STATUS[True], proof), "TRUE, but the proof is for FALSE")
    assert check(TASK, FALSE, proof + STATUS[True]).status == "invalid"


def test_the_last_status_counts():
    assert value_of(TASK, FALSE, (text("s TRUE / c s TRUE / s false / s cnf 1"), REFUTATION)) == 1
    for output in ("s FALSE / s UNKNOWN", "s cnf 0 2 2", ""):
        assert check(TASK, FALSE, (text(output), REFUTATION)).status == "unsolved"


@pytest.mark.parametrize("answer", [STATUS[False], (STATUS[False], b"")])
def test_a_verdict_needs_a_proof(answer):
    assert_invalid(TASK, FALSE, answer, "no step of the proof is the empty clause")


@pytest.mark.parametrize(
    ("formula", "steps", "result", "reason"),
    [
        (COPY, "1 0 0", "UNSAT", "line 2: step 1: () has no parents and is no clause"),
        (COPY, "1 1 0 0 / 2 0 1 0", "UNSAT", "(1) has no parents and is no clause"),
        ("p cnf 1 1 / a 1 0 / 1 -1 0", "1 1 -1 0 0 / 2 0 1 0", "UNSAT", "both signs"),
        (COPY, "1 1 -2 0 0 / 2 -2 0 1 0 / 3 0 2 0", "UNSAT", "step 2: it drops (1)"),
        (COPY, "1 1 -2 0 0 / 2 0 1 0", "UNSAT", "step 2: it drops (1 -2)"),
        (COPY, "1 1 -2 0 0 / 2 -1 2 0 0 / 3 0 1 2 0", "UNSAT", "quantified before the pivot 2"),
        (COPY, "1 1 -2 0 0 / 2 0 1 1 0", "UNSAT", "no existential variable has opposite signs"),
        (
            "p cnf 2 2 / 1 2 0 / -1 -2 0",
            "1 1 2 0 0 / 2 -1 -2 0 0 / 3 0 1 2 0",
            "UNSAT",
            "two pivots",
        ),
        ("p cnf 2 2 / 1 0 / 2 0", "1 1 0 0 / 2 1 2 0 1 0 / 3 0 2 0", "UNSAT", "2 is not in the"),
        (GUESS, "1 -2 1 0 0 / 2 -2 -1 0 1 0 / 3 0 2 0", "UNSAT", "-1 is not in the resolvent"),
        (GUESS, "1 0 0", "SAT", "the initial cube does not satisfy the clause (1 -2)"),
        (GUESS, "1 2 -2 0 0 / 2 0 1 0", "SAT", "both signs of the variable 2"),
        (GUESS, "1 1 2 0 0 / 2 1 0 1 0 / 3 0 2 0", "SAT", "step 2: it drops (2)"),
        (GUESS, "1 1 2 0 0 / 2 -1 -2 0 0 / 3 0 1 2 0", "SAT", "quantified before the pivot 1"),
        (COPY, "1 0 1 0", "UNSAT", "its parent 1 is no earlier step"),
        (COPY, "1 0 2 0 / 2 0 1 0", "UNSAT", "its parent 2 is no earlier step"),
        (COPY, "1 1 -2 0 0 / 5 0 3 0", "UNSAT", "its parent 3 is no earlier step"),
        (COPY, "1 1 -2 0 0 / 1 0 0", "UNSAT", "ids must rise"),
        (COPY, "1 1 -2 0 0", "UNSAT", "no step of the proof is the empty clause"),
        (COPY, "1 4294967297 2 0 0 / 2 0 1 0", "SAT", "wanted a literal (-4 to 4)"),
        (COPY, "1 3 0 0 / 2 0 1 0", "UNSAT", "wanted a literal (-2 to 2)"),
        (COPY, "1 3 0 0 / 2 0 1 0", "SAT", "nor the gate of the clause (-1 2)"),
        (COPY, "1 -3 -4 0 0 / 2 0 1 0", "SAT", "nor the gate of the clause (1 -2)"),
        (COPY, "1 -3 2 0 0 / 2 0 1 0", "SAT", "nor the gate of the clause (1 -2)"),
        (COPY, "1 -4 2 0 0 / 2 -4 0 1 0 / 3 0 2 0", "SAT", "step 2: it drops (2)"),
        ("p cnf 1 2 / 1 -1 0 / 1 0", "1 2 0 0 / 2 0 1 0", "SAT", "nor the gate of the clause (1)"),
        (COPY, "1 1 2 0 0 / 2 0 1", "SAT", "wanted the end of a step"),
        (COPY, "1 1 2 0 0 / 2 0 1 0 0", "SAT", "wanted the end of the line"),
        (COPY, "1 1 2 0 0 / 2 -1 -2 0 0 / 3 0 1 2 0", "?", "no line `r SAT` or `r UNSAT`"),
    ],
)
def test_each_rule_alone(formula, steps, result, reason):
    assert_invalid(TASK, text(formula), classic(steps, result), reason)


def test_the_prefix_is_the_formulas_and_not_the_traces():
    proof = classic("a 1 0 / e 2 0 / 1 1 2 0 0 / 2 -1 -2 0 0 / 3 0 1 2 0", "SAT")
    assert value_of(TASK, text(COPY), proof) == 1
    assert_invalid(TASK, text(GUESS), proof, "quantified before the pivot")


def test_a_second_result_line_cannot_turn_the_verdict():
    answer = (STATUS[True], REFUTATION + STATUS[True])
    assert_invalid(TASK, FALSE, answer, "the result TRUE contradicts an earlier one")


def test_clauses_and_cubes_do_not_mix():
    proof = text("1 0 1 -2 0 0 / 2 1 1 2 0 0 / 3 0 0 1 2 0")
    assert_invalid(TASK, text(COPY), proof, "step 2: a cube is used among clauses")


def test_a_merged_variable_cannot_pass_an_inner_pivot():
    matrix = "1 2 3 0 / -1 -2 3 0 / 2 -3 0"
    steps = "1 1 2 3 0 0 / 2 -1 -2 3 0 0 / 3 2 -3 0 0 / 4 2 -2 3 0 1 2 0 / 5 0 4 3 0"
    formula = text(f"p cnf 3 3 / e 1 0 / a 2 0 / e 3 0 / {matrix}")
    assert_invalid(TASK, formula, classic(steps, "UNSAT"), "step 5: cannot resolve with step 3")
    formula, steps = formula.replace(b"\n2 -3", b"\n-3"), steps.replace("3 2 -3", "3 -3")
    assert value_of(TASK, formula, classic(steps, "UNSAT")) == 1


def test_free_variables_are_outermost():
    steps = "1 1 2 0 0 / 2 -1 -2 0 0 / 3 0 1 2 0"
    assert_invalid(TASK, text(COPY.replace("e 2 0 / ", "")), classic(steps, "SAT"), "before the")


@pytest.mark.parametrize("bad", [None, 0, 63, 64, 129])
def test_every_initial_cube_is_checked(bad):
    count = 130
    formula = text(f"p cnf {count} 1 / a {' '.join(map(str, range(1, count)))} 0 / e {count} 0")
    cubes = [[-(i + 1), *range(1, i + 1)] for i in range(count - 1)] + [list(range(1, count))]
    steps = [[i + 1, *cube, *[count] * (i != bad), 0, 0] for i, cube in enumerate(cubes)]
    steps.append([count + 1, 0, *range(count, 0, -1), 0])
    proof = classic(" / ".join(" ".join(map(str, step)) for step in steps), "SAT")
    verdict = check(TASK, formula + text(f"{count} 0"), proof)
    assert verdict.ok if bad is None else f"step {bad + 1}: the initial cube" in verdict.reason


def test_work_is_limited_by_the_budget():
    made = generated(TASK)
    assert check(TASK, made.files, made.answer, budget=1e-8).status == "undecided"


def test_formulas_as_people_have_them():
    loose = text("c x / p cnf 9 2 / a 1 0 / c y / e 2 0 / 1 / 2 2 0 2 -2 0 1 -2 0 / % / 0")
    assert value_of(TASK, loose, REFUTATION) == 1


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("p cnf 2 1 / a 1 0 / e 1 0", "line 3: the variable 1 is quantified twice"),
        ("p cnf 2 1 / 1 x 0", "found 'x', wanted a literal"),
        ("p cnf 2 1 / 1 0 / a 1 0", "found 'a', wanted a literal"),
        ("p cnf 2000000000 1 / 2000000000 0", "wanted a literal (-1073741824 to"),
    ],
)
def test_broken_instance(formula, reason):
    assert_broken(TASK, text(formula), reason)


def random_formula(random, num_variables):
    variables = random.sample(range(1, num_variables + 1), num_variables)
    prefix = [(random.choice("aee"), variable) for variable in variables]
    clauses = [
        [variable * random.choice((-1, 1)) for variable in random.choices(variables, k=4)]
        for _ in range(random.randint(num_variables // 2, 3 * num_variables))
    ]
    return prefix, clauses


def qdimacs(prefix, clauses):
    lines = [f"p cnf {len(prefix)} {len(clauses)}", *(f"{kind} {x} 0" for kind, x in prefix)]
    return text(" / ".join(lines + [" ".join(map(str, [*clause, 0])) for clause in clauses]))


def is_true(prefix, clauses):
    if not clauses or not all(clauses):
        return not clauses
    (kind, variable), *inner = prefix
    return (all if kind == "a" else any)(
        is_true(inner, [[x for x in c if x != -literal] for c in clauses if literal not in c])
        for literal in (variable, -variable)
    )


def nearby_formula(random, prefix, clauses):
    """The same matrix under another prefix, or the same prefix with one clause replaced."""
    if random.random() < 0.3:
        return prefix, [*random.sample(clauses, len(clauses))[1:], [random.choice(prefix)[1]]]
    prefix = list(prefix)
    kind, variable = prefix.pop(random.randrange(len(prefix)))
    prefix.insert(random.randint(0, len(prefix)), (random.choice((kind, "a", "e")), variable))
    return prefix, clauses


def assert_only_the_truth_is_proved(random, formula, proof):
    """A right proof passes. Damaged, or with another formula, it passes only if it is right."""
    truth = is_true(*formula)
    assert value_of(TASK, qdimacs(*formula), (STATUS[truth], proof)) == 1
    for _ in range(6):
        other = nearby_formula(random, *formula)
        for case, trace in ((other, proof), (formula, PLAIN.damage(random, proof))):
            answer = (STATUS[truth], trace)
            verdict = check(TASK, qdimacs(*case), answer)
            assert verdict.ok == bool(plain_value(TASK, [qdimacs(*case)], answer)), (case, trace)
            assert not verdict.ok or is_true(*case) == truth, (case, trace)
    return truth


def run_depqbf(program, instance, mode):
    done = subprocess.run(
        [program, *DEPQBF, *mode], input=instance, capture_output=True, timeout=60
    )
    assert done.returncode in (10, 20)
    return done.stdout


@pytest.mark.parametrize("mode", DEPQBF_MODES, ids=" ".join)
def test_traces_of_depqbf(need_program, mode):
    program, random, truths = need_program("depqbf"), Random(str(mode)), set()
    for _ in range(settings().max_examples // 3):
        formula = random_formula(random, random.randint(4, 12))
        if not any(map(PLAIN.is_consistent, formula[1])):
            continue  # Given only tautologies, DepQBF cites a step that it never wrote.
        proof = run_depqbf(program, qdimacs(*formula), mode)
        truths.add(assert_only_the_truth_is_proved(random, formula, proof))
    assert truths == {True, False}


def compact_traces(random):
    """Random formulas, each with the baseline's proof."""
    baseline = find_solver_task(TASK).script("baseline.py")
    for _ in range(settings().max_examples):
        formula = random_formula(random, random.randint(3, 10))
        search = baseline.Search(*baseline.read_formula(io.StringIO(qdimacs(*formula).decode())))
        proof = io.StringIO()
        baseline.write_step(search.solve(list(search.clauses)), {}, proof)
        yield formula, proof.getvalue().encode()


def test_compact_traces_of_the_baseline():
    random = Random(0)
    truths = {assert_only_the_truth_is_proved(random, *case) for case in compact_traces(random)}
    assert truths == {True, False}


def through_gates(prefix, clauses, proof):
    """Derives each initial cube from the cubes that define the gates, as Qute can."""
    gates = {g: c for g, c in enumerate(clauses, len(prefix) + 1) if PLAIN.is_consistent(c)}
    definitions = [(gate, literal) for gate, clause in gates.items() for literal in set(clause)]
    id_of = {pair: id_ for id_, pair in enumerate(definitions, 2)}
    rows = [[1, 1, *gates, 0, 0]]
    rows += [[id_, 1, literal, -gate, 0, 0] for (gate, literal), id_ in id_of.items()]
    offset = len(rows)
    for line in proof.splitlines():
        id_, _, *numbers = map(int, line.split())
        literals = numbers[: numbers.index(0)]
        parents = [parent + offset for parent in numbers[len(literals) + 1 : -1]]
        if not parents:
            pairs = [pair for pair in definitions if pair[1] in literals]
            chosen = dict(pairs)
            assert chosen.keys() == gates.keys()
            parents = [1, *map(id_of.get, chosen.items())]
            if set(chosen.values()) != set(literals):
                return None
        rows.append([id_ + offset, 1, *literals, 0, *parents, 0])
    return text(" / ".join(" ".join(map(str, row)) for row in rows))


def test_cubes_may_rest_on_gates():
    random, num_proofs = Random(1), 0
    for formula, proof in compact_traces(random):
        if is_true(*formula) and (rewritten := through_gates(*formula, proof)):
            assert assert_only_the_truth_is_proved(random, formula, rewritten)
            num_proofs += 1
    assert num_proofs > 0


@pytest.mark.parametrize(("declared", "first"), [(2, 3), (9, 10), (0, 3), (10**12, 3)])
def test_gates_follow_a_credible_header(declared, first):
    second = first + 1
    steps = (
        f"1 {first} {second} 0 0 / 2 1 -{first} 0 0 / 3 -2 -{first} 0 0 / 4 -1 -{second} 0 0 / "
        f"5 2 -{second} 0 0 / 6 1 0 1 2 5 0 / 7 -1 0 1 3 4 0 / 8 0 6 7 0"
    )
    header = f"p cnf {declared} 2"
    assert value_of(TASK, text(COPY.replace("p cnf 2 2", header)), classic(steps, "SAT")) == 1
    assert_invalid(TASK, text(GUESS.replace("p cnf 2 2", header)), classic(steps, "SAT"), "drops")


def spread(lines, renumber):
    """Renumbers the literals of a formula, or of a compact trace's steps."""
    rows = []
    for line in lines.decode().splitlines():
        words = line.split()
        if words[0] != "p":
            first = 1 if words[0] in "ae" else 2 * (words.count("0") > 1)
            for place in range(first, words.index("0", first)):
                number = int(words[place])
                words[place] = str(renumber(abs(number)) * (-1 if number < 0 else 1))
        rows.append(" ".join(words))
    return text(" / ".join(rows))


def test_large_variable_numbers_change_no_verdict():
    random, outcomes = Random(2), set()
    for formula, proof in compact_traces(random):
        last = len(formula[0])
        numbers = [random.choice((x, 10**6 * (last - x) + 70_000)) for x in range(last)] + [10**9]

        def renumber(variable, numbers=numbers, last=last):
            return numbers[variable] if variable < last else 10**9 + variable - last

        gated = is_true(*formula) and through_gates(*formula, proof)
        forged = forge(random, *formula, random.random() < 0.5)[:3]
        for trace in filter(None, [proof, gated, *forged]):
            near = check(TASK, qdimacs(*formula), trace)
            far = check(TASK, spread(qdimacs(*formula), renumber), spread(trace, renumber))
            assert far.status == near.status, (far, near)
            outcomes.add((trace is gated, far.status))
    assert outcomes == {(True, "ok"), (False, "ok"), (False, "invalid")}


def test_large_variable_numbers_in_messages_and_gaps():
    formula = text("p cnf 0 1 / e 900000 0 / a 800000 0 / 900000 -800000 0")
    assert value_of(TASK, formula, classic("1 900000 700000 0 0 / 2 0 1 0", "SAT")) == 1
    for steps, result, reason in [
        ("1 700000 0 0 / 2 0 1 0", "SAT", "not satisfy the clause (900000 -800000)"),
        ("1 900001 -900001 0 0 / 2 0 1 0", "SAT", "both signs of the variable 900001"),
        ("1 900000 -800000 700000 0 0 / 2 0 1 0", "UNSAT", "700000 is not in the formula"),
    ]:
        assert reason in check(TASK, formula, classic(steps, result)).reason


def forge(random, prefix, clauses, claim):
    """A proof of `claim` that resolves at random, and now and then breaks one rule to get on."""
    level = {sign * x: place for place, (_, x) in enumerate(prefix) for sign in (-1, 1)}
    primary = {sign * x for kind, x in prefix if (kind == "a") == claim for sign in (-1, 1)}
    axioms = [[random.choice(c) for c in clauses] for _ in range(20)] if claim else clauses
    steps = [(set(axiom), []) for axiom in axioms]
    for _ in range(40):
        chain = random.choices(range(len(steps)), k=random.choice((1, 2, 2, 3)))
        result = set(steps[chain[0]][0])
        for parent in chain[1:]:
            clashes = {x for x in steps[parent][0] if -x in result and x in primary}
            result = (result | steps[parent][0]) - clashes - {-x for x in clashes}
        reach = max((level[x] for x in result & primary), default=-1) - (random.random() < 0.2) * 2
        steps.append(({x for x in result if x in primary or level[x] < reach}, chain))
    rows = [
        [index + 1, int(claim), *literals, 0, *(parent + 1 for parent in parents), 0]
        for index, (literals, parents) in enumerate(steps)
    ]
    lines = [text(" ".join(map(str, row))) for row in rows]
    return [b"".join(lines[: index + 1]) for index, step in enumerate(steps) if not step[0]]


def test_forged_proofs_never_prove_a_false_claim():
    random, outcomes = Random(0), set()
    for _ in range(2 * settings().max_examples):
        prefix, clauses = random_formula(random, random.randint(2, 4))
        clauses = [clause[: random.randint(2, 3)] for clause in clauses[:4]]
        instance, claim = qdimacs(prefix, clauses), random.random() < 0.5
        for proof in forge(random, prefix, clauses, claim)[:8]:
            accepted = check(TASK, instance, proof).ok
            assert accepted == bool(plain_value(TASK, [instance], (STATUS[claim], proof)))
            assert not accepted or is_true(prefix, clauses) == claim, (instance, proof)
            outcomes.add((claim, accepted))
    assert len(outcomes) == 4


def test_public_instances(shared_data, need_program):
    # DepQBF writes over 100 MB for each of these without an end, so they are only loaded.
    too_hard = ("adder2", "BLOCKS4iii", "arbiter-06")
    folder, rows = published(shared_data, TASK)
    for row in rows:
        path, truth = folder / row["instance"], row["published_value"] == "true"
        instance = load_instance(TASK, path)
        if not path.name.startswith(too_hard):
            proof = run_depqbf(need_program("depqbf"), path.read_bytes(), DEPQBF_MODES[0])
            assert value_of(TASK, instance, (STATUS[truth], proof)) == 1
            turned = proof[: proof.rindex(b"r ")] + (b"r UNSAT" if truth else b"r SAT")
            assert check(TASK, instance, turned).status == "invalid"
