"""The routes of upstream's online protocol, as its submit.sh and its verifiers use them.

Its clients retry only after 503, and take 429 for a sign of cheating, so load is never a 429. The
verifier believes the archive's number of shards, and there is always one.
"""

import re
import time
from collections.abc import Awaitable, Callable
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.routing import APIRoute

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._native import Cancellation, Cancelled

from .access import OnlineTokens
from .faults import Code, Fault, PathMask, error_of
from .gate import RequestQueue, reply
from .messages import SetName
from .online_entries import Fields, archived, polled
from .sessions import Session, Sessions
from .workers import Workers

_SESSIONS = "/v1/judge/sessions"
_MAX_UPLOAD_BYTES = 256 << 20
_MAX_CREATION_BYTES = 1 << 16
_MAX_REQUESTS = 64
_MAX_TTL_S = 46_800
_RUN_ID = re.compile(r"[ -~]{0,128}")
_STATUS_OF_CODE: dict[Code, int] = {
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "too_large": 413,
    "bad_request": 400,
    "queue_full": 503,
}


class _Ended(Exception):
    pass


class _Creation(msgspec.Struct):
    """`n_shards` and `resources` are read by no one: a solver gets its task's own limits."""

    judge_image: Annotated[str, msgspec.Meta(min_length=1, max_length=1000)]
    instance_set: SetName | None = None
    ttl: Annotated[float, msgspec.Meta(gt=0)] = 21_600
    n_shards: Annotated[int, msgspec.Meta(ge=1, le=512)] = 1
    judge_payload: Any = None


def add_routes(
    app: FastAPI, tokens: OnlineTokens, sessions: Sessions, workers: Workers, mask: PathMask
) -> None:
    routes = _Routes(tokens, sessions, workers, mask)
    router = APIRouter(route_class=_guarded(tokens, mask), include_in_schema=False)
    for method, path, endpoint in (
        ("POST", "", routes.create_session),
        ("GET", "", routes.list_sessions),
        ("GET", "/{session_id}", routes.get_session),
        ("DELETE", "/{session_id}", routes.delete_session),
        ("POST", "/{session_id}/submit", routes.submit),
        ("GET", "/{session_id}/submissions", routes.list_submissions),
        ("GET", "/{session_id}/archive", routes.get_archive),
        ("GET", "/{session_id}/payload/submissions", routes.list_uploads),
        ("GET", "/{session_id}/payload/submissions/{number}", routes.get_upload),
    ):
        router.add_api_route(_SESSIONS + path, endpoint, methods=[method])
    app.include_router(router)
    app.add_api_route("/v1/health", lambda: {"ok": True}, name="health", include_in_schema=False)


def _guarded(tokens: OnlineTokens, mask: PathMask) -> type[APIRoute]:
    """A route that needs an agent's tokens, and spells its errors as upstream does."""

    class Guarded(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Awaitable[Response]]:  # type: ignore[override]
            handle = super().get_route_handler()

            async def guarded(request: Request) -> Response:
                try:
                    if not tokens.admits(request.headers):
                        raise Fault("unauthorized", "wrong X-TCSEXAM-Token-Id or -Token-Secret")
                    if not _RUN_ID.fullmatch(_run_id(request)):
                        raise InputError("a run's id has at most 128 printable ASCII characters")
                    return await handle(request)
                except Cancelled:
                    raise
                except Exception as exception:
                    return reply(mask, *_refusal(exception))

            return guarded

    return Guarded


def _refusal(exception: Exception) -> tuple[Fields, int]:
    if isinstance(exception, _Ended):
        return {"error": "the session has ended", "error_class": "terminal"}, 410
    is_bad_path = isinstance(exception, RequestValidationError)
    error = error_of(Fault("not_found", "there is no such upload") if is_bad_path else exception)
    status = _STATUS_OF_CODE.get(error.code, 503)
    message = (
        "the judge failed; its log has the cause" if error.code == "judge_failed" else error.message
    )
    return {"error": message} | ({"error_class": "transient"} if status == 503 else {}), status


def _run_id(request: Request) -> str:
    return request.headers.get("x-tcsexam-run-id", "")


