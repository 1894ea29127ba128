import os
import signal
import threading
from random import Random

import pytest
from hypothesis import settings

from tcsexam_fast import Cancellation, Cancelled, _native, check, load_instance
from tcsexam_fast._host import workers
from tcsexam_fast._verify.answers.graders import sygus_comp
from tests.solver.kit import assert_broken, assert_invalid, published, value_of

TASK = "sygus-comp"


def problem(*commands, logic="LIA"):
    return "\n".join([f"(set-logic {logic})", *commands, "(check-synth)"]).encode()


def successor(grammar=""):
    variable, constraint = "(declare-var u Int)", "(constraint (= (f u 0) (+ u 1)))"
    return problem(f"(synth-fun f ((x Int) (y Int)) Int {grammar})", variable, constraint)


def define(body, parameters="((x Int) (y Int))", sort="Int"):
    return f"(define-fun f {parameters} {sort} {body})".encode()


FREE = successor()
SUMS = successor("((E Int)) ((E Int (x y 0 1 (+ E E))))")
# 33 is a sum of three cubes, but only of numbers with 16 digits.
HARD = problem(
    "(synth-fun f () Int) (declare-var a Int) (declare-var b Int) (declare-var c Int)",
    "(constraint (distinct (+ (* a a a) (* b b b) (* c c c)) f))",
    logic="NIA",
)


@pytest.mark.parametrize(
    "answer",
    [
        define("(+ x 1)"),
        b"(\n" + define("(+ y (+ x 1))") + b" ; remark\n)",
        b"(+ x 01)",
        define("(+ y 1)", "((y Int) (x Int))"),
        define("(+ |a b| 1)", "((|a b| Int) (E Int))"),
        define("(let ((x y) (y x)) (+ y 1))"),
        define("(+ (let ((x 1)) x) x)"),
        b"(define-fun u ((n Int)) Int (- n))" + define("(+ x 1)"),
    ],
)
def test_valid_answers(answer):
    assert value_of(TASK, SUMS, answer) == value_of(TASK, FREE, answer) == 1


@pytest.mark.parametrize("answer", [b"", b"; remark\n", b"fail\n", b"UNKNOWN", b"infeasible"])
def test_giving_up(answer):
    assert check(TASK, SUMS, answer).status == "unsolved"


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (define("(+ x y)"), "constraint 1 is false for u = "),
        (define("true", sort="Bool"), "'f' returns 'Bool', wanted Int"),
        (define("(+ x 1)", "((x Int))"), "'f' has 1 parameters, wanted 2"),
        (define("(+ x 1)", "((x Int) (y Bool))"), "parameter 2 of 'f' is 'Bool', wanted Int"),
        (define("(+ x 1)", "((x Int) (x Int))"), "two parameters are named 'x'"),
        (define("(+ x 1)") * 2, "'f' is defined twice"),
        (b"(define-fun g () Int 1)", "there is no definition of 'f'"),
        (b"unsat\n" + define("(+ x 1)"), "line 1: found 'unsat', wanted (define-fun"),
        (define("(+ x 1)")[:-1], "a '(' is never closed"),
        (define("(+ u 1)"), "Symbol 'u' not declared"),
        (define("(+ |%v u| 1)"), "is reserved"),
        (define("(f x y)"), "Symbol 'f' not declared"),
        (define("(ite true (+ x 1) false)"), "cvc5 refuses the definitions"),
        (define("(let ((dead (+ true 1))) (+ x 1))"), "cvc5 refuses the definitions"),
        (define("(+ (* x x) 1)"), "non-linear"),
        (define("(let ((a 1) (a 2)) (+ x a))"), "'a' is bound twice"),
        (define("(let ((a x) (b a)) (+ b 1))"), "Symbol 'a' not declared"),
        (define("(let ((+ x)) (+ x 1))"), "'+' is a variable here"),
        (define("(ite (exists ((z Int)) true) (+ x 1) 0)"), "only `let` may bind"),
    ],
)
def test_each_rule_alone(answer, reason):
    assert_invalid(TASK, FREE, answer, reason)


