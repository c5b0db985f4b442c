"""Gives a tool its services, so that a caller sees only the tool's own arguments."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, TypeAlias

from unicos_assistant.capabilities.capability import Tool
from unicos_assistant.domain.answer import Answer

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

BoundTool: TypeAlias = Callable[..., Answer]


def bound(tool: Tool, services: "Services") -> BoundTool:
    @wraps(tool, assigned=("__name__", "__qualname__", "__doc__"))
    def call(**arguments: str) -> Answer:
        return tool(services, **arguments)

    _, *parameters = inspect.signature(tool).parameters.values()
    call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    call.__annotations__ = {each.name: each.annotation for each in parameters}
    return call
