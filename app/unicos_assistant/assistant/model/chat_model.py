"""The model's process as a LangChain chat model.

Small models seldom write a valid tool call unaided. So with tools bound, a turn is two calls: a choice
under a grammar, and, if the choice is to answer, free text. They share their prompt, and so its cache.
"""

import json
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
from unicos_assistant.domain.dialogue import Step

_ANSWER = "answer"
_ROLES = {"system": "system", "ai": "assistant"}
_FREE_TEXT = ("query", "subject")
_CHOICE_TOKENS, _LONGEST_ARGUMENT = 80, 80


class LocalChatModel(BaseChatModel):
    process: ModelProcess
    cancel_token: CancelToken
    most_tokens: int = 120
    cue: str = "Now answer the question."
    report: Callable[[Step], None] = lambda _: None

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
        turns = _turns(messages)
        if (tools := options.get("tools")) and (choice := self._choice(turns, tools)):
            yield ChatGenerationChunk(message=AIMessageChunk(content="", tool_calls=[choice]))
            return
        yield ChatGenerationChunk(message=AIMessageChunk(content=""))
        for text in self._call("write", Call(_ending(turns, self.cue), self.most_tokens)):
            yield ChatGenerationChunk(message=AIMessageChunk(content=text))

    def _choice(self, turns: list[ChatMessage], tools: Sequence[dict[str, Any]]) -> ToolCall | None:
        """None if it chose to answer, or if a model with no grammar wrote something else."""
        menu = "\n".join(
            f"{each['name']}({', '.join(each['parameters']['properties'])}): {each['description']}"
            for each in tools
        )
        prompt = (
            f'Tools:\n{menu}\nReply in JSON with the next "tool" and its arguments, or '
            f'{{"tool": "{_ANSWER}"}} if you know enough.'
        )
        wanted: dict[str, list[str]] = {_ANSWER: []} | {
            each["name"]: list(each["parameters"]["properties"]) for each in tools
        }
        schema = {"anyOf": [_schema(*each) for each in wanted.items()]}
        text = "".join(self._call("choose", Call(_ending(turns, prompt), _CHOICE_TOKENS, schema)))
        with suppress(ValueError, KeyError, TypeError):
            chosen = json.loads(text[text.index("{") : text.rindex("}") + 1])
            arguments = {name: str(chosen[name]) for name in wanted[chosen["tool"]]}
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
            self.report(Step("model", purpose, "".join(pieces), time.monotonic() - start))


def _schema(tool: str, arguments: Sequence[str]) -> dict[str, Any]:
    text = {"type": "string", "maxLength": _LONGEST_ARGUMENT}
    name = {"type": "string", "pattern": "^[A-Za-z0-9_:./-]{0,60}$"}
    properties = {"tool": {"const": tool}} | {
        each: text if each in _FREE_TEXT else name for each in arguments
    }
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _turns(messages: Sequence[BaseMessage]) -> list[ChatMessage]:
    """Tool calls become part of the user's turn: a small model that sees its own JSON writes more of it."""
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


def _ending(turns: list[ChatMessage], words: str) -> list[ChatMessage]:
    return [*turns[:-1], turns[-1] | {"content": f"{turns[-1]['content']}\n{words}"}]
