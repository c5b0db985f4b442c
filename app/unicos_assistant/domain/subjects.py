"""Finds the devices that an answer is most about."""

from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.decoding import Decoding
from unicos_assistant.domain.diagnosis import Diagnosis
from unicos_assistant.domain.procedures import channels_of
from unicos_assistant.domain.runs import Plan

_MAX_SUBJECTS = 4


def subjects_of(answer: Answer | None) -> list[str]:
    """Returns the names of the answer's main devices, each cause before the device that it affects."""
    if isinstance(answer, Decoding):
        named = [each for each in answer.readings if each.widget.alias][:_MAX_SUBJECTS]
        return [each.name for each in named if each.severity.needs_attention] or [
            each.name for each in named
        ]
    if isinstance(answer, Plan):
        return list(
            dict.fromkeys(name for _, step in answer.procedure.walk() for name in channels_of(step))
        )
    causes = answer.causes if isinstance(answer, Diagnosis) else ()
    names = [
        *(cause.root.alias for cause in causes[:_MAX_SUBJECTS]),
        *(finding.alias for finding in getattr(answer, "findings", ())[:_MAX_SUBJECTS]),
        *getattr(answer, "subjects", ()),
        getattr(answer, "subject", None),
    ]
    return list(dict.fromkeys(filter(None, names)))