@pytest.mark.parametrize(
    "answer",
    [
        define("0") + b"(assert false)",
        define("0) (assert false) (define-fun g () Int 0"),
        define("(! 0 :named g)"),
        define('(str.len "\\") ) (assert false) (echo "")'),
        define("|x\\|) (assert false) (echo |"),
        define("0", sort="Int 0) (assert false) (define-fun g () Int"),
        define("(_ x) (assert false) (_ x)"),
        define("0\0"),
        b"(define-fun = ((a Int) (b Int)) Bool true)" + define("0"),
        b"(define-fun u () Int (- 1))" + define("0"),
    ],
)
def test_an_answer_cannot_change_the_query(answer):
    assert check(TASK, FREE, answer).status == "invalid"


@pytest.mark.parametrize(
    ("productions", "derived", "underived"),
    [
        ("x 1 (+ E E)", "(+ x (+ 1 1))", "(+ x 1 1)"),
        ("x (+ E 1)", "(+ x 1)", "(+ 1 x)"),
        ("x 1 (+ E E)", "(let ((y x)) (+ y 1))", "(let ((x y) (y x)) (+ x 1))"),
        ("x 1 (+ E E)", "(let ((x y) (y x)) (+ y 1))", "(let ((z x) (x y)) (let ((z x)) z))"),
        ("-3 (- 4)", "(- 3)", "3"),
        ("-3 (- 4)", "-4", "(- (- 4))"),
        ("(+ x (Constant Int))", "(+ x (- 7))", "(+ x y)"),
        ("(Constant Int)", "7", "7.0"),
        ("(Variable Int)", "y", "b"),
        ("(ite (InputVariable Bool) 0 (Constant Int))", "(ite b 0 1)", "(ite x 0 1)"),
        ("(ite (Constant Bool) 0 0)", "(ite true 0 0)", "(let ((true b)) (ite true 0 0))"),
        ("(to_int 0.1)", "(to_int 0.100)", "(to_int 0.10000000000000000001)"),
        ("(bv2nat #x0A)", "(bv2nat #b00001010)", "(bv2nat #xA)"),
        ("(bv2nat (Constant (BitVec 8)))", "(bv2nat (_ bv1 8))", "(bv2nat #x1)"),
        ("((_ iand 2) x x)", "((_ iand 2) x x)", "((_ iand 3) x x)"),
        ('(str.len "a""b\\")', '(str.len "a""b\\")', '(str.len "a" "b\\")'),
        ("(twice E) x", "(twice x)", "(+ x x)"),
        ("one", "one", "(let ((one x)) one)"),
        ("E Other 1", "2", "3"),
        ("1 (let ((z Int E)) (+ z z))", "1", "(+ 1 1)"),
    ],
)
def test_grammars(productions, derived, underived):
    macros = "(define-fun one () Int 1) (define-fun twice ((n Int)) Int (+ n n))"
    grammar = f"((E Int ({productions})) (Other Int (E 2)))"
    target = f"(synth-fun f ((x Int) (y Int) (b Bool)) Int {grammar})"
    instance = load_instance(TASK, problem(macros, target, logic="ALL"))
    assert value_of(TASK, instance, derived.encode()) == 1
    assert_invalid(
        TASK, instance, underived.encode(), "wanted a term that the grammar of f derives"
    )


def test_names_cannot_smuggle_a_term_past_the_grammar():
    instance = problem(
        "(define-fun one () Int 1) (synth-fun f ((x Int)) Int ((E Int (one (abs x)))))",
        "(declare-var u Int) (constraint (= (f u) u))",
    )
    assert_invalid(TASK, instance, define("one", "((one Int))"), "the grammar")
    helper = b"(define-fun abs ((n Int)) Int n)"
    assert_invalid(TASK, instance, helper + define("(abs x)", "((x Int))"), "the grammar")
    assert_invalid(TASK, instance, b"(define-fun one () Int 2)", "a function of the instance")


def test_names_that_differ_only_by_bars_stay_apart():
    parameters = "((par Int) (|par| Int))"
    assert value_of(TASK, SUMS, define("(+ par 1)", parameters)) == 1
    assert_invalid(TASK, SUMS, define("(+ |par| 1)", parameters), "constraint 1 is false")


