"""Tells whether two spellings name the same plant source."""

import os
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit

from unicos_assistant.domain.addresses import endpoint_of


def is_among(source: str, sources: Iterable[str]) -> bool:
    """Tells whether a source is one of these, however it is spelt."""
    return any(_is_same(source, other) for other in sources)


def is_same_file(first: Path, second: Path) -> bool:
    return os.path.realpath(first.expanduser()) == os.path.realpath(second.expanduser())


def _is_same(first: str, second: str) -> bool:
    if "://" not in first and "://" not in second:
        return is_same_file(Path(first), Path(second))
    endpoint = endpoint_of(first)
    if endpoint is None or endpoint != endpoint_of(second):
        return first == second
    return _base_path(first) == _base_path(second)


def _base_path(url: str) -> str:
    """Returns the path of an add-on's URL, which may be written with or without the prefix of its routes."""
    return urlsplit(url).path.rstrip("/").removesuffix("/assistant/v1")
