"""Drafts calls to the expert and logbook entries. It sends nothing."""

import getpass
import textwrap
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from unicos_assistant.adapters.config.scrubbing import scrubbed
from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.adapters.storage.outbox import Outbox
from unicos_assistant.domain.answer import Answer, Origin
from unicos_assistant.domain.danger import is_life_at_risk
from unicos_assistant.domain.diagnosis import Diagnosis
from unicos_assistant.domain.errors import AssistantError, UnclearNameError
from unicos_assistant.domain.messages import Attachment, Contact, Delivery, Draft, Proposed, Purpose
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.passwords import REMOVED
from unicos_assistant.domain.punctuation import as_sentence
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.subjects import subjects_of
from unicos_assistant.domain.text import msg, sentences
from unicos_assistant.services.diagnoser import Diagnoser
from unicos_assistant.services.messages.backends import chat_of, logbook_of
from unicos_assistant.services.messages.emergency import UNSET, call_now, number_alone, without_fail
from unicos_assistant.services.messages.on_call import OnCall, who_to_call
from unicos_assistant.services.plant_reading import PlantReading
from unicos_assistant.views.as_text import as_text

_MAX_EVIDENCE_CHARACTERS = {Purpose.CALL: 3_000, Purpose.ENTRY: 100_000}
_RECENT_CALLS = timedelta(hours=1)
_LOCK_SECONDS, _PLANT_SECONDS = 0.1, 1.0
"""How long a phone number waits for a locked outbox, and for the plant."""
_MAX_DEVICES_LOOKED_UP = 4


