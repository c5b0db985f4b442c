"""Checks what Qt needs before it starts, since Qt would otherwise abort and blame the wrong library."""

import ctypes
import os
import sys
from collections.abc import Sequence
from typing import NamedTuple

from unicos_assistant.domain.errors import CouldNotLookError


class Requirement(NamedTuple):
    """A shared library, and the package that holds it for apt and for dnf."""

    file: str
    apt: str
    dnf: str


_CORE = (Requirement("libglib-2.0.so.0", "libglib2.0-0", "glib2"),)
LIBRARIES = (
    *_CORE,
    Requirement("libEGL.so.1", "libegl1", "libglvnd-egl"),
    Requirement("libGL.so.1", "libgl1", "libglvnd-glx"),
    Requirement("libdbus-1.so.3", "libdbus-1-3", "dbus-libs"),
    Requirement("libfontconfig.so.1", "libfontconfig1", "fontconfig"),
    Requirement("libX11-xcb.so.1", "libx11-xcb1", "libX11-xcb"),
    Requirement("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11"),
    Requirement("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor"),
    Requirement("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm"),
    Requirement("libxcb-image.so.0", "libxcb-image0", "xcb-util-image"),
    Requirement("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms"),
    Requirement("libxcb-render-util.so.0", "libxcb-render-util0", "xcb-util-renderutil"),
    *(
        Requirement(f"libxcb-{name}.so.{version}", f"libxcb-{name}{version}", "libxcb")
        for name, version in (
            ("randr", 0),
            ("shape", 0),
            ("shm", 0),
            ("sync", 1),
            ("xfixes", 0),
            ("xkb", 1),
        )
    ),
)


def is_wayland() -> bool:
    """Tells whether this is a Wayland desktop. XWayland counts, since a grab there sees only X programs."""
    return (
        bool(os.environ.get("WAYLAND_DISPLAY")) or os.environ.get("XDG_SESSION_TYPE") == "wayland"
    )


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def missing(libraries: Sequence[Requirement] = LIBRARIES) -> list[Requirement]:
    """Returns the libraries that cannot be loaded. Only Linux is checked."""
    return [each for each in libraries if not _loads(each.file)] if sys.platform == "linux" else []


def install_advice(libraries: Sequence[Requirement]) -> str:
    apt = " ".join(dict.fromkeys(each.apt for each in libraries))
    dnf = " ".join(dict.fromkeys(each.dnf for each in libraries))
    return f"Qt's system libraries are missing. Run `apt install {apt}` or `dnf install {dnf}`."


def check_desktop(*, needs_window: bool = True) -> None:
    """Raises `CouldNotLookError`, with the remedy, if Qt could not start here."""
    is_platform_set = bool(os.environ.get("QT_QPA_PLATFORM"))
    if needs_window and not (has_display() or is_platform_set):
        raise CouldNotLookError(
            "There is no display. Without one, use: unicos-assistant decode IMAGE"
        )
    if absent := missing(LIBRARIES if needs_window else _CORE):
        raise CouldNotLookError(install_advice(absent))
    if needs_window and sys.platform == "linux" and not (is_platform_set or is_wayland()):
        _check_x_server()


def _check_x_server() -> None:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, ctypes.byref(ctypes.c_int())))
    if xcb.xcb_connection_has_error(connection):
        raise CouldNotLookError(f"The display {os.environ['DISPLAY']} cannot be opened.")
    # The connection stays open on purpose: an X server resets when its last client goes.


def _loads(file: str) -> bool:
    try:
        ctypes.CDLL(file)
    except OSError:
        return False
    return True
