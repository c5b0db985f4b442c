"""Measures whether questions in one language find passages in the other, and off-topic ones find none."""

import itertools
import os
import tempfile
import tomllib
from pathlib import Path

from unicos_assistant import api

_COLUMNS = {"English": 0, "French": 2}


def main() -> None:
    cases = tomllib.loads(Path(__file__).with_name("bilingual.toml").read_text(encoding="utf-8"))
    topics = cases["topics"]
    for embedders, (written, column) in itertools.product(
        ("english,multilingual", "english", "multilingual", ","), _COLUMNS.items()
    ):
        with tempfile.TemporaryDirectory() as folder:
            os.environ["UNICOS_ASSISTANT_HOME"] = f"{folder}/.home"
            os.environ["UNICOS_ASSISTANT_KNOWLEDGE__EMBEDDERS"] = embedders
            for number, topic in enumerate(topics):
                Path(folder, f"{number}.txt").write_text(topic[column], encoding="utf-8")
            services = api.build_services()
            services.library.index(api.Collection.DOCS, [folder])
            right = {
                asked: sum(
                    first(services, topic[own + 1]) == str(number)
                    for number, topic in enumerate(topics)
                )
                for asked, own in _COLUMNS.items()
            }
            silent = sum(first(services, question) is None for question in cases["off_topic"])
        print(
            f"{embedders:21} {written:8} right first, of {len(topics)}: {right}; "
            f"silent on {silent} of {len(cases['off_topic'])}"
        )


def first(services: api.Services, question: str) -> str | None:
    """Returns the name of the best hit's file, if there is a hit."""
    hits = services.searcher.search(question, [api.Collection.DOCS]).hits
    return Path(hits[0].location).stem if hits else None


if __name__ == "__main__":
    main()
