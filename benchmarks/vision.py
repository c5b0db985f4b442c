"""Compares the exact reader with the paper's vision path, with and without EDSR, on the same widgets.

Usage: vision [COUNT]
"""

import itertools
import sys
import time
from collections import Counter
from dataclasses import replace
from datetime import datetime

from benchmarks.held_out import scenes
from training.drawings.scenes import DrawnWidget, Scene
from training.drawings.scoring import score
from unicos_assistant import api
from unicos_assistant.adapters.inference.chat.process import CancelToken
from unicos_assistant.domain.widget import Widget
from unicos_assistant.services.vision_model import VisionReader


def main() -> None:
    services = api.build_services()
    model, with_edsr = services.language_models.vision, services.vision_reader
    assert model
    assert with_edsr
    without = VisionReader(model, services.profile, None, 2)

    def exact(scene: Scene, drawn: DrawnWidget) -> list[Widget]:
        capture = api.Capture(
            scene.picture, api.Origin("", datetime.now().astimezone()), drawn.body
        )
        return [each.widget for each in services.decoder.glance(capture).readings[:1]]

    def by_model(vision_reader: VisionReader, scene: Scene, drawn: DrawnWidget) -> list[Widget]:
        """Shows the model the widget alone, with all its letters."""
        reach = max(
            abs(edge - own)
            for box in (drawn.body, *drawn.marks.values())
            for edge, own in zip(box.whole_pixels(), drawn.body.whole_pixels(), strict=True)
        )
        read = vision_reader.read(
            scene.picture[drawn.body.grown(reach + 6).slices], CancelToken(300)
        )
        return [replace(read, body=replace(read.body, box=drawn.body))]

    lettered = (
        (scene, drawn)
        for scene in scenes("Clean", "vision")
        for drawn in scene.widgets[:3]
        if drawn.marks
    )
    chosen = list(itertools.islice(lettered, int(sys.argv[1]) if len(sys.argv) > 1 else 12))
    for name, vision_reader in (
        ("exact", None),
        ("paper, with EDSR", with_edsr),
        ("paper, without", without),
    ):
        start = time.perf_counter()
        outcomes = Counter(
            result.outcome.value
            for scene, drawn in chosen
            for result in score(
                replace(scene, widgets=(drawn,)),
                by_model(vision_reader, scene, drawn) if vision_reader else exact(scene, drawn),
            )
        )
        print(f"{name}: {dict(outcomes)}; {(time.perf_counter() - start) / len(chosen):.2f} s each")
    services.close()


if __name__ == "__main__":
    main()
