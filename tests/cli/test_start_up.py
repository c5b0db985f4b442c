"""`ask` has one second from a cold start, which leaves no time for the large libraries."""

import os

from tests.support.outside import run
from tests.support.plants import document, saved, tripped

LARGE = {"langchain", "langchain_core", "langgraph", "PySide6", "cv2", "faiss", "fastapi", "torch"}


def test_an_exact_answer_imports_no_large_library(tmp_path):
    saved(tmp_path / "plant.json", document(*tripped(suffix="_1")))
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = run("ask", "what does PT_1 read", "--plant", tmp_path / "plant.json", env=environment)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, "0.5" in done.stdout, "typer" in imported) == (0, True, True)
    assert not imported & LARGE
