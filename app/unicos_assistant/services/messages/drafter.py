"""Drafts calls to the expert and logbook entries. It sends nothing."""

import getpass
import textwrap
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.adapters.storage.outbox import Outbox
from unicos_assistant.domain.answer import Answer, Origin
from unicos_assistant.domain.danger import is_life_at_risk
from unicos_assistant.domain.diagnosis import Diagnosis
from unicos_assistant.domain.errors import AssistantError, UnclearNameError
from unicos_assistant.domain.messages import Attachment, Delivery, Draft, Proposed, Purpose
from unicos_assistant.domain.passwords import REMOVED
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.subjects import subjects_of
from unicos_assistant.engines.diagnosis.subsystems import Subsystems
from unicos_assistant.services.diagnosing import Diagnoser
from unicos_assistant.services.messages.backends import chat_of, logbook_of, scrubbed
from unicos_assistant.services.messages.emergency import UNSET, call_now, number_alone, without_fail
from unicos_assistant.services.messages.on_call import OnCall, who_to_call
from unicos_assistant.services.plant_reading import PlantReading
from unicos_assistant.views.as_text import as_text

_EVIDENCE = {Purpose.CALL: 3_000, Purpose.ENTRY: 100_000}
_RECENTLY = timedelta(hours=1)
_LOCK_SECONDS, _PLANT_SECONDS = 0.1, 1.0
"""How long a phone number waits for a locked outbox, and for the plant."""
_MOST_LOOKED_UP = 4


class Drafter:
    """It asks no chat or logbook server, so a phone number is shown whatever is down.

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
            self._call, text, about, attachments, aliases, moment, asks_the_plant=not is_emergency
        )
        return self._with_emergency_number(drafted) if is_emergency else drafted()

    def entry(
        self, text: str = "", about: Answer | None = None, attachments: Sequence[Attachment] = ()
    ) -> Proposed:
        """Drafts a logbook entry, with the answer `about` as its evidence."""
        if is_life_at_risk(text):
            return self._with_emergency_number(lambda: self._entry(text, about, attachments))
        return self._entry(text, about, attachments)

    def number_and_contacts(self, text: str, problem: str) -> Proposed:
        """Answers an emergency for which no message can be drafted. `problem` says why not."""
        proposed = self.call(text, is_emergency=True)
        advice = " ".join([number_alone("", problem).advice, *proposed.notes])
        return replace(proposed, advice=advice, draft=None)

    def _with_emergency_number(self, drafted: Callable[[], Proposed]) -> Proposed:
        number = self._settings.escalation.emergency or UNSET

        def led_by_the_number() -> Proposed:
            proposed = drafted()
            rest, draft = proposed.conclusion, proposed.draft
            if rest.startswith("Call "):
                rest = f"Then call {rest.removeprefix('Call ')}"
            if draft and draft.purpose is Purpose.CALL:
                draft = replace(draft, subject=f"EMERGENCY: {draft.subject}".rstrip(": "))
            return replace(
                proposed,
                conclusion=f"{call_now(number)} {rest}",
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
        asks_the_plant: bool,
    ) -> Proposed:
        found = self._on_call(aliases, about, text, now, asks_the_plant=asks_the_plant)
        draft, destination, remarks = None, "", []
        try:
            if chat := chat_of(self._settings):
                to = found.contacts[0].chat if found.is_settled else ""
                draft = self._draft(Purpose.CALL, text, about, attachments, to)
                destination = chat.name
                remarks += [*_removals(draft), *self._earlier_calls(to, now)]
            else:
                remarks.append("No chat is set up, so use the phone.")
        except AssistantError as error:
            remarks.append(f"{str(error).rstrip('.')}.")
        return Proposed(
            conclusion=f"Call {found.whom}",
            severity=Severity.NOTICE if found.is_settled else Severity.UNKNOWN,
            origin=Origin("On-call list", now, is_time_known=True, is_simulated=self._is_demo),
            advice=" ".join(["Nothing has been sent.", *found.notes, *remarks]),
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
            conclusion=f"A draft for {destination}.",
            severity=Severity.NOTICE,
            origin=Origin(
                "Draft", datetime.now().astimezone(), is_time_known=True, is_simulated=self._is_demo
            ),
            advice=" ".join(["Nothing has been written yet.", *_removals(draft)]),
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
            return OnCall(notes=("Set escalation.on_call to the site's list.",))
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
        diagnoser = self._diagnoser().hurried(_PLANT_SECONDS)
        known = about.snapshot if isinstance(about, Diagnosis) else None
        names: list[str] = []
        for place, name in enumerate(devices):
            names.append(name)
            try:
                if known and name in known.devices:
                    names += Subsystems(diagnoser.inquiry(known)).owners(name)
                elif diagnoser.has_plant and place < _MOST_LOOKED_UP:
                    alias, snapshot = diagnoser.reading(name)
                    snapshot = PlantReading(diagnoser).with_superiors(snapshot)
                    names += Subsystems(diagnoser.inquiry(snapshot)).owners(alias)
            except UnclearNameError:
                continue  # It may be a subsystem or a front-end, which the list names directly.
            except AssistantError:
                doubt = (
                    f"The plant did not say what {name} belongs to, so its expert may be missing."
                )
                return [*names, *devices], [doubt]
        return names, []

    def _earlier_calls(self, to: str, now: datetime) -> list[str]:
        with suppress(AssistantError):
            for each in self._outbox.since(now - _RECENTLY, wait_seconds=_LOCK_SECONDS):
                if (each.draft.purpose, each.draft.to) == (
                    Purpose.CALL,
                    to,
                ) and each.state is not Delivery.FAILED:
                    return [
                        f"A message to them is {each.state}, of {each.confirmed_at.astimezone():%H:%M}."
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
        """Secrets are removed before anything is shortened, or half of one could be left."""
        text, evidence, conclusion = (
            scrubbed(each, self._settings)
            for each in (
                text.strip(),
                as_text(about) if about else "",
                about.conclusion if about else "",
            )
        )
        if len(evidence) > _EVIDENCE[purpose]:
            evidence = (
                evidence[: _EVIDENCE[purpose]].rpartition("\n")[0] + "\n[The rest is left out.]"
            )
        subject = textwrap.shorten(text.split("\n")[0] or conclusion, 120, placeholder="…")
        if about and about.origin.is_simulated:
            subject = f"SIMULATION: {subject}"
        body = "\n\n".join(filter(None, [text, evidence]))
        return Draft(purpose, subject, body, getpass.getuser(), to, tuple(attachments))


def _removals(draft: Draft) -> list[str]:
    return ["A password or token was removed from the draft."] if REMOVED in draft.text else []
