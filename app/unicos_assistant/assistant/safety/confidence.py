"""How far an answer can be trusted, from its evidence and from how surely its question was understood."""

from collections.abc import Iterator, Sequence

from unicos_assistant.assistant.understanding.interpretation import Interpretation
from unicos_assistant.domain.anomalies import Anomalies
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.caveats import Caveats
from unicos_assistant.domain.decoding import Decoding
from unicos_assistant.domain.diagnosis import Diagnosis, Kind, Verdict
from unicos_assistant.domain.dialogue import Confidence
from unicos_assistant.domain.knowledge import Collection, Retrieval
from unicos_assistant.domain.messages import Proposed
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.reports import Report
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import msg, msg_plural
from unicos_assistant.domain.trace import Trace
from unicos_assistant.domain.wording import listed

_Reason = tuple[Confidence, str]
_SURE = 0.9
_NOT_ALL_READ = msg("Some devices give no fresh data.")
_SYMPTOMS = (Kind.FULL_STOP, Kind.TEMPORARY_STOP, Kind.START_INTERLOCK, Kind.ALARM_STATUS)


def confidence_in(
    parts: Sequence[Answer], interpretations: Sequence[Interpretation]
) -> tuple[Confidence, tuple[str, ...]]:
    """Returns the confidence of the weakest link, and every reason for doubt, the gravest first."""
    doubts = [doubt for part in parts for doubt in (*_doubts(part), *_of_caveats(part.caveats))]
    doubts += (doubt for each in interpretations for doubt in _of_understanding(each))
    doubts = doubts or [(Confidence.HIGH, msg("All that it rests on was read, and is shown."))]
    doubts.sort(key=lambda doubt: doubt[0].rank)
    return doubts[0][0], tuple(dict.fromkeys(reason for _, reason in doubts))


def _of_understanding(found: Interpretation) -> Iterator[_Reason]:
    if found.alternatives or found.problem or found.intent.is_unsupported:
        return
    if found.certainty < _SURE:
        yield Confidence.MEDIUM, msg("The question could be meant in more than one way.")
    if found.unknown_words:
        words = listed(found.unknown_words)
        yield (
            Confidence.MEDIUM,
            msg("These words were taken to change nothing: {words}.", words=words),
        )


def _doubts(answer: Answer) -> Iterator[_Reason]:
    if answer.could_not_look:
        yield Confidence.NONE, msg("What it needs could not be read.")
    elif answer.outcome in (Outcome.UNCLEAR, Outcome.UNSUPPORTED) and not isinstance(
        answer, Proposed
    ):
        yield Confidence.NONE, msg("The question was not answered.")
    elif isinstance(answer, Diagnosis):
        yield from _of_diagnosis(answer)
    elif isinstance(answer, Decoding):
        yield from _of_decoding(answer)
    elif isinstance(answer, Retrieval):
        yield _of_retrieval(answer)
    elif isinstance(answer, Trace) and answer.edges and answer.unresolved:
        yield (
            Confidence.MEDIUM,
            msg_plural(
                "The trace stopped in {count} place.",
                "The trace stopped in {count} places.",
                len(answer.unresolved),
            ),
        )
    elif isinstance(answer, Anomalies) and answer.unjudged:
        yield (
            Confidence.MEDIUM,
            msg_plural(
                "{count:,} device could not be judged.",
                "{count:,} devices could not be judged.",
                len(answer.unjudged),
            ),
        )
    elif isinstance(answer, Report) and answer.severity in (Severity.UNTRUSTED, Severity.UNKNOWN):
        yield Confidence.MEDIUM, _NOT_ALL_READ
    elif answer.outcome is Outcome.UNKNOWN or (
        answer.severity is Severity.UNKNOWN and not answer.caveats.has_unread
    ):
        yield Confidence.LOW, msg("No evidence was found.")


def _of_caveats(caveats: Caveats) -> Iterator[_Reason]:
    if caveats.has_unread:
        yield Confidence.MEDIUM, _NOT_ALL_READ
    if caveats.outdated:
        yield Confidence.MEDIUM, msg("One of the sources is an old recording.")
    if caveats.unknown_bits:
        yield Confidence.MEDIUM, msg("A bit is set that the site profile does not know.")
    if caveats.rests_on_unverified_bits:
        yield Confidence.MEDIUM, msg("It rests on bit positions that the site has not confirmed.")
    if caveats.lacks_links:
        yield Confidence.MEDIUM, msg("The source gives no links between devices.")


def _of_diagnosis(diagnosis: Diagnosis) -> Iterator[_Reason]:
    if any(cause.root.kind in _SYMPTOMS for cause in diagnosis.causes):
        yield Confidence.LOW, msg("A chain ends at an interlock that no known link explains.")
    if any(cause.root.is_unverified for cause in diagnosis.causes):
        yield (
            Confidence.MEDIUM,
            msg("The cause rests on a bit position that the site has not confirmed."),
        )
    if diagnosis.unread:
        yield Confidence.MEDIUM, _NOT_ALL_READ
    elif diagnosis.verdict is Verdict.UNKNOWN:
        yield Confidence.LOW, msg("The signals do not settle it.")


def _of_decoding(decoding: Decoding) -> Iterator[_Reason]:
    statements = [each for reading in decoding.readings for each in reading.statements]
    if not statements:
        yield Confidence.NONE, msg("No widget was found.")
    if decoding.is_guessed:
        yield Confidence.LOW, msg("A vision model read it, and nothing checked the reading.")
    if any(each.severity is Severity.UNKNOWN for each in statements):
        yield Confidence.LOW, msg("A part is unreadable, or not in the legend.")
    if any(each.is_unverified and each.severity.needs_attention for each in statements):
        yield Confidence.MEDIUM, msg("The site has not confirmed one of these meanings.")


def _of_retrieval(retrieval: Retrieval) -> _Reason:
    if not retrieval.hits:
        return (
            Confidence.LOW,
            msg("Nothing relevant was found, which does not show that there is nothing."),
        )
    if retrieval.hits[0].collection is Collection.LOGBOOK:
        return Confidence.MEDIUM, msg("It is a record, not an approved procedure.")
    return Confidence.MEDIUM, msg("It is the closest passage, quoted as written.")
