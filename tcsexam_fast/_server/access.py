"""Who is calling: the holder of a token, or without tokens any program on this host."""

import hashlib
import hmac
import ipaddress
import os
import re
from collections.abc import Mapping

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike, read_string

from .faults import Fault

JUDGE = "judge"
TOKEN_VARIABLE = "TCSEXAM_TOKEN"

_TOKEN = re.compile(r"[!-~]{16,}")
_TOKEN_RULE = "16 or more visible ASCII characters"
_NAME = re.compile(r"[\w.@-]{1,64}")
_HOST = re.compile(rb"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d*)?")


class Access:
    """A caller is known by a name. Every name but the judge's is a contestant's."""

    def __init__(self, file: PathLike | None) -> None:
        self._names: dict[bytes, str] = {}
        if (token := os.environ.get(TOKEN_VARIABLE)) is not None:
            self._add(JUDGE, token.strip(), TOKEN_VARIABLE)
        if file is not None:
            self._add_file(file)
        self.needs_token = bool(self._names)
        self.has_contestants = any(name != JUDGE for name in self._names.values())
        self._local_host: bytes | None = None

    def caller(self, headers: Mapping[bytes, bytes]) -> str | None:
        """None without a known token. Raises Fault for what a web page may have sent."""
        if not self.needs_token:
            self._refuse_web_pages(headers)
            return JUDGE
        scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
        digest = hashlib.sha256(token.strip()).digest()
        names = [name for known, name in self._names.items() if hmac.compare_digest(known, digest)]
        return names[0] if names and scheme.lower() == b"bearer" else None

    def _refuse_web_pages(self, headers: Mapping[bytes, bytes]) -> None:
        """A browser on this host can post to loopback, or reach it under another name."""
        host = headers.get(b"host", b"").lower()
        if host != self._local_host:
            parts = _HOST.fullmatch(host)
            if not parts or not is_loopback((parts[1] or parts[2]).decode()):
                raise Fault("forbidden", "without tokens, Host must be localhost or its address")
            self._local_host = host
        if b"origin" in headers or headers.get(b"sec-fetch-site", b"none") != b"none":
            raise Fault("forbidden", "without tokens, requests from web pages are refused")

    def _add_file(self, file: PathLike) -> None:
        lines = [line.split() for line in read_string(file, "token file").splitlines()]
        entries = {n: words for n, words in enumerate(lines, 1) if words and words[0][0] != "#"}
        if not entries:
            raise InputError(f"{file} holds no token")
        for number, words in entries.items():
            # No message quotes the line: any word of it may be a token.
            if len(words) != 2 or not _NAME.fullmatch(words[0]):
                raise InputError(f"{file}, line {number}: wanted a name and then a token")
            self._add(words[0], words[1], f"{file}, line {number}")

    def _add(self, name: str, token: str, place: str) -> None:
        if not _TOKEN.fullmatch(token):
            raise InputError(f"{place}: a token must be {_TOKEN_RULE}")
        if self._names.setdefault(hashlib.sha256(token.encode()).digest(), name) != name:
            raise InputError(f"{place}: this token already has another name")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def require_judge(caller: str, what: str) -> None:
    if caller != JUDGE:
        raise Fault("forbidden", f"only the judge's token may {what}")


def require_set(caller: str, name: str) -> None:
    """Comes before any look-up, so that the refusal is the same whatever the set holds."""
    if name != "public":
        require_judge(caller, "use hidden instances")


def within_limit(caller: str, name: str, asked: float | None, limit: float) -> float:
    """What was asked for, or else the server's own value, which a contestant cannot pass."""
    if asked is not None and asked > limit:
        require_judge(caller, f"raise {name} above {limit:g}")
    return limit if asked is None else asked
