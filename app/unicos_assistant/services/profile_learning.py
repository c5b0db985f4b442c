"""Corrects the site profile from the site's own code."""

from collections.abc import Sequence
from functools import partial

from unicos_assistant.domain.code import Proposal
from unicos_assistant.domain.plant import Device
from unicos_assistant.domain.profile import Profile
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import msg, msg_plural
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.ctrl import subjects
from unicos_assistant.engines.ctrl.colours import ColourDatabase
from unicos_assistant.engines.ctrl.evaluator.animation import animate
from unicos_assistant.engines.ctrl.evaluator.device_points import DevicePoints
from unicos_assistant.engines.ctrl.letter_learning import learn
from unicos_assistant.engines.ctrl.profile_changes import propose
from unicos_assistant.engines.ctrl.tracing.driver import trace_subjects
from unicos_assistant.services.code import CodeBase, origin_of


def learn_profile(code: CodeBase, profile: Profile, types: Sequence[str] = ()) -> Proposal:
    """Proposes changes to the profile, and writes nothing.

    With no device types given, it tries every type that the profile lists.
    """
    listed_types = [name for members in profile.families.values() for name in members.types]
    learnt = {}
    doubts: list[str] = []
    with code.opened() as library:
        for name in types or listed_types:
            findings = trace_subjects(library, subjects.of_type(library, name))
            animated = [each for each in findings if each.edges]
            if not animated:
                if types:
                    doubts.append(msg("{type}: no animation was found.", type=name))
                continue
            draw = partial(animate, library, animated[0].subject)
            if problems := draw(DevicePoints(Device("DEVICE", name, "PLC"), None)).problems:
                doubts.append(
                    msg(
                        "{type}: its animation cannot be run: {problem}.",
                        type=name,
                        problem=problems[0],
                    )
                )
            elif (lessons := learn(name, draw, profile)).triggers:
                learnt[name] = lessons
            else:
                doubts.append(
                    msg(
                        "{type}: no bit changes a letter. Check the names under [shapes] in the profile.",
                        type=name,
                    )
                )
        changes, unsettled = propose(learnt, profile, ColourDatabase(library.roots, profile))
        return Proposal(
            conclusion=_conclusion(len(changes), list(learnt)),
            severity=Severity.NOTICE if learnt else Severity.UNKNOWN,
            origin=origin_of(library.roots),
            advice=code.staleness(library),
            could_not_look=not learnt,
            changes=tuple(changes),
            doubts=(*doubts, *unsettled),
        )


def _conclusion(changes: int, learnt_types: Sequence[str]) -> str:
    if not learnt_types:
        return msg("Nothing could be learnt from this code.")
    return msg_plural(
        "{count:,} change to the profile, from {types}.",
        "{count:,} changes to the profile, from {types}.",
        changes,
        types=listed(learnt_types, 3),
    )
