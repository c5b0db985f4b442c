"""Reads the devices of a decoded picture, so that each widget can be compared with its device."""

from dataclasses import replace
from datetime import datetime, timedelta

from unicos_assistant.adapters.plant.reader import Deadline
from unicos_assistant.domain.decoding import Decoding
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.text import msg, sentences
from unicos_assistant.engines.diagnosis.phrases import as_sentence
from unicos_assistant.engines.diagnosis.screen_comparison import compare
from unicos_assistant.services.diagnoser import Diagnoser

_SAME_MOMENT = timedelta(minutes=1)
"""A picture and a reading of the plant that are further apart may differ without disagreeing."""


def compare_with_plant(diagnoser: Diagnoser, decoding: Decoding) -> Decoding:
    """Adds the plant's view of each named widget to a decoding, if there is a plant. It blocks."""
    named = {each.widget.alias for each in decoding.readings if each.widget.alias}
    if not (named and diagnoser.has_plant):
        return decoding
    plant, deadline = diagnoser.plant, Deadline(diagnoser.timeout)
    try:
        names = plant.names(deadline)
        aliases = {
            name: fits[0] for name in named if len(fits := names.fitting(name, from_ocr=True)) == 1
        }
        snapshot = plant.read(aliases.values(), (), deadline)
        judge = diagnoser.judge_with_links(snapshot, set(aliases.values()), deadline)
    except CouldNotLookError as error:
        advice = sentences(msg("Not compared with the plant."), as_sentence(str(error)))
        return replace(decoding, advice=advice)

    def is_live(alias: str) -> bool:
        source = snapshot.source_of(alias)
        return plant.reader.is_live and (source is None or source.is_live)

    def source_words(alias: str | None) -> str:
        return msg("Live state") if is_live(alias or "") else msg("Plant file")

    def is_simultaneous(alias: str) -> bool:
        # A capture is timed by this console, so a live plant's own clock does not come into it.
        read_at = datetime.now().astimezone() if is_live(alias) else snapshot.now_of(alias)
        picture = decoding.origin
        return picture.is_time_known and abs(read_at - picture.taken_at) <= _SAME_MOMENT

    return compare(decoding, aliases, judge, source_words, is_simultaneous)
