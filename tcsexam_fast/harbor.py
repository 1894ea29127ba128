"""A verifier for Harbor: `harbor run --verifier tcsexam_fast.harbor:Verifier`.

It grades on Harbor's host, through the command `tcsexam-fast`. It imports nothing native, so Harbor
can live in an environment of its own, with only a clone of this package on PYTHONPATH.
"""

import asyncio
import json
import os
import shutil
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from ._base.errors import JudgeError, missing_extra

try:
    from harbor.models.verifier.result import VerifierResult
    from harbor.verifier.base import BaseVerifier
except ModuleNotFoundError as error:
    raise ImportError(missing_extra("this needs Python 3.12 and Harbor", "harbor")) from error

__all__ = ["Verifier"]

_COMMAND = "tcsexam-fast"
_SHOWN_BYTES = 2000
_ATTEMPTS = 2
# A pipe or a socket in /app would make the transfer fail, and so let the agent escape its zero.
_PREPARE = (
    "if [ -d /app ]; then find /app ! -type d ! -type f ! -type l -delete; echo present; "
    "else echo absent; fi"
)


class Verifier(BaseVerifier):  # type: ignore[misc]
    """Grades upstream's tasks and exported ones. A fault of the judge raises JudgeError.

    `command` is the path of `tcsexam-fast`. The other keywords are the flags of `harbor-reward`.
    """

    def __init__(
        self,
        *,
        command: str | None = None,
        instances: str | None = None,
        upstream: str | None = None,
        lean_project: str | None = None,
        time_limit: float | None = None,
        jobs: int | None = None,
        budget: float | None = None,
        no_sandbox: bool = False,
        **harbors: Any,
    ) -> None:
        super().__init__(**harbors)
        if not isinstance(no_sandbox, bool):  # The word "no" would count as true.
            raise ValueError(f"no_sandbox must be true or false, not {no_sandbox!r}")
        options = {
            "instances": instances,
            "upstream": upstream,
            "lean-project": lean_project,
            "time-limit": time_limit,
            "jobs": jobs,
            "budget": budget,
        }
        self._command = _find_command(command)
        self._flags = [f"--{name}={value}" for name, value in options.items() if value is not None]
        self._flags += ["--no-sandbox"] if no_sandbox else []

    async def verify(self) -> VerifierResult:
        logs = Path(self.trial_paths.verifier_dir).absolute()
        scratch = tempfile.TemporaryDirectory(prefix="tcsexam-app-", ignore_cleanup_errors=True)
        try:
            app = self._artifacts() or await self._fetch_app(Path(scratch.name))
            await self._judge(str(self.task.paths.task_dir), str(app), f"--out={logs}")
        finally:
            await asyncio.to_thread(scratch.cleanup)
        return VerifierResult(rewards=json.loads((logs / "reward.json").read_bytes()))

    def _artifacts(self) -> Path | None:
        """The trial's artifacts/, if Harbor has tried to carry /app there."""
        manifest = Path(self.trial_paths.artifacts_manifest_path).absolute()
        transfers = json.loads(manifest.read_bytes()) if manifest.exists() else []
        has_app = any(each["source"].rstrip("/") == "/app" for each in transfers)
        return manifest.parent if has_app else None

    async def _fetch_app(self, scratch: Path) -> Path:
        """An agent that removed /app scores 0. A container or a transfer that fails must not."""
        for attempt in range(_ATTEMPTS):
            done = await self.environment.exec(_PREPARE, cwd="/")
            app = scratch / f"app-{attempt}"
            answer = (done.stdout or "").split()[-1:]
            if answer == ["absent"]:
                return app
            if answer != ["present"]:
                raise JudgeError(f"the container does not answer: {done.stderr or done.stdout}")
            app.mkdir()
            try:
                await self.environment.download_dir("/app", app)
                return app
            except Exception as error:  # Each kind of container has its own.
                fault = error
        raise JudgeError(f"cannot copy /app out of the container: {fault}")

    async def _judge(self, *words: str) -> None:
        process = await asyncio.create_subprocess_exec(
            *(self._command, "harbor-reward", *words, *self._flags),
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.PIPE,
            # That path is Harbor's, and may lead to a clone in which nothing is compiled.
            env={name: text for name, text in os.environ.items() if name != "PYTHONPATH"},
        )
        try:
            _, complaint = await process.communicate()
        finally:
            if process.returncode is None:  # Harbor's time is up. No solver outlives its judge.
                process.terminate()
                await process.wait()
        if process.returncode:
            said = complaint[-_SHOWN_BYTES:].decode(errors="replace").strip()
            raise JudgeError(f"{_COMMAND} ended with status {process.returncode}: {said}")


def _find_command(given: str | None) -> str:
    if given is None:
        found = shutil.which(_COMMAND) or shutil.which(_COMMAND, path=sysconfig.get_path("scripts"))
    else:
        found = shutil.which(os.path.expanduser(given))
    if found is None:
        advice = "put it on PATH, or name it with --verifier-kwarg command=PATH"
        raise JudgeError(f"{given or _COMMAND} was not found; {advice}")
    return found
