"""One small call of each kind, for tests that make them from threads, loops and forks."""

import functools

import tcsexam_fast as tf

TASK = "bpp-bpplib"
INSTANCE = b"3 10  6 4 7"
RIGHT, WRONG = b"2  1 1 2", b"1  1 1 1"
WIRE, INVERTER = b"aag 1 1 0 1 0\n2\n2\n", b"aag 1 1 0 1 0\n2\n3\n"
SUCCESSOR = b"""(set-logic LIA) (synth-fun f ((x Int)) Int) (declare-var u Int)
(constraint (= (f u) (+ u 1))) (check-synth)"""


def check():
    assert tf.check(TASK, INSTANCE, RIGHT).value == 2


def check_many():
    verdicts = tf.check_many(TASK, INSTANCE, [RIGHT, WRONG] * 50, threads=2)
    assert [verdict.ok for verdict in verdicts] == [True, False] * 50


def check_construction():
    assert tf.check("capset", b"0 0\n0 1\n1 0\n1 1\n").value == 4


def check_with_smt():
    assert tf.check("sygus-comp", SUCCESSOR, b"(define-fun f ((x Int)) Int (+ 1 x))").ok


def cec():
    assert tf.cec(WIRE, INVERTER, threads=2).status == "different"


def grade(task, instances, solver, **options):
    grading = tf.grade(task, solver, instances=instances, **options)
    assert [record.value for record in grading.records] == [10, 20], grading


def grade_many(task, instances, solver):
    gradings = tf.grade_many(task, [solver] * 2, instances=instances)
    assert [grading.reward for grading in gradings] == [1, 1], gradings


CHECKS = [check, check_many, check_construction, cec]


def toy_arguments(toy):
    toy.anchors()
    return toy.task, toy.instances, toy.script("cat")


def every_call(toy):
    arguments = toy_arguments(toy)
    gradings = [functools.partial(call, *arguments) for call in (grade, grade_many)]
    return [*CHECKS, check_with_smt, *gradings]
