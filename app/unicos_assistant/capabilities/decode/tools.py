"""The decoding that a language model or an MCP client may call. The docstring is what the caller reads."""

from pathlib import Path
from typing import TYPE_CHECKING

from unicos_assistant.domain.answer import Answer

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".webp", ".tif", ".tiff")


def decode(services: "Services", image: str) -> Answer:
    """What each UNICOS widget in a screenshot means. `image` is a file's path, or base64."""
    from unicos_assistant.services.decoding import Capture  # noqa: PLC0415 - it needs OpenCV

    is_path = image.lower().endswith(_PICTURE_SUFFIXES)
    return services.decoder.decode(
        Capture.of_file(Path(image)) if is_path else Capture.of_base64(image)
    )
