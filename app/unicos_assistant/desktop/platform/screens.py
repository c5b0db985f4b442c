"""Takes pictures of the screens, in their true pixels."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np
from mss import MSS, ScreenShotError
from PySide6.QtCore import QRect
from PySide6.QtGui import QScreen

from unicos_assistant.desktop.images import to_picture
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.picture import Picture, bounds

_ATTEMPTS = 2


def grab(screen: QScreen, region: Box | None = None) -> Picture:
    """Returns a picture of a screen, or of a region of it given in whole pixels from its top left."""
    for _ in range(_ATTEMPTS):
        # The grabber is made anew each time, since its list of monitors goes stale when
        # a remote desktop reconnects.
        with suppress(ScreenShotError), MSS() as grabber:
            monitors = [
                Box.at(m["left"], m["top"], m["width"], m["height"]) for m in grabber.monitors
            ]
            area = true_area(screen.geometry(), screen.devicePixelRatio(), monitors)
            wanted = region.moved(area.x0, area.y0).clipped(area) if region else area
            return np.ascontiguousarray(np.asarray(grabber.grab(wanted.whole_pixels()))[..., 2::-1])
    # mss refuses X screens of 16 and 30 bits, which remote desktops do use.
    image = screen.grabWindow(0).toImage()
    if image.isNull():
        raise CouldNotLookError("This desktop does not let the screen be captured.")
    picture = to_picture(image)
    return picture[region.slices].copy() if region else picture


def true_area(geometry: QRect, ratio: float, monitors: Sequence[Box]) -> Box:
    """Returns a screen's area in true pixels.

    Qt gives its origin in true pixels but its size in scaled ones, rounded.
    """
    estimate = Box.at(
        geometry.x(), geometry.y(), geometry.width() * ratio, geometry.height() * ratio
    )
    for monitor in monitors:
        if np.abs(np.subtract(monitor, estimate)).max() <= ratio + 1:
            return monitor
    return estimate.clipped(monitors[0])


def split_desktop(desktop: Picture, geometries: Iterable[QRect]) -> list[Picture]:
    """Cuts one picture of the whole desktop into one for each screen, as Wayland lays them out."""
    areas = [Box.at(each.x(), each.y(), each.width(), each.height()) for each in geometries]
    whole = Box(*np.min(areas, axis=0)[:2], *np.max(areas, axis=0)[2:])
    across, down = bounds(desktop).width / whole.width, bounds(desktop).height / whole.height
    return [
        desktop[area.moved(-whole.x0, -whole.y0).scaled(across, down).slices].copy()
        for area in areas
    ]
