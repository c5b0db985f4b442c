"""Turns a question into requests for the workers: which of them, and about which devices."""

from contextlib import suppress

from unicos_assistant.adapters.plant.reader import Deadline
from unicos_assistant.assistant.conversation import Conversation
from unicos_assistant.assistant.request import Request
from unicos_assistant.domain.dialogue import Flag, Focus, Route
from unicos_assistant.domain.errors import AssistantError
from unicos_assistant.domain.knowledge import Collection
from unicos_assistant.domain.machine import Machine
from unicos_assistant.domain.names import Names
from unicos_assistant.engines.language.channels import meant_in
from unicos_assistant.engines.language.intent import Intents
from unicos_assistant.engines.language.mentions import (
    as_plain_tags,
    named_in,
    refers_back,
    renumbered,
)
from unicos_assistant.engines.language.plain import language_of, says
from unicos_assistant.engines.language.routing import Routing, Task, route
from unicos_assistant.engines.procedures.requests import asks_for_procedure
from unicos_assistant.services.assembly import Services

_SURELY_OFF_TOPIC, _SURELY_ROOT_CAUSE = 0.97, 0.85
_NEED_NAMES = {Route.ROOT_CAUSE, Route.STATUS, Route.DIAGNOSTICS, Route.TRACE, Route.OFF_TOPIC}


class Dispatcher:
    def __init__(self, services: Services, intents: Intents) -> None:
        self._services, self._intents = services, intents

    def requests(self, question: str, conversation: Conversation) -> tuple[Routing, list[Request]]:
        focus, machine = conversation.focus, self._machine()
        routing, names = self._routed(question, conversation)
        routing = self._by_the_site(question, routing)
        if machine.channels:
            names = Names([*names.aliases, *(each.name for each in machine.channels)])
        named, language = named_in(question, names), language_of(question, focus.language)
        requests = []
        for task in routing.tasks:
            own = named_in(task.text, names) or meant_in(task.text, machine) or named
            requests.append(
                Request(
                    task.route,
                    task.text,
                    language,
                    tuple(own or _referred_to(task, routing, focus)),
                    focus.question if routing.is_follow_up else "",
                    routing.flags,
                    conversation.decoding,
                    conversation.last,
                )
            )
        return routing, requests

    def _routed(self, question: str, conversation: Conversation) -> tuple[Routing, Names]:
        """The plant's names are fetched only if they may matter, and may then change the route."""

        def routed(names: Names | None) -> Routing:
            previous, has_capture = conversation.focus.route, bool(conversation.decoding)
            return route(question, self._intents, previous, has_capture=has_capture, names=names)

        routing = routed(None)
        may_matter = says(question, "func") or any(
            each.route in _NEED_NAMES for each in routing.tasks
        )
        if Flag.DANGER in routing.flags or not may_matter:
            return routing, Names(())
        names = self._names()
        return routing if as_plain_tags(question, names) == question else routed(names), names

    def _by_the_site(self, question: str, routing: Routing) -> Routing:
        """The router cannot know a site's procedures, nor the subjects of its manuals."""
        first = routing.tasks[0].route
        is_sure_why = first is Route.ROOT_CAUSE and routing.share > _SURELY_ROOT_CAUSE
        if routing.flags or first is Route.LOGBOOK or is_sure_why:
            return routing
        if asks_for_procedure(question, self._services.planner.library()[0]):
            return routing._replace(tasks=[Task(Route.PROCEDURE, question)], is_follow_up=False)
        is_doubted = first is Route.OFF_TOPIC and routing.share < _SURELY_OFF_TOPIC
        if is_doubted and self._is_documented(question):
            return routing._replace(tasks=[Task(Route.KNOWLEDGE, question)])
        return routing

    def _is_documented(self, question: str) -> bool:
        with suppress(AssistantError):
            return bool(self._services.searcher.search(question, [Collection.DOCS], top=1).hits)
        return False

    def _machine(self) -> Machine:
        with suppress(AssistantError):  # The procedure worker reports what is wrong with the file.
            return self._services.planner.machine()
        return Machine()

    def _names(self) -> Names:
        """It does not wait long: the worker reports a failure."""
        with suppress(AssistantError):
            diagnoser = self._services.diagnoser
            if diagnoser.has_plant:
                return diagnoser.plant.names(Deadline(diagnoser.timeout / 2))
        return Names(())


def _referred_to(task: Task, routing: Routing, focus: Focus) -> tuple[str, ...]:
    if routing.is_follow_up:
        return renumbered(task.text, focus.devices) or focus.devices
    is_about_last = refers_back(task.text) and task.route is not Route.KNOWLEDGE
    return focus.devices if is_about_last else ()
