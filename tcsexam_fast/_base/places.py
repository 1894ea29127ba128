"""Where the package, its data, the caches and the runs lie."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
RUN_FILE = "run.sqlite"
"""Makes a folder a run."""
_NAME = "tcsexam-fast"


def shipped_folder(installed_name: str, source_path: str) -> Path:
    """Data that an installed package holds, and that lies beside it in a checkout."""
    installed = PACKAGE / installed_name
    return installed if installed.is_dir() else PACKAGE.parent / source_path


def cache_folder() -> Path:
    """Where results that can be made again are kept. It may not exist yet."""
    if chosen := os.environ.get("TCSEXAM_CACHE"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path(_NAME)


def runs_folder() -> Path:
    """Where a run goes when the caller names no place. It may not exist yet."""
    if chosen := os.environ.get("TCSEXAM_RUNS"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_state_path(_NAME) / "runs"


def languages_file() -> Path | None:
    """The user's own table of languages. One that is named must exist."""
    if chosen := os.environ.get("TCSEXAM_LANGUAGES"):
        return Path(chosen)
    import platformdirs

    path = platformdirs.user_config_path(_NAME) / "languages.toml"
    return path if os.path.isfile(path) else None
