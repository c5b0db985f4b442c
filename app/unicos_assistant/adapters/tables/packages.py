"""Checks the ZIP package of an Office file before a library unpacks it."""

import io
import zipfile

from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.text import msg

MAX_UNPACKED_BYTES = 200 * 10**6
_ZIP_FILE = b"PK\3\4"
_COMPOUND_FILE = bytes.fromhex("d0cf11e0")


def is_office_file(content: bytes) -> bool:
    return content.startswith((_ZIP_FILE, _COMPOUND_FILE))


def office_package(content: bytes) -> io.BytesIO:
    """Returns the content as a file, unless it is encrypted, too old or too large when unpacked."""
    if content.startswith(_COMPOUND_FILE):
        raise BadInputError(msg("encrypted, or in the format of Office 2003"))
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        unpacked = sum(each.file_size for each in package.infolist() if ".xml" in each.filename)
        largest = max((each.file_size for each in package.infolist()), default=0)
    if max(unpacked, largest) > MAX_UNPACKED_BYTES:
        raise BadInputError(
            msg(
                "unpacks to more than the limit of {megabytes} MB",
                megabytes=MAX_UNPACKED_BYTES // 10**6,
            )
        )
    return io.BytesIO(content)
