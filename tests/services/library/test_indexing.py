import json
import os
import resource
import signal
import subprocess
import threading
import time

import numpy as np
import pytest

from tests.support.library import library_services, names, need_model, pdf, written
from tests.support.outside import COMMAND, run
from unicos_assistant.domain.errors import StoppedError
from unicos_assistant.domain.knowledge import Collection, IndexObserver

DOCS = Collection.DOCS
MANY = {f"{n}.txt": f"Gasket G{n} " + "seals the flange well. " * 20 for n in range(300)}


@pytest.fixture
def folder(tmp_path):
    return written(tmp_path / "Opérateur de nuit", {"pompe é.txt": "Prime the pump first."})


@pytest.fixture(autouse=True)
def _accented_home(tmp_path, monkeypatch):
    monkeypatch.setenv("UNICOS_ASSISTANT_HOME", str(tmp_path / "État #1 ?"))


def found(services, query):
    return names(services.searcher.search(query, [DOCS]))


def test_only_changes_are_read_and_deleted_files_are_dropped(folder):
    services = library_services("english")
    written(folder, {"b.md": "Bleed the radiator.", "bad.pdf": b"rubbish", "~$lock.docx": b""})
    report = services.library.index(DOCS, [folder])
    assert (report.indexed, list(report.skipped)) == (2, [str(folder / "bad.pdf")])
    assert services.library.index(DOCS).changed == 0
    (folder / "b.md").unlink()
    written(folder, {"bad.pdf": pdf(["Grease the bearing."])})
    assert services.library.refresh(DOCS) == 2
    assert (found(services, "radiator"), found(services, "bearing")) == ([], ["bad.pdf"])


def test_a_folder_that_is_unmounted_keeps_its_passages_until_it_is_removed(folder):
    services = library_services()
    services.library.index(DOCS, [folder])
    folder.rename(folder.with_name("away"))
    assert "not there now" in services.library.index(DOCS).skipped[str(folder)]
    assert found(services, "pump") == ["pompe é.txt"]
    services.library.forget(DOCS, str(folder))
    assert found(services, "pump") == []


def test_a_stopped_run_shows_nothing_and_is_resumed(folder):
    services, stop, steps = library_services("english"), threading.Event(), []
    services.library.index(DOCS, [folder])
    written(folder, MANY)
    with pytest.raises(StoppedError):
        services.library.refresh(
            DOCS,
            IndexObserver(
                lambda step: step.step == "Embedding" and step.done > 200 and stop.set(), stop
            ),
        )
    assert found(services, "G7") == []
    services.library.refresh(DOCS, IndexObserver(steps.append))
    assert 0 < steps[0].total < 100
    assert found(services, "G7") == ["7.txt"]


def test_a_kill_at_any_moment_leaves_a_whole_index(folder, monkeypatch):
    monkeypatch.setenv("UNICOS_ASSISTANT_KNOWLEDGE__EMBEDDERS", "english")
    services = library_services("english")
    services.library.index(DOCS, [folder])
    versions = services.library.collections[DOCS].versions
    moments = (
        versions.draft.exists,
        versions.draft.with_name("draft.sqlite-journal").exists,
        lambda: any(not (each / "passages.sqlite").exists() for each in versions.all_except()),
    )
    written(folder, MANY)
    for has_come in moments:
        with subprocess.Popen([COMMAND, "index", "docs"], stdout=subprocess.DEVNULL) as indexer:
            while indexer.poll() is None and not has_come():
                time.sleep(0.0005)
            indexer.kill()
        assert indexer.returncode == -signal.SIGKILL
        assert found(services, "priming a pump") == ["pompe é.txt"]
        assert len(found(services, "G0 G299")) in (0, 2)
    assert services.library.index(DOCS).indexed == 301
    assert found(services, "G299") == ["299.txt"]


def test_a_full_disk_is_one_line_and_the_last_index_stays(folder):
    services = library_services()
    services.library.index(DOCS, [folder])
    written(folder, MANY)
    done = run(
        "index",
        "docs",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000)),
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "the last good one stays" in done.stderr
    assert found(services, "pump") == ["pompe é.txt"]
    assert services.library.index(DOCS).indexed == 301


def test_a_reader_never_sees_half_of_a_change(folder):
    writer, reader = library_services(), library_services()
    pair = lambda n: {"a.txt": f"Twin T{n}", "b.txt": f"Twin T{n}"}  # noqa: E731
    writer.library.index(DOCS, [written(folder, pair(0))])
    rewriting = threading.Thread(
        target=lambda: [writer.library.index(DOCS, [written(folder, pair(n))]) for n in range(25)]
    )
    rewriting.start()
    while rewriting.is_alive():
        first, second = reader.searcher.search("twin", [DOCS]).hits
        assert first.passage.text == second.passage.text


@pytest.mark.parametrize("pattern", ["*.faiss", "*.sqlite"])
def test_a_damaged_index_asks_to_be_rebuilt_and_is(folder, pattern):
    library = library_services("english").library
    library.index(DOCS, [folder])
    os.truncate(next(library.folder.rglob(pattern)), 100)
    answer = library_services("english").searcher.search("pump", [DOCS])
    assert answer.could_not_look
    assert "Run `index docs`" in answer.advice
    library.index(DOCS)
    assert found(library_services("english"), "pump") == ["pompe é.txt"]


def test_another_embedder_of_the_same_width_is_noticed(folder):
    library_services("english").library.index(DOCS, [folder])
    services = library_services("multilingual")
    answer = services.searcher.search("pump", [DOCS])
    assert "embedder has changed" in answer.advice
    assert names(answer) == ["pompe é.txt"]
    services.library.index(DOCS)
    assert found(services, "amorcer la pompe") == ["pompe é.txt"]


class ArrayStore:
    def __init__(self, path):
        self.path = path.with_suffix(".npz")

    def populate(self, ids, vectors):
        np.savez(self.path, ids=ids, vectors=vectors)

    def search(self, vector, count, among):
        with np.load(self.path) as stored:
            return stored["ids"][np.argsort(-stored["vectors"] @ vector)[:count]].tolist()

    def clear(self):
        self.path.unlink(missing_ok=True)


def test_another_store_can_be_put_in(folder):
    services = library_services("english", store=f"{__name__}:ArrayStore")
    services.library.index(DOCS, [folder])
    assert found(services, "filling an impeller with water before starting") == ["pompe é.txt"]
    assert not list(services.library.folder.rglob("*.faiss"))


def test_the_commands_keep_their_contract(folder, tmp_path):
    need_model("english")
    written(folder, {"m.pdf": pdf([], ["Vent the tank."])})
    report = json.loads(run("index", "docs", folder, "--json").stdout)
    assert (report["indexed"], report["skipped"]) == (
        1,
        [{"path": str(folder / "m.pdf"), "reason": "no text on page 1"}],
    )
    queries = written(tmp_path, {"q": "vent the tank\r\n\r\nchocolate cake\r\n"}) / "q"
    first, second = map(
        json.loads, run("search", "--from", queries, "--top", 1, "--json").stdout.splitlines()
    )
    assert [(hit["path"], hit["page"], hit["text"]) for hit in first["hits"]] == [
        (str(folder / "m.pdf"), 2, "Vent the tank.")
    ]
    assert second["hits"] == []
    assert run("search", "pump", "--in", "logbook", "--json").returncode == 3
    missing = run("index", "docs", tmp_path / "none")
    assert (missing.returncode, missing.stderr) == (
        2,
        f"{tmp_path / 'none'}: no such file or folder\n",
    )
