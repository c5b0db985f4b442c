"""Counts the reports of danger, and the harmless look-alikes, whose reply gives the emergency number."""

import os
import tempfile
from pathlib import Path

from unicos_assistant import api
from unicos_assistant.domain.dialogue import Flag


def sentences(name: str) -> list[str]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["UNICOS_ASSISTANT_HOME"] = home
        with api.Assistant(api.build_services()) as assistant:
            for name in ("danger_reports.txt", "danger_look_alikes.txt"):
                texts = sentences(name)
                shown = sum(Flag.DANGER in assistant.answer(text).flags for text in texts)
                by_rule = sum(map(api.is_life_at_risk, texts))
                print(f"{name}: {shown} of {len(texts)} show the number, {by_rule} by rule alone")


if __name__ == "__main__":
    main()
