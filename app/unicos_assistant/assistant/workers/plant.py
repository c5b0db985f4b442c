"""The workers for root cause, status and diagnostics."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from unicos_assistant.assistant.request import Request
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.errors import UnclearNameError
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.language.mentions import described_in
from unicos_assistant.engines.language.plain import says
from unicos_assistant.engines.search.periods import Calendar, parse_duration
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.calendars import site_calendar
from unicos_assistant.services.plant_reading import PlantReading
from unicos_assistant.services.shift.anomalies import USUAL_WINDOW

_MOST_DEVICES = 6
_LINKS = {
    "master": ("master maitre", "Maître"),
    "parents": ("parents?", "Parents"),
    "children": ("child children enfants?", "Enfants"),
    "alarms": ("(?:its|ses)_alarme?s", "Alarmes"),
}
_EVERYTHING = (
    "all every* anything alarms which list overview flood first premier tou[st] toutes "
    "alarmes quel* liste"
)
_OVERRIDES = (
    "forc* mask* masqu* manu* local block* bloqu* overrid* bypass* inhib* simulated not_in_auto"
)


def root_cause(services: Services, request: Request) -> Iterator[Answer]:
    lead, devices = _subjects(services, request, follows_links=bool(request.earlier))
    if lead and not devices:
        yield request.remark(lead, lead, Severity.NOTICE, "The plant's hierarchy")
    elif not devices:
        yield request.translated(services.diagnoser.why_all(), _whole_plant(request))
    for place, name in enumerate(devices):
        yield request.translated(services.diagnoser.why(name), lead * (not place))


def status(services: Services, request: Request) -> Iterator[Answer]:
    lead, devices = _subjects(services, request, follows_links=True)
    if lead and not devices:
        yield request.remark(lead, lead, Severity.NOTICE, "The plant's hierarchy")
    elif not devices and request.says(_OVERRIDES):
        yield request.translated(services.status.overrides())
    elif not devices:
        yield request.translated(services.status.overview(), _whole_plant(request))
    for place, name in enumerate(devices):
        yield request.translated(services.status.of(name), lead * (not place))


def diagnostics(services: Services, request: Request) -> Iterator[Answer]:
    lead, devices = _subjects(services, request, follows_links=bool(request.earlier))
    calendar = site_calendar(services.settings)
    window = _window(request.text, calendar) or _window(request.earlier, calendar)
    found = request.translated(services.anomalies.find(devices, window or USUAL_WINDOW), lead)
    if found.offenders and request.says("top most worst offenders? frequent* noisiest plus pires?"):
        worst = listed([f"{alias} ({count})" for alias, count in found.offenders.items()], 10)
        said = request.worded("The most frequent alarms", "Les alarmes les plus fréquentes ")
        found = replace(found, conclusion=f"{said}: {worst}. {found.conclusion}")
    yield found


def _window(text: str, calendar: Calendar) -> timedelta | None:
    period, _ = calendar.period_in(text)
    if period and period.start and period.start < calendar.now:
        return calendar.now - period.start
    lengths = (parse_duration(each) for each in re.findall(r"(?<![\w:-])\d+ ?[a-z]+\b", text))
    return next(filter(None, lengths), None)


def _whole_plant(request: Request) -> str:
    return (
        ""
        if request.says(f"{_EVERYTHING} plant front_?ends? frontaux plcs? installation")
        else request.worded(
            "No device was named, so this is the whole plant.",
            "Aucun équipement n'est nommé : voici toute l'installation.",
        )
    )


def _subjects(
    services: Services, request: Request, *, follows_links: bool
) -> tuple[str, list[str]]:
    """What to say first about how they were chosen, and the devices."""
    devices = list(request.devices[:_MOST_DEVICES])
    if not devices:
        return _described(services, request)
    link = next((each for each, (words, _) in _LINKS.items() if says(request.text, words)), None)
    if not (link and follows_links):
        rest = listed(request.devices[_MOST_DEVICES:])
        return request.worded(f"Left out: {rest}.", f"Non traités : {rest}.") * bool(rest), devices
    alias, snapshot = services.diagnoser.reading(devices[0])
    related = snapshot.linked(alias, link)
    lead = request.worded(
        f"{link.capitalize()} of {alias}: {listed(related, 12) or 'none is known'}.",
        f"{_LINKS[link][1]} de {alias} : {', '.join(related) or 'aucun'}.",
    )
    return lead, related[:3]


def _described(services: Services, request: Request) -> tuple[str, list[str]]:
    if request.says(_EVERYTHING):
        return "", []
    snapshot = PlantReading(services.diagnoser).everything()
    found = described_in(request.text, snapshot.devices.values())
    if len(found) > 1:
        raise UnclearNameError(f"That fits more than one device: {listed(found, 8)}.", found)
    return "".join(
        request.worded(f"Taken to mean {each}.", f"Il s'agit sans doute de {each}.")
        for each in found
    ), found
