"""Presents the model's process as a LangChain chat model.

Small models seldom write a valid tool call unaided. So with tools bound, a turn is two calls: a choice
under a grammar, and, if the choice is to answer, free text. They share their prompt, and so its cache.
"""

import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from typing import Any

from langchain_core.callbacks import CallbackManagerForLLMRun
from langchain_core.language_models import BaseChatModel
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import (
    AIMessage,
    AIMessageChunk,
    BaseMessage,
    ToolCall,
)
from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_openai_tool

from unicos_assistant.adapters.inference.chat.calls import Call, ChatMessage
from unicos_assistant.adapters.inference.chat.process import CancelToken, ModelProcess
from unicos_assistant.assistant.model.schemas import Schema, object_in, object_of
from unicos_assistant.domain.dialogue import Step

_ANSWER = "answer"
_ROLES = {"system": "system", "ai": "assistant"}
_FREE_TEXT_ARGUMENTS = ("query", "subject", "request")
_MAX_CHOICE_TOKENS = 80
_MAX_ARGUMENT_CHARACTERS = 80


class LocalChatModel(BaseChatModel):
    """Serves one question, since it holds that question's deadline and reports its steps."""

    process: ModelProcess
    cancel_token: CancelToken
    max_tokens: int = 120
    writing_instruction: str = "Now answer the question."
    """It is added to the last turn when the model is to write its answer."""
    on_step: Callable[[Step], None] = lambda _: None

    @property
    def _llm_type(self) -> str:
        return "unicos-assistant"

    def bind_tools(self, tools: Sequence[Any], **_: Any) -> Runnable[Any, AIMessage]:
        return self.bind(tools=[convert_to_openai_tool(each)["function"] for each in tools])

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **options: Any,
    ) -> ChatResult:
        return generate_from_stream(self._stream(messages, stop, run_manager, **options))

    def _stream(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **options: Any,
    ) -> Iterator[ChatGenerationChunk]:
        turns = _as_turns(messages)
        if (tools := options.get("tools")) and (choice := self._choose_tool(turns, tools)):
            yield ChatGenerationChunk(message=AIMessageChunk(content="", tool_calls=[choice]))
            return
        yield ChatGenerationChunk(message=AIMessageChunk(content=""))
        call = Call(_with_instruction(turns, self.writing_instruction), self.max_tokens)
        for text in self._call("write", call):
            yield ChatGenerationChunk(message=AIMessageChunk(content=text))

    def _choose_tool(
        self, turns: list[ChatMessage], tools: Sequence[dict[str, Any]]
    ) -> ToolCall | None:
        """Returns None if the model chose to answer, or if one with no grammar wrote something else."""
        menu = "\n".join(
            f"{each['name']}({', '.join(each['parameters']['properties'])}): {each['description']}"
            for each in tools
        )
        prompt = (
            f'Tools:\n{menu}\nReply in JSON with the next "tool" and its arguments, or '
            f'{{"tool": "{_ANSWER}"}} if you know enough.'
        )
        arguments_of: dict[str, list[str]] = {_ANSWER: []} | {
            each["name"]: list(each["parameters"]["properties"]) for each in tools
        }
        schema = {"anyOf": [_call_schema(*each) for each in arguments_of.items()]}
        call = Call(_with_instruction(turns, prompt), _MAX_CHOICE_TOKENS, schema)
        text = "".join(self._call("choose", call))
        with suppress(ValueError, KeyError, TypeError):
            chosen = object_in(text)
            arguments = {name: str(chosen[name]) for name in arguments_of[chosen["tool"]]}
            if chosen["tool"] != _ANSWER:
                return {"name": chosen["tool"], "args": arguments, "id": uuid.uuid4().hex}
        return None

    def _call(self, purpose: str, call: Call) -> Iterator[str]:
        start, pieces = time.monotonic(), []
        try:
            with closing(self.process.stream(call, self.cancel_token)) as texts:
                for text in texts:
                    pieces.append(text)
                    yield text
        finally:
            self.on_step(Step("model", purpose, "".join(pieces), time.monotonic() - start))


def _call_schema(tool: str, arguments: Sequence[str]) -> Schema:
    """Returns the schema of a call of one tool."""
    text = {"type": "string", "maxLength": _MAX_ARGUMENT_CHARACTERS}
    name = {"type": "string", "pattern": "^[A-Za-z0-9_:./-]{0,60}$"}
    properties: dict[str, Schema] = {"tool": {"const": tool}}
    for argument in arguments:
        properties[argument] = text if argument in _FREE_TEXT_ARGUMENTS else name
    return object_of(properties)


def _as_turns(messages: Sequence[BaseMessage]) -> list[ChatMessage]:
    """Makes tool calls part of the user's turn, since a small model that sees its own JSON writes more."""
    turns: list[ChatMessage] = []
    for message in messages:
        role, text = _ROLES.get(message.type, "user"), str(message.text)
        if isinstance(message, AIMessage) and message.tool_calls:
            calls = (
                f"{each['name']}({', '.join(each['args'].values())})" for each in message.tool_calls
            )
            role, text = "user", f"Result of {', '.join(calls)}:"
        if turns and turns[-1]["role"] == role:
            turns[-1]["content"] += f"\n{text}"
        else:
            turns.append({"role": role, "content": text})
    return turns


def _with_instruction(turns: list[ChatMessage], instruction: str) -> list[ChatMessage]:
    return [*turns[:-1], turns[-1] | {"content": f"{turns[-1]['content']}\n{instruction}"}]
