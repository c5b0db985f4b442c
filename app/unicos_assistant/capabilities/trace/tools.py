"""The code searches that a language model or an MCP client may call.

Each docstring is what the caller reads.
"""

from typing import TYPE_CHECKING

from unicos_assistant.capabilities.trace import handlers
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.knowledge import Collection
from unicos_assistant.domain.query import Query

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

_MAX_HITS = 3


def trace(services: "Services", target: str) -> Answer:
    """Which DPEs animate the widget of a device, a device type or a function."""
    return handlers.trace_target(services, Query.about("trace", target))


def search_code(services: "Services", query: str) -> Answer:
    """CTRL functions, by what they do."""
    return services.searcher.search(query, [Collection.CODE], top=_MAX_HITS)


def code_in_file(services: "Services", file: str) -> Answer:
    """The functions of a CTRL file."""
    return services.code.find(file=file)


def code_of_method(services: "Services", method: str) -> Answer:
    """The source of a CTRL function."""
    return services.code.find(method)


def method_in_file(services: "Services", file: str, method: str) -> Answer:
    """The source of a CTRL function in one file."""
    return services.code.find(method, file)
