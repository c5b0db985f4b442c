"""`python -m benchmarks.widget_reading`: accuracy on drawn widgets that training never saw."""

import argparse
from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from benchmarks.held_out import DEGRADATIONS, scenes
from training.drawings.scenes import Scene
from training.drawings.scoring import ReadingOutcome, score, true_alias
from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.domain.answer import Origin
from unicos_assistant.engines.recognition.frames import largest_frame
from unicos_assistant.services.assembly import build_services
from unicos_assistant.services.decoding import Capture, WidgetDecoder

_COLUMNS = ("widgets", *ReadingOutcome, "named", "name right", "name wrong", "cropped")


def _observations(decoder: WidgetDecoder, scene: Scene) -> Iterator[str]:
    readings = decoder.decode(
        Capture(scene.picture, Origin("drawn", datetime.now().astimezone()))
    ).readings
    for result in score(scene, [reading.widget for reading in readings]):
        yield result.outcome
        if result.drawn is None:
            continue
        yield "widgets"
        wanted, read = true_alias(result.drawn), result.read and result.read.alias
        if wanted:
            yield "named"
        if read:
            yield "name right" if read == wanted else "name wrong"
        # The baseline is given each widget alone, and need only keep all its parts in the crop.
        parts = [result.drawn.body, *result.drawn.marks.values()]
        rows, columns = result.drawn.body.grown(3 * max(part.height for part in parts)).slices
        crop = largest_frame(scene.picture[rows, columns])
        if crop and all(
            part.share_inside(crop.moved(columns.start, rows.start).grown(1)) > 0.9
            for part in parts
        ):
            yield "cropped"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", type=int, default=400, help="widgets for each degradation")
    parser.add_argument("--seed", default="benchmark")
    options = parser.parse_args()
    decoder, total = build_services(Settings()).decoder, Counter[str]()
    print("| Degradation |", " | ".join(_COLUMNS), "|")
    for name in DEGRADATIONS:
        tally = Counter[str]()
        panels = scenes(name, options.seed)
        while tally["widgets"] < options.each:
            tally.update(_observations(decoder, next(panels)))
        total += tally
        print(f"| {name} |", " | ".join(str(tally[column]) for column in _COLUMNS), "|")
    print("| All |", " | ".join(str(total[column]) for column in _COLUMNS), "|")


if __name__ == "__main__":
    main()
