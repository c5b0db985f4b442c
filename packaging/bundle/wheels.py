"""Resolves and fetches the wheels for a target, whatever the machine that does it."""

import email
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

from tools import CACHE, PIP, ROOT, run

_TARGETS = {
    "linux": (
        "x86_64-manylinux_2_34",
        ["manylinux2014_x86_64", *(f"manylinux_2_{n}_x86_64" for n in range(5, 35))],
    ),
    "windows": ("x86_64-pc-windows-msvc", ["win_amd64"]),
}
_LLAMA_NEEDS = "diskcache\njinja2\n"


def fetch(target: str, folder: Path) -> None:
    """Downloads every wheel but llama-cpp-python's, which must be compiled.

    uv resolves the requirements, since pip alone would resolve them for this machine's system.
    """
    platform, tags = _TARGETS[target]
    uv, extra, listing = CACHE / "bundle-uv", folder / "llama.txt", folder / "requirements.txt"
    run(*PIP, "install", "--upgrade", "--target", uv, "uv")
    extra.write_text(_LLAMA_NEEDS)
    options = [
        "--native-tls",
        "--python-version=3.11",
        f"--python-platform={platform}",
        "--extra=epics",
        "--extra=server",
    ]
    sources = (
        ROOT / "pyproject.toml",
        extra,
        "--constraint",
        ROOT / "packaging" / "constraints.txt",
    )
    run(
        sys.executable,
        "-m",
        "uv",
        "pip",
        "compile",
        *options,
        *sources,
        "--output-file",
        listing,
        environment={"PYTHONPATH": str(uv)},
    )
    options = [
        "--no-deps",
        "--only-binary",
        ":all:",
        "--python-version",
        "3.11",
        *(f"--platform={tag}" for tag in tags),
    ]
    run(*PIP, "download", *options, "--requirement", listing, "--dest", folder)
    run(*PIP, "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    extra.unlink()
    listing.unlink()


def licences(folder: Path) -> Iterator[str]:
    """Yields the name, version and licence of each wheel in a folder."""
    for path in sorted(folder.glob("*.whl"), key=lambda each: each.name.lower()):
        with zipfile.ZipFile(path) as wheel:
            name = min(
                (each for each in wheel.namelist() if each.endswith(".dist-info/METADATA")), key=len
            )
            facts = email.message_from_bytes(wheel.read(name))
        classified = [
            each.rpartition(":: ")[2]
            for each in facts.get_all("Classifier", [])
            if each.startswith("License")
        ]
        licence = (
            facts["License-Expression"]
            or ", ".join(classified)
            or str(facts["License"] or "not stated")
        )
        yield f"{facts['Name']} {facts['Version']}: {licence.strip().splitlines()[0][:100]}"
