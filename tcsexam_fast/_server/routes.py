"""The routes. A function's name is its operation in OpenAPI and in the metrics, and is public.

An `async def` must do nothing slow itself. FastAPI runs a plain `def` in a thread.
"""

import asyncio
import functools
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Annotated

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from tcsexam_fast import __version__
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.json import compact
from tcsexam_fast._native import Cancellation

from . import messages, online
from .access import Access, require_judge, require_set
from .checks import Checks
from .faults import Error, Fault, PathMask
from .gate import CALLER, JSON, Gate, RequestQueue, refusal, reply
from .jobs import JobQueue
from .library import Library
from .messages import SetName, State
from .metrics import CONTENT_TYPE, Metrics
from .schema import Schema
from .sessions import Sessions
from .settings import Settings
from .workers import Workers

_MIN_THREADS = 8
_MAX_WAIT_S = 86_400
_HEALTHY = compact(messages.Health("ok")).encode()


class SetQuery(BaseModel, extra="forbid"):
    set: SetName = "public"


class WaitQuery(BaseModel):
    wait: float = Field(0, ge=0, le=_MAX_WAIT_S, description="Seconds to wait for the job's end.")


class ManyQuery(BaseModel, extra="forbid"):
    wait: float = Field(_MAX_WAIT_S, ge=0, le=_MAX_WAIT_S, description="0 replies at once.")


class SubmitQuery(SetQuery, WaitQuery):
    task: str
    time_limit: float | None = Field(
        None, gt=0, allow_inf_nan=False, description="Only the judge may pass the server's own."
    )
    language: str | None = Field(
        None, description="Of a single file. Default: C++ or Python, detected."
    )


class ListQuery(BaseModel, extra="forbid"):
    state: State | None = None
    limit: int = Field(100, ge=1, le=10_000)
    offset: int = Field(0, ge=0, lt=2**63)


