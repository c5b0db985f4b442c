"""Builds the archive that installs the assistant on a console with no network and no compiler."""

import argparse
import hashlib
import json
import shutil
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import glibc
import llama
import wheels
from tools import CACHE, IS_WINDOWS, PROJECT, ROOT, conda_environment

from unicos_assistant.adapters.config.locations import models_folder
from unicos_assistant.domain.errors import AssistantError
from unicos_assistant.services.models import Models

_MODELS = ["english", "multilingual", "qwen3-vl-2b"]
_OPENMP = () if IS_WINDOWS else ("libgomp",)
# Qt needs these, and a console has them only if another Qt 6 program is installed.
_X_PACKAGES = (
    "xcb-util-cursor",
    "xcb-util-wm",
    "xcb-util-keysyms",
    "xcb-util-image",
    "xcb-util-renderutil",
)
_X_LIBRARIES = (
    "cursor.so.0",
    "icccm.so.4",
    "keysyms.so.1",
    "image.so.0",
    "render-util.so.0",
    "util.so.1",
)


def _add_runtime(folder: Path) -> list[str]:
    """Adds Python and the libraries that Qt needs, and returns their licences."""
    environments = [conda_environment(CACHE / "bundle-python", "python=3.11", "pip", *_OPENMP)]
    shutil.copytree(
        environments[0],
        folder / "runtime",
        symlinks=True,
        ignore=shutil.ignore_patterns(
            "__pycache__", "*.a", "terminfo", "man", "x86_64-conda*", "compiler_compat"
        ),
    )
    if not IS_WINDOWS:
        environments.append(conda_environment(CACHE / "bundle-xcb", *_X_PACKAGES))
        (folder / "xcb").mkdir()
        for name in _X_LIBRARIES:
            shutil.copy(environments[1] / "lib" / f"libxcb-{name}", folder / "xcb")
    found = (
        json.loads(path.read_bytes())
        for each in environments
        for path in (each / "conda-meta").glob("*.json")
    )
    return sorted({f"{each['name']} {each['version']}: {each.get('license')}" for each in found})


def _add_models(folder: Path, names: list[str]) -> list[str]:
    """Adds the named models, and returns the licences of all models in the bundle."""
    models = Models(models_folder())
    for name in names:
        models.fetch(name)
        shutil.copytree(
            models.folder / name, folder / "models" / name, ignore=shutil.ignore_patterns(".cache")
        )
    return [
        f"{each.source}: {each.licence}"
        for name, each in models.listed.items()
        if each.is_shipped or name in names
    ]


def _write_checksums(folder: Path) -> None:
    lines = []
    for path in sorted(
        each for each in folder.rglob("*") if each.is_file() and not each.is_symlink()
    ):
        with path.open("rb") as file:
            lines.append(
                f"{hashlib.file_digest(file, 'sha256').hexdigest()}  {path.relative_to(folder).as_posix()}\n"
            )
    (folder / "SHA256SUMS").write_text("".join(lines), encoding="utf-8")


def _readable_by_all(member: tarfile.TarInfo) -> tarfile.TarInfo:
    mode = 0o755 if member.isdir() or member.mode & 0o100 else 0o644
    return member.replace(uid=0, gid=0, uname="", gname="", mode=mode, deep=False)


def build(folder: Path, target: str, models: list[str]) -> None:
    """Fills a folder with everything that the bundle holds."""
    (folder / "wheels").mkdir(parents=True)
    licences = [
        "Models",
        *_add_models(folder, models),
        "",
        "The runtime, from conda-forge",
        *_add_runtime(folder),
    ]
    wheels.fetch(target, folder / "wheels")
    shutil.copy(llama.portable_wheel(), folder / "wheels")
    if not IS_WINDOWS:
        llama.add_faster_libraries(folder / "llama-avx2")
        version, file = glibc.newest_needed(folder)
        print(f"The newest glibc needed is {version[0]}.{version[1]}, by {file}")
        if version > glibc.OLDEST_TARGET:
            sys.exit("That is newer than RHEL 9's.")
    licences += [
        "",
        "Python packages; each wheel holds its licence's text",
        *wheels.licences(folder / "wheels"),
    ]
    (folder / "LICENCES.txt").write_text("\n".join(licences) + "\n", encoding="utf-8")
    for name in ("ctrl_addon", "docs"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copytree(
        ROOT / "packaging" / "installer",
        folder,
        dirs_exist_ok=True,
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    for path in (ROOT / "README.md", ROOT / "resources" / "icons" / "unicos-assistant.svg"):
        shutil.copy(path, folder)
    _write_checksums(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--model", action="append", help=f"repeat it; by default {', '.join(_MODELS)}"
    )
    parser.add_argument(
        "--resolve", choices=["linux", "windows"], help="only check that its wheels can be had"
    )
    parser.add_argument("--into", type=Path, default=ROOT / "dist")
    options = parser.parse_args()
    target = options.resolve or ("windows" if IS_WINDOWS else "linux")
    name = f"unicos-assistant-{PROJECT['version']}-{target}"
    options.into.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=options.into) as work:
        if options.resolve:
            wheels.fetch(target, Path(work))
            print(f"{len(list(Path(work).glob('*.whl')))} wheels for {target}")
            return
        try:
            build(Path(work) / name, target, options.model or _MODELS)
        except AssistantError as error:
            sys.exit(f"{error}. Choose the models with --model.")
        # Not compressed: wheels and weights hardly shrink.
        with tarfile.open(options.into / f"{name}.tar", "w") as archive:
            archive.add(Path(work) / name, name, filter=_readable_by_all)
    print(options.into / f"{name}.tar")


if __name__ == "__main__":
    main()
