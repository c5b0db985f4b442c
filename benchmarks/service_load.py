"""Loads the REST service with thirty clients for a minute, each in a conversation of its own."""

import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.service import client, serving
from unicos_assistant.simulator.real_time_plant import RealTimePlant

_CLIENTS, _SECONDS = 30, 60
_QUESTIONS = ("why is {} in trouble", "{}", "is it drifting", "what is its state now")


def _converse(url: str, alias: str) -> list[tuple[float, str]]:
    outcomes, end = list[tuple[float, str]](), time.monotonic() + _SECONDS
    with client() as web:
        while (start := time.monotonic()) < end:
            question = _QUESTIONS[len(outcomes) % len(_QUESTIONS)].format(alias)
            reply = web.post(f"{url}/query", json={"query": question, "conversation": alias})
            outcome = "error"
            if reply.ok:
                outcome = "right" if alias in reply.json()["answer"] else "mixed"
            outcomes.append((time.monotonic() - start, outcome))
    return outcomes


def main() -> None:
    aliases = [
        each
        for each in RealTimePlant().snapshot().devices
        if re.fullmatch(r"(?:[A-Z]{1,2}T|LS)_\d+", each)
    ]
    with (
        TemporaryDirectory() as home,
        serving(Path(home)) as (url, process),
        ThreadPoolExecutor(_CLIENTS) as pool,
    ):
        running = [pool.submit(_converse, url, alias) for alias in aliases[:_CLIENTS]]
        memory = []
        for _ in range(6):
            time.sleep(_SECONDS / 6)
            memory.append(
                int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * 4096 // 10**6
            )
        outcomes = sorted(outcome for each in running for outcome in each.result())
    print(f"{len(running)} clients:", dict(Counter(outcome for _, outcome in outcomes)))
    print(
        f"median {outcomes[len(outcomes) // 2][0]:.2f} s, 95% {outcomes[int(0.95 * len(outcomes))][0]:.2f} s"
    )
    print("MB every 10 s:", memory)


if __name__ == "__main__":
    main()
