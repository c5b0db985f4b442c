"""Says where a reading of the plant came from, and what is odd about its source."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from unicos_assistant.adapters.plant.reader import PlantReader
from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.plant import Snapshot
from unicos_assistant.domain.text import msg, msg_context, msg_plural
from unicos_assistant.services.plants import Plant


def origin_of(reader: PlantReader, snapshot: Snapshot) -> Origin:
    """Returns the source line and the time of an answer that rests on a snapshot."""
    system = snapshot.system or msg_context("source", "Plant")
    # A saved incident is one file, even if it was read from several systems.
    sources = () if reader.gives_everything else tuple(snapshot.sources.values())
    if len({each.is_live for each in sources}) > 1:
        source = msg(
            "{system}, partly live and partly recorded: {source}",
            system=system,
            source=reader.source,
        )
    elif sources and not sources[0].is_live:
        source = msg(
            "{system}, as recorded in {source}", system=system, source=", ".join(snapshot.sources)
        )
    elif reader.is_live:
        source = msg("{system}, live from {source}", system=system, source=reader.source)
    else:
        source = msg("{system}, as recorded in {source}", system=system, source=reader.source)
    has_no_time = bool(sources) and not any(each.taken_at for each in sources)
    return Origin(
        source,
        _now() if has_no_time else snapshot.taken_at,
        is_time_known=True,
        is_simulated=snapshot.is_simulated,
        sources=sources,
    )


def source_notes(plant: Plant, snapshot: Snapshot, max_offset: timedelta) -> Iterator[str]:
    """Yields notes on missing links, and on clocks that are over `max_offset` from this console's."""
    yield from plant.remarks()
    if not snapshot.has_hierarchy:
        yield msg("The add-on cannot look up links between devices, so none were followed.")
    for source in snapshot.sources.values():
        if abs(source.clock_offset) > max_offset:
            yield msg(
                "The clock of {system} is {offset} from this console's.",
                system=source.system,
                offset=_seconds(source.clock_offset),
            )
    offset = snapshot.taken_at - _now()
    if plant.reader.is_live and not snapshot.sources and abs(offset) > max_offset:
        yield msg(
            "The data server's clock is {offset} from this console's.", offset=_seconds(offset)
        )


def _seconds(offset: timedelta) -> str:
    return msg_plural("{count:,} second", "{count:,} seconds", round(abs(offset).total_seconds()))


def _now() -> datetime:
    return datetime.now().astimezone()
