"""Opens picture files, and refuses the ones that are not."""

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

FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP", "TIFF")
MAX_BYTES = 128 * 10**6
MAX_PIXELS = 40 * 10**6
"""Four 4K screens have 33 million."""
MAX_SIDE = 16_384
_SIZE_LIMIT = f"the limit is {MAX_PIXELS // 10**6} megapixels and {MAX_SIDE} pixels a side"


def load_picture(path: Path) -> Picture:
    try:
        _check_file(path)
        with path.open("rb") as file:
            return decode_picture(file, str(path))
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}") from error


def decode_picture(file: BinaryIO, name: str) -> Picture:
    try:
        # Pillow warns of odd metadata and of great sizes. The first is harmless; we check the second.
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=FORMATS) as image:
            check_size(name, *image.size)
            return np.array(ImageOps.exif_transpose(image).convert("RGB"))
    except UnidentifiedImageError as error:
        raise BadInputError(
            f"{name}: not a picture that can be opened ({', '.join(FORMATS)})"
        ) from error
    except Image.DecompressionBombError as error:
        raise BadInputError(f"{name}: too large; {_SIZE_LIMIT}") from error
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise BadInputError(f"{name}: the picture is cut short or damaged") from error


def check_size(name: str, width: int, height: int) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise BadInputError(f"{name}: {width}x{height} is too large; {_SIZE_LIMIT}")


def _check_file(path: Path) -> None:
    size = path.stat().st_size
    if not path.is_file():
        raise BadInputError(f"{path}: {'a folder, ' * path.is_dir()}not a picture file")
    if size == 0:
        raise BadInputError(f"{path}: the file is empty")
    if size > MAX_BYTES:
        raise BadInputError(f"{path}: too large; the limit is {MAX_BYTES // 10**6} MB")


def picture_from_base64(encoded: str, name: str) -> Picture:
    try:
        content = base64.b64decode(encoded)
    except ValueError as error:
        raise BadInputError(f"{name}: not base64") from error
    return decode_picture(io.BytesIO(content), name)


def as_png(picture: Picture) -> bytes:
    png = io.BytesIO()
    Image.fromarray(picture).save(png, "PNG")
    return png.getvalue()


def attached(picture: Picture | None) -> list[Attachment]:
    return [] if picture is None else [Attachment("panel.png", as_png(picture))]
