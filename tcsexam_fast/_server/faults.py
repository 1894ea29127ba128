"""The one form that every error takes, and keeping the server's paths out of replies."""

import logging
import os
import re
import tempfile
from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct

from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.files import PathLike

log = logging.getLogger("tcsexam_fast.server")

Code = Literal[
    "unauthorized",
    "forbidden",
    "not_found",
    "method_not_allowed",
    "conflict",
    "too_large",
    "bad_request",
    "queue_full",
    "judge_failed",
]
STATUS_OF_CODE: dict[Code, int] = {
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "conflict": 409,
    "too_large": 413,
    "bad_request": 422,
    "queue_full": 429,
    "judge_failed": 500,
}
_MAX_MESSAGE_LETTERS = 2000


class Error(Struct):
    """Why there is no result. It is never a score of 0."""

    code: Code
    message: Annotated[str, Meta(description="For people. Its wording may change.")]


class Fault(Exception):
    """Ends a request with an error."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code = code


def error_of(exception: Exception) -> Error:
    """What a client is told. A fault of the judge is logged in full, for the operator."""
    code: Code = "judge_failed"
    message = str(exception)
    if isinstance(exception, Fault):
        code = exception.code
    elif isinstance(exception, InputError):
        code = "bad_request"
    elif isinstance(exception, JudgeError):
        log.error("%s", exception)
    else:
        log.error("unexpected error", exc_info=exception)
        message = f"unexpected {type(exception).__name__}; the server's log has the details"
    return Error(code, message[:_MAX_MESSAGE_LETTERS].encode(errors="replace").decode())


class PathMask:
    """Replaces the server's folders by an ellipsis, wherever a JSON text names them."""

    def __init__(self, places: Iterable[PathLike]) -> None:
        spellings = {
            os.fsencode(spell(place)).replace(b"\\", b"\\\\").replace(b'"', b'\\"')
            for place in places
            for spell in (os.path.abspath, os.path.realpath)
        }
        # The longest first, so that a folder goes as a whole and not only its parent.
        ordered = sorted(spellings - {b"/"}, key=len, reverse=True)
        scratch = (
            re.escape(os.fsencode(os.path.realpath(tempfile.gettempdir()))) + rb"/tcsexam-[\w-]+"
        )
        choices = b"|".join([scratch, *map(re.escape, ordered)])
        self._pattern = re.compile(rb"(?:%b)(?![\w-])" % choices)

    def __call__(self, text: bytes) -> bytes:
        return self._pattern.sub(b"...", text) if b"/" in text else text