class Drafter:
    """Prepares drafts without asking a chat or logbook server, so no outage hides a phone number.

    Where life may be at risk, `call` and `entry` never raise, and they lead with the emergency
    number. They then do not even build the `diagnoser`.
    """

    def __init__(
        self,
        settings: Settings,
        diagnoser: Callable[[], Diagnoser],
        outbox: Outbox,
        *,
        is_demo: bool = False,
    ) -> None:
        self._settings, self._outbox, self._is_demo = settings, outbox, is_demo
        self._diagnoser = diagnoser

    def call(
        self,
        text: str = "",
        about: Answer | None = None,
        attachments: Sequence[Attachment] = (),
        *,
        aliases: Sequence[str] = (),
        is_emergency: bool = False,
        now: datetime | None = None,
    ) -> Proposed:
        """Says who is on call for `aliases` and the evidence `about`, and drafts a message to them."""

        is_emergency = is_emergency or is_life_at_risk(text)
        moment = now or datetime.now().astimezone()
        drafted = partial(
            self._call, text, about, attachments, aliases, moment, is_emergency=is_emergency
        )
        return self._with_emergency_number(drafted) if is_emergency else drafted()

    def entry(
        self, text: str = "", about: Answer | None = None, attachments: Sequence[Attachment] = ()
    ) -> Proposed:
        """Drafts a logbook entry, with the answer `about` as its evidence."""
        if is_life_at_risk(text):
            return self._with_emergency_number(lambda: self._entry(text, about, attachments))
        return self._entry(text, about, attachments)

    def expert_for(self, alias: str) -> Contact | None:
        """Returns the first contact for a device now, or None if the list names nobody."""
        found = self._on_call([alias], None, "", datetime.now().astimezone(), asks_the_plant=True)
        return next(iter(found.contacts), None)

    def number_and_contacts(self, text: str, problem: str) -> Proposed:
        """Answers an emergency for which no message can be drafted. `problem` says why not."""
        proposed = self.call(text, is_emergency=True)
        advice = sentences(number_alone("", problem).advice, *proposed.notes)
        return replace(proposed, advice=advice, draft=None)

    def _with_emergency_number(self, drafted: Callable[[], Proposed]) -> Proposed:
        number = self._settings.escalation.emergency or UNSET

        def led_by_the_number() -> Proposed:
            proposed = drafted()
            draft = proposed.draft
            if draft and draft.purpose is Purpose.CALL:
                draft = replace(draft, subject=f"EMERGENCY: {draft.subject}".rstrip(": "))
            return replace(
                proposed,
                conclusion=sentences(call_now(number), proposed.conclusion),
                outcome=Outcome.ANSWERED,
                severity=Severity.ALARM,
                emergency=number,
                draft=draft and replace(draft, is_emergency=True),
            )

        return without_fail(led_by_the_number, lambda problem: number_alone(number, problem))

    def _call(
        self,
        text: str,
        about: Answer | None,
        attachments: Sequence[Attachment],
        aliases: Sequence[str],
        now: datetime,
        *,
        is_emergency: bool,
    ) -> Proposed:
        found = self._on_call(aliases, about, text, now, asks_the_plant=not is_emergency)
        conclusion = msg("Call {whom}", whom=found.whom)
        if is_emergency:
            conclusion = msg("Then call {whom}", whom=found.whom)
        draft, destination, remarks = None, "", []
        try:
            if chat := chat_of(self._settings):
                to = found.contacts[0].chat if found.is_settled else ""
                draft = self._draft(Purpose.CALL, text, about, attachments, to)
                destination = chat.name
                remarks += [*_removal_notes(draft), *self._earlier_calls(to, now)]
            else:
                remarks.append(msg("No chat is set up, so use the phone."))
        except AssistantError as error:
            remarks.append(as_sentence(error))
        return Proposed(
            conclusion=conclusion,
            outcome=Outcome.ANSWERED if found.contacts else Outcome.UNKNOWN,
            severity=Severity.NOTICE if found.is_settled else Severity.UNKNOWN,
            origin=Origin(msg("On-call list"), now, is_time_known=True, is_simulated=self._is_demo),
            advice=sentences(msg("Nothing has been sent."), *found.notes, *remarks),
            draft=draft,
            destination=destination,
            contacts=found.contacts,
            notes=found.notes,
            is_settled=found.is_settled,
        )

    def _entry(
        self, text: str, about: Answer | None, attachments: Sequence[Attachment]
    ) -> Proposed:
        destination = logbook_of(self._settings).name
        draft = self._draft(Purpose.ENTRY, text, about, attachments, "")
        return Proposed(
            conclusion=msg("A draft for {destination}.", destination=destination),
            severity=Severity.NOTICE,
            origin=Origin(
                msg("Draft"),
                datetime.now().astimezone(),
                is_time_known=True,
                is_simulated=self._is_demo,
            ),
            advice=sentences(msg("Nothing has been written yet."), *_removal_notes(draft)),
            draft=draft,
            destination=destination,
        )

    def _on_call(
        self,
        aliases: Sequence[str],
        about: Answer | None,
        request: str,
        now: datetime,
        *,
        asks_the_plant: bool,
    ) -> OnCall:
        if not (path := self._settings.escalation.on_call):
            return OnCall(notes=(msg("Set escalation.on_call to the site's list."),))
        devices = list(dict.fromkeys([*aliases, *subjects_of(about)]))
        names, doubts = devices, list[str]()
        if devices and asks_the_plant:
            names, doubts = self._owners(devices, about)
        found = who_to_call(path, self._settings.knowledge.date_order, names, request, now)
        return replace(found, notes=(*doubts, *found.notes))

    def _owners(self, devices: Sequence[str], about: Answer | None) -> tuple[list[str], list[str]]:
        """Returns the devices with all that they belong to, nearest first, and any doubt about that.

        A diagnosis has read this already. For other answers the plant is asked, but only briefly.
        """
        diagnoser = self._diagnoser().with_timeout(_PLANT_SECONDS)
        known = about.snapshot if isinstance(about, Diagnosis) else None
        names: list[str] = []
        for place, name in enumerate(devices):
            names.append(name)
            try:
                if known and name in known.devices:
                    names += diagnoser.inquiry(known).index.owners(name)
                elif diagnoser.has_plant and place < _MAX_DEVICES_LOOKED_UP:
                    alias, snapshot = diagnoser.reading(name)
                    snapshot = PlantReading(diagnoser).with_superiors(snapshot)
                    names += diagnoser.inquiry(snapshot).index.owners(alias)
            except UnclearNameError:
                continue  # It may be a subsystem or a front-end, which the list names directly.
            except AssistantError:
                doubt = msg(
                    "The plant did not say what {name} belongs to, so its expert may be missing.",
                    name=name,
                )
                return [*names, *devices], [doubt]
        return names, []

    def _earlier_calls(self, to: str, now: datetime) -> list[str]:
        """Returns a note if the same person has been written to within the last hour."""
        with suppress(AssistantError):
            for each in self._outbox.since(now - _RECENT_CALLS, wait_seconds=_LOCK_SECONDS):
                is_same_call = each.draft.purpose is Purpose.CALL and each.draft.to == to
                if is_same_call and each.state is not Delivery.FAILED:
                    return [
                        _earlier_call_note(each.state, f"{each.confirmed_at.astimezone():%H:%M}")
                    ]
        return []

    def _draft(
        self,
        purpose: Purpose,
        text: str,
        about: Answer | None,
        attachments: Sequence[Attachment],
        to: str,
    ) -> Draft:
        """Builds the text to send, which is not translated.

        Secrets are removed before anything is shortened, or half of one could be left.
        """
        text, evidence, conclusion = (
            scrubbed(each, self._settings)
            for each in (
                text.strip(),
                as_text(about) if about else "",
                about.conclusion if about else "",
            )
        )
        if len(evidence) > _MAX_EVIDENCE_CHARACTERS[purpose]:
            evidence = (
                evidence[: _MAX_EVIDENCE_CHARACTERS[purpose]].rpartition("\n")[0]
                + "\n[The rest is left out.]"
            )
        subject = textwrap.shorten(text.split("\n")[0] or conclusion, 120, placeholder="…")
        if about and about.origin.is_simulated:
            subject = f"SIMULATION: {subject}"
        body = "\n\n".join(filter(None, [text, evidence]))
        return Draft(purpose, subject, body, getpass.getuser(), to, tuple(attachments))


def _removal_notes(draft: Draft) -> list[str]:
    return [msg("A password or token was removed from the draft.")] if REMOVED in draft.text else []


def _earlier_call_note(state: Delivery, time: str) -> str:
    if state is Delivery.SENT:
        return msg("A message to them is sent, of {time}.", time=time)
    if state is Delivery.QUEUED:
        return msg("A message to them is queued, of {time}.", time=time)
    return msg("A message to them is unconfirmed, of {time}.", time=time)