class _Routes:
    def __init__(
        self, tokens: OnlineTokens, sessions: Sessions, workers: Workers, mask: PathMask
    ) -> None:
        self._tokens, self._sessions, self._mask = tokens, sessions, mask
        self._creations = RequestQueue(_MAX_CREATION_BYTES, _MAX_REQUESTS, workers)
        self._uploads = RequestQueue(_MAX_UPLOAD_BYTES, _MAX_REQUESTS, workers)

    async def create_session(self, request: Request) -> Response:
        is_verifier = self._tokens.is_verifier(request.headers)

        def create(caller: str, body: bytes, stop: Cancellation) -> Session:
            try:
                asked = msgspec.json.decode(body, type=_Creation)
            except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
                raise InputError(str(error)) from None
            set_name = asked.instance_set or "hidden"
            if not is_verifier and (set_name == "hidden" or asked.judge_payload):
                raise Fault("forbidden", "this session needs the archive token")
            if asked.judge_payload:
                raise InputError("this server takes no judge_payload")
            task = self._sessions.library.task_of_image(asked.judge_image)
            if task is None:
                code: Code = "forbidden" if set_name == "public" else "bad_request"
                raise Fault(code, "judge_image is no task's id, and no name of its image")
            ttl_s = min(asked.ttl, _MAX_TTL_S)
            return self._sessions.create(_run_id(request), asked.judge_image, task, set_name, ttl_s)

        session = await self._creations.run(_caller(is_verifier), request.receive, create)
        base_url = str(request.base_url).rstrip("/")
        places = {"base_url": base_url, "url": f"{base_url}{_SESSIONS}/{session.id}"}
        return reply(self._mask, _described(session) | places, 202)

    def list_sessions(self, request: Request) -> Response:
        """With `session_ids`, how often each has been submitted to."""
        if not self._tokens.is_verifier(request.headers):
            raise Fault("forbidden", "listing needs the archive token")
        query, sessions = request.query_params, self._sessions
        own = sessions.of_run(_run_id(request))
        if "session_ids" not in query and "client_ip" not in query:
            return reply(self._mask, list(map(_described, own)))
        ids = [each.id for each in own]
        if "session_ids" in query:
            ids = list(dict.fromkeys(filter(None, map(str.strip, query["session_ids"].split(",")))))
        rows: list[Fields] = []
        for session_id in ids:
            session = sessions.find(session_id, _run_id(request))
            counts = {session.instance_set: sessions.count(session)} if session else {}
            rows.append(
                {
                    "session_id": session_id,
                    "submissions": counts.get("hidden", 0),
                    "public_submissions": counts.get("public", 0),
                    "present": session is not None,
                }
            )
        total = sum(row["submissions"] for row in rows)
        fields = {"session_ids": ids, "generated_at": time.time(), "total_submissions": total}
        return reply(self._mask, fields | {"sessions": rows})

    def get_session(self, request: Request, session_id: str) -> Response:
        return reply(self._mask, _described(self._open(request, session_id)))

    def delete_session(self, request: Request, session_id: str) -> Response:
        session = self._find(request, session_id)
        self._sessions.close(session)
        return reply(self._mask, {"ok": True, "stopped": not session.is_closed})

    async def submit(self, request: Request, session_id: str) -> Response:
        session = await run_in_threadpool(self._open, request, session_id)
        self._uploads.require_small(int(request.headers.get("content-length", "").lstrip("0") or 0))
        number = await self._uploads.run(
            _caller(session.instance_set == "hidden"),
            request.receive,
            lambda caller, body, stop: self._sessions.submit(session, body, stop),
        )
        return reply(self._mask, {"submission": number, "status": "running", "shards": 1}, 202)

    def list_submissions(self, request: Request, session_id: str) -> Response:
        """A result can be fetched after the session's time is over, until it is deleted."""
        if (session := self._find(request, session_id)).is_closed:
            raise _Ended
        rules = self._sessions.library.solver_task(session.task).scoring
        entries = [polled(session, each, rules) for each in self._sessions.submitted(session)]
        return reply(self._mask, {"submissions": entries, "count": len(entries), "shards": 1})

    def get_archive(self, request: Request, session_id: str) -> Response:
        session = self._verifiers(request, session_id)
        rules = self._sessions.library.solver_task(session.task).scoring
        entries = [archived(each, rules) for each in self._sessions.submitted(session)]
        shards = {"0": {"submissions": entries, "count": len(entries)}}
        return reply(
            self._mask, _described(session) | {"failed_shards": {}, "shard_payloads": shards}
        )

    def list_uploads(self, request: Request, session_id: str) -> Response:
        """These are numbered from 1."""
        count = self._sessions.count(self._verifiers(request, session_id))
        return reply(self._mask, {"submissions": list(range(1, count + 1))})

    def get_upload(self, request: Request, session_id: str, number: int) -> Response:
        if path := self._sessions.upload(self._verifiers(request, session_id), number - 1):
            return FileResponse(path, media_type="application/gzip")
        raise Fault("not_found", "there is no such upload")

    def _find(self, request: Request, session_id: str) -> Session:
        if session := self._sessions.find(session_id, _run_id(request)):
            return session
        raise Fault("not_found", "there is no such session")

    def _open(self, request: Request, session_id: str) -> Session:
        if self._sessions.has_ended(session := self._find(request, session_id)):
            raise _Ended
        return session

    def _verifiers(self, request: Request, session_id: str) -> Session:
        """Without the archive token, it is as if there were no such session."""
        return self._find(request, session_id if self._tokens.is_verifier(request.headers) else "")


def _caller(is_verifier: bool) -> str:
    """Agents cannot crowd out a verifier."""
    return "online verifiers" if is_verifier else "online agents"


def _described(session: Session) -> Fields:
    return {
        "session_id": session.id,
        "image": session.image,
        "instance_set": session.instance_set,
        "created": session.created,
        "last_active": time.time(),
        "expires_at": session.expires_at,
        "status": "ready",
        "error": None,
        "n_shards": 1,
        "live_shards": 1,
        "failed_shards": 0,
        "tunnel_connected": True,
    }
