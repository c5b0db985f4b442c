"""Installs, upgrades, rolls back or removes the assistant. It never touches data or settings."""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

NAME = "unicos-assistant"
IS_WINDOWS = os.name == "nt"
_SCRIPT_SUFFIX = ".cmd" if IS_WINDOWS else ""
_INSTALLED_NAMES = ("releases", "bin", "current", "entries", f"{NAME}.svg")


class RefusedError(Exception):
    """The installer will not go on, for the reason that its message gives."""


def verify(bundle: Path) -> None:
    """Checks every file of the bundle against its checksum."""
    for line in (bundle / "SHA256SUMS").read_text(encoding="utf-8").splitlines():
        checksum, _, name = line.partition("  ")
        with (bundle / name).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != checksum:
                raise RefusedError(f"{name} is damaged. Copy the bundle again.")


def install(bundle: Path, prefix: Path) -> None:
    """Installs a release, and switches to it only once it is complete and has been seen to start."""
    verify(bundle)
    if not (prefix / "releases").is_dir() and any(
        (prefix / each).exists() for each in _INSTALLED_NAMES
    ):
        raise RefusedError(
            f"{prefix} holds something else. Give the assistant a folder of its own."
        )
    version = next((bundle / "wheels").glob("unicos_assistant-*")).name.split("-")[1]
    release = prefix / "releases" / f"{version}-{time.time_ns() // 10**6}"
    python = release / "runtime" / ("python.exe" if IS_WINDOWS else "bin/python3")
    try:
        shutil.copytree(
            bundle,
            release,
            symlinks=True,
            ignore=lambda at, _: ["wheels"] if Path(at) == bundle else [],
        )
        options = [
            "--isolated",
            "install",
            "--quiet",
            "--no-index",
            "--no-deps",
            "--no-cache-dir",
            "--no-warn-script-location",
            "--root-user-action=ignore",
        ]
        for arguments in (
            ["pip", *options, *(bundle / "wheels").glob("*.whl")],
            ["unicos_assistant", "--version"],
        ):
            subprocess.run([python, "-I", "-m", *arguments], check=True, stdout=subprocess.DEVNULL)
        # The folder may become read-only, and Python would then compile its library at every start.
        subprocess.run(
            [python, "-I", "-m", "compileall", "-qq", "-j0", release / "runtime"],
            check=False,
            capture_output=True,
        )
    except BaseException:
        shutil.rmtree(release, ignore_errors=True)
        raise
    (prefix / "bin").mkdir(exist_ok=True)
    shutil.copy(bundle / f"launch{_SCRIPT_SUFFIX}", _launcher(prefix))
    shutil.copy(bundle / f"{NAME}.svg", prefix)
    kept = [release.name, *_releases(prefix)[:1]]
    _switch(prefix, kept)
    for old in (each for each in (prefix / "releases").iterdir() if each.name not in kept):
        shutil.rmtree(old)


def roll_back(prefix: Path) -> None:
    """Switches to the release that was in use before this one."""
    if len(releases := _releases(prefix)) < 2:
        raise RefusedError(f"{prefix} holds no earlier release.")
    _switch(prefix, releases[::-1])


def remove(prefix: Path) -> None:
    if not _releases(prefix):
        raise RefusedError(f"The assistant is not installed in {prefix}.")
    for entry in _lines(prefix / "entries"):
        Path(entry).unlink(missing_ok=True)
    for path in (prefix / each for each in _INSTALLED_NAMES):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    if not any(prefix.iterdir()):
        prefix.rmdir()


def add_entries(prefix: Path, *, starts_at_login: bool) -> None:
    """Adds the menu and autostart entries: for all users if an administrator installs, or else for this
    one.
    """
    menu, autostart = _entry_folders()
    if IS_WINDOWS:
        name, text = "UNICOS Assistant.cmd", f'@start "" /min "{_launcher(prefix)}"\n'
    else:
        name = f"{NAME}.desktop"
        text = Path(__file__).with_name(name).read_text(encoding="utf-8")
        text = text.replace(f"Exec={NAME}", f'Exec="{_launcher(prefix)}"').replace(
            f"Icon={NAME}", f"Icon={prefix / NAME}.svg"
        )
    paths = [menu / name]
    if starts_at_login:
        paths.append(autostart / name)
    (prefix / "entries").write_text(
        "\n".join({*_lines(prefix / "entries"), *map(str, paths)}), encoding="utf-8"
    )
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def _entry_folders() -> tuple[Path, Path]:
    if IS_WINDOWS:
        programs = Path(os.environ["APPDATA"], "Microsoft", "Windows", "Start Menu", "Programs")
        return programs, programs / "Startup"
    is_root, home = os.geteuid() == 0, Path.home()
    data = os.environ.get("XDG_DATA_HOME") or (
        "/usr/local/share" if is_root else home / ".local/share"
    )
    config = os.environ.get("XDG_CONFIG_HOME") or ("/etc/xdg" if is_root else home / ".config")
    return Path(data, "applications"), Path(config, "autostart")


def _launcher(prefix: Path) -> Path:
    return prefix / "bin" / f"{NAME}{_SCRIPT_SUFFIX}"


def _releases(prefix: Path) -> list[str]:
    """Returns the release in use, followed by the one before it."""
    return _lines(prefix / "current")


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines() if path.is_file() else []


def _switch(prefix: Path, releases: list[str]) -> None:
    (prefix / "current.new").write_text("\n".join(releases) + "\n", encoding="utf-8")
    (prefix / "current.new").replace(prefix / "current")
    print(f"Release {releases[0]} is in use. Check it with: {_launcher(prefix)} doctor")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="such as /opt/unicos-assistant")
    action = parser.add_mutually_exclusive_group()
    action.add_argument(
        "--autostart", action="store_true", help="also start the panel at each login"
    )
    action.add_argument("--roll-back", action="store_true", help="return to the release before")
    action.add_argument("--remove", action="store_true")
    options = parser.parse_args()
    prefix, bundle = options.folder.resolve(), Path(__file__).resolve().parent
    os.umask(0o022)
    try:
        if options.remove:
            remove(prefix)
        elif options.roll_back:
            roll_back(prefix)
        elif prefix.is_relative_to(bundle):
            raise RefusedError("Install it outside the unpacked bundle.")
        else:
            install(bundle, prefix)
            add_entries(prefix, starts_at_login=options.autostart)
    except (RefusedError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error)[:300])


if __name__ == "__main__":
    main()
