"""Says where the assistant's files are."""

import getpass
import os
import re
import socket
from pathlib import Path

import platformdirs

APPLICATION = "unicos-assistant"

PACKAGE = Path(__file__).parents[2]


def _shipped(name: str) -> Path:
    """Finds a shipped folder. A wheel carries it inside the package, and a checkout has it at its top."""
    return PACKAGE / name if (PACKAGE / name).is_dir() else PACKAGE.parents[1] / name


RESOURCES = _shipped("resources")
DEMO_CODE = RESOURCES / "demo" / "code"
MANIFEST = _shipped("models") / "manifest.toml"
MANUAL = _shipped("docs")
SYSTEM = (
    Path("/etc/xdg", APPLICATION)
    if os.name == "posix"
    else platformdirs.site_config_path(APPLICATION, False)
)
"""The site's folder, wherever the environment points."""
CTRL_ADDON = _shipped("ctrl_addon")


def home() -> Path:
    """Returns the folder that holds all of one user's state."""
    chosen = os.environ.get("UNICOS_ASSISTANT_HOME")
    return (
        Path(chosen).expanduser() if chosen else platformdirs.user_config_path(APPLICATION, False)
    )


def records(pattern: Path | None) -> Path:
    """Returns the folder of the records, with `{user}` and `{host}` filled in."""
    if not pattern:
        return home()
    # The name comes from the environment, and must not lead out of a folder that the site locked.
    user = re.sub(r"[/\\]|^\.+$", "_", getpass.getuser())
    return Path(str(pattern).replace("{user}", user).replace("{host}", socket.gethostname()))


def login() -> str:
    """Identifies this desktop by host and display, since operators share accounts and home folders."""
    display = re.sub(r"\.\d+$", "", os.environ.get("DISPLAY", ""))
    return (
        f"{socket.gethostname()} "
        f"{os.environ.get('WAYLAND_DISPLAY') or display or os.environ.get('SESSIONNAME', '')}"
    )


def models_folder() -> Path:
    """Returns the folder of downloaded models.

    A checkout keeps them beside the manifest, which an installed package cannot.
    """
    if chosen := os.environ.get("UNICOS_ASSISTANT_MODELS"):
        return Path(chosen).expanduser()
    is_installed = MANIFEST.is_relative_to(PACKAGE)
    return (
        platformdirs.user_data_path(APPLICATION, False) / "models"
        if is_installed
        else MANIFEST.parent
    )


def site() -> Path:
    """Returns the folder of the administrator's files, which serve every user of the console."""
    chosen = os.environ.get("UNICOS_ASSISTANT_SITE")
    return (
        Path(chosen).expanduser() if chosen else platformdirs.site_config_path(APPLICATION, False)
    )


def is_inside(path: Path, folder: Path) -> bool:
    """Whether the path is the folder or lies under it, once symbolic links are followed."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def is_personal(path: Path) -> bool:
    """Whether the path is in the user's folder, and not in a site folder that is kept there."""
    return is_inside(path, home()) and not (is_inside(path, site()) and is_inside(site(), home()))
