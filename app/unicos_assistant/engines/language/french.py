"""An answer's conclusion in French. Names, descriptions and quotations stay as the site wrote them."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache

from unicos_assistant.adapters.config.locations import RESOURCES
from unicos_assistant.domain.anomalies import Anomalies
from unicos_assistant.domain.answer import Answer, Decoding, Reading
from unicos_assistant.domain.caveats import Caveats
from unicos_assistant.domain.code import Listing, Trace, short_name
from unicos_assistant.domain.diagnosis import Cause, Diagnosis, Event, Kind, Verdict
from unicos_assistant.domain.messages import Proposed, Purpose
from unicos_assistant.domain.reports import Report
from unicos_assistant.domain.runs import Plan
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.wording import duration


def in_french(answer: Answer) -> str:
    return " ".join([_conclusion(answer), *caveats_in_french(answer.caveats)])


def caveats_in_french(caveats: Caveats) -> Iterator[str]:
    if caveats.in_alarm:
        yield f"En alarme ou bloqué en ce moment : {_listed(list(caveats.in_alarm), 4)}."
    if caveats.with_warning:
        yield f"Avec un avertissement en ce moment : {_listed(list(caveats.with_warning), 4)}."
    if caveats.has_unread:
        unread = [*caveats.unread_sources]
        unread += [f"les équipements de {each}" for each in caveats.unread_front_ends]
        if caveats.unread_devices:
            unread.append(_listed(list(caveats.unread_devices), 6))
        yield f"Lecture impossible : {' ; '.join(unread)}."
    for system, age in caveats.outdated:
        length = phrase(duration(age.total_seconds()))
        yield f"{system} n'est pas en direct : son enregistrement date de {length}."
    if caveats.unjudged:
        yield f"Impossible de juger : {_listed(list(caveats.unjudged), 6)}."
    if caveats.unknown_bits:
        bits = _listed([str(each) for each in caveats.unknown_bits], 2)
        yield f"À 1, et absent du profil du site : {bits}."
    if caveats.rests_on_unverified_bits:
        yield "Cela repose sur des positions de bits non vérifiées."
    if caveats.lacks_links:
        yield "La source ne donne pas les liens : alarmes et membres n'ont pas été vérifiés."


def _conclusion(answer: Answer) -> str:
    match answer:
        case Diagnosis():
            return _diagnosis(answer)
        case Decoding():
            return _decoding(answer)
        case Report():
            return _report(answer)
        case Anomalies():
            return _anomalies(answer)
        case Trace():
            return _trace(answer)
        case Listing():
            return (
                f"Fonctions trouvées dans le code : "
                f"{_listed([each.full_name for each in answer.functions])}."
            )
        case Plan():
            kind = "le brouillon" if answer.present is None else "l'essai à blanc"
            return f"Voici {kind} de la procédure « {answer.procedure.name} ». Rien n'a été fait."
        case Proposed(draft=draft) if draft and draft.purpose is Purpose.ENTRY:
            return "Voici un brouillon pour le journal de bord. Rien n'a encore été écrit."
    return answer.conclusion


def phrase(english: str) -> str:
    """One of the engines' set phrases, or of the default profile's. What is not known is left."""
    pattern, french = _phrases()
    return pattern.sub(lambda match: french[match[0].lower()], english)


@cache
def _phrases() -> tuple[re.Pattern[str], dict[str, str]]:
    french = tomllib.loads((RESOURCES / "french.toml").read_text(encoding="utf-8"))
    options = "|".join(map(re.escape, sorted(french, key=len, reverse=True)))
    return re.compile(rf"(?<![\w/])(?:{options})(?![\w/])", re.IGNORECASE), french


def _listed(names: list[str], most: int = 5) -> str:
    return (
        ", ".join(names[:most]) + f" et {len(names) - most} autres" * (len(names) > most)
        or "aucune"
    )


def _what(event: Event) -> str:
    return phrase(event.marked_what)


def _cause(cause: Cause) -> str:
    about = f" ({cause.description})" * bool(cause.description)
    return f"{cause.root.alias}{about} : {_what(cause.root)}."


def _diagnosis(diagnosis: Diagnosis) -> str:
    subject, causes = diagnosis.subject, diagnosis.causes
    name = subject or "cette installation"
    if diagnosis.verdict is Verdict.UNKNOWN:
        if subject in diagnosis.unread or diagnosis.snapshot is None:
            return f"L'état de {name} n'est pas connu : la lecture a échoué."
        if diagnosis.unread:
            return f"L'état de {name} n'est pas connu en entier."
        if diagnosis.caveats.in_alarm or diagnosis.caveats.with_warning:
            return f"Aucune cause n'a été trouvée pour {name}."
        return f"{name} est à l'arrêt, et peut-être maintenu par un arrêt complet non acquitté."
    if not causes:
        if diagnosis.caveats.in_alarm or diagnosis.caveats.with_warning:
            return f"La liaison avec {name} fonctionne, mais pas tous ses équipements."
        fault = "défaut connu" if diagnosis.caveats.unknown_bits else "défaut"
        return f"Aucun {fault} n'apparaît sur {name}."
    if len(causes) > 1 and not subject:
        return f"Il y a {len(causes)} causes : {_listed([each.root.alias for each in causes], 4)}."
    others = f" Autres causes : {_listed([each.root.alias for each in causes[1:]], 3)}." * (
        len(causes) > 1
    )
    last = causes[0].chain[-1]
    is_symptom = last.alias == subject != causes[0].root.alias and last.kind is not Kind.SIGNAL
    return f"{f'{subject} : {_what(last)}. ' * is_symptom}La cause est {_cause(causes[0])}{others}"


def _reading(reading: Reading) -> str:
    return f"{reading.widget.alias or 'Le widget sans nom'} indique : {phrase(reading.summary)}."


def _decoding(decoding: Decoding) -> str:
    readings = decoding.readings
    troubled = [each for each in readings if each.severity.needs_attention]
    if not readings:
        return "Aucun widget n'a été trouvé sur cette image."
    if len(readings) == 1:
        return _reading(readings[0])
    if not troubled:
        return f"Aucun avertissement sur les {len(readings)} widgets trouvés."
    return f"Widgets à surveiller : {len(troubled)} sur {len(readings)}. {_reading(troubled[0])}"


def _report(report: Report) -> str:
    if not report.parts:
        return "L'installation n'a pas pu être lue."
    if report.subject:
        said = ", ".join(
            phrase(line.text) for line in report.parts[0].lines if line.name != "Before"
        )
        return f"L'état de {report.subject} est le suivant : {said}."
    found = {
        phrase(part.heading): [
            phrase(line.name.partition(" (")[0])
            for line in part.lines
            if line.severity is not Severity.NORMAL
        ]
        for part in report.parts
    }
    said = " ; ".join(
        f"{heading} : {_listed(list(dict.fromkeys(names)), 4)}"
        for heading, names in found.items()
        if names
    )
    if said:
        return f"Voici ce qui est à signaler. {said[0].upper()}{said[1:]}."
    if report.severity.needs_attention:
        return "Cette liste est vide, mais tout n'est pas en ordre."
    return "Il n'y a rien à signaler."


def _anomalies(anomalies: Anomalies) -> str:
    start, end = anomalies.window
    subject = _listed(list(anomalies.subjects)) if anomalies.subjects else "l'installation"
    if not (start and end and (anomalies.judged or anomalies.findings)):
        return f"L'historique de {subject} ne permet pas de juger."
    window = f"sur une période de {phrase(duration((end - start).total_seconds()))}"
    found = list(
        dict.fromkeys(f"{each.alias} ({phrase(each.kind)})" for each in anomalies.findings)
    )
    if not found:
        if judged := [each for each in anomalies.subjects if each not in anomalies.unjudged]:
            subject = _listed(judged)
        elif anomalies.unjudged:
            subject = "ce qui a pu être jugé"
        return f"Rien d'inhabituel pour {subject} {window}."
    return f"Voici les anomalies {window} : {_listed(found, 4)}."


def _trace(trace: Trace) -> str:
    if not trace.edges:
        return f"Aucun DPE n'a été trouvé pour l'animation de {trace.target}."
    names = list(dict.fromkeys(short_name(edge.dpe).partition(":")[0] for edge in trace.edges))
    stopped = " Le suivi est incomplet." * bool(trace.unresolved)
    return f"Les DPE qui animent {trace.target} sont : {_listed(names)}.{stopped}"
