"""What the library records about a file besides its content."""

from datetime import UTC, datetime
from pathlib import Path


def modified(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)