def test_depth_and_sharing_cost_no_more_than_their_text():
    depth = 50_000
    examples = problem(
        "(synth-fun f ((x Int)) Int ((E Int (x 0 F (+ E E) (+ F F))) (F Int (E (+ E F)))))",
        "(constraint (= (f 0) 0))",
    )
    assert value_of(TASK, examples, b"(+ 0 " * depth + b"x" + b")" * depth) == 1
    assert value_of(TASK, examples, b"(let ((x (+ x x))) " * depth + b"x" + b")" * depth) == 1
    assert_invalid(TASK, examples, b"(+ 0 " * depth + b"1" + b")" * depth, "found '1', wanted a")
    assert_invalid(TASK, examples, b"(" * depth + b")" * depth, "wanted a function")
    assert value_of(TASK, SUMS, b"(+ 0 " * 3000 + b"(+ x 1)" + b")" * 3000) == 1


def test_macros_may_call_a_target_but_the_answer_may_not_call_them():
    instance = problem(
        "(synth-fun f ((x Int)) Int) (declare-var mod Int) (define-fun peek () Int mod)",
        "(define-fun good ((n Int)) Bool (= (f 0) n)) (constraint (=> (= mod 3) (good peek)))",
    )
    assert value_of(TASK, instance, b"3") == 1
    assert_invalid(TASK, instance, b"peek", "Symbol 'peek' not declared")


def test_several_targets():
    instance = problem(
        "(define-sort Byte () (_ BitVec 8)) (synth-fun f ((x Byte)) Byte) (synth-fun g () Byte)",
        "(declare-var v Byte) (constraint (let ((w Byte (f v))) (= w (bvadd v g))))",
        logic="BV",
    )
    g = b"(define-fun g () (BitVec 8) #x03)"
    f = define("(bvadd g x)", "((x (_ BitVec 8)))", "Byte")
    assert value_of(TASK, instance, g + f) == 1
    assert_invalid(TASK, instance, g, "there is no definition of 'f'")


COUNTER = (
    "(synth-inv f ((i Int))) (define-fun pre ((i Int)) Bool (= i 0))",
    "(define-fun step ((i Int) (i! Int)) Bool (and (< i 9) (= i! (+ i 1))))",
    "(define-fun post ((i Int)) Bool (<= i 10)) (inv-constraint f pre step post)",
)


@pytest.mark.parametrize(
    ("extra", "body", "reason"),
    [
        ("", "(= i 9)", "pre => f is false for i = 0"),
        ("", "(<= i 8)", "f and step => f! is false for i = 8, i! = 9"),
        ("", "(<= i 11)", "f => post is false for i = 11"),
        ("(declare-primed-var i Int) (constraint (not (f 10)))", "(<= i 10)", "constraint 1"),
        ("(inv-constraint f pre step pre)", "(<= i 10)", "f => pre is false"),
    ],
)
def test_each_condition_on_an_invariant(extra, body, reason):
    assert value_of(TASK, problem(*COUNTER), b"(<= i 10)") == 1
    assert_invalid(TASK, problem(extra, *COUNTER), body.encode(), reason)


@pytest.mark.parametrize(
    ("commands", "reason"),
    [
        ("(constraint true)", "there is no synth-fun"),
        ("(synth-fun f () Int) (assert true)", "line 2: found 'assert', wanted a command"),
        ("(synth-fun f () Int) (synth-fun f () Int)", "'f' is declared twice"),
        ("(synth-fun f () Int ((E Int)))", "wanted (nonterminal sort productions)"),
    ],
)
def test_broken_instance(commands, reason):
    assert_broken(TASK, problem(commands), reason)


@pytest.mark.parametrize("constraint", ["(= f missing)", "(+ f 1)"])
def test_an_instance_that_cvc5_refuses_is_no_fault_of_the_answer(constraint):
    instance = problem(f"(synth-fun f () Int) (declare-var u Int) (constraint {constraint})")
    verdict = check(TASK, instance, b"1")
    assert verdict.status == "judge_failed" and "even without an answer" in verdict.reason


