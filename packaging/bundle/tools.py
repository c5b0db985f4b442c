"""Holds the paths and the helpers that the steps of the bundle's build share."""

import os
import subprocess
import sys
import tomllib
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "unicos-assistant"
IS_WINDOWS = os.name == "nt"
PIP = (sys.executable, "-m", "pip", "--disable-pip-version-check", "--quiet")


def run(*command: str | Path, environment: Mapping[str, str] | None = None) -> str:
    """Runs a command and returns its output. If it fails, the build ends with the last of that output."""
    done = subprocess.run(
        command,
        env=os.environ | dict(environment or {}),
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))}\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout


def conda_environment(folder: Path, *packages: str) -> Path:
    """Creates an environment from conda-forge, unless the folder already holds one."""
    if not (folder / "conda-meta" / "history").exists():
        options = "--quiet --yes --always-copy --override-channels --channel conda-forge".split()  # noqa: SIM905
        run("micromamba", "create", *options, "--prefix", folder, *packages)
    return folder
