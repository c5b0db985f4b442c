"""Lists the headings that an on-call list may have, in English and French."""

import re

from unicos_assistant.adapters.tables.dates import is_date
from unicos_assistant.adapters.tables.headings import Field, Layout
from unicos_assistant.domain.text import msg
from unicos_assistant.services.messages.roster import cells

_START = (
    r"(?:start(?:s|ing)?|begin(?:s|ning)?|from|since|effective|debut|du|de|depuis|a partir d[ue])"
)
_END = r"(?:end(?:s|ing)?|finish|stop|expir\w+|until|till|to|through|thru|fin|au|a|jusqu (?:au|a))"
_OF_DUTY = r"(?:on call|on duty|duty|shift|valid|piquet|astreinte)"
_WEEK = r"(?:week|semaine)"
_PHONE = r"(?:(?:tele)?phone|tel|mobile|portable|natel|gsm|cell(?: ?phone)?|pager|ext(?:ension)?)"


def _is_clock(text: str) -> bool:
    return cells.clock_time(text) is not None and not is_date(text)


def _is_not_clock(text: str) -> bool:
    return not _is_clock(text)


def _is_dates(text: str) -> bool:
    return cells.date_range(text) is not None


def _is_rank(text: str) -> bool:
    return rank_of(text) is not None


def rank_of(text: str) -> int | None:
    """Returns 1 for whoever is called first, 2 for a backup, and None if the cell does not say."""
    if match := re.fullmatch(
        r"(?i)(?:l(?:evel|ine|igne)? ?|p|#)?(\d)(?:st|nd|rd|th|er?)?(?: li\w+)?", text
    ):
        return int(match[1])
    if re.search(r"(?i)back.?up|second|deputy|reserve|suppl[eé]ant|rempla[cç]ant|secours", text):
        return 2
    return 1 if re.search(r"(?i)primary|first|main\b|principal|titulaire|premier", text) else None


def _end_of_period(word: str, first_or_last: str) -> tuple[str, ...]:
    return (
        rf"(?:{_OF_DUTY} )?(?:date |day |jour )?(?:de )?{word}(?: date| day| on| at)?(?: ?time)?",
        rf"(?:date )?(?:de )?{word} (?:de |du |d |of )?{_OF_DUTY}|{first_or_last} (?:day|date|jour)",
    )


def _end_of_hours(word: str) -> tuple[str, ...]:
    return (rf"(?:{_OF_DUTY} |time |hour |heure )?(?:de )?{word}(?: time| hour| at)?",)


LAYOUT = Layout(
    (
        Field("subsystem", (r"sub ?systems?|sous systemes?", r"systeme?s?|domaine?|area|service")),
        Field(
            "name",
            (
                r"(?:full |last |family |sur|expert |contact )?name",
                r"nom(?: complet| de famille| et prenom| prenom)?",
                r"who|expert|person(?:ne)?|contact|on ?call(?: person| expert)?|piquet|responsable",
                r"primary|titulaire|team|equipe",
            ),
            r"\b(?:name|nom)\b",
        ),
        Field("first name", (r"(?:first|given) name|prenom",)),
        Field(
            "phone",
            (
                rf"(?:(?:numero|no|n) (?:de )?)?{_PHONE}(?: {_PHONE})?(?: number| no| nr| \d)?|number|numero",
            ),
            r"^(?!.*(?:back ?up|second)).*(?:phone|\btel\b)",
            is_repeatable=True,
        ),
        Field("chat", (r"chat|mattermost",)),
        Field(
            "week start", (rf"{_WEEK}(?: of| commencing| {_START}(?: on)?)?|w c",), fits=_is_dates
        ),
        Field("week end", (r"week ending",), fits=_is_dates),
        Field("from", _end_of_period(_START, "(?:first|premier)"), fits=_is_not_clock),
        Field("until", _end_of_period(_END, "(?:last|dernier)"), fits=_is_not_clock),
        Field("start time", _end_of_hours(_START), fits=_is_clock),
        Field("end time", _end_of_hours(_END), fits=_is_clock),
        Field("date", (rf"(?:{_OF_DUTY} )?dates?|periode?|when|days?|jours?|",), fits=_is_dates),
        Field(
            "week",
            (
                rf"(?:iso |calendar |(?:numero|no|n) (?:de )?)?{_WEEK}s?(?: number| no| nr| n)?|wk|kw|cw|sem",
            ),
        ),
        Field("year", (r"year|annee",)),
        Field("days", (r"(?:week ?)?days?|jours?(?: de la semaine)?|days? of (?:the )?week",)),
        Field(
            "hours",
            (rf"(?:{_OF_DUTY} |working )?(?:hours?|times?)|heures?|(?:plage )?horaires?", r"shift"),
        ),
        Field("zone", (r"time ?zone|tz|fuseau(?: horaire)?",)),
        Field("active", (r"active|actif|enabled|available|disponible|on call|on duty",)),
        Field(
            "rank",
            (r"priority|priorite|order|ordre|level|niveau|line|ligne|role|type",),
            fits=_is_rank,
        ),
    ),
    is_complete=lambda fields: {"name", "phone"} <= set(fields),
    needs=msg("name and phone"),
)
IRRELEVANT = re.compile(
    r"e ?mail|mail|courriel|office|bureau|room|building|batiment|add?resse?|id|#"
)
"""Headings of columns that cannot limit who is on duty, and that the card has no use for."""
ANOTHER_PERSON = re.compile(r"\b(?:name|nom|back ?up|second\w*|deputy|suppleant|remplacant)\b")
"""Finds the heading of a second person in a row. The phone columns after it are theirs."""
FREE_TEXT = re.compile(
    r"notes?|comments?|commentaires?|remarks?|remarques?|description|role|function|fonction"
    r"|(?:back ?up|deputy|suppleant|remplacant)(?: \w+)?"
)
"""Headings of columns whose cells are shown with their contact."""
