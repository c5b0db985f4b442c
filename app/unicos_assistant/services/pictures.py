"""Opens and encodes pictures, and refuses files that are damaged, too large or not pictures."""

import base64
import io
import warnings
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.messages import Attachment
from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.text import msg

FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP", "TIFF")
MAX_BYTES = 128 * 10**6
MAX_PIXELS = 40 * 10**6
"""This leaves room for four 4K screens, which have 33 million pixels."""
MAX_SIDE = 16_384
_SIZE_LIMIT = msg(
    "the limit is {megapixels} megapixels and {side} pixels a side",
    megapixels=MAX_PIXELS // 10**6,
    side=MAX_SIDE,
)


def load_picture(path: Path) -> Picture:
    """Reads a picture file, or raises `BadInputError` with the cause."""
    try:
        _check_file(path)
        with path.open("rb") as file:
            return decode_picture(file, str(path))
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}") from error


def decode_picture(file: BinaryIO, name: str) -> Picture:
    """Decodes an open file into upright RGB pixels. Errors call it by `name`."""
    try:
        # Pillow warns of odd metadata and of great sizes. The first is harmless; we check the second.
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=FORMATS) as image:
            check_size(name, *image.size)
            return np.array(ImageOps.exif_transpose(image).convert("RGB"))
    except UnidentifiedImageError as error:
        raise BadInputError(
            msg(
                "{name}: not a picture that can be opened ({formats})",
                name=name,
                formats=", ".join(FORMATS),
            )
        ) from error
    except Image.DecompressionBombError as error:
        raise BadInputError(
            msg("{name}: too large; {limit}", name=name, limit=_SIZE_LIMIT)
        ) from error
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise BadInputError(
            msg("{name}: the picture is cut short or damaged", name=name)
        ) from error


def check_size(name: str, width: int, height: int) -> None:
    """Raises `BadInputError` if a picture of this size is too large to read."""
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise BadInputError(
            msg(
                "{name}: {width}x{height} is too large; {limit}",
                name=name,
                width=width,
                height=height,
                limit=_SIZE_LIMIT,
            )
        )


def _check_file(path: Path) -> None:
    size = path.stat().st_size
    if path.is_dir():
        raise BadInputError(msg("{path}: a folder, not a picture file", path=path))
    if not path.is_file():
        raise BadInputError(msg("{path}: not a picture file", path=path))
    if size == 0:
        raise BadInputError(msg("{path}: the file is empty", path=path))
    if size > MAX_BYTES:
        raise BadInputError(
            msg(
                "{path}: too large; the limit is {megabytes} MB",
                path=path,
                megabytes=MAX_BYTES // 10**6,
            )
        )


def picture_from_base64(encoded: str, name: str) -> Picture:
    try:
        content = base64.b64decode(encoded)
    except ValueError as error:
        raise BadInputError(msg("{name}: not base64", name=name)) from error
    return decode_picture(io.BytesIO(content), name)


def as_png(picture: Picture) -> bytes:
    png = io.BytesIO()
    Image.fromarray(picture).save(png, "PNG")
    return png.getvalue()


def attached(picture: Picture | None) -> list[Attachment]:
    """Returns a picture as a message's attachments, of which there are none without a picture."""
    return [] if picture is None else [Attachment("panel.png", as_png(picture))]