def make_app(
    settings: Settings, access: Access, library: Library, jobs: JobQueue, sessions: Sessions
) -> FastAPI:
    workers = Workers(max(_MIN_THREADS, 2 * len(settings.check_cores)))

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with workers:
            yield

    app = FastAPI(
        title="tcsexam-fast",
        version=__version__,
        lifespan=lifespan,
        docs_url=None,  # Both pages would load scripts from other hosts.
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    queue = RequestQueue(settings.max_body_bytes, settings.max_queue, workers)
    metrics, mask = Metrics(), PathMask(settings.places)
    schema = Schema()
    app.add_middleware(Gate, access=access, queue=queue, metrics=metrics, mask=mask)
    _add_error_handlers(app, mask)
    _add_health(app, schema)
    _add_checks(app, schema, queue, mask, Checks(settings, library, metrics))
    _add_jobs(app, schema, queue, mask, jobs)
    _add_library(app, schema, queue, library)
    _add_metrics(app, schema, queue, metrics, jobs)
    if access.online:
        online.add_routes(app, access.online, sessions, workers, mask)
    schema.install(app)
    return app


def _add_error_handlers(app: FastAPI, mask: PathMask) -> None:
    @app.exception_handler(HTTPException)
    async def no_route(request: Request, error: HTTPException) -> Response:
        if error.status_code != 405:
            return refusal(mask, Error("not_found", "no such route; /openapi.json lists them"))
        response = refusal(mask, Error("method_not_allowed", "this route takes another method"))
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(RequestValidationError)
    async def bad_query(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        place = " ".join(map(str, first["loc"]))[:100]
        return refusal(mask, Error("bad_request", f"{place}: {first['msg']}"))


def _add_health(app: FastAPI, schema: Schema) -> None:
    @app.get("/health", **schema.route(messages.Health))
    async def health() -> Response:
        """Does nothing, and needs no token."""
        return Response(_HEALTHY, media_type=JSON)


def _add_metrics(
    app: FastAPI, schema: Schema, queue: RequestQueue, counted: Metrics, jobs: JobQueue
) -> None:
    @app.get("/metrics", response_class=PlainTextResponse, **schema.route(None))
    def metrics(request: Request) -> Response:
        """For Prometheus. They count hidden work too, so they are the judge's."""
        require_judge(request.scope[CALLER], "read the metrics")
        return Response(counted.text(jobs.counts(), queue.in_progress()), media_type=CONTENT_TYPE)


def _add_checks(
    app: FastAPI, schema: Schema, queue: RequestQueue, mask: PathMask, checks: Checks
) -> None:
    @app.post("/v1/check", **schema.route(messages.Verdict, messages.Check))
    async def check(request: Request) -> Response:
        """The verdict on one answer, witness or Lean file."""
        return reply(mask, await queue.run(request.scope[CALLER], request.receive, checks.one))

    @app.post("/v1/check-batch", **schema.route(messages.Outcomes, messages.Batch))
    async def check_batch(request: Request) -> Response:
        """A verdict or an error for each check, in order."""

        def work(caller: str, body: bytes, stop: Cancellation) -> Response:
            return reply(mask, checks.batch(caller, body, stop))

        return await queue.run(request.scope[CALLER], request.receive, work)


def _add_jobs(
    app: FastAPI, schema: Schema, queue: RequestQueue, mask: PathMask, jobs: JobQueue
) -> None:
    async def awaited(request: Request, job: str, seconds: float) -> messages.Job:
        caller, ended, loop = request.scope[CALLER], asyncio.Event(), asyncio.get_running_loop()
        with jobs.watching(job, lambda: loop.call_soon_threadsafe(ended.set)):
            found = await run_in_threadpool(jobs.get, caller, job)
            if not seconds or found.state not in ("queued", "running"):
                return found
            await queue.wait(caller, request.receive, ended, seconds)
        return await run_in_threadpool(jobs.get, caller, job)

    async def accepted(request: Request, job: messages.Job, seconds: float) -> Response:
        """The job exists by now, so a caller who may not wait for it is still told its id."""
        with suppress(Fault):
            job = await awaited(request, job.id, seconds) if seconds else job
        status = 200 if seconds and job.state not in ("queued", "running") else 202
        response = await run_in_threadpool(reply, mask, job, status)
        response.headers["Location"] = f"/v1/jobs/{job.id}"
        return response

    @app.post("/v1/jobs", **schema.route(messages.Job, bytes, 202))
    async def submit_job(request: Request, query: Annotated[SubmitQuery, Query()]) -> Response:
        """Queue a grading. The body is a source file, a program, or a zip or tar of a folder."""
        if request.headers.get("content-type", "").lower().startswith("multipart/"):
            raise InputError("wanted the file itself as the body, not a form: --data-binary @FILE")
        submit = functools.partial(
            jobs.submit,
            task=query.task,
            set_name=query.set,
            time_limit=query.time_limit,
            language=query.language,
        )
        job = await queue.run(request.scope[CALLER], request.receive, submit)
        return await accepted(request, job, query.wait)

    @app.post("/v1/grade-many", **schema.route(messages.Job, messages.Many))
    async def grade_many(request: Request, query: Annotated[ManyQuery, Query()]) -> Response:
        """Grade many solvers as one job, and wait for it. If the wait ends first, 202."""
        job = await queue.run(request.scope[CALLER], request.receive, jobs.submit_many)
        return await accepted(request, job, query.wait)

    @app.get("/v1/jobs", **schema.route(messages.Jobs))
    def list_jobs(request: Request, query: Annotated[ListQuery, Query()]) -> Response:
        """A contestant's own jobs, or for the judge all."""
        caller = request.scope[CALLER]
        return reply(mask, jobs.newest(caller, query.state, query.limit, query.offset))

    @app.get("/v1/jobs/{job}", **schema.route(messages.Job))
    async def get_job(request: Request, job: str, query: Annotated[WaitQuery, Query()]) -> Response:
        """Its state, and once it is done its result."""
        return await run_in_threadpool(reply, mask, await awaited(request, job, query.wait))

    @app.post("/v1/jobs/{job}/cancel", **schema.route(messages.Job))
    def cancel_job(request: Request, job: str) -> Response:
        """Stop a job that is queued or running."""
        return reply(mask, jobs.cancel(request.scope[CALLER], job))

    @app.delete("/v1/jobs/{job}", **schema.route(None, status=204))
    def delete_job(request: Request, job: str) -> Response:
        """Stop a job, and remove all that is stored of it. For the judge."""
        jobs.delete(request.scope[CALLER], job)
        return Response(status_code=204)


def _add_library(app: FastAPI, schema: Schema, queue: RequestQueue, library: Library) -> None:
    """These replies are the operator's own data, which no mask may alter."""

    @app.get("/v1/tasks", **schema.route(messages.Tasks))
    def list_tasks() -> Response:
        """All that can be named as `task`."""
        tasks = (offer.task for offer in library.offers.values())
        return _as_is(messages.Tasks([messages.TaskSummary(t.id, t.track, t.title) for t in tasks]))

    @app.get("/v1/tasks/{task}", **schema.route(messages.TaskDetail))
    def get_task(task: str) -> Response:
        """Its statement, with this server's time limit."""
        found = library.offer(task).task
        return _as_is(messages.TaskDetail(task, found.track, found.title, library.statement(task)))

    @app.get("/v1/tasks/{task}/instances", **schema.route(messages.InstanceNames))
    async def list_instances(
        request: Request, task: str, query: Annotated[SetQuery, Query()]
    ) -> Response:
        """The names in one of a solver task's sets."""

        def work(caller: str, body: bytes, stop: Cancellation) -> Response:
            require_set(caller, query.set)
            return _as_is(messages.InstanceNames(list(library.instances(task, query.set))))

        return await queue.run(request.scope[CALLER], request.receive, work)

    @app.get("/v1/tasks/{task}/instances/{name}", **schema.route(messages.InstanceFiles))
    async def get_instance(
        request: Request, task: str, name: str, query: Annotated[SetQuery, Query()]
    ) -> Response:
        """The files of one instance."""

        def work(caller: str, body: bytes, stop: Cancellation) -> Response:
            require_set(caller, query.set)
            files = library.instance(task, query.set, name).contents()
            return _as_is(messages.InstanceFiles(name, list(map(messages.content_of, files))))

        return await queue.run(request.scope[CALLER], request.receive, work)


def _as_is(message: object) -> Response:
    return Response(compact(message).encode(), media_type=JSON)
