"""Runs trials with the real Harbor. This is a script for Harbor's own Python, not for ours.

Standard input has a trial's configuration for each name, and standard output gets the outcomes.
"""

import asyncio
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from harbor.agents.base import BaseAgent
from harbor.agents.installed.base import NonZeroAgentExitCodeError
from harbor.environments.base import BaseEnvironment, ExecResult
from harbor.environments.capabilities import EnvironmentCapabilities
from harbor.models.trial.config import TrialConfig
from harbor.trial.trial import Trial

OWN_FOLDERS = ("app", "logs", "public", "solution", "tests")


class Container(BaseEnvironment):
    """The host stands for the base image, and the COPY lines of the Dockerfile are carried out."""

    @staticmethod
    def type():
        return "bwrap"

    @property
    def capabilities(self):
        return EnvironmentCapabilities(disable_internet=True)

    def _validate_definition(self):
        self.recipe = (self.environment_dir / "Dockerfile").read_text().splitlines()

    async def start(self, force_build):
        self.root = Path(tempfile.mkdtemp(dir=self.trial_paths.trial_dir.parent))
        for name in ("agent", "artifacts", "verifier"):
            (self.root / "logs" / name).mkdir(parents=True)
        for word, *paths in map(str.split, self.recipe):
            if word == "COPY":
                await self.upload_dir(self.environment_dir / paths[0], paths[1])

    async def stop(self, delete):
        pass

    async def upload_file(self, source_path, target_path):
        shutil.copy(source_path, self.root / target_path.lstrip("/"))

    async def upload_dir(self, source_dir, target_dir):
        target = self.root / target_dir.lstrip("/")
        shutil.copytree(source_dir, target, symlinks=True, dirs_exist_ok=True)

    async def download_file(self, source_path, target_path):
        shutil.copy(self.root / source_path.lstrip("/"), target_path)

    async def download_dir(self, source_dir, target_dir):
        source = self.root / source_dir.lstrip("/")
        shutil.copytree(source, target_dir, symlinks=True, dirs_exist_ok=True)
        for marker in Path(target_dir).rglob("break-off"):
            (marker.parent / "solver.py").unlink()
            raise ConnectionError("the transfer broke off")

    async def exec(self, command, cwd=None, env=None, timeout_sec=None, user=None):
        words = ["bwrap", "--unshare-user", "--bind", self.root, "/", "--chdir", cwd or "/"]
        for path in Path("/").iterdir():
            if path.name not in OWN_FOLDERS and path.is_dir():
                words += ["--dev-bind", path, path]
        process = await asyncio.create_subprocess_exec(
            *(*words, "bash", "-c", command),
            env=os.environ | (env or {}),
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
        )
        stdout, stderr = map(bytes.decode, await process.communicate())
        return ExecResult(stdout=stdout, stderr=stderr, return_code=process.returncode)


class Scripted(BaseAgent):
    """Runs the script MODEL.sh of the task's environment. The model `unready` never starts."""

    @staticmethod
    def name():
        return "scripted"

    def version(self):
        return "1.2"

    async def setup(self, environment):
        if self.model_name.endswith("unready"):
            raise ConnectionError("the agent could not be installed")

    async def run(self, instruction, environment, context):
        script = (environment.environment_dir / f"{self.model_name.split('/')[-1]}.sh").read_text()
        steps = [{"step_id": 1, "source": "agent", "message": script}]
        (self.logs_dir / "trajectory.json").write_text(json.dumps({"steps": steps}, indent=2))
        if (await environment.exec(script, cwd="/app")).return_code:
            raise NonZeroAgentExitCodeError("the script failed")


async def outcome(name, fields):
    environment = {"import_path": "__main__:Container"}
    trial = await Trial.create(TrialConfig(trial_name=name, environment=environment, **fields))
    result, config = await trial.run(), trial.task.config
    error = result.exception_info
    return {
        "rewards": result.verifier_result and result.verifier_result.rewards,
        "error": error and f"{error.exception_type}: {error.exception_message}",
        "config": config.model_dump(mode="json"),
        "instruction": trial.task.instruction,
        "logs": str(trial.paths.verifier_dir),
        "agent_root": str(trial.agent_environment.root),
    }


async def main():
    outcomes = {name: await outcome(name, fields) for name, fields in json.load(sys.stdin).items()}
    assert "tcsexam_fast._native" not in sys.modules
    print(json.dumps(outcomes))


if __name__ == "__main__":
    asyncio.run(main())
