"""Answers "why?" with a diagnosis, after checking what the question takes for granted."""

from dataclasses import replace
from typing import TYPE_CHECKING

from unicos_assistant.capabilities.examples import suggestions
from unicos_assistant.domain.answer import Answer, remark
from unicos_assistant.domain.diagnosis import Diagnosis, Kind, Verdict
from unicos_assistant.domain.errors import UnclearQuestionError
from unicos_assistant.domain.outcome import Outcome, Result
from unicos_assistant.domain.query import Query, Selection, State, StateTest
from unicos_assistant.domain.query_wording import condition_words
from unicos_assistant.domain.text import msg, msg_template, sentences
from unicos_assistant.engines.diagnosis.state_tests import Truth, every, passes

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

_LOOSELY_MEANT = frozenset(
    {State.FAULTY, State.TRIPPED, State.INTERLOCKED, State.ALARM, State.STALE}
)
"""Operators use these for any trouble, so they are not contradicted while a cause shows."""


def why(services: "Services", query: Query) -> Answer:
    if not query.subjects:
        return first_out(services, query)
    (name,) = query.devices()
    from_ocr = query.widget is not None and query.widget.alias == name
    diagnosis = _with_result(services.diagnoser.why(name, from_ocr=from_ocr))
    if not query.states and query.intent == "why":
        return diagnosis
    if diagnosis.subject is None or diagnosis.snapshot is None or diagnosis.could_not_look:
        return diagnosis
    judge = services.diagnoser.judge(diagnosis.snapshot)
    tests = [
        each for each in query.states if not (diagnosis.causes and each.state in _LOOSELY_MEANT)
    ]
    premise = every(passes(judge, diagnosis.subject, each) for each in tests)
    if query.intent == "why_did" and (premise is Truth.NO or diagnosis.verdict is Verdict.HEALTHY):
        return _in_the_past(services, query, diagnosis.subject)
    if premise is Truth.NO:
        lead = msg(
            "{name} is not {condition}.", name=diagnosis.subject, condition=condition_words(query)
        )
        return replace(diagnosis, conclusion=sentences(lead, diagnosis.conclusion))
    is_only_a_link = bool(diagnosis.causes) and all(
        each.root.kind is Kind.FRONT_END for each in diagnosis.causes
    )
    if is_only_a_link and premise is Truth.UNKNOWN:
        # A lost link explains why nothing is known of a device, and not why it stopped.
        lead = msg(
            "Whether {name} is {condition} is not known.",
            name=diagnosis.subject,
            condition=condition_words(query),
        )
        return replace(
            diagnosis, conclusion=sentences(lead, diagnosis.conclusion), outcome=Outcome.UNKNOWN
        )
    return diagnosis


def first_out(services: "Services", query: Query) -> Answer:
    """The subject of such a question is a part of the plant, or just "the alarms"."""
    names = [alias for each in query.subjects if not each.is_bare_noun for alias in each.checked()]
    if len(names) > 1:
        raise UnclearQuestionError(
            msg("I can tell what tripped first in the whole plant, or in one unit.")
        )
    diagnosis = _with_result(
        services.diagnoser.why(names[0]) if names else services.diagnoser.why_all()
    )
    if query.intent == "why_did" and diagnosis.verdict is Verdict.HEALTHY:
        return _in_the_past(services, query, msg("the plant"))
    return diagnosis


def caused_by(services: "Services", query: Query) -> Answer:
    if query.cause is None:
        raise UnclearQuestionError(msg("I do not see which cause you have in mind."))
    (name,), suspects = query.devices(), query.cause.checked()
    diagnosis = _with_result(services.diagnoser.why(name))
    if diagnosis.verdict is Verdict.HEALTHY:
        return _in_the_past(services, query, name)
    involved = {alias for cause in diagnosis.causes for alias in cause.path}
    is_yes = not involved.isdisjoint(suspects)
    is_blind = any(each.root.kind is Kind.FRONT_END for each in diagnosis.causes) or bool(
        diagnosis.unread
    )
    if not is_yes and (is_blind or diagnosis.verdict is Verdict.UNKNOWN):
        return replace(
            diagnosis,
            conclusion=sentences(msg("That is not known."), diagnosis.conclusion),
            outcome=Outcome.UNKNOWN,
        )
    lead = msg("Yes.") if is_yes else msg("No, not by any known link.")
    return replace(
        diagnosis,
        conclusion=sentences(lead, diagnosis.conclusion),
        result=replace(diagnosis.result, yes=is_yes),
    )


def troubled_only(services: "Services", query: Query) -> Query:
    """Of several devices that a description fits, "why" means those that are in trouble."""

    def narrowed(subject: Selection) -> Selection:
        if len(subject.aliases) < 2 or not subject.is_described or subject.is_bare_noun:
            return subject
        judge = services.inventory.judge(subject.aliases)
        troubled = tuple(
            alias
            for alias in subject.aliases
            if passes(judge, alias, StateTest(State.FAULTY)) is Truth.YES
            and every(
                passes(judge, alias, each)
                for each in query.states
                if each.state not in _LOOSELY_MEANT
            )
            is not Truth.NO
        )
        return replace(subject, aliases=troubled) if troubled else subject

    if any(each.is_bare_noun for each in query.subjects):
        owners = tuple(Selection.named(owner) for each in query.subjects for owner in each.owners)
        return replace(query, subjects=owners)
    return replace(query, subjects=tuple(map(narrowed, query.subjects)))


def root_cause(services: "Services", alias: str = "") -> Answer:
    """Why a device is stopped or in alarm; with no alias, what tripped first."""
    return why(services, Query.about("why", alias))


def _with_result(diagnosis: Diagnosis) -> Diagnosis:
    if diagnosis.verdict is Verdict.UNKNOWN:
        return replace(diagnosis, outcome=Outcome.UNKNOWN)
    return replace(
        diagnosis, result=Result(devices=tuple(each.root.alias for each in diagnosis.causes))
    )


def _in_the_past(services: "Services", query: Query, name: str) -> Answer:
    """A trip that has cleared leaves nothing in the present state, which must not be taken for a denial."""
    examples = (msg_template("Has {device} tripped before?"), msg_template("Status of {device}"))
    return remark(
        msg(
            "That does not show on {name} now, and I cannot explain what is already over.",
            name=name,
        ),
        Outcome.UNSUPPORTED,
        blocks=suggestions(services, query, examples),
    )
