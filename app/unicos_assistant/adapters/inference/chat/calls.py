"""Defines what the assistant sends to its model's process, and fits a prompt into the context."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

ChatMessage: TypeAlias = dict[str, Any]
"""One message of a conversation, as in OpenAI's protocol."""

_TOKENS_PER_MESSAGE, _TOKENS_PER_PICTURE = 12, 300
_CUT = "\n[cut]\n"


@dataclass(frozen=True)
class ModelSource:
    """Says where a model is, by one of `weights`, `url` and `factory`, and how to run it."""

    weights: str = ""
    projector: str = ""
    url: str = ""
    name: str = ""
    token: str = field(default="", repr=False)
    certificate: str = ""
    factory: str = ""
    context: int = 4096
    threads: int = 2


@dataclass(frozen=True)
class Call:
    """One request to the model."""

    messages: list[ChatMessage]
    max_tokens: int
    schema: dict[str, Any] | None = None
    choices: Sequence[str] = ()
    """If there are any, the reply is to be one of them, perhaps in quotation marks.

    A LangChain model obeys neither these nor the schema, so the caller still checks the reply.
    """


def estimated_tokens(text: str) -> int:
    """Stands in for a tokenizer that is out of reach. It errs on the high side for names and numbers."""
    return len(text.encode()) // 2 + 1


def fitted(call: Call, context: int, count: Callable[[str], int]) -> list[ChatMessage]:
    """Returns the messages, with the middle of the longest cut out until they and the reply fit."""
    messages = [dict(each) for each in call.messages]
    texts = [each for each in messages if isinstance(each["content"], str)]
    room = context - call.max_tokens - _TOKENS_PER_MESSAGE * (len(messages) + 1)
    room -= sum(
        count(part["text"]) if "text" in part else _TOKENS_PER_PICTURE
        for each in messages
        if not isinstance(each["content"], str)
        for part in each["content"]
    )
    sizes = [count(each["content"]) for each in texts]
    while (excess := sum(sizes) - room) > 0:
        place = max(range(len(sizes)), key=sizes.__getitem__, default=None)
        if place is None or len(text := texts[place]["content"]) < 8 * len(_CUT):
            raise ValueError(f"the context of {context} tokens is too small")
        kept = int(len(text) * min(max(1 - excess / sizes[place], 0.5), 0.9) / 4)
        texts[place]["content"] = text[: 3 * kept] + _CUT + text[-kept:]
        sizes[place] = count(texts[place]["content"])
    return messages
