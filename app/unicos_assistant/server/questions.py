"""Answers the free text of `POST /query`, and keeps the clients' conversations."""

import threading
from collections import OrderedDict

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field

from unicos_assistant.assistant.assistant import Assistant
from unicos_assistant.assistant.conversation import Conversation
from unicos_assistant.domain.answer import Json
from unicos_assistant.domain.danger import is_life_at_risk
from unicos_assistant.domain.dialogue import Reply, Route
from unicos_assistant.services.decoding import Capture
from unicos_assistant.views.as_json import as_json

_MAX_CONVERSATIONS = 200
_MAX_AT_ONCE = 2
"""Exact answers are mostly Python, so more threads would only slow each other."""
_MAX_CHARACTERS = 10_000
_MAX_SEARCHED_CHARACTERS = 200_000
"""This much of a query that is too long is searched for words of danger before it is refused."""


class Question(BaseModel):
    """A question in English or French, with an optional picture."""

    model_config = ConfigDict(extra="forbid")

    query: str = Field(
        min_length=1,
        description=f"At most {_MAX_CHARACTERS:,} characters, unless it reports danger.",
        examples=["what tripped first"],
    )
    image: str | None = Field(default=None, description="A screenshot, in base64.")
    conversation: str | None = Field(
        default=None, max_length=100, description="The same name keeps the context."
    )
    use_model: bool = Field(default=False, description="Wait for what the language model adds.")


class QuestionEndpoint:
    """Serves `POST /query`, on any thread."""

    def __init__(self, assistant: Assistant) -> None:
        self._assistant, self._workers = assistant, threading.Semaphore(_MAX_AT_ONCE)
        self._conversations: OrderedDict[str, Conversation] = OrderedDict()
        self._conversations_lock, self._decoder_lock = threading.Lock(), threading.Lock()

    def query(self, question: Question) -> Json:
        """Answer free text. A procedure, a call or a logbook entry comes back as a draft."""
        conversation = self._conversation(question.conversation)
        searched = question.query[:_MAX_SEARCHED_CHARACTERS]
        if is_life_at_risk(searched):
            # The number waits neither for a free worker nor for a picture, which may be unreadable.
            reply = self._assistant.answer(searched, conversation)
        elif len(question.query) > _MAX_CHARACTERS:
            message = f"String should have at most {_MAX_CHARACTERS} characters"
            raise RequestValidationError(
                [{"loc": ("body", "query"), "msg": message, "type": "string_too_long"}]
            )
        else:
            reply = self._answer(question, conversation)
        # A conversation that waits must not keep a screenshot or a plant's snapshot in memory.
        conversation.decoding = None
        if reply.route is not Route.PROCEDURE:
            conversation.last = None
        fields = as_json(self._assistant.elaborate(reply) if question.use_model else reply)
        return fields | {"answer": fields["text"]}

    def _answer(self, question: Question, conversation: Conversation) -> Reply:
        with self._workers:
            if question.image:
                with self._decoder_lock:
                    capture = Capture.of_base64(question.image)
                    decoding = self._assistant.services.decoder.decode(capture)
                conversation.notice(decoding, Route.DECODE)
            return self._assistant.answer(question.query, conversation)

    def _conversation(self, name: str | None) -> Conversation:
        """Returns the conversation of that name. The one unused for longest is dropped if need be."""
        if not name:
            return Conversation()
        with self._conversations_lock:
            conversation = self._conversations.setdefault(name, Conversation())
            self._conversations.move_to_end(name)
            if len(self._conversations) > _MAX_CONVERSATIONS:
                self._conversations.popitem(last=False)
        return conversation
