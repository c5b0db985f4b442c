"""Talks to a model's server in OpenAI's protocol, as llama-server, Ollama and vLLM speak it.

OpenAI's own client is not used, because it would add a second to each start of the model's process.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from http import HTTPStatus
from pathlib import Path
from typing import Any

import requests

from unicos_assistant.adapters.http import HttpClient, HttpError, HttpFailure
from unicos_assistant.adapters.inference.chat.calls import (
    Call,
    ModelSource,
    estimated_tokens,
    fitted,
)
from unicos_assistant.domain.text import msg

_NO_THINKING = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}
"""Ollama reads the first of these. vLLM and llama-server pass the second to the model's template."""
_THINKING_TOKENS = 1024
_THINKING_FIELDS = ("reasoning", "reasoning_content")
_THINKING_STARTS, _THINKING_ENDS = "<think>", "</think>"
_MAX_EXPLANATION_CHARACTERS = 140


class _RefusalError(RuntimeError):
    """The server refused a request."""

    def __init__(self, message: str, content: object) -> None:
        super().__init__(message)
        self.is_about_thinking = bool(
            re.search("reasoning[_ ](?:effort|value)|chat_template_kwargs", json.dumps(content))
        )


class ServerEngine:
    """An engine whose model runs on a server. It sets no timeout, since the parent process does."""

    def __init__(self, source: ModelSource) -> None:
        self._source = source
        self._http = HttpClient(
            source.url.rstrip("/").removesuffix("/v1") + "/v1",
            Path(source.certificate) if source.certificate else None,
            headers={"Authorization": f"Bearer {source.token}"} if source.token else {},
        )
        self._takes_no_thinking, self._always_thinks = True, False
        self._has_thought = self.was_cut = False

    def stream(self, call: Call) -> Iterator[str]:
        """Streams the reply. A model that thinks although it was asked not to is given room for it."""
        has_text = False
        for text in _without_thinking(self._texts(call)):
            has_text = has_text or bool(text.strip())
            yield text
        if has_text or not self._has_thought:
            return
        if self._always_thinks:
            raise RuntimeError(
                msg("it only thought, and wrote no reply; choose a model that does not think")
            )
        self._always_thinks = True
        yield from self.stream(call)

    def usage(self) -> dict[str, int]:
        return {}

    def _texts(self, call: Call) -> Iterator[str]:
        self._has_thought = self.was_cut = is_whole = False
        with ExitStack() as opened:
            for event in self._events(self._post(call, opened)):
                if event is None:
                    return
                for choice in event.get("choices") or ():
                    delta = choice.get("delta") or {}
                    text = delta.get("content") or ""
                    if _THINKING_STARTS in text or any(map(delta.get, _THINKING_FIELDS)):
                        self._has_thought = True
                    if reason := choice.get("finish_reason"):
                        if reason in ("error", "abort"):
                            raise RuntimeError(
                                msg("its server gave up before the end of the reply")
                            )
                        is_whole, self.was_cut = True, reason != "stop"
                    yield text
        # Ollama reports a failure in mid-reply by an empty chunk, and then closes the stream.
        if not is_whole:
            raise RuntimeError(msg("its server broke off before the end of the reply"))

    def _events(self, reply: requests.Response) -> Iterator[dict[str, Any] | None]:
        """Gives each server-sent event, and None for the mark that ends them."""
        try:
            for line in reply.iter_lines():
                if not line.startswith(b"data:"):
                    continue
                data = line.removeprefix(b"data:").strip()
                event = None if data == b"[DONE]" else json.loads(data)
                if event and (event.get("error") or event.get("object") == "error"):
                    raise RuntimeError(f"its server broke off: {self._explanation(event)}")
                yield event
        except (OSError, ValueError):
            raise RuntimeError(msg("its server broke off before the end of the reply")) from None

    def _post(self, call: Call, opened: ExitStack) -> requests.Response:
        if self._always_thinks:
            room = min(_THINKING_TOKENS, self._source.context // 4)
            call = replace(call, max_tokens=call.max_tokens + room)
        body: dict[str, Any] = {
            "model": self._model_name(),
            "messages": fitted(call, self._source.context, estimated_tokens),
            "max_tokens": call.max_tokens,
            "temperature": 0,
            "stream": True,
        }
        if schema := {"type": "string", "enum": call.choices} if call.choices else call.schema:
            wanted = {"name": "reply", "schema": schema}
            body["response_format"] = {"type": "json_schema", "json_schema": wanted}
        if self._takes_no_thinking:
            try:
                return self._request(opened, "POST", "/chat/completions", body | _NO_THINKING)
            except _RefusalError as error:
                # Some servers, and some models, refuse the value "none".
                if not error.is_about_thinking:
                    raise
        reply = self._request(opened, "POST", "/chat/completions", body)
        self._takes_no_thinking = False
        return reply

    def _model_name(self) -> str:
        """Gives the name that was set or, for `auto`, that of the server's only model."""
        if self._source.name != "auto":
            return self._source.name
        with ExitStack() as opened:
            reply = self._request(opened, "GET", "/models")
            try:
                names = [str(each["id"]) for each in reply.json()["data"] or ()]
            except (OSError, ValueError, LookupError, TypeError):
                raise RuntimeError(
                    msg("its server did not list its models; set model.chat")
                ) from None
        if len(names) > 1:
            raise RuntimeError(f"set model.chat to one of its server's models: {', '.join(names)}")
        if not names:
            raise RuntimeError(msg("its server has no model"))
        return names[0]

    def _request(
        self, opened: ExitStack, method: str, path: str, body: dict[str, Any] | None = None
    ) -> requests.Response:
        """Returns a successful reply, which stays open until `opened` is closed."""
        try:
            reply = opened.enter_context(self._http.stream(method, path, json=body))
        except HttpError as error:
            if error.failure is HttpFailure.TLS:
                raise RuntimeError(
                    msg("its server's certificate or encryption was not accepted")
                ) from None
            raise RuntimeError(msg("its server could not be reached")) from None
        if reply.status_code == HTTPStatus.OK:
            return reply
        try:
            content = reply.json()
        except (OSError, ValueError):
            content = None
        said = f"its server answered {reply.status_code} {reply.reason}"
        if explanation := self._explanation(content):
            said += f": {explanation}"
        raise _RefusalError(said, content)

    def _explanation(self, content: object) -> str:
        """Finds the message in an error, which servers nest in different ways."""
        while isinstance(content, dict):
            content = content.get("error") or content.get("message") or content.get("detail")
        text = " ".join(str(content or "").split())
        if self._source.token:
            text = text.replace(self._source.token, "[the token]")
        return text[:_MAX_EXPLANATION_CHARACTERS].rstrip(".")


def _without_thinking(texts: Iterable[str]) -> Iterator[str]:
    """Drops a leading <think> block, which a server with no reasoning parser leaves in the text."""
    held, has_begun = "", False
    for text in texts:
        if has_begun:
            yield text
            continue
        held = (held + text).lstrip()
        if held.startswith(_THINKING_STARTS) and _THINKING_ENDS in held:
            held = held.partition(_THINKING_ENDS)[2].lstrip()
        has_begun = not (held.startswith(_THINKING_STARTS) or _THINKING_STARTS.startswith(held))
        yield held if has_begun else ""
