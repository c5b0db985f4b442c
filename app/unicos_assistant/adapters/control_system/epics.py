"""Connects to a machine over EPICS Channel Access."""

import math
import os
from collections.abc import Mapping
from contextlib import ExitStack, closing

from caproto import AlarmSeverity, ChannelType

from unicos_assistant.adapters.control_system.channel_access import Connection, Put
from unicos_assistant.adapters.control_system.connector import Measurement, NotWrittenError
from unicos_assistant.domain.capacity import Capacity, Storage, as_single
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError
from unicos_assistant.domain.machine import Machine
from unicos_assistant.domain.punctuation import as_sentence
from unicos_assistant.domain.text import msg

_DEFAULT_PORT, _DEFAULT_PUT_SECONDS = "5064", "600"
_MAX_SINGLE = 3.4e38
_OF_TYPE = {
    # Channel Access does not say whether a byte has a sign. This range fits both kinds.
    ChannelType.CHAR: Capacity(Storage.INTEGER, 0, 127),
    ChannelType.INT: Capacity(Storage.INTEGER, -(2**15), 2**15 - 1),
    ChannelType.LONG: Capacity(Storage.INTEGER, -(2**31), 2**31 - 1),
    ChannelType.FLOAT: Capacity(Storage.SINGLE, -_MAX_SINGLE, _MAX_SINGLE),
    ChannelType.DOUBLE: Capacity(),
}
_LARGE_INTEGER = Capacity(Storage.INTEGER, -(2**53), 2**53)
_OF_RECORD = {
    "int64in": _LARGE_INTEGER,
    "int64out": _LARGE_INTEGER,
    "mbbo": Capacity(Storage.STATE, 0, 2**16 - 1),
}
"""Records whose value is served in a wider type than it has. An mbbo is if its states have no names."""
_RAW_VALUE = Capacity(Storage.INTEGER, 0, 2**32 - 1)
"""The unsigned RVAL field of the binary records, which is served as a double."""


class ChannelAccess:
    """Reads and writes single numbers. Each call has its own connection, so none waits for another.

    It searches only at the option `addresses`, by default on this machine, whatever the environment
    says: EPICS would otherwise broadcast.
    """

    is_simulated = False

    def __init__(self, _machine: Machine, options: Mapping[str, str]) -> None:
        try:
            port = int(os.environ.get("EPICS_CA_SERVER_PORT") or _DEFAULT_PORT)
            self._search_at = [
                _host_and_port(each, port)
                for each in options.get("addresses", "").replace(",", " ").split() or ["127.0.0.1"]
            ]
            self._put_seconds = float(options.get("put_seconds", _DEFAULT_PUT_SECONDS))
        except ValueError as error:
            raise BadInputError(f"machine.options: {error}") from error
        if not self._put_seconds > 0:
            raise BadInputError("machine.options: put_seconds must be more than 0")
        if not all(0 < port < 2**16 for _, port in self._search_at):
            raise BadInputError("machine.options: a port in addresses is not from 1 to 65535")

    def read(self, address: str) -> Measurement:
        with closing(Connection(address, self._search_at)) as connection:
            if connection.length > 1:
                raise CouldNotLookError(_not_one_number(connection))
            is_text = connection.native_type is ChannelType.STRING
            reply = connection.read(ChannelType.TIME_STRING if is_text else ChannelType.TIME_DOUBLE)
        try:
            value = float(reply.data[0])
        except ValueError as error:
            raise CouldNotLookError(_not_a_number(connection)) from error
        if connection.native_type is ChannelType.FLOAT:
            value = as_single(value)
        is_valid = math.isfinite(value) and reply.metadata.severity != AlarmSeverity.INVALID_ALARM
        return Measurement(value, is_valid)

    def capacity(self, address: str) -> Capacity:
        with closing(Connection(address, self._search_at)) as connection:
            return _capacity(connection)

    def write(self, address: str, value: float) -> None:
        with closing(self.start_write(address, value)) as put:
            while not put.wait(1):
                pass

    def start_write(self, address: str, value: float) -> Put:
        """Sends the value, unless the record would round, clamp or wrap it."""
        with ExitStack() as opened:
            try:
                connection = opened.enter_context(closing(Connection(address, self._search_at)))
                refusal = _capacity(connection).refusal(address, value)
            except CouldNotLookError as error:
                raise NotWrittenError(str(error)) from error
            if refusal:
                raise NotWrittenError(refusal)
            put = connection.put(value, self._put_seconds)
            opened.pop_all()
        return put


def _host_and_port(address: str, default_port: int) -> tuple[str, int]:
    host, _, port = address.partition(":")
    return host, int(port or default_port)


def _capacity(connection: Connection) -> Capacity:
    if connection.length > 1:
        return Capacity(unwritable=as_sentence(_not_one_number(connection)))
    if connection.native_type is ChannelType.STRING:
        return Capacity(unwritable=as_sentence(_not_a_number(connection)))
    if not connection.may_write:
        return Capacity(
            unwritable=msg(
                "{name} may not be written by this user from this console.", name=connection.name
            )
        )
    if connection.native_type is ChannelType.ENUM:
        return _states(connection)
    limits = connection.read(ChannelType.CTRL_DOUBLE).metadata
    low, high = limits.lower_ctrl_limit, limits.upper_ctrl_limit
    own = _OF_RECORD.get(_record_type(connection), _OF_TYPE[connection.native_type])
    if connection.name.endswith(".RVAL") and connection.native_type is ChannelType.DOUBLE:
        own = _RAW_VALUE
    # A record with no limits gives two equal numbers.
    if not low < high:
        return own
    if own.storage is Storage.SINGLE:
        low, high = as_single(max(low, own.low)), as_single(min(high, own.high))
    return Capacity(own.storage, max(low, own.low), min(high, own.high))


def _states(connection: Connection) -> Capacity:
    names = connection.read(ChannelType.CTRL_ENUM).metadata.enum_strings
    states = tuple(each.decode(errors="replace") for each in names)
    if _record_type(connection) in ("bo", "bi"):
        # A binary record has both states even if the site has named one of them or none.
        named = dict(enumerate(states))
        return Capacity(Storage.STATE, 0, 1, (named.get(0) or "0", named.get(1) or "1"))
    return Capacity(Storage.STATE, 0, 15, states if any(states) else ())


def _record_type(connection: Connection) -> str:
    """Gives the type of the record if the variable is its value, and the server tells it."""
    if connection.name.partition(".")[2] not in ("", "VAL"):
        return ""
    try:
        return str(connection.read(ChannelType.CLASS_NAME).metadata.value.decode(errors="replace"))
    except CouldNotLookError:
        return ""


def _not_one_number(connection: Connection) -> str:
    return msg(
        "{name} is an array of {length} values, and not one number",
        name=connection.name,
        length=connection.length,
    )


def _not_a_number(connection: Connection) -> str:
    return msg("{name} holds text, and not a number", name=connection.name)
