"""Keeps two runs from writing to the same channel."""

import hashlib
import threading
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager

from filelock import FileLock, Timeout

from unicos_assistant.adapters.config.locations import home
from unicos_assistant.adapters.os_errors import os_reason
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.text import msg

_ONE_RUN = threading.Lock()


@contextmanager
def exclusive_run(connection: str, addresses: Collection[str]) -> Iterator[None]:
    """Holds this process's only run, and a lock file for each address that the run writes to.

    The files are in the user's state folder, so they hold against every panel, terminal and script
    that shares it. The operating system releases them if the process dies.
    """
    if not _ONE_RUN.acquire(blocking=False):
        raise BadInputError(msg("Nothing was done: another procedure is running."))
    with ExitStack() as held:
        held.callback(_ONE_RUN.release)
        for address in sorted(addresses):
            name = hashlib.sha256(f"{connection} {address}".encode()).hexdigest()[:16]
            try:
                held.enter_context(FileLock(home() / "running" / f"{name}.lock", timeout=0))
            except Timeout as error:
                raise BadInputError(
                    msg(
                        "Nothing was done: another procedure that writes to {address} is running.",
                        address=address,
                    )
                ) from error
            except OSError as error:
                raise BadInputError(
                    msg(
                        "Nothing was done: {path}: {reason}.",
                        path=error.filename,
                        reason=os_reason(error),
                    )
                ) from error
        yield
