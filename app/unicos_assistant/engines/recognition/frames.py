"""Finds the white frames that some widgets have. Everything inside a frame belongs to one widget."""

import cv2
import numpy as np

from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.picture import Picture

_MIN_WHITE = 170
_MIN_SIZE, _MAX_SIZE = (30, 18), (480, 260)


def white_frames(picture: Picture) -> list[Box]:
    """Returns the inside of every closed white rectangle of about a widget's size."""
    white = cv2.inRange(picture, np.full(3, _MIN_WHITE, np.uint8), np.full(3, 255, np.uint8))
    contours, hierarchy = cv2.findContours(white, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    frames = []
    for index, contour in enumerate(contours):
        box, is_hole = Box.at(*cv2.boundingRect(contour)), hierarchy[0, index, 3] >= 0
        fits = (
            _MIN_SIZE[0] <= box.width <= _MAX_SIZE[0] and _MIN_SIZE[1] <= box.height <= _MAX_SIZE[1]
        )
        if is_hole and fits and cv2.contourArea(contour) > 0.85 * box.area:
            frames.append(box)
    return frames


def largest_frame(picture: Picture) -> Box | None:
    """Finds the largest closed rectangle among the Canny edges, as the source paper does."""
    edges = cv2.Canny(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), 100, 200)
    contours, _ = cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    boxes = [(Box.at(*cv2.boundingRect(each)), cv2.contourArea(each)) for each in contours]
    return max(
        (box for box, area in boxes if area > 0.85 * box.area and box.width >= _MIN_SIZE[0]),
        key=lambda box: box.area,
        default=None,
    )
