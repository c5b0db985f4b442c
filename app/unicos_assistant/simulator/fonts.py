"""Renders text in the three ways that screens do: without smoothing, in grey, or by sub-pixel."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

Smoothing: TypeAlias = Literal["none", "grey", "rgb", "bgr"]

BUILT_IN = ""
"""This stands for Pillow's own face, for a machine that has no fonts."""
_USUAL_FACES = ("DejaVuSans-Bold.ttf", "LiberationSans-Bold.ttf", "arialbd.ttf")
_FAINT = 0.12


@dataclass(frozen=True)
class Font:
    """A typeface, with the size and the smoothing in which to render it."""

    face: str
    """A font file's name or path."""
    size: float
    """The em, in panel units. A capital is about 0.73 of it high."""
    smoothing: Smoothing = "rgb"
    tracking: int = 0
    """Extra pixels between letters."""
    gamma: float = 1


def usual_bold_face() -> str:
    """Returns a bold sans-serif face that this machine has."""
    for face in _USUAL_FACES:
        try:
            return str(ImageFont.truetype(face).path)
        except OSError:
            continue
    return BUILT_IN


@lru_cache(maxsize=256)
def ink_of(text: str, font: Font, scale: float) -> NDArray[np.float32]:
    """Returns how far the text covers the red, green and blue of each pixel, cropped to its ink."""
    size = max(round(font.size * scale), 6)
    glyphs = [_glyph(letter, font.face, size, font.smoothing) for letter in text]
    width = sum(advance + font.tracking for _, advance in glyphs) + 2 * size
    ink = np.zeros((2 * size, width, 3), np.float32)
    left = 0
    for glyph, advance in glyphs:
        cell = ink[:, left : left + glyph.shape[1]]
        np.maximum(cell, glyph, out=cell)
        left += advance + font.tracking
    x, y, across, down = cv2.boundingRect((ink[..., 1] > _FAINT).astype(np.uint8))
    fringe = int(font.smoothing in ("rgb", "bgr"))
    cut = ink[y : y + max(down, 1), max(x - fringe, 0) : x + max(across, 1) + fringe]
    return np.power(cut, font.gamma, dtype=np.float32)


@lru_cache(maxsize=40_000)
def _glyph(
    letter: str, face: str, size: int, smoothing: Smoothing
) -> tuple[NDArray[np.float32], int]:
    advance = round(_load(face, size).getlength(letter)) + (face == BUILT_IN)
    if smoothing in ("none", "grey"):
        grey = _rasterise(letter, face, size, 1, hard=smoothing == "none")
        return grey[..., None], advance
    # Three samples a pixel, spread over their neighbours as a display's filter does.
    large = _rasterise(letter, face, size, 3, hard=False)
    rows = _snapped_to_rows(large, size)
    stripes = cv2.blur(rows, (3, 1)).reshape(2 * size, -1, 3).astype(np.float32)
    return (stripes if smoothing == "rgb" else stripes[..., ::-1]), advance


def _snapped_to_rows(large: NDArray[np.float32], size: int) -> NDArray[np.float32]:
    """Averages every three rows and sharpens them, as hinting puts bars on whole rows."""
    rows = large.reshape(2 * size, 3, -1).mean(axis=1)
    return np.asarray(np.clip((rows - 0.5) * 1.4 + 0.5, 0, 1), np.float32)


def _rasterise(letter: str, face: str, size: int, zoom: int, *, hard: bool) -> NDArray[np.float32]:
    image = Image.new("L", (2 * size * zoom, 2 * size * zoom))
    draw = ImageDraw.Draw(image)
    draw.fontmode = "1" if hard else "L"
    # The built-in face has no bold: a second strike stands in for it.
    for strike in range(1 + (face == BUILT_IN)):
        origin = ((2 + strike) * zoom, size * 3 // 2 * zoom)
        draw.text(origin, letter, 255, _load(face, size * zoom), anchor="ls")
    return np.asarray(image, np.float32) / np.float32(255)


@lru_cache(maxsize=1024)
def _load(face: str, size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    if face == BUILT_IN:
        return ImageFont.load_default(size)
    return ImageFont.truetype(face, size, layout_engine=ImageFont.Layout.BASIC)
