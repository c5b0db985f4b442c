"""The REST service."""

import threading
from collections import OrderedDict
from importlib.metadata import version
from itertools import islice
from typing import Annotated, Any, TypeAlias

from fastapi import Depends, FastAPI, Path, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from pydantic import BaseModel, ConfigDict, Field

from unicos_assistant.assistant.assistant import Assistant
from unicos_assistant.assistant.conversation import Conversation
from unicos_assistant.domain.danger import is_life_at_risk
from unicos_assistant.domain.dialogue import Reply, Route
from unicos_assistant.domain.errors import AssistantError, BadInputError, UnclearNameError
from unicos_assistant.engines.times.durations import parse_duration
from unicos_assistant.server.middleware import Doorman
from unicos_assistant.services.decoding import Capture
from unicos_assistant.services.messages.emergency import reminder
from unicos_assistant.views.as_json import Json, as_json

_MOST_CONVERSATIONS, _WORKERS = 200, 2
_MOST_CHARACTERS = 10_000
_MOST_SEARCHED = 200_000
"""How much of a query that is too long is searched for words of danger before it is refused."""
_Name: TypeAlias = Annotated[
    str, Path(max_length=200, description="A subsystem, a front-end or a device.")
]
_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"description": words}
    for status, words in {
        400: "It cannot be answered as asked",
        401: "No token, or a wrong one",
        404: "No such system",
        409: "What it needs cannot be read",
        413: "Too large",
        429: "The queue is full",
    }.items()
}


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")

    query: str = Field(
        min_length=1,
        description=f"At most {_MOST_CHARACTERS:,} characters, unless it reports danger.",
        examples=["what tripped first"],
    )
    image: str | None = Field(default=None, description="A screenshot, in base64.")
    conversation: str | None = Field(
        default=None, max_length=100, description="The same name keeps the context."
    )
    use_model: bool = Field(default=False, description="Wait for what the language model adds.")


class _Desk:
    """Exact answers are mostly Python, so more threads would only slow each other."""

    def __init__(self, assistant: Assistant) -> None:
        self._assistant, self._turn = assistant, threading.Semaphore(_WORKERS)
        self._conversations: OrderedDict[str, Conversation] = OrderedDict()
        self._lock = threading.Lock()

    def query(self, question: Question) -> Json:
        """Answer free text. A procedure, a call or a logbook entry comes back as a draft."""
        conversation, text = self._conversation(question.conversation), question.query
        if is_life_at_risk(text[:_MOST_SEARCHED]):
            # The number waits neither for a free worker nor for a picture, which may be unreadable.
            reply = self._assistant.answer(text[:_MOST_SEARCHED], conversation)
        elif len(text) > _MOST_CHARACTERS:
            message = f"String should have at most {_MOST_CHARACTERS} characters"
            raise RequestValidationError(
                [{"loc": ("body", "query"), "msg": message, "type": "string_too_long"}]
            )
        else:
            reply = self._answer(question, conversation)
        # A conversation that waits must not keep a screenshot or a plant's snapshot in memory.
        conversation.decoding, conversation.last = (
            None,
            conversation.last if reply.route is Route.PROCEDURE else None,
        )
        fields = as_json(self._assistant.elaborate(reply) if question.use_model else reply)
        return fields | {"answer": fields["text"]}

    def _answer(self, question: Question, conversation: Conversation) -> Reply:
        with self._turn:
            if question.image:
                with self._lock:
                    seen = self._assistant.services.decoder.decode(
                        Capture.of_base64(question.image)
                    )
                conversation.notice(seen, Route.DECODE)
            return self._assistant.answer(question.query, conversation)

    def _conversation(self, name: str | None) -> Conversation:
        if not name:
            return Conversation()
        with self._lock:
            found = self._conversations[name] = self._conversations.pop(name, Conversation())
            if len(self._conversations) > _MOST_CONVERSATIONS:
                self._conversations.popitem(last=False)
        return found


def application(assistant: Assistant, token: str, most_waiting: int) -> FastAPI:
    services = assistant.services
    app: FastAPI = FastAPIOffline(
        title="UNICOS Assistant",
        version=version("unicos-assistant"),
        redoc_url=None,
        static_url="/static",
        swagger_ui_parameters={"validatorUrl": None},
    )
    if_full = reminder(services.settings.escalation.emergency)
    app.add_middleware(Doorman, token=token, most_waiting=most_waiting, if_full=if_full)
    app.add_exception_handler(AssistantError, _refused)
    app.add_exception_handler(RequestValidationError, _refused)
    # The doorman checks the token. This only tells the API's description.
    guarded: dict[str, Any] = {
        "dependencies": [Depends(HTTPBearer(auto_error=False))],
        "responses": _REFUSALS,
    }
    app.post("/query", **guarded)(_Desk(assistant).query)

    @app.get("/")
    async def about() -> Json:
        return {"name": app.title, "version": app.version, "docs": "/docs"}

    @app.get("/health")
    async def health() -> Json:
        """Of this service, not of the plant."""
        return {"status": "ok"}

    @app.get("/audit/recent", **guarded)
    def recent_events(limit: Annotated[int, Query(ge=1, le=1000)] = 50) -> Json:
        return {"events": [each.as_json() for each in islice(services.audit.events(), limit)]}

    @app.get("/audit/stats", **guarded)
    def audit_statistics() -> Json:
        return services.audit.statistics()

    @app.get("/systems/status", **guarded)
    def systems_status() -> Json:
        return as_json(services.about().status.overview())

    @app.get("/systems/{name}/health", **guarded)
    def system_health(name: _Name) -> Json:
        return as_json(services.about([name]).status.of_system(name))

    @app.get("/systems/{name}/anomalies", **guarded)
    def system_anomalies(name: _Name, last: Annotated[str, Query(max_length=30)] = "8h") -> Json:
        if not (window := parse_duration(last)):
            raise BadInputError("last: write it as 8h, 30min or 2d")
        return as_json(services.about([name]).anomalies.find([name], window))

    return app


def _refused(_: Request, error: Exception) -> JSONResponse:
    """FastAPI's own reply would repeat the input, whatever its size or encoding."""
    if isinstance(error, RequestValidationError):
        found = [
            {"loc": list(map(ascii, each["loc"])), "msg": each["msg"], "type": each["type"]}
            for each in error.errors()[:5]
        ]
        return JSONResponse({"detail": found}, 422)
    status = (
        404
        if isinstance(error, UnclearNameError)
        else 400
        if isinstance(error, BadInputError)
        else 409
    )
    return JSONResponse({"detail": str(error).encode(errors="replace").decode()}, status)
