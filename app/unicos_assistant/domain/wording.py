"""Short phrases that several answers need, such as lists of names and lengths of time."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from unicos_assistant.domain.text import Message, joined, msg, msg_plural, transformed


def counted(count: int, one: str, many: str = "") -> str:
    """Counts in English, for text that is not translated. Answers use `msg_plural`."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def lower_first(phrase: str) -> Message:
    """Prepares a phrase for the middle of a sentence. `I/O error` and `PLC fault` keep their capitals."""

    def lowered(text: str) -> str:
        is_word = text[1:2].islower() or text.startswith(("A ", "À ", "L'", "D'"))
        return text[0].lower() + text[1:] if is_word else text

    return transformed(phrase, lowered)


def upper_first(phrase: str) -> Message:
    return transformed(phrase, lambda text: text[:1].upper() + text[1:])


def marked_unverified(meaning: str) -> Message:
    return msg("{text} (unverified)", text=meaning)


def local_time(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S %Z}"


def clock_time(moment: datetime, now: datetime) -> str:
    """Gives the local time to the millisecond, with the date only if it is not today's."""
    local = moment.astimezone()
    is_today = local.date() == now.astimezone().date()
    return f"{local:%H:%M:%S.%f}"[:-3] if is_today else f"{local:%Y-%m-%d %H:%M}"


def listed(names: Sequence[str], limit: int = 5) -> Message:
    """Lists the first few names, and counts the rest."""
    first = joined(", ", names[:limit])
    if len(names) <= limit:
        return first
    return msg("{names} and {count:,} more", names=first, count=len(names) - limit)


def grouped_by_reason(reasons: Mapping[str, str]) -> list[Message]:
    """Takes a reason for each name, and returns one line for each reason with the names that share it."""
    names: dict[str, list[str]] = {}
    for name, reason in reasons.items():
        names.setdefault(reason, []).append(name)
    return [labelled(listed(sharing), reason) for reason, sharing in names.items()]


def labelled(name: str, text: str) -> Message:
    """Puts a name and a colon before a text. French sets a space before the colon."""
    return msg("{name}: {text}", name=name, text=text)


def with_aside(text: str, aside: str) -> str:
    """Adds a remark in brackets, unless it is empty."""
    return msg("{text} ({aside})", text=text, aside=aside) if aside else text


def shortened(name: str, max_length: int) -> str:
    """Cuts the middle out of a long name, since names differ mostly at their ends."""
    if len(name) <= max_length:
        return name
    head = max_length // 3
    tail = max_length - head - 1
    return f"{name[:head]}…{name[-tail:]}"


def age(elapsed: timedelta) -> Message:
    minutes = int(elapsed.total_seconds() // 60)
    if minutes >= 24 * 60:
        return msg_plural("{count:,} day ago", "{count:,} days ago", minutes // (24 * 60))
    if minutes >= 60:
        return msg_plural("{count} hour ago", "{count} hours ago", minutes // 60)
    if minutes >= 1:
        return msg_plural("{count} minute ago", "{count} minutes ago", minutes)
    return msg("just now")


def time_and_age(moment: datetime, now: datetime) -> Message:
    return joined(", ", [f"{moment.astimezone():%Y-%m-%d %H:%M:%S}", age(now - moment)])


def duration(seconds: float) -> Message:
    """Gives a length of time in its largest fitting unit, to one decimal."""
    if seconds >= 2 * 86_400:
        return msg("{amount:g} days", amount=round(seconds / 86_400, 1))
    if seconds >= 3_600:
        hours = round(seconds / 3_600, 1)
        return msg("1 hour") if hours == 1 else msg("{amount:g} hours", amount=hours)
    if seconds >= 60:
        minutes = round(seconds / 60, 1)
        return msg("1 minute") if minutes == 1 else msg("{amount:g} minutes", amount=minutes)
    return msg("{amount:.2g} s", amount=seconds)
