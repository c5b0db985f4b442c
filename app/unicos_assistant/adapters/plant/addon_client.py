"""Asks the add-on, with limits on the time taken and on the load put on the data server."""

import threading
from concurrent.futures import Future
from functools import cached_property
from http import HTTPStatus
from pathlib import Path
from typing import Any

from unicos_assistant.adapters.http import (
    MAX_REPLY_BYTES,
    HttpClient,
    HttpError,
    HttpFailure,
    Response,
)
from unicos_assistant.adapters.plant.plant_format import PREFIX, PROTOCOL, parse_json
from unicos_assistant.adapters.plant.reader import Deadline
from unicos_assistant.domain.addresses import check_may_carry_credential
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError
from unicos_assistant.domain.punctuation import without_full_stop
from unicos_assistant.domain.text import msg

_MAX_CONCURRENT_REQUESTS = 2
_GRACE_SECONDS = 0.05


class AddonClient:
    """Sends requests to one add-on, over connections that stay open.

    WinCC OA looks up the client's name at each new connection, and answers nobody while a slow name
    server keeps it waiting. A connection that the server has closed is replaced by a new one.
    """

    def __init__(self, url: str, token: str, certificate: Path | None) -> None:
        if token:
            check_may_carry_credential(url)
        self._url = url.rstrip("/").removesuffix(PREFIX.rstrip("/"))
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._certificate = certificate
        self._slots = threading.BoundedSemaphore(_MAX_CONCURRENT_REQUESTS)
        self._has_answered = False

    def ask(
        self, endpoint: str, deadline: Deadline, body: dict[str, Any] | None = None
    ) -> dict[str, Any]:
        """Returns the add-on's reply by the deadline, or raises `CouldNotLookError`."""
        if not deadline.left or not self._slots.acquire(timeout=deadline.left):
            raise _too_slow(deadline)
        # A socket's timeout starts anew with each byte, and leaves out the look-up of the name.
        # Only waiting from another thread bounds the whole.
        reply: Future[dict[str, Any]] = Future()
        threading.Thread(
            target=self._fetch_into, args=(reply, endpoint, deadline, body), daemon=True
        ).start()
        try:
            return reply.result(deadline.left)
        except TimeoutError:
            raise _too_slow(deadline) from None

    @cached_property
    def _http(self) -> HttpClient:
        """Is made on first use, so that a bad address or certificate costs only this plant."""
        return HttpClient(self._url, self._certificate, headers=self._headers, keep_alive=True)

    def _fetch_into(
        self,
        reply: Future[dict[str, Any]],
        endpoint: str,
        deadline: Deadline,
        body: dict[str, Any] | None,
    ) -> None:
        try:
            response = self._fetch(endpoint, deadline, body)
            reply.set_result(_document_of(response, has_token=bool(self._headers)))
        except HttpError as error:
            reply.set_exception(_reworded(error, deadline))
        except (BadInputError, CouldNotLookError) as error:
            reply.set_exception(CouldNotLookError(without_full_stop(error)))
        finally:
            self._slots.release()

    def _fetch(self, endpoint: str, deadline: Deadline, body: dict[str, Any] | None) -> Response:
        def send() -> Response:
            method = "GET" if body is None else "POST"
            seconds = deadline.left + _GRACE_SECONDS
            return self._http.ask(method, PREFIX + endpoint, timeout=seconds, json=body)

        try:
            response = send()
        except HttpError as error:
            # The server may close an idle connection just as it is used again. Every request only
            # reads, so it is safe to send it a second time.
            if not (error.failure is HttpFailure.DROPPED and self._has_answered and deadline.left):
                raise
            response = send()
        self._has_answered = True
        return response


def _document_of(response: Response, *, has_token: bool) -> dict[str, Any]:
    """Returns the JSON of a reply, if it is a success in the protocol that this release speaks."""
    status = response.status
    if status == HTTPStatus.UNAUTHORIZED and not has_token:
        raise CouldNotLookError(
            msg("it asks for a token (HTTP 401), and none is configured for this address")
        )
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        raise CouldNotLookError(msg("it refused the token (HTTP {status})", status=status))
    try:
        document = parse_json(response.content)
    except BadInputError as error:
        if status != HTTPStatus.OK:
            raise CouldNotLookError(msg("it answered HTTP {status}", status=status)) from error
        raise CouldNotLookError(msg("its reply is {error}", error=error)) from error
    if status != HTTPStatus.OK:
        reason = str(document["error"])[:200] if "error" in document else msg("no reason given")
        raise CouldNotLookError(
            msg("it answered HTTP {status}: {reason}", status=status, reason=reason)
        )
    if "protocol" not in document:
        raise CouldNotLookError(msg("its reply is not the add-on's"))
    if document["protocol"] != PROTOCOL:
        raise CouldNotLookError(
            msg(
                "it speaks protocol {theirs!r:.20}, and this release speaks {ours}",
                theirs=document["protocol"],
                ours=PROTOCOL,
            )
        )
    return document


def _too_slow(deadline: Deadline) -> CouldNotLookError:
    return CouldNotLookError(
        msg("it did not answer within {seconds:g} s", seconds=deadline.seconds)
    )


def _reworded(error: HttpError, deadline: Deadline) -> CouldNotLookError:
    """Words a failure without the host, which the caller has named already."""
    match error.failure:
        case HttpFailure.TIMEOUT:
            return _too_slow(deadline)
        case HttpFailure.TLS:
            return CouldNotLookError(msg("its TLS certificate or handshake was not accepted"))
        case HttpFailure.CUT_OFF:
            return CouldNotLookError(msg("its reply was cut off"))
        case HttpFailure.TOO_LARGE:
            return CouldNotLookError(
                msg("its reply is larger than {megabytes} MB", megabytes=MAX_REPLY_BYTES // 10**6)
            )
    return CouldNotLookError(msg("the connection failed ({reason})", reason=error.reason))
