"""Finds a date in running text, such as a question, a heading or a file's name."""

import re
from datetime import datetime

from unicos_assistant.adapters.tables.dates import MONTH_NAME, DateOrder, order_shown_by, parse_time
from unicos_assistant.engines.search.words import folded

_MONTH = rf"{MONTH_NAME}\.?"
WRITTEN_DATE = (
    r"(?<!\d)(?:(?:19|20)\d\d[-_./]?[01]\d[-_./]?[0-3]\d|\d\d?[./-]\d\d?[./-](?:19|20)\d\d"
    rf"|\d\d?(?:st|nd|rd|th|er)?[ _-]{_MONTH},?[ _-]\d{{4}}|{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}})(?!\d)"
)
"""Finds a whole date in folded text."""


def date_in(text: str, order: DateOrder | None) -> datetime | None:
    """Returns the first whole date in the text."""
    match = re.search(WRITTEN_DATE, folded(text))
    if not match:
        return None
    return parse_time(match[0].replace("_", "-"), order_shown_by([match[0]], order))