@pytest.mark.parametrize(
    "commands",
    [
        "(constraint (> (* u u) f))",
        "(constraint (forall ((w Int)) (=> (>= w 0) (> w f))))",
        "(declare-fun g (Int) Int) (constraint (=> (>= (g u) 0) (> (g u) f)))",
    ],
)
def test_an_instance_may_overstep_its_logic(commands):
    instance = problem("(synth-fun f () Int) (declare-var u Int)", commands)
    assert value_of(TASK, instance, b"-1") == 1
    assert_invalid(TASK, instance, b"0", " is false")


def test_giving_up_is_undecided():
    verdict = check(TASK, HARD, b"33", budget=1e-5)
    assert verdict.status == "undecided" and "cvc5 answers unknown" in verdict.reason


def test_running_out_of_memory_is_undecided(monkeypatch):
    monkeypatch.setattr(sygus_comp, "MEMORY_MB", 300)
    instance = problem("(synth-fun f () Bool) (constraint f)", logic="BV")
    huge = b"(= (bvnot (_ bv0 4000000000)) (_ bv1 4000000000))"
    assert check(TASK, instance, huge).status == "undecided"
    assert value_of(TASK, instance, b"(bvult #x0 #x1)") == 1


def warm_worker():
    value_of(TASK, FREE, b"(+ x 1)")
    return next(iter(workers._idle)).process


def test_cancelling_kills_the_worker():
    process, cancel = warm_worker(), Cancellation()
    threading.Timer(0.05, cancel.cancel).start()
    with pytest.raises(Cancelled):
        check(TASK, HARD, b"33", cancel=cancel)
    assert process.returncode == -signal.SIGKILL


def test_a_worker_that_died_while_idle_is_replaced():
    process = warm_worker()
    assert warm_worker() is process
    process.kill()
    process.wait()
    assert warm_worker() is not process


def test_a_busy_worker_dies_with_its_parent():
    process = warm_worker()
    worker = next(iter(workers._idle))
    threading.Timer(0.05, worker._lifeline.close).start()
    assert check(TASK, HARD, b"33").status == "undecided"
    assert process.returncode == -signal.SIGKILL


def test_a_fork_gets_workers_of_its_own():
    process = warm_worker()
    if (child := os.fork()) == 0:
        status = 1
        try:
            status = int(warm_worker().pid == process.pid)
            workers.end_idle_workers()
        finally:
            os._exit(status)
    assert os.waitpid(child, 0)[1] == 0
    assert warm_worker() is process


def test_without_cvc5_the_judge_fails_and_says_what_to_do(tmp_path, monkeypatch):
    (tmp_path / "cvc5.py").write_text("raise ModuleNotFoundError('cvc5')")
    monkeypatch.syspath_prepend(tmp_path)
    workers.end_idle_workers()
    verdict = check(TASK, FREE, b"(+ x 1)")
    assert verdict.status == "judge_failed" and 'pip install ".[sygus]"' in verdict.reason


def test_without_cvc5_no_answer_chooses_between_a_zero_and_no_score(monkeypatch):
    examples = problem("(synth-fun f () Int) (constraint (= f 1))")
    assert value_of(TASK, examples, b"1") == 1
    monkeypatch.setattr(
        "tcsexam_fast._verify.answers.graders.sygus_comp.find_spec", lambda name: None
    )
    assert {check(TASK, examples, answer).status for answer in (b"1", b"2")} == {"judge_failed"}


SHAPES = {
    "B": "true|false|(not B)|(and B B)|(or B B)|(xor B B)|(=> B B)|(ite B B B)|(= B B)",
    "V": "(bvnot V)|(bvneg V)|(bvand V V)|(bvor V V)|(bvxor V V)|(bvadd V V)|(bvsub V V)"
    "|(bvmul V V)|(bvudiv V V)|(bvurem V V)|(bvshl V V)|(bvlshr V V)|(ite (= V V) V V)",
    "I": "(- I)|(- I I)|(+ I I)|(str.len S)|(str.indexof S S I)|(str.to_int S)|(ite T I I)",
    "S": "(str.++ S S)|(str.at S I)|(str.substr S I I)|(str.replace S S S)|(str.from_int I)",
    "T": "(< I I)|(<= I I)|(> I I)|(>= I I)|(= I I)|(= S S)|(str.contains S S)"
    "|(str.prefixof S S)|(str.suffixof S S)",
}


