"""The array that holds a picture."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from unicos_assistant.domain.geometry import Box

Picture: TypeAlias = NDArray[np.uint8]
"""Its axes are the row, the column and the colour channel (red, green, blue)."""


def bounds(picture: Picture) -> Box:
    return Box(0, 0, picture.shape[1], picture.shape[0])
