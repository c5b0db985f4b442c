"""How far an answer can be trusted, from its evidence alone."""

from collections.abc import Iterator, Sequence

from unicos_assistant.domain.anomalies import Anomalies
from unicos_assistant.domain.answer import Answer, Decoding
from unicos_assistant.domain.caveats import Caveats
from unicos_assistant.domain.code import Trace
from unicos_assistant.domain.diagnosis import Diagnosis, Kind, Verdict
from unicos_assistant.domain.dialogue import Confidence
from unicos_assistant.domain.knowledge import Collection, Retrieval
from unicos_assistant.domain.reports import Report
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.wording import counted

_Reason = tuple[Confidence, str]
_UNCLEAR = 0.5
_NOT_ALL_READ = "Some devices give no fresh data."
_SYMPTOMS = (Kind.FULL_STOP, Kind.TEMPORARY_STOP, Kind.START_INTERLOCK, Kind.ALARM_STATUS)


def confidence_in(parts: Sequence[Answer], share: float) -> tuple[Confidence, tuple[str, ...]]:
    """The weakest link decides. `share` is the router's probability."""
    doubts = [doubt for part in parts for doubt in (*_doubts(part), *_of_caveats(part.caveats))]
    if share < _UNCLEAR:
        doubts.append((Confidence.MEDIUM, "The question could be meant in more than one way."))
    doubts = doubts or [(Confidence.HIGH, "All that it rests on was read, and is shown.")]
    doubts.sort(key=lambda doubt: doubt[0].rank)
    return doubts[0][0], tuple(dict.fromkeys(reason for _, reason in doubts))


def _doubts(answer: Answer) -> Iterator[_Reason]:
    if answer.could_not_look:
        yield Confidence.NONE, "What it needs could not be read."
    elif isinstance(answer, Diagnosis):
        yield from _of_diagnosis(answer)
    elif isinstance(answer, Decoding):
        yield from _of_decoding(answer)
    elif isinstance(answer, Retrieval):
        yield _of_retrieval(answer)
    elif isinstance(answer, Trace) and answer.edges and answer.unresolved:
        yield Confidence.MEDIUM, f"The trace stopped in {counted(len(answer.unresolved), 'place')}."
    elif isinstance(answer, Anomalies) and answer.unjudged:
        yield Confidence.MEDIUM, f"{counted(len(answer.unjudged), 'device')} could not be judged."
    elif isinstance(answer, Report) and answer.severity in (Severity.UNTRUSTED, Severity.UNKNOWN):
        yield Confidence.MEDIUM, _NOT_ALL_READ
    elif answer.severity is Severity.UNKNOWN:
        yield Confidence.LOW, "No evidence was found."


def _of_caveats(caveats: Caveats) -> Iterator[_Reason]:
    if caveats.has_unread:
        yield Confidence.MEDIUM, _NOT_ALL_READ
    if caveats.outdated:
        yield Confidence.MEDIUM, "One of the sources is an old recording."
    if caveats.unknown_bits:
        yield Confidence.MEDIUM, "A bit is set that the site profile does not know."
    if caveats.rests_on_unverified_bits:
        yield Confidence.MEDIUM, "It rests on bit positions that the site has not confirmed."
    if caveats.lacks_links:
        yield Confidence.MEDIUM, "The source gives no links between devices."


def _of_diagnosis(diagnosis: Diagnosis) -> Iterator[_Reason]:
    if any(cause.root.kind in _SYMPTOMS for cause in diagnosis.causes):
        yield Confidence.LOW, "A chain ends at an interlock that no known link explains."
    if any(cause.root.is_unverified for cause in diagnosis.causes):
        yield (
            Confidence.MEDIUM,
            "The cause rests on a bit position that the site has not confirmed.",
        )
    if diagnosis.unread:
        yield Confidence.MEDIUM, _NOT_ALL_READ
    elif diagnosis.verdict is Verdict.UNKNOWN:
        yield Confidence.LOW, "The signals do not settle it."


def _of_decoding(decoding: Decoding) -> Iterator[_Reason]:
    statements = [each for reading in decoding.readings for each in reading.statements]
    if not statements:
        yield Confidence.NONE, "No widget was found."
    if decoding.is_guessed:
        yield Confidence.LOW, "A vision model read it, and nothing checked the reading."
    if any(each.severity is Severity.UNKNOWN for each in statements):
        yield Confidence.LOW, "A part is unreadable, or not in the legend."
    if any(each.is_unverified and each.severity.needs_attention for each in statements):
        yield Confidence.MEDIUM, "The site has not confirmed one of these meanings."


def _of_retrieval(retrieval: Retrieval) -> _Reason:
    if not retrieval.hits:
        return (
            Confidence.LOW,
            "Nothing relevant was found, which does not show that there is nothing.",
        )
    if retrieval.hits[0].collection is Collection.LOGBOOK:
        return Confidence.MEDIUM, "It is a record, not an approved procedure."
    return Confidence.MEDIUM, "It is the closest passage, quoted as written."
