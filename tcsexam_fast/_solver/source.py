"""A solver that is given as the bytes of its source."""

import codecs
import os
import re
from pathlib import Path

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._host.executor import Executor
from tcsexam_fast._verify.answers.task import SolverTask

from . import languages
from .submission import Submission, find_submission

_DIRECTIVE = re.compile(
    rb"""\#\s*(?: include\s*(?:<[\w./+-]+>|"[\w./+-]+") | pragma\s+(?:GCC|clang|once)\b )""",
    re.VERBOSE,
)
# No statement of Python starts like this, and nearly every declaration of C++ does.
_DECLARATION = re.compile(
    rb"""
      // | /\* | \[\[ | ;
    | import\s*(?:[<"]|std\s*;)
    | class\s+\w+\s*(?:[{;]|final\b|:\s*(?:public|protected|private)\b|$)
    | (?:namespace|struct|union|enum)\s*\{ | template\s*< | extern\s*" | \w+::
    | static_assert\s*\( | __attribute__ | main\s*\([^()]*\)\s*\{
    | (?:const|void|char|int|long|double|float|bool|auto|unsigned)\s*(?:[*&]|$)
    | (?!(?:assert|async|await|class|def|del|for|from|global|if|import|lambda|match|not|raise
          |return|type|while|with|yield)\b)
      [A-Za-z_]\w*\s+(?!(?:and|if|in|is|not|or)\b)[A-Za-z_]
    """,
    re.VERBOSE,
)
_LINE = re.compile(rb"\S[^\r\n]*")


def require_language(language: str | None) -> None:
    if language is not None:
        languages.named(language)


def language_of(source: bytes) -> str:
    """The first line of code decides, since later ones may quote the other language.

    No third one is ever guessed: a model could else escape a 0 by writing one that the host lacks.
    """
    for match in _LINE.finditer(source.removeprefix(codecs.BOM_UTF8)):
        line = match[0].rstrip()
        if not line.startswith(b"#"):
            return "c++" if _DECLARATION.match(line) else "python"
        if _DIRECTIVE.match(line) or (line.startswith(b"#define") and line.endswith(b"\\")):
            return "c++"
    return "python"


def submission_of(
    task: SolverTask, given: bytes | PathLike, language: str | None, executor: Executor
) -> Submission:
    """Bytes are the source itself."""
    if isinstance(given, bytes | bytearray | memoryview):
        given = write_source(bytes(given), language, executor.new_folder("source"))
    elif not isinstance(given, str | os.PathLike):
        raise InputError(f"a submission is bytes or a path, not {type(given).__name__}")
    elif isinstance(given, str) and "\n" in given and not os.path.exists(given):
        raise InputError("a str is always a path; pass source code as bytes, with `.encode()`")
    return find_submission(task, given)


def write_source(source: bytes, language: str | None, folder: Path) -> Path:
    path = folder / languages.named(language or language_of(source)).saved_name
    path.write_bytes(source)
    return path
