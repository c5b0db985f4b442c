"""Builds the REST service and its routes."""

from http import HTTPStatus
from importlib.metadata import version
from itertools import islice
from typing import Annotated, Any, TypeAlias

from fastapi import Depends, FastAPI, Path, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline

from unicos_assistant.assistant.assistant import Assistant
from unicos_assistant.assistant.commands import answer_command
from unicos_assistant.domain.answer import Json
from unicos_assistant.domain.errors import AssistantError, BadInputError, UnclearNameError
from unicos_assistant.engines.times.durations import parse_duration
from unicos_assistant.server.middleware import AdmissionMiddleware
from unicos_assistant.server.questions import QuestionEndpoint
from unicos_assistant.services.messages.emergency import reminder
from unicos_assistant.views.as_json import as_json

_MAX_REPORTED_MISTAKES = 5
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


def application(assistant: Assistant, token: str, queue_size: int) -> FastAPI:
    services = assistant.services
    app: FastAPI = FastAPIOffline(
        title="UNICOS Assistant",
        version=version("unicos-assistant"),
        redoc_url=None,
        static_url="/static",
        swagger_ui_parameters={"validatorUrl": None},
    )
    app.add_middleware(
        AdmissionMiddleware,
        token=token,
        queue_size=queue_size,
        queue_full_note=reminder(services.settings.escalation.emergency),
    )
    app.add_exception_handler(AssistantError, _refuse)
    app.add_exception_handler(RequestValidationError, _refuse)
    # The middleware checks the token. This dependency only puts it into the API's description.
    guarded: dict[str, Any] = {
        "dependencies": [Depends(HTTPBearer(auto_error=False))],
        "responses": _REFUSALS,
    }
    app.post("/query", **guarded)(QuestionEndpoint(assistant).query)

    @app.get("/")
    async def about() -> Json:
        return {"name": app.title, "version": app.version, "docs": "/docs"}

    @app.get("/health")
    async def health() -> Json:
        """Tell that this service is up. It says nothing about the plant."""
        return {"status": "ok"}

    @app.get("/audit/recent", **guarded)
    def recent_events(limit: Annotated[int, Query(ge=1, le=1000)] = 50) -> Json:
        return {"events": [each.as_json() for each in islice(services.audit.events(), limit)]}

    @app.get("/audit/stats", **guarded)
    def audit_statistics() -> Json:
        return services.audit.statistics()

    @app.get("/systems/status", **guarded)
    def systems_status() -> Json:
        return as_json(answer_command(services, "status"))

    @app.get("/systems/{name}/health", **guarded)
    def system_health(name: _Name) -> Json:
        return as_json(answer_command(services, "status", [name]))

    @app.get("/systems/{name}/anomalies", **guarded)
    def system_anomalies(name: _Name, last: Annotated[str, Query(max_length=30)] = "8h") -> Json:
        if not (window := parse_duration(last)):
            raise BadInputError("last: write it as 8h, 30min or 2d")
        return as_json(answer_command(services, "anomalies", [name], last=window))

    return app


def _refuse(_: Request, error: Exception) -> JSONResponse:
    """Replaces FastAPI's own reply, which would repeat the input, whatever its size or encoding."""
    if isinstance(error, RequestValidationError):
        mistakes = [
            {"loc": list(map(ascii, each["loc"])), "msg": each["msg"], "type": each["type"]}
            for each in error.errors()[:_MAX_REPORTED_MISTAKES]
        ]
        return JSONResponse({"detail": mistakes}, HTTPStatus.UNPROCESSABLE_ENTITY)
    if isinstance(error, UnclearNameError):
        status = HTTPStatus.NOT_FOUND
    elif isinstance(error, BadInputError):
        status = HTTPStatus.BAD_REQUEST
    else:
        status = HTTPStatus.CONFLICT
    return JSONResponse({"detail": str(error).encode(errors="replace").decode()}, status)
