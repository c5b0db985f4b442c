"""What the library records about a file besides its content."""

from datetime import UTC, datetime
from pathlib import Path

from unicos_assistant.tables.files import bytes_of, text_of

__all__ = ["bytes_of", "modified", "text_of"]


def modified(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)
