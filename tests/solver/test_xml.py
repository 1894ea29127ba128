"""The XML layer, reached through the nurse rostering sample."""

import subprocess
import sys

import pytest

from tcsexam_fast._verify.answers.task import find_solver_task
from tests.solver.kit import assert_invalid, value_of

TASK = find_solver_task("nurse-inrc")
INSTANCE = TASK.folder / "samples" / "sample.xml"
ANSWER = (TASK.folder / "samples" / "valid.xml").read_text()


def with_extra(element):
    return ANSWER.replace("</Solution>", f"{element}</Solution>")


def declared(encoding):
    content = f'<?xml version="1.0" encoding="{encoding}"?>' + with_extra("<By>Zoë</By>")
    return content.encode(encoding)


SPELLINGS = {
    "blank before the declaration": b"\n " + declared("UTF-8"),
    "Latin-1": declared("ISO-8859-1"),
    "UTF-16": declared("UTF-16"),
    "bare DOCTYPE": f"<!-- <!DOCTYPE a [ --><!DOCTYPE Solution>{ANSWER}<!-- end -->".encode(),
    "references": ANSWER.replace("sample", "s&#97;<![CDATA[mp]]>l<!-- -->&#x65;").encode(),
    "namespace": ANSWER.replace("<Solution>", '<Solution xmlns="urn:roster">').encode(),
    "nested assignment": with_extra(f"<Old>{ANSWER}</Old>").encode(),
    "many pieces": ANSWER.replace("<Assignment>", "<a/>" * 50_000 + "<Assignment>").encode(),
}

REFUSALS = {
    "cut off": (ANSWER[:-5], "line 5: malformed XML"),
    "lines before the root": ("\n\n" + ANSWER.replace("</Date>", "", 1), "line 5: malformed XML"),
    "second document": (ANSWER * 2, "line 6: malformed XML"),
    "text after the root": (ANSWER + "cost 16", "malformed XML"),
    "text before the root": ("cost 16\n" + ANSWER, "wanted XML"),
    "empty": ("", "found nothing, wanted XML"),
    "unknown entity": (with_extra("&name;"), "undefined entity"),
    "entity": (f'<?a?> <!-->--><!DOCTYPE a [<!ENTITY b "c">]>{ANSWER}', "DOCTYPE"),
    "external DTD": (f'<!DOCTYPE a SYSTEM "absent.dtd">{ANSWER}', "DOCTYPE"),
    "UTF-16 behind a blank": (" " * 4 + ANSWER.encode("utf-16-le").decode(), "wanted XML"),
    "depth": ("<a>" * 1000, "deeper than the limit of 256"),
    "long tag": (with_extra('<a b="%s"/>' % ("c" * 5_000_000)), "longer than the limit"),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_harmless_spelling(name):
    assert value_of(TASK.id, INSTANCE, SPELLINGS[name]) == TASK.sample_value


def test_no_encoding_is_guessed():
    assert_invalid(TASK.id, INSTANCE, with_extra("<By>ë</By>").encode("latin-1"), "malformed XML")
    assert_invalid(TASK.id, INSTANCE, declared("UTF-16LE"), "as UTF-8")


@pytest.mark.parametrize("name", REFUSALS)
def test_refusal(name):
    answer, reason = REFUSALS[name]
    assert_invalid(TASK.id, INSTANCE, answer.encode(), reason)


def test_the_first_use_may_come_from_many_threads_at_once():
    program = f"""
from concurrent.futures import ThreadPoolExecutor
from tcsexam_fast import check
arguments = {(TASK.id, str(INSTANCE), ANSWER.encode())!r}
with ThreadPoolExecutor(4) as pool:
    calls = [pool.submit(check, *arguments) for _ in range(4)]
print(*{{call.result().value for call in calls}})
"""
    output = subprocess.check_output([sys.executable, "-c", program], timeout=60)
    assert int(output) == TASK.sample_value
