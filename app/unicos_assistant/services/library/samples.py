"""Indexes the demo's manual, meeting notes and logbook, dated as if they had just been written."""

import re
from datetime import datetime, timedelta

from unicos_assistant.adapters.config.locations import RESOURCES
from unicos_assistant.adapters.config.saving import write_atomically
from unicos_assistant.domain.knowledge import Collection
from unicos_assistant.services.library.library import Library

_DAYS_AGO = re.compile(r"\{(\d+) days? ago}")
_HOURS_AGO = re.compile(r"\{(\d+) hours? ago}")


def index_samples(library: Library) -> None:
    hour = datetime.now().astimezone().replace(minute=0, second=0, microsecond=0)
    for collection in (Collection.DOCS, Collection.LOGBOOK):
        folder = library.folder.parent / collection.value
        for sample in (RESOURCES / "demo" / collection.value).iterdir():
            content = sample.read_bytes()
            if sample.suffix != ".pdf":
                text = _DAYS_AGO.sub(
                    lambda ago: f"{hour - timedelta(int(ago[1])):%Y-%m-%d}", content.decode()
                )
                text = _HOURS_AGO.sub(
                    lambda ago: (hour - timedelta(hours=int(ago[1]))).isoformat(), text
                )
                content = text.encode()
            copy = folder / sample.name
            if not copy.exists() or copy.read_bytes() != content:
                write_atomically(copy, content)
        library.index(collection, [folder])