def random_term(random, sort, leaves, depth):
    if depth <= 0 and sort in leaves:
        return random.choice(leaves[sort])
    shape = random.choice(SHAPES[sort].split("|"))
    return "".join(
        random_term(random, letter, leaves, depth - random.randint(1, 2))
        if letter in SHAPES
        else letter
        for letter in shape
    )


@pytest.mark.parametrize("width", [1, 5, 64])
def test_examples_are_evaluated_as_cvc5_would(width):
    cvc5 = pytest.importorskip("cvc5")
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setLogic("ALL")
    parser, random = cvc5.InputParser(solver), Random(width)
    words = (0, 1, 2, width - 1, width, 2**width - 1, 2 ** (width - 1), random.getrandbits(width))
    leaves = {
        "B": ["true", "false"],
        "V": [f"#b{word % 2**width:0{width}b}" for word in words],
        "I": ["0", "1", "2", "3", "-1", "12"],
        "S": ['""', '"a"', '"b"', '"ab"', '"abab"', '"012"', '"-1"'],
    }
    sorts = {"B": "Bool", "T": "Bool", "I": "Int", "S": "String", "V": f"(_ BitVec {width})"}
    control = _native.Control()
    for _ in range(6 * settings().max_examples):
        kind = random.choice("BVVIIISSTT")
        term = random_term(random, kind, leaves, random.randint(1, 3))
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, term, "term")
        expected = solver.simplify(parser.nextTerm())
        commands = f"(synth-fun f () {sorts[kind]}) (constraint (= f {expected}))"
        instance = problem(commands, logic="BV" if kind == "V" else "SLIA")
        loaded = _native.load(TASK, [_native.Text("instance", instance)])
        answer = _native.Text("answer", term.encode())
        assert _native.examine_synthesis(loaded, answer, control) == (True, ""), term


@pytest.mark.parametrize(
    ("wanted", "body", "status"),
    [
        ("0", f"(+ (+ {2**63 - 1} {2**63 - 1}) 2)", "invalid"),
        ("0", str(2**64), "invalid"),
        (str(2**64), f'(str.to.int "{2**64}")', "ok"),
        ("1", '(str.len "\\u{41}")', "ok"),
        ("3", '(str.len "a""b")', "ok"),
        ("1", '(ite true 1 "")', "invalid"),
    ],
)
def test_what_evaluation_leaves_to_cvc5(wanted, body, status):
    instance = problem(f"(synth-fun f () Int) (constraint (= f {wanted}))", logic="SLIA")
    assert check(TASK, instance, body.encode()).status == status


def conditions(count):
    return "".join(f"(ite (< k x{i}) {i} " for i in range(count)) + f"{count}" + ")" * count


# Model-written. The first is right, and the second derives from the grammar but is wrong.
PUBLIC = {
    "fg_max2.sl": ("(ite (< x y) y x)", "x"),
    "arraysearch16.sl": (conditions(16), conditions(15)),
    "find_inv_bvsge_bvadd_4bit.sl": ("(bvsub t s)", "(bvadd t s)"),
    "CrCy_1-P5-D5-sIn1.sl": (
        "(xor LN3 (xor LN29 (and LN19 (and LN20 LN20))))",
        "(xor LN3 (xor LN29 (or LN19 (and LN20 LN20))))",
    ),
    "1.c.sl": ("(and (>= x 1) (>= y 0) (>= x y))", "(>= x y)"),
    "bikes.sl": ("(str.substr name 0 (- (str.len name) 3))", "(int.to.str (str.to.int name))"),
    "PRE_100_10.sl": (
        "(let ((one #x0000000000000001))"
        " (im (bvand x one) (bvadd (shesh x) one) (bvadd x (smol one))))",
        "(shesh x)",
    ),
    "11604909.sl": (
        '(str.substr _arg_0 (- (str.indexof _arg_0 "." 0) 1) (+ 1 (+ 1 1)))',
        "_arg_0",
    ),
}


def test_public_instances(shared_data):
    folder, rows = published(shared_data, TASK)
    for row in rows:
        instance = load_instance(TASK, folder / row["instance"])
        right, wrong = PUBLIC[row["instance"]]
        assert value_of(TASK, instance, right.encode()) == 1
        assert_invalid(TASK, instance, wrong.encode(), " is false")
