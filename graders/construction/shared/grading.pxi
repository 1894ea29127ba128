# Runs a family over witnesses without the GIL, and turns its findings into verdicts.
from cpython.exc cimport PyErr_CheckSignals
from cpython.object cimport PyObject_GenericSetAttr

cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void* tracked)

import dataclasses
import sys

from tcsexam_fast._native import Cancelled

cdef enum:
    CHUNK = 4096  # Findings that are held at once.
    MAX_REMEMBERED = 4096

cdef object new_object = object.__new__


cdef void call_judge(void* family, const Table& table, Finding& finding, Meter& meter) noexcept nogil:
    (<Family>family).judge(table, finding, meter)


cdef flag should_stop(void* caller) noexcept nogil:
    """`caller` is a list of a Cancellation or None, and the reason for stopping is appended."""
    with gil:
        try:
            stop_if_asked((<list>caller)[0])
        except BaseException as error:
            (<list>caller).append(error)
            return True
        return False


cdef int stop_if_asked(cancel) except -1:
    if cancel is not None and cancel.cancelled:
        raise Cancelled("cancelled")
    return PyErr_CheckSignals()


cdef class Grader:
    """Joins a family to the referee that scores its values."""

    cdef Family family
    cdef object referee
    cdef object zero_reward
    cdef object verdict_type
    cdef list other_fields  # Those of a verdict that no rejection sets, with their defaults.
    # Verdicts are frozen, so all witnesses of one value can share theirs.
    cdef dict remembered

    def __init__(self, Family family not None, referee, verdict_type):
        self.family = family
        self.referee = referee
        self.zero_reward = referee.zero_reward
        self.verdict_type = verdict_type
        self.other_fields = [
            (sys.intern(field.name), field.default)
            for field in dataclasses.fields(verdict_type)
            if field.name not in ("status", "reason", "reward", "culprit", "violations")
        ]
        self.remembered = {}

    def grade(self, witnesses, uint64_t count, double budget, unsigned threads, cancel):
        """Verdicts for a list of witnesses, or for an array of three dimensions.

        Violations are counted up to `count`, unless that is 0.
        """
        cdef BatchOptions options
        cdef list caller = [cancel]
        options.judge = call_judge
        options.grader = <void*>self.family
        options.should_stop = should_stop
        options.caller = <void*>caller
        options.max_violations = count or 1
        options.budget = budget
        options.threads = threads

        cdef list verdicts = []
        cdef vector[Table] tables
        cdef vector[Finding] findings
        cdef Table blank
        cdef flag finished
        cdef Py_ssize_t start, total = len(witnesses)
        for start in range(0, total, CHUNK):
            stop_if_asked(cancel)
            chunk = witnesses if total <= CHUNK else witnesses[start : start + CHUNK]
            tables.clear()
            if type(chunk) is list:
                for witness in <list>chunk:
                    add_witness(witness, tables)
            else:
                add_stack(chunk, blank, tables)
            with nogil:
                finished = judge_all(tables, findings, options)
            if not finished:
                raise caller[1]
            self.conclude(chunk, findings, count, verdicts, cancel)
        return verdicts

    cdef int conclude(
        self, witnesses, vector[Finding]& findings, uint64_t count, list verdicts, cancel
    ) except -1:
        cdef Finding* finding
        cdef Finding* latest = NULL  # The finding that `shared` was made for.
        cdef size_t index
        shared = None
        for index in range(findings.size()):
            finding = &findings[index]
            if finding.outcome == Outcome.kAccepted:
                if latest == NULL or not same_measures(finding[0], latest[0]):
                    shared, latest = self.accepted(finding[0], count), finding
                verdict = shared
            elif finding.outcome == Outcome.kDeferred:
                stop_if_asked(cancel)
                verdict = self.settled(witnesses[index], finding[0], count)
            else:
                verdict = self.refused(finding[0], count)
            if type(verdict) is not self.verdict_type:
                stop_if_asked(cancel)
                verdict = verdict(witnesses[index])
            verdicts.append(verdict)
        return 0

    cdef object accepted(self, Finding& finding, uint64_t count):
        """A verdict, or a function that must see the witness to give one."""
        key = (<int64_t>finding.value, finding.facts[0], finding.facts[1], count)
        verdict = self.remembered.get(key)
        if verdict is None:
            if len(self.remembered) >= MAX_REMEMBERED:
                self.remembered.clear()
            facts = key[1:3]
            value, note = self.family.value_of(finding), self.family.note(*facts)
            verdict = self.remembered[key] = self.referee.score(value, note, facts, count)
        return verdict

    cdef object settled(self, witness, Finding& finding, uint64_t count):
        measured = self.family.settle(witness, finding)
        if measured is None:
            return self.refused(finding, count)
        value, note = measured
        return self.referee.score(value, note, (finding.facts[0], finding.facts[1]), count)

    cdef object refused(self, Finding& finding, uint64_t count):
        reason = finding.reason.decode("utf-8", "replace")
        if finding.outcome == Outcome.kFailed:
            return self.verdict_type("judge_failed", reason=reason)
        if finding.outcome != Outcome.kRejected:
            return self.verdict_type("undecided", reason=reason, reward=self.zero_reward)
        # A search rejects millions, and a frozen class's constructor would take most of its time.
        verdict = new_object(self.verdict_type)
        for name, default in self.other_fields:
            PyObject_GenericSetAttr(verdict, name, default)
        PyObject_GenericSetAttr(verdict, "status", "invalid")
        PyObject_GenericSetAttr(verdict, "reason", reason)
        PyObject_GenericSetAttr(verdict, "reward", self.zero_reward)
        PyObject_GenericSetAttr(verdict, "culprit", culprit_of(finding) or None)
        violations = <object>finding.violations.count if count else None
        PyObject_GenericSetAttr(verdict, "violations", violations)
        # It holds only text and numbers, and the collector would visit it again and again.
        PyObject_GC_UnTrack(<void*>verdict)
        return verdict


cdef flag same_measures(Finding& one, Finding& other) noexcept:
    return (
        one.value == other.value
        and one.facts[0] == other.facts[0]
        and one.facts[1] == other.facts[1]
    )
