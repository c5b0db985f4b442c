"""Words the operating system's common errors from the catalogue, so that they can be translated."""

import errno

from unicos_assistant.domain.text import msg

_REASONS: dict[int | None, str] = {
    errno.ENOENT: msg("No such file or directory"),
    errno.EACCES: msg("Permission denied"),
    errno.EISDIR: msg("Is a directory"),
    errno.ENOTDIR: msg("Not a directory"),
    errno.ENOSPC: msg("No space left on device"),
    errno.ECONNREFUSED: msg("Connection refused"),
    errno.ECONNRESET: msg("Connection reset by peer"),
    errno.EHOSTUNREACH: msg("No route to host"),
    errno.ENETUNREACH: msg("Network is unreachable"),
}


def os_reason(error: BaseException) -> str:
    """Returns the system's reason for an error, or an empty text if it gave none.

    A rare reason stays in the system's own words.
    """
    if not isinstance(error, OSError) or not error.strerror:
        return ""
    return _REASONS.get(error.errno, error.strerror)
