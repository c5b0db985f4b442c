"""Takes a screenshot through the XDG desktop portal, which is the only way on Wayland."""

import secrets
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlparse

from jeepney import DBusAddress, DBusErrorResponse, MatchRule, message_bus, new_method_call
from jeepney.io.blocking import Proxy, open_dbus_connection
from jeepney.wrappers import unwrap_msg

from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.picture import Picture
from unicos_assistant.services.pictures import load_picture

_PATH = "/org/freedesktop/portal/desktop"
_PORTAL = DBusAddress(_PATH, "org.freedesktop.portal.Desktop", "org.freedesktop.portal.Screenshot")
_CALL_SECONDS = 3
_CONSENT_SECONDS = 60
_GRANTED, _FAILED = 0, 2
"""The portal's responses. The third, 1, means that the user cancelled."""


class Screenshot(NamedTuple):
    """The picture that the portal gave."""

    picture: Picture
    is_whole_desktop: bool
    """False if the user took it in the desktop's own dialog, where any window or area can be chosen."""


class _UnansweredError(Exception):
    """The portal gave no response before the deadline, or the panel is quitting."""


def portal_screenshot(stop: threading.Event) -> Screenshot:
    """Takes a screenshot. Blocks while the user is asked for consent: keep off the GUI thread.

    It first asks for the whole desktop, which needs no dialog once the user has consented. GNOME
    asks for that consent only on behalf of the focused application, and otherwise fails the request
    without showing anything. The second request is therefore interactive, which opens the desktop's
    own screenshot dialog whatever has the focus.
    """
    try:
        status, results = _request(stop, is_interactive=False)
        is_whole_desktop = status != _FAILED
        if not is_whole_desktop:
            status, results = _request(stop, is_interactive=True)
    except _UnansweredError:
        raise CouldNotLookError("Nobody answered the desktop's screenshot dialog.") from None
    except (DBusErrorResponse, KeyError, OSError, RuntimeError) as error:
        raise CouldNotLookError(
            "This desktop blocks capture, and its screenshot portal did not answer."
        ) from error
    if status != _GRANTED or "uri" not in results:
        raise CouldNotLookError("The desktop did not allow the screenshot.")
    path = Path(unquote(urlparse(results["uri"][1]).path))
    try:
        return Screenshot(load_picture(path), is_whole_desktop)
    finally:
        # The portal saves among the user's pictures, where captures would pile up unseen.
        with suppress(OSError):
            path.unlink()


def _request(
    stop: threading.Event, *, is_interactive: bool
) -> tuple[int, dict[str, tuple[str, str]]]:
    token = f"unicos_{secrets.token_hex(8)}"
    with open_dbus_connection() as bus:
        # The answer can beat the call's own reply, so listen first, at the path that it will use.
        sender = bus.unique_name[1:].replace(".", "_")
        rule = MatchRule(
            type="signal",
            interface="org.freedesktop.portal.Request",
            member="Response",
            path=f"{_PATH}/request/{sender}/{token}",
        )
        Proxy(message_bus, bus, timeout=_CALL_SECONDS).AddMatch(rule)
        with bus.filter(rule) as responses:
            call = new_method_call(
                _PORTAL,
                "Screenshot",
                "sa{sv}",
                ("", {"handle_token": ("s", token), "interactive": ("b", is_interactive)}),
            )
            unwrap_msg(bus.send_and_get_reply(call, timeout=_CALL_SECONDS))
            deadline = time.monotonic() + _CONSENT_SECONDS
            while time.monotonic() < deadline and not stop.is_set():
                with suppress(TimeoutError):
                    status, results = bus.recv_until_filtered(responses, timeout=0.2).body
                    return status, results
    # Leaving the bus ends the request, and the portal closes its dialog.
    raise _UnansweredError
