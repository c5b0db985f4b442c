"""The worker for what is on a capture."""

import re
from collections.abc import Iterator
from dataclasses import replace

from unicos_assistant.assistant.request import Request
from unicos_assistant.domain.answer import Answer, Decoding, Statement
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.wording import listed, lower_first
from unicos_assistant.engines.language.french import phrase
from unicos_assistant.engines.language.plain import says
from unicos_assistant.engines.recognition.explanation import conclude, legend
from unicos_assistant.services.assembly import Services

_LETTER = re.compile(
    r"(?<![\w'\u2019/])(?:[B-HJ-Z]{1,2}(?<![A-Z]{2})|(?<=\w )[AI](?! "
    r"\w{2,}\b(?<!top)(?<!mean)))(?![\w'\u2019/])"
)
_SMALL_LETTER = re.compile(
    r"\b(?:the|that|this|le|ce|letter|lettre|red|cyan|white|orange|yellow) ([a-z])\b(?!')"
)
_SEEN = {
    "Cyan": "cyan turquoise",
    "Red": "red rouge",
    "Green": "green verte?",
    "Yellow": "yellow jaune",
    "Orange": "orange",
    "White": "white blanc blanche",
    "Purple": "purple violet* magenta",
    "top left": "top_left haut_a_gauche",
    "top right": "top_right haut_a_droite",
    "bottom left": "bottom_left bas_a_gauche",
    "bottom right": "bottom_right bas_a_droite",
}
_MEANT = {
    "not_in_auto pas_en_auto": "^(?:manual|forced|.*local|controller in manual)",
    "manu*": "^manual|in manual",
    "forc*": "forced",
    "interlock* verrouill*": "interlock",
    "alarm*": "alarm|interlock",
    "invalid* stale old": "invalid|old data|trusted",
}


def decode(services: Services, request: Request) -> Iterator[Answer]:
    if request.decoding:
        yield _of_capture(request, _only_named(request, request.decoding))
    elif found := _asked_for(request, legend(services.profile)):
        said = _said(request, found[:4])
        yield request.remark(
            f"In the legend: {said}", f"Dans la légende : {said}", Severity.NOTICE, "Site profile"
        )
    elif request.devices and services.diagnoser.has_plant:
        lead = request.worded(
            "There is no capture, so this is the plant's word.", "Sans capture, voici l'état lu."
        )
        yield request.translated(services.status.of(request.devices[0]), lead)
    else:
        yield request.remark(
            "Capture the widget, or paste a screenshot, and ask again.",
            "Faites une capture du widget, ou collez une image, puis reposez la question.",
            Severity.NOTICE,
        )


def _only_named(request: Request, decoding: Decoding) -> Decoding:
    names = Names(each for each in request.devices if each in request.text)
    readings = tuple(each for each in decoding.readings if names.fitting(each.widget.alias or ""))
    if not readings:
        return decoding
    found = decoding.caveats
    kept = replace(
        found,
        in_alarm=tuple(filter(names.fitting, found.in_alarm)),
        with_warning=tuple(filter(names.fitting, found.with_warning)),
        unread_front_ends=(),
        unread_devices=tuple(filter(names.fitting, found.unread_devices)),
    )
    return replace(
        decoding, readings=readings, conclusion=conclude(readings), severity=readings[0].severity
    ).with_caveats(kept)


def _of_capture(request: Request, decoding: Decoding) -> Decoding:
    pointed = [
        f"{reading.name}: {_said(request, found)}"
        for reading in decoding.readings
        if (found := _asked_for(request, reading.statements))
    ]
    if pointed:
        more = len(pointed) - 3
        rest = request.worded(f" And {more} more.", f" Et {more} autres.") * (more > 0)
        return replace(
            decoding, conclusion=request.worded("On ", "Sur ") + " ".join(pointed[:3]) + rest
        )
    meant = next((pattern for words, pattern in _MEANT.items() if says(request.text, words)), None)
    if meant and len(decoding.readings) > 1:
        names = [
            reading.name
            for reading in decoding.readings
            if any(re.search(meant, each.meaning.lower()) for each in reading.statements)
        ]
        total = len(decoding.readings)
        said = request.worded(
            f"{len(names)} of the {total} widgets show that",
            f"Widgets concernés : {len(names)} sur {total}",
        )
        return replace(decoding, conclusion=said + f": {listed(names, 12)}" * bool(names) + ".")
    return request.translated(decoding)


def _asked_for(request: Request, statements: tuple[Statement, ...]) -> list[Statement]:
    """Those with the letter, the colour and the corner that the question speaks of."""
    letters = [*_LETTER.findall(request.text), *map(str.upper, _SMALL_LETTER.findall(request.text))]
    wanted = [f" {each} at " for each in letters[:1]]
    wanted += [seen for seen, words in _SEEN.items() if says(request.text, words)]
    return [each for each in statements if wanted and all(word in each.seen for word in wanted)]


def _said(request: Request, statements: list[Statement]) -> str:
    return " ".join(
        request.worded(
            f"{each.seen} means {lower_first(each.marked_meaning)}.",
            f"{phrase(each.seen)} signifie {phrase(each.marked_meaning)}.",
        )
        for each in statements
    )
