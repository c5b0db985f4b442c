"""The worker for what is on a capture."""

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from unicos_assistant.domain.answer import Answer, Decoding, Statement, remark
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import joined, msg, sentences
from unicos_assistant.domain.wording import listed, lower_first
from unicos_assistant.engines.language.plain import says
from unicos_assistant.engines.recognition.explanation import conclude, legend

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

_PICTURES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".webp", ".tif", ".tiff")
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


def explain(services: "Services", query: Query) -> Answer:
    if query.capture:
        return _of_capture(query, _only_named(query, query.capture))
    if found := _asked_for(query, legend(services.profile)):
        return remark(
            msg("In the legend: {text}", text=_said(found[:4])), Outcome.ANSWERED, Severity.NOTICE
        )
    if query.subjects and services.diagnoser.has_plant:
        report = services.status.of(query.devices()[0])
        lead = msg("There is no capture, so this is the plant's word.")
        return replace(report, conclusion=sentences(lead, report.conclusion))
    return remark(
        msg("Capture the widget, or paste a screenshot, and ask again."),
        Outcome.UNCLEAR,
        Severity.NOTICE,
    )


def decode(services: "Services", image: str) -> Answer:
    """What each UNICOS widget in a screenshot means. `image` is a file's path, or base64."""
    from unicos_assistant.services.decoding import Capture  # noqa: PLC0415 - it needs OpenCV

    is_path = image.lower().endswith(_PICTURES)
    return services.decoder.decode(
        Capture.of_file(Path(image)) if is_path else Capture.of_base64(image)
    )


def _only_named(query: Query, decoding: Decoding) -> Decoding:
    names = Names(each for each in query.devices() if each in query.text)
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


def _of_capture(query: Query, decoding: Decoding) -> Decoding:
    pointed = [
        msg("{name}: {state}", name=reading.name, state=_said(found))
        for reading in decoding.readings
        if (found := _asked_for(query, reading.statements))
    ]
    if pointed:
        more = msg("And {count} more.", count=len(pointed) - 3) if pointed[3:] else ""
        return replace(decoding, conclusion=msg("On {text}", text=sentences(*pointed[:3], more)))
    meant = next((pattern for words, pattern in _MEANT.items() if says(query.text, words)), None)
    if meant and len(decoding.readings) > 1:
        names = [
            reading.name
            for reading in decoding.readings
            if any(re.search(meant, each.meaning.lower()) for each in reading.statements)
        ]
        said = msg(
            "{count} of the {total} widgets show that",
            count=len(names),
            total=len(decoding.readings),
        )
        return replace(
            decoding, conclusion=msg("{text}.", text=joined(": ", [said, listed(names, 12)]))
        )
    return decoding


def _asked_for(query: Query, statements: tuple[Statement, ...]) -> list[Statement]:
    """Those with the letter, the colour and the corner that the question speaks of."""
    letters = [*_LETTER.findall(query.text), *map(str.upper, _SMALL_LETTER.findall(query.text))]
    wanted = [f" {each} at " for each in letters[:1]]
    wanted += [seen for seen, words in _SEEN.items() if says(query.text, words)]
    return [each for each in statements if wanted and all(word in each.seen for word in wanted)]


def _said(statements: list[Statement]) -> str:
    return sentences(
        *(
            msg("{seen} means {meaning}.", seen=each.seen, meaning=lower_first(each.marked_meaning))
            for each in statements
        )
    )
