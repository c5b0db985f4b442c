"""The kinds of model that the child can run. Each streams the text of one reply."""

import json
import pkgutil
import re
from collections.abc import Iterator
from typing import Protocol

from unicos_assistant.adapters.inference.chat.calls import (
    Call,
    ChatMessage,
    ModelSource,
    estimated_tokens,
    fitted,
)
from unicos_assistant.domain.text import msg

_MARKUP = re.compile(r"<[^\s<>]{1,40}>|\[/?[A-Z_]{2,20}\]")
_PICTURE_MARKER = "<__media__>"


class Engine(Protocol):
    """A model that streams the text of one reply at a time."""

    was_cut: bool
    """Whether the last reply ran out of tokens, so that its end is missing."""

    def stream(self, call: Call) -> Iterator[str]: ...

    def usage(self) -> dict[str, int]:
        """Returns the last call's counts of tokens, as far as they are known."""


def open_engine(source: ModelSource) -> Engine:
    """Loads or connects to the model that a source names."""
    if source.url:
        from unicos_assistant.adapters.inference.chat.server import ServerEngine  # noqa: PLC0415

        return ServerEngine(source)
    return _LangChainEngine(source) if source.factory else _LlamaEngine(source)


class _LlamaEngine:
    """Runs a GGUF file with llama.cpp."""

    def __init__(self, source: ModelSource) -> None:
        try:
            import llama_cpp  # noqa: PLC0415
        except ImportError as error:
            raise RuntimeError(
                msg("llama-cpp-python is not installed; set up --with-model")
            ) from error
        from llama_cpp.llama_chat_format import MTMDChatHandler  # noqa: PLC0415

        self._library, self.was_cut = llama_cpp, False
        self._model = llama_cpp.Llama(
            source.weights,
            n_ctx=source.context,
            n_threads=source.threads,
            n_threads_batch=source.threads,
            verbose=False,
        )
        self._vision_handler = source.projector and MTMDChatHandler(source.projector, verbose=False)

    def stream(self, call: Call) -> Iterator[str]:
        messages = [self._prepared(each) for each in fitted(call, self._model.n_ctx(), self._count)]
        addresses = [
            part["image_url"]["url"]
            for each in call.messages
            for part in each["content"]
            if isinstance(part, dict) and "image_url" in part
        ]
        if addresses and not (
            self._vision_handler and all(each.startswith("data:") for each in addresses)
        ):
            raise ValueError(msg("it takes only pictures given as data, and needs a projector"))
        # The handler for pictures empties the prompt cache, so text goes round it.
        self._model.chat_handler = self._vision_handler if addresses else None
        grammars = self._library.LlamaGrammar
        grammar = None
        if call.choices:
            options = " | ".join(json.dumps(each, ensure_ascii=False) for each in call.choices)
            grammar = grammars.from_string(f'root ::= " "? ({options})', verbose=False)
        elif call.schema:
            grammar = grammars.from_json_schema(json.dumps(call.schema), verbose=False)
        self._library.llama_perf_context_reset(self._model.ctx)
        try:
            for chunk in self._model.create_chat_completion(
                messages, temperature=0, max_tokens=call.max_tokens, grammar=grammar, stream=True
            ):
                for choice in chunk["choices"]:
                    self.was_cut = choice["finish_reason"] == "length"
                    yield choice["delta"].get("content") or ""
        finally:
            if addresses:
                self._model.reset()

    def usage(self) -> dict[str, int]:
        counts = self._library.llama_perf_context(self._model.ctx)
        return {"read": counts.n_p_eval, "written": counts.n_eval}

    def _count(self, text: str, *, special: bool = False) -> int:
        return len(self._model.tokenize(text.encode(errors="replace"), False, special))

    def _prepared(self, message: ChatMessage) -> ChatMessage:
        """Breaks up control tokens in a message, so that a manual which quotes them cannot start a turn."""

        def defused(match: re.Match[str]) -> str:
            is_control = match[0] == _PICTURE_MARKER or self._count(match[0], special=True) == 1
            return f"{match[0][0]} {match[0][1:]}" if is_control else match[0]

        if not isinstance(content := message["content"], str):
            return message
        text = _MARKUP.sub(defused, content)
        return message | {
            "content": [{"type": "text", "text": text}] if self._vision_handler else text
        }


class _LangChainEngine:
    """Runs any LangChain chat model that a site's factory makes."""

    was_cut = False

    def __init__(self, source: ModelSource) -> None:
        self._model, self._context = pkgutil.resolve_name(source.factory)(), source.context

    def stream(self, call: Call) -> Iterator[str]:
        for chunk in self._model.stream(fitted(call, self._context, estimated_tokens)):
            yield str(chunk.text)

    def usage(self) -> dict[str, int]:
        return {}
