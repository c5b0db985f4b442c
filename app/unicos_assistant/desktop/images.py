"""Converts between Qt's images and our pictures. Both directions copy the pixels."""

import numpy as np
from PySide6.QtGui import QImage

from unicos_assistant.domain.picture import Picture


def to_image(picture: Picture) -> QImage:
    height, width = picture.shape[:2]
    return QImage(picture.tobytes(), width, height, 3 * width, QImage.Format.Format_RGB888).copy()


def to_picture(image: QImage) -> Picture:
    converted = image.convertToFormat(QImage.Format.Format_RGB888)
    height, width = converted.height(), converted.width()
    rows = np.frombuffer(converted.constBits(), np.uint8).reshape(height, converted.bytesPerLine())
    return rows[:, : 3 * width].reshape(height, width, 3).copy()
