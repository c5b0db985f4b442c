"""Measures search quality and indexing speed on a judged collection, beside the usual pipelines.

Usage: retrieval COLLECTION.json [PYTHON], where PYTHON has the `torch` and `community` extras.
"""

import json
import math
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from statistics import mean

from benchmarks.measuring import run_command

Rankings = dict[str, list[str]]
_CHOICES = {
    "ours": None,
    "ours, English model": "english",
    "ours, multilingual model": "multilingual",
    "ours, no model": ",",
}


def ndcg(ranking: list[str], relevant: list[str]) -> float:
    gains = [1 / math.log2(place + 2) for place in range(10)]
    found = sum(gain for gain, each in zip(gains, ranking, strict=False) if each in relevant)
    return found / sum(gains[: len(relevant)])


def ours(documents: dict[str, str], queries: dict[str, str]) -> tuple[Rankings, float]:
    """Returns the assistant's ranking for each query, and the seconds that indexing took."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["UNICOS_ASSISTANT_HOME"] = f"{folder}/home"
        Path(folder, "docs").mkdir()
        for name, text in documents.items():
            Path(folder, "docs", f"{name}.txt").write_text(text, encoding="utf-8")
        Path(folder, "queries").write_text("\n".join(queries.values()), encoding="utf-8")
        _, seconds, _ = run_command("index", "docs", f"{folder}/docs")
        output, _, _ = run_command(
            "search", "--from", f"{folder}/queries", "--in", "docs", "--json"
        )
    found = (
        [Path(hit["path"]).stem for hit in json.loads(line)["hits"]] for line in output.splitlines()
    )
    return dict(zip(queries, found, strict=True)), seconds


def plain_bm25(documents: dict[str, str], queries: dict[str, str]) -> Rankings:
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(
            "CREATE VIRTUAL TABLE d USING fts5 (name UNINDEXED, text, tokenize = porter)"
        )
        database.executemany("INSERT INTO d VALUES (?, ?)", documents.items())
        select = "SELECT name FROM d WHERE d MATCH ? ORDER BY rank LIMIT 100"
        return {
            number: [
                name
                for (name,) in database.execute(
                    select, (" OR ".join(re.findall(r"[a-z0-9]+", query)),)
                )
            ]
            for number, query in queries.items()
        }


def by_reciprocal_rank(*rankings: list[str]) -> list[str]:
    scores: Counter[str] = Counter()
    for ranking in rankings:
        scores.update({name: 10**9 // (61 + place) for place, name in enumerate(ranking)})
    return [name for name, _ in scores.most_common()]


def main() -> None:
    collection = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    documents, queries, relevant = (collection[key] for key in ("documents", "queries", "relevant"))

    def report(name: str, rankings: Rankings, seconds: float | None = None) -> None:
        scores = [ndcg(rankings[number], relevant[number]) for number in queries]
        halves = f"tuned on {mean(scores[::2]):.3f}, held out {mean(scores[1::2]):.3f}"
        print(
            f"{name}: {halves}, all {mean(scores):.3f}",
            f"; indexed in {seconds:.1f} s" if seconds else "",
        )

    for name, choice in _CHOICES.items():
        os.environ["UNICOS_ASSISTANT_KNOWLEDGE__EMBEDDERS"] = choice or ""
        report(name, *ours(documents, queries))
    report("BM25", keywords := plain_bm25(documents, queries))
    if len(sys.argv) > 2:
        script = Path(__file__).with_name("stock_pipeline.py")
        stock = json.loads(
            subprocess.check_output([sys.argv[2], script, sys.argv[1]], stderr=subprocess.DEVNULL)
        )
        report("stock LangChain", stock["rankings"], stock["seconds"])
        fused = {
            each: by_reciprocal_rank(keywords[each], stock["rankings"][each]) for each in queries
        }
        report("plain fusion", fused)


if __name__ == "__main__":
    main()
