"""Measures the time, memory and disk space of the library at 10,000 and 100,000 passages.

Usage: library_size COLLECTION.json. Each passage is 40 of its words in a row, and a device's name.
"""

import json
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measuring import run_command
from unicos_assistant import api

_PER_FILE = 100


def write_manual(path: Path, words: list[str], rng: random.Random) -> None:
    starts = (rng.randrange(len(words) - 40) for _ in range(_PER_FILE))
    topics = (
        f"# CV{rng.randrange(5000)}\n\n{' '.join(words[each : each + 40])}\n" for each in starts
    )
    path.write_text("\n".join(topics), encoding="utf-8")


def main() -> None:
    collection = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    words = " ".join(collection["documents"].values()).split()
    queries = [*collection["queries"].values(), *(f"pressure at CV{each}" for each in range(50))]
    rng = random.Random(1)
    for passages in (10_000, 100_000):
        with tempfile.TemporaryDirectory() as folder:
            os.environ["UNICOS_ASSISTANT_HOME"] = f"{folder}/.home"
            for number in range(passages // _PER_FILE):
                write_manual(Path(folder, f"{number}.md"), words, rng)
            _, seconds, peak = run_command("index", "docs", folder)
            write_manual(Path(folder, "0.md"), words, rng)
            _, again, _ = run_command("index", "docs", folder)
            label = json.loads(Path(folder, ".home/library/docs/label.json").read_text())
            disk = sum(size for size, _ in label["files"].values()) / 10**6
            _, cold, memory = run_command("search", queries[0])
            searcher, times = api.build_services().searcher, []
            for query in queries:
                start = time.perf_counter()
                searcher.search(query)
                times.append(1000 * (time.perf_counter() - start))
        slow = statistics.quantiles(times, n=20)[-1]
        print(
            f"{passages:,}: indexing {seconds:.0f} s, {peak:.0f} MB; one file again {again:.1f} s; "
            f"{disk:.0f} MB on disk; "
            f"query {statistics.median(times):.0f} ms, 95% in {slow:.0f} ms; "
            f"the command {cold:.1f} s, {memory:.0f} MB"
        )


if __name__ == "__main__":
    main()
