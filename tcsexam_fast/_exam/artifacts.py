"""Reads the folder `artifacts/` of a Harbor trial, which has `app/` beside `manifest.json`."""

import os
from pathlib import Path, PurePosixPath

import msgspec

from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.json import read_json_as

_MANIFEST = "manifest.json"


class TransferFailed(JudgeError):
    pass


class _Transfer(msgspec.Struct):
    source: str
    destination: str
    status: str
    service: str | None = None


def collected_app(folder: Path) -> Path | None:
    """Where Harbor put the agent's /app, or None if `folder` has no manifest of Harbor's.

    Harbor goes on after a transfer that failed, so what lies there may be only a part of the
    agent's work. That raises JudgeError. Never ask this of /app itself: an agent could put a
    manifest there to escape its zero.
    """
    manifest = folder / _MANIFEST
    if manifest.is_symlink() or not manifest.is_file():
        return None
    try:
        transfers = read_json_as(manifest, "manifest", list[_Transfer])
    except InputError as error:
        if set(os.listdir(folder)) - {"logs"} == {"app", _MANIFEST}:
            raise JudgeError(f"Harbor's manifest is damaged: {error}") from None
        return None  # A solver may have a file of this name.
    if not transfers:
        return None
    of_app = [
        each
        for each in transfers
        if each.source.rstrip("/") == "/app"
        and each.service in (None, "main")
        and each.status != "skipped"  # The task and the job may both name /app.
    ]
    if not of_app:
        raise JudgeError(f'Harbor did not collect /app into {folder}; set artifacts = ["/app"]')
    last = of_app[-1]
    if last.status == "failed":
        raise TransferFailed(f"{manifest} says that the transfer of /app failed; repeat the trial")
    parts = PurePosixPath(last.destination).parts[1:]  # It starts with the folder's own name.
    app = folder.joinpath(*parts)
    if ".." in parts or not app.parent.resolve().is_relative_to(folder.resolve()):
        raise JudgeError(f"{manifest} puts /app at {last.destination!r}, outside its folder")
    if not os.path.lexists(app):
        raise JudgeError(f"{manifest} puts /app at {last.destination!r}, and nothing lies there")
    return app
