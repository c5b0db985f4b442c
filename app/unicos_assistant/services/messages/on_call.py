"""Chooses whom to call from the on-call list, and says where the list leaves that open."""

import fnmatch
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import reduce
from pathlib import Path

from unicos_assistant.adapters.tables.dates import DateOrder
from unicos_assistant.domain.messages import Contact
from unicos_assistant.domain.punctuation import as_sentence
from unicos_assistant.domain.text import msg
from unicos_assistant.engines.search.words import folded, words
from unicos_assistant.services.messages.roster.cells import is_any
from unicos_assistant.services.messages.roster.duties import Duty
from unicos_assistant.services.messages.roster.reader import read_roster

_MAX_NAMED = 3
_MAX_NOTES = 4
_NOBODY = msg("the expert; nobody is on the on-call list now.")


@dataclass(frozen=True)
class OnCall:
    """Whom to call, as far as the on-call list says."""

    contacts: tuple[Contact, ...] = ()
    """The contacts to show, best first."""
    whom: str = _NOBODY
    """Names the contact to call and any doubt about that, as the object of "Call"."""
    is_settled: bool = False
    """Whether the list says for certain that the first contact is the one to call."""
    notes: tuple[str, ...] = ()
    """Sentences on what could not be read or was assumed. Show all of them."""


def who_to_call(
    path: Path, order: DateOrder | None, names: Iterable[str], request: str, now: datetime
) -> OnCall:
    """Chooses the contacts for a request. A bad file gives a note, and no error.

    `names` are the devices and subsystems concerned, nearest first.
    """
    roster = read_roster(path, order)
    doubts = {
        duty: verdict.doubt for duty in roster.duties if (verdict := duty.verdict(now)).is_possible
    }
    present = _in_calling_order(doubts)
    duties = _responsible(present, names, request)
    candidates, notes = _candidates(duties, doubts), list[str]()
    if any(candidates[0].is_overlapped_by(each) and not doubts[each] for each in candidates[1:]):
        notes.append(msg("Their periods overlap. If one replaces the other, put its row first."))
    if present and not duties:
        duties = present
        candidates = list({duty.contact: duty for duty in present}.values())
        notes.append(msg("The list names nobody for this, so all who are on call are shown."))
    shown = [*candidates, *duties]
    on_contacts = [each for duty in shown for each in (doubts[duty], *duty.notes) if each]
    faults = [each for each in roster.faults if each not in on_contacts]
    for group in (roster.warnings, on_contacts, faults):
        notes += _capped(group)
    if not duties:
        is_unread = not roster.duties and notes
        whom = msg("the expert; the on-call list could not be read.") if is_unread else _NOBODY
        return OnCall(whom=whom, notes=tuple(notes))
    is_settled = len(candidates) == 1 and not doubts[candidates[0]]
    contacts = tuple(dict.fromkeys(duty.contact for duty in shown))
    return OnCall(contacts, _whom(candidates, is_settled=is_settled), is_settled, tuple(notes))


def read_duties(path: Path, order: DateOrder | None) -> tuple[list[Duty], list[str]]:
    """Returns every duty, and a sentence on each part of the list that could not be used."""
    roster = read_roster(path, order)
    return roster.duties, list(dict.fromkeys([*roster.warnings, *roster.faults]))


def _in_calling_order(doubts: dict[Duty, str]) -> list[Duty]:
    """Keeps the order of the list, with backups last. A contact's certain row hides its doubtful ones."""
    certain = {duty.contact for duty, doubt in doubts.items() if not doubt}
    kept = [duty for duty, doubt in doubts.items() if not doubt or duty.contact not in certain]
    return sorted(kept, key=lambda duty: duty.rank)


def _responsible(duties: Sequence[Duty], names: Iterable[str], request: str) -> list[Duty]:
    """Returns the duties asked for by name, then those for these devices, then those for everything."""
    said, known = set(words(request)), [folded(each.rpartition(":")[2]) for each in names]

    def is_said(name: str) -> bool:
        wanted = words(name)
        return bool(wanted) and all(
            any(own == each or (len(each) > 3 and own.startswith(each)) for each in said)
            for own in wanted
        )

    patterns = {duty: _patterns(duty.contact) for duty in duties}
    asked = [
        duty
        for duty in duties
        if is_said(duty.contact.name)
        or any("*" not in each and is_said(each) for each in patterns[duty])
    ]
    owning = [
        duty
        for name in known
        for duty in duties
        if any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns[duty])
    ]
    general = [duty for duty in duties if not patterns[duty]]
    return list(dict.fromkeys([*asked, *owning, *general]))


def _patterns(contact: Contact) -> list[str]:
    """Returns the subsystems and devices of a contact. There are none for one who covers everything."""
    listed = re.split("[,;|\n]", folded(contact.subsystem))
    # "Gas and cooling systems" is also each of its two parts. "I/O" is not.
    split = (
        part for each in listed for part in re.split(r" (?:and|et|[/&+]) |(?<=\w\w)/(?=\w\w)", each)
    )
    bare = (re.sub(r"^systemes? (?:de )?| systems?$", "", each.strip()) for each in split)
    parts = dict.fromkeys(
        each.strip() for each in (*listed, *(() if is_any(contact.subsystem) else bare))
    )
    return [each for each in parts if each and not is_any(each)]


def _candidates(duties: Sequence[Duty], doubts: dict[Duty, str]) -> list[Duty]:
    """Returns all who may be the right one, down to the first who is certainly on duty."""
    candidates: list[Duty] = []
    for duty in duties:
        candidates.append(duty)
        if not doubts[duty]:
            # A column that was not understood may be what chooses among rows that are otherwise alike.
            candidates += (
                other
                for other in duties
                if duty.is_overlapped_by(other)
                or (
                    (other.contact.subsystem, other.rank) == (duty.contact.subsystem, duty.rank)
                    and other.unknown_cells != duty.unknown_cells
                )
            )
            break
    # Within the nearest subsystem, whoever is certainly on duty is named first.
    nearest = candidates[0].contact.subsystem if candidates else ""
    candidates.sort(key=lambda duty: bool(doubts[duty]) or duty.contact.subsystem != nearest)
    return list({(duty.contact.name, duty.contact.phone): duty for duty in candidates}.values())


def _whom(candidates: Sequence[Duty], *, is_settled: bool) -> str:
    named: list[str] = [
        msg("{name}: {phone}", name=duty.contact.name, phone=duty.contact.phone)
        for duty in candidates
    ]
    if is_settled:
        return as_sentence(named[0])
    if len(named) == 1:
        return msg(
            "{contact}; the on-call list does not settle whether they are on duty.",
            contact=named[0],
        )
    if len(named) > _MAX_NAMED:
        return msg(
            "one of the {count:,} contacts below; the on-call list does not settle which.",
            count=len(named),
        )
    return msg(
        "{contacts}; the on-call list does not settle which.", contacts=reduce(_either, named)
    )


def _capped(notes: Iterable[str]) -> list[str]:
    distinct = list(dict.fromkeys(notes))
    if len(distinct) <= _MAX_NOTES + 1:
        return distinct
    return [
        *distinct[:_MAX_NOTES],
        msg("There are {count:,} more such notes.", count=len(distinct) - _MAX_NOTES),
    ]


def _either(first: str, second: str) -> str:
    return msg("{first} or {second}", first=first, second=second)
