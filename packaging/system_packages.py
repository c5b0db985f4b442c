"""Prints the system packages that this machine lacks: `system_packages.py apt|dnf run|dev`."""

import shutil
import sys

from unicos_assistant.desktop.platform.requirements import Requirement, missing
from unicos_assistant.simulator.fonts import BUILT_IN, usual_bold_face

_FONT = Requirement("DejaVuSans-Bold.ttf", "fonts-dejavu-core", "dejavu-sans-fonts")
_TEST_PROGRAMS = (
    Requirement("Xvfb", "xvfb", "xorg-x11-server-Xvfb"),
    Requirement("xdotool", "xdotool", "xdotool"),
    Requirement("xclip", "xclip", "xclip"),
    Requirement("xrandr", "x11-xserver-utils", "xrandr"),
    Requirement("openbox", "openbox", "openbox"),
    Requirement("dbus-daemon", "dbus-daemon", "dbus-daemon"),
)

manager, purpose = sys.argv[1:]
absent = list(missing())
if usual_bold_face() == BUILT_IN:
    absent.append(_FONT)
if purpose == "dev":
    absent += [program for program in _TEST_PROGRAMS if not shutil.which(program.file)]
sys.stdout.write(" ".join(dict.fromkeys(getattr(each, manager) for each in absent)))
