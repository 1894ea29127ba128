"""Who is calling: the holder of a token, or without tokens any program on this host."""

import hashlib
import hmac
import ipaddress
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike, read_string

from .faults import Fault, log

JUDGE = "judge"
TOKEN_VARIABLE = "TCSEXAM_TOKEN"
ONLINE_VARIABLES = ("TCSEXAM_TOKEN_ID", "TCSEXAM_TOKEN_SECRET", "TCSEXAM_ARCHIVE_TOKEN")

_TOKEN = re.compile(r"[!-~]{16,}")
_TOKEN_RULE = "16 or more visible ASCII characters"
_NAME = re.compile(r"[\w.@-]{1,64}")
_HOST = re.compile(rb"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d*)?")


@dataclass(frozen=True, slots=True, repr=False)
class OnlineTokens:
    """Of upstream's protocol. Agents hold the first two, and only the verifier the third."""

    id: str
    secret: str
    archive: str

    @classmethod
    def of_environment(cls) -> Self | None:
        values = [os.environ.get(name, "").strip() for name in ONLINE_VARIABLES]
        if not all(values):
            if any(values):
                log.warning(
                    "the online protocol is off: %s is not set", ONLINE_VARIABLES[values.index("")]
                )
            return None
        if {values[2], os.environ.get(TOKEN_VARIABLE, "").strip()} & set(values[:2]):
            raise InputError(
                f"agents get {' and '.join(ONLINE_VARIABLES[:2])}, so every other token must differ"
            )
        return cls(*values)

    def admits(self, headers: Mapping[str, str]) -> bool:
        return _has(headers, "token-id", self.id) & _has(headers, "token-secret", self.secret)

    def is_verifier(self, headers: Mapping[str, str]) -> bool:
        return _has(headers, "archive-token", self.archive)


def _has(headers: Mapping[str, str], name: str, token: str) -> bool:
    given = headers.get(f"x-tcsexam-{name}", "").encode("latin-1")
    return hmac.compare_digest(given, os.fsencode(token))


class Access:
    """A caller is known by a name. Every name but the judge's is a contestant's."""

    def __init__(self, file: PathLike | None) -> None:
        self._names: dict[bytes, str] = {}
        if (token := os.environ.get(TOKEN_VARIABLE)) is not None:
            self._add(JUDGE, token.strip(), TOKEN_VARIABLE)
        if file is not None:
            self._add_file(file)
        self.online = OnlineTokens.of_environment()
        # An agent may reach this server through loopback, and must not pass for the judge there.
        self.needs_token = bool(self._names or self.online)
        self.has_contestants = bool(self.online or set(self._names.values()) - {JUDGE})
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
