"""The site's shifts and date order, for reading times in questions and options."""

from datetime import datetime

from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.engines.times.calendar import Calendar


def site_calendar(settings: Settings, now: datetime | None = None) -> Calendar:
    return Calendar(
        now or datetime.now().astimezone(), settings.shifts, settings.knowledge.date_order
    )
