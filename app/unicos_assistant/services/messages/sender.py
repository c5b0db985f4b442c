"""Sends what the operator has confirmed, and reports what became of it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from unicos_assistant.adapters.config.scrubbing import scrubbed
from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.adapters.http import NoReplyError, NotReachedError
from unicos_assistant.adapters.messaging.delivery import UndeliveredError
from unicos_assistant.adapters.messaging.mattermost import MattermostApi
from unicos_assistant.adapters.storage.outbox import Outbox
from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.danger import is_life_at_risk
from unicos_assistant.domain.errors import AssistantError, BadInputError
from unicos_assistant.domain.messages import (
    Delivery,
    DeliveryResult,
    Dispatch,
    Draft,
    OutboxMessage,
    Purpose,
)
from unicos_assistant.domain.passwords import REMOVED
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.domain.text import msg, msg_plural, sentences
from unicos_assistant.services.auditing import Audit
from unicos_assistant.services.messages.backends import BuiltInLogbook, chat_of, logbook_of
from unicos_assistant.services.messages.emergency import UNSET, call_now

MAX_ATTACHED_BYTES = 50 * 10**6
_MAX_CALL_AGE = timedelta(minutes=30)
"""After this a call that could not go is dropped: it would wake somebody for what is long over."""
_REPLIES_WITHIN = timedelta(hours=24)
_CONCLUSIONS = {
    Purpose.CALL: {
        Delivery.SENT: msg("The call was sent."),
        Delivery.QUEUED: msg("The call is queued and has NOT been sent."),
        Delivery.FAILED: msg("The call was NOT sent."),
        Delivery.UNCONFIRMED: msg("The call is unconfirmed: it may or may not have arrived."),
    },
    Purpose.ENTRY: {
        Delivery.SENT: msg("The entry was sent."),
        Delivery.QUEUED: msg("The entry is queued and has NOT been sent."),
        Delivery.FAILED: msg("The entry was NOT sent."),
        Delivery.UNCONFIRMED: msg("The entry is unconfirmed: it may or may not have arrived."),
    },
}


class MessageSender:
    """Sends messages through the outbox, and reports on them. Every method blocks.

    `written` is called with the built-in logbook's folder whenever that gains an entry.

    The audit log gets an event when a message is confirmed or withdrawn, and one for its outcome.
    """

    def __init__(
        self,
        settings: Settings,
        outbox: Outbox,
        written: Callable[[Path], object],
        audit: Audit,
    ) -> None:
        self._settings, self._outbox, self._written = settings, outbox, written
        self._audit = audit

    def send(self, draft: Draft) -> Dispatch:
        """Sends a draft that the operator has read and confirmed, without any password in it."""
        if not (draft.subject.strip() or draft.text.strip()):
            raise BadInputError(msg("The message is empty."))
        if sum(len(each.content) for each in draft.attachments) > MAX_ATTACHED_BYTES:
            raise BadInputError(
                msg(
                    "The attachments are larger than the limit of {megabytes} MB.",
                    megabytes=MAX_ATTACHED_BYTES // 10**6,
                )
            )
        cleaned = self._without_secrets(draft)
        dispatch = self._confirmed(self._outbox.add(cleaned))
        if cleaned.text.count(REMOVED) > draft.text.count(REMOVED):
            dispatch = _with_advice(dispatch, msg("A password or token was removed from it."))
        if draft.is_emergency or is_life_at_risk(f"{draft.subject}\n{draft.text}"):
            number = self._settings.escalation.emergency or UNSET
            conclusion = sentences(call_now(number), dispatch.conclusion)
            return replace(
                dispatch, conclusion=conclusion, severity=Severity.ALARM, emergency=number
            )
        return dispatch

    def send_again(self, number: int) -> Dispatch:
        """Sends a message again at the operator's request. An unconfirmed one may then arrive twice."""
        self._outbox.message(number)
        if not self._outbox.requeue(number):
            raise BadInputError(msg("Message {number} has been sent already.", number=number))
        return self._confirmed(number)

    def withdraw(self, number: int) -> Dispatch:
        """Takes a queued message back, so that it is never sent."""
        message = self._outbox.message(number)
        if not self._outbox.withdraw(number):
            raise BadInputError(
                msg("Message {number} is not queued, so it cannot be withdrawn.", number=number)
            )
        failure = self._record(message, "withdrawn by the operator")
        return _with_advice(self.dispatch(number), failure)

    def dispatch(self, number: int) -> Dispatch:
        """Says what became of the message with this number."""
        return self.told(self._outbox.message(number))

    @staticmethod
    def told(message: OutboxMessage) -> Dispatch:
        """Says what became of a message, without reading the outbox."""
        purpose = message.draft.purpose
        conclusion = _CONCLUSIONS[purpose][message.state]
        if message.replies:
            conclusion = sentences(
                conclusion, msg("{author} has replied.", author=message.replies[-1].author)
            )
        is_unheard = purpose is Purpose.CALL and message.state is not Delivery.SENT
        return _dispatch(conclusion, [message], msg("Use the phone.") if is_unheard else "")

    def history(self, start: datetime | None = None) -> Dispatch:
        """Lists the messages that were confirmed since `start`."""
        messages = self._outbox.since(start)
        unsent = sum(each.state is not Delivery.SENT for each in messages)
        return _dispatch(
            msg_plural(
                "{count:,} message in the outbox; {unsent:,} not known to be sent.",
                "{count:,} messages in the outbox; {unsent:,} not known to be sent.",
                len(messages),
                unsent=unsent,
            ),
            messages,
        )

    def catch_up(self) -> str:
        """Tries what is queued and due, and fetches replies. Gives the reason if it could not."""
        if not self._outbox.path.exists():
            return ""
        for number in self._outbox.due():
            self._attempt(number, is_retry=True)
        return scrubbed(" ".join(self._fetch_replies()), self._settings)

    def _fetch_replies(self) -> list[str]:
        """Returns what could not be read. A deleted post costs only its own replies."""
        problems: list[str] = []
        for message in self._outbox.since(datetime.now().astimezone() - _REPLIES_WITHIN):
            if message.draft.purpose is not Purpose.CALL or not message.reference:
                continue
            try:
                if isinstance(chat := chat_of(self._settings), MattermostApi):
                    self._outbox.add_replies(message.number, chat.replies(message.reference))
            except (NotReachedError, NoReplyError, BadInputError) as error:
                # The server or its settings are at fault, so every other thread would fail too.
                return [*problems, f"Replies could not be read: {error}."]
            except AssistantError as error:
                problems.append(f"Replies to message {message.number} could not be read: {error}")
        return problems

    def _without_secrets(self, draft: Draft) -> Draft:
        subject, text, author, to = (
            scrubbed(each.encode(errors="replace").decode(), self._settings)
            for each in (draft.subject.strip(), draft.text, draft.author, draft.to)
        )
        subject = subject or text.strip().split("\n")[0][:120]
        return replace(draft, subject=subject, text=text, author=author, to=to)

    def _confirmed(self, number: int) -> Dispatch:
        """Records the confirmation before anything leaves, in case the program is killed, and then sends."""
        self._record(self._outbox.message(number), "confirmed by the operator")
        return self._attempt(number)

    def _record(self, message: OutboxMessage, result: str) -> str:
        """Writes an event to the audit log, and returns the reason if that could not be done yet."""
        draft = message.draft
        to = f" to {draft.to}" if draft.to else ""
        what = f"{draft.purpose} {message.number}{to}, from {draft.author}: {draft.subject}"
        return self._audit.record(draft.key[:12], [("message", what, result, 0)])

    def _attempt(self, number: int, *, is_retry: bool = False) -> Dispatch:
        message = self._outbox.claim(number)
        if message is None:
            return self.dispatch(number)
        outcome = self._deliver(message)
        outcome = outcome._replace(detail=scrubbed(outcome.detail, self._settings))
        self._outbox.settle(number, outcome)
        failure = ""
        if not (is_retry and outcome.state is Delivery.QUEUED):
            failure = self._record(message, f"{outcome.state}: {outcome.detail}")
        if (
            outcome.state is Delivery.SENT
            and message.draft.purpose is Purpose.ENTRY
            and isinstance(book := logbook_of(self._settings), BuiltInLogbook)
        ):
            self._written(book.folder)
        return _with_advice(self.dispatch(number), failure)

    def _deliver(self, message: OutboxMessage) -> DeliveryResult:
        """Tries one delivery. The outcome's detail is stored in the outbox, so it is plain English."""
        is_call = message.draft.purpose is Purpose.CALL
        age = datetime.now().astimezone() - message.confirmed_at
        if is_call and age > _MAX_CALL_AGE:
            return DeliveryResult(Delivery.FAILED, "It could not be sent within half an hour.")
        if is_call and age < -_MAX_CALL_AGE:
            return DeliveryResult(
                Delivery.FAILED, "The clock has been set back, so its age is not known."
            )
        try:
            carrier = chat_of(self._settings) if is_call else logbook_of(self._settings)
            if carrier is None:
                return DeliveryResult(Delivery.FAILED, "No chat is set up.")
            # The outbox may hold a message that an earlier release queued with its password.
            return carrier.deliver(self._without_secrets(message.draft))
        except UndeliveredError as error:
            return error.outcome
        except NotReachedError as error:
            return DeliveryResult(Delivery.QUEUED, f"Not sent: {error}.")
        except NoReplyError as error:
            return DeliveryResult(
                Delivery.UNCONFIRMED, f"It left, but {error}. Check whether it arrived."
            )
        except BadInputError as error:
            return DeliveryResult(Delivery.FAILED, f"{error}.")


def _with_advice(dispatch: Dispatch, advice: str) -> Dispatch:
    return replace(dispatch, advice=sentences(dispatch.advice, advice))


def _dispatch(conclusion: str, messages: Sequence[OutboxMessage], advice: str = "") -> Dispatch:
    return Dispatch(
        conclusion=conclusion,
        severity=worst([Severity.NORMAL, *(each.state.severity for each in messages)]),
        origin=Origin(msg("Outbox"), datetime.now().astimezone(), is_time_known=True),
        advice=advice,
        messages=tuple(messages),
    )
