"""Finds the indexes that an earlier release's readers made, since their dates may be wrong."""

from contextlib import suppress

from unicos_assistant.domain.errors import BadInputError, CouldNotLookError
from unicos_assistant.domain.knowledge import Collection, IndexObserver
from unicos_assistant.domain.text import msg
from unicos_assistant.services.library.collection import CollectionReader
from unicos_assistant.services.library.library import Library

READERS_MARK = "readers 2:"
"""Begins each file's stamp. Raise its number when a reader gives other passages for the same file."""
OUTDATED = msg(
    "Part of the logbook was indexed by an earlier release, so its dates may be wrong. "
    "Run `index logbook`."
)


def is_outdated(reader: CollectionReader) -> bool:
    """Whether it is the logbook, and holds a file that today's readers have not read."""
    return reader.collection is Collection.LOGBOOK and any(
        "://" not in location and not known.stamp.startswith(READERS_MARK)
        for location, known in reader.index.sources().items()
    )


def reread_outdated_logbook(library: Library, watcher: IndexObserver) -> None:
    """Indexes an outdated logbook again. Only the terminal needs this, as the panel refreshes anyway."""
    # If the index is damaged or in use, the search that follows says so or says it is outdated.
    with suppress(BadInputError, CouldNotLookError):
        with library.collections[Collection.LOGBOOK].opened() as reader:
            is_needed = reader is not None and is_outdated(reader)
        if is_needed and library.is_writable:
            library.refresh(Collection.LOGBOOK, watcher)
