"""Corrects the site profile from the site's own code."""

from collections.abc import Sequence
from functools import partial

from unicos_assistant.domain.code import Proposal
from unicos_assistant.domain.plant import Device
from unicos_assistant.domain.profile import Profile
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.wording import counted, listed
from unicos_assistant.engines.ctrl import subjects
from unicos_assistant.engines.ctrl.colours import ColourDatabase
from unicos_assistant.engines.ctrl.evaluator.animation import animate
from unicos_assistant.engines.ctrl.evaluator.device_points import DevicePoints
from unicos_assistant.engines.ctrl.letter_learning import learn
from unicos_assistant.engines.ctrl.profile_changes import propose
from unicos_assistant.engines.ctrl.tracing.driver import trace_subjects
from unicos_assistant.services.code import CodeBase, origin_of


def learn_profile(code: CodeBase, profile: Profile, types: Sequence[str] = ()) -> Proposal:
    """Changes nothing. With no types given, it tries all that the profile lists."""
    learnt, doubts = {}, []
    with code.opened() as library:
        for name in types or [
            name for members in profile.families.values() for name in members.types
        ]:
            findings = [
                each
                for each in trace_subjects(library, subjects.of_type(library, name))
                if each.edges
            ]
            if not findings:
                doubts += [f"{name}: no animation was found."] * bool(types)
                continue
            draw = partial(animate, library, findings[0].subject)
            if problems := draw(DevicePoints(Device("DEVICE", name, "PLC"), None)).problems:
                doubts.append(f"{name}: its animation cannot be run: {problems[0]}.")
            elif (lessons := learn(name, draw, profile)).triggers:
                learnt[name] = lessons
            else:
                doubts.append(
                    f"{name}: no bit changes a letter. Check the names under [shapes] in the profile."
                )
        changes, unsettled = propose(learnt, profile, ColourDatabase(library.roots, profile))
        return Proposal(
            conclusion=f"{counted(len(changes), 'change')} to the profile, from {listed(list(learnt), 3)}."
            if learnt
            else "Nothing could be learnt from this code.",
            severity=Severity.NOTICE if learnt else Severity.UNKNOWN,
            origin=origin_of(library.roots),
            advice="".join(code.staleness(library)),
            could_not_look=not learnt,
            changes=tuple(changes),
            doubts=(*doubts, *unsettled),
        )
