"""A share that is not mounted, or a file that cannot be opened, takes nothing out of an index."""

import json
import shutil
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from tests.support.library import library_services, names, written
from tests.support.outside import run
from unicos_assistant.adapters.storage import index_versions as versions
from unicos_assistant.domain.knowledge import Collection

CONTENTS = {
    Collection.DOCS: {"pump.md": "Prime the pump.", "old/fan.md": "Oil the fan."},
    Collection.LOGBOOK: {
        "pump.csv": "Date,Author,Text\n2026-03-03 10:00,op,Primed the pump.\n",
        "old/fan.csv": "Date,Author,Text\n2026-03-04 10:00,op,Oiled the fan.\n",
    },
    Collection.CODE: {"pump.ctl": "pump() {}", "old/fan.ctl": "fan() {}"},
}


class Index:
    """One collection, over a root that holds a share or is one."""

    def __init__(self, collection, root, share):
        self.services, self.collection, self.share = library_services(), collection, share
        written(share, CONTENTS[collection])
        if share != root:
            written(root, {"readme.txt": ""})
        self.update(root)
        assert self.holds("pump")

    def update(self, *roots):
        if self.collection is Collection.CODE:
            return self.services.code.index(roots)
        return self.services.library.index(self.collection, roots)

    def holds(self, word):
        if self.collection is Collection.CODE:
            with self.services.code.opened() as library:
                return bool(library.index.named(word))
        return bool(names(self.services.searcher.search(word, [self.collection])))


@pytest.fixture(params=[(each, place) for each in CONTENTS for place in ("", "share")], ids=str)
def index(request, tmp_path):
    collection, place = request.param
    return Index(collection, tmp_path / "root", tmp_path / "root" / place)


@pytest.mark.parametrize("left", [{}, {".keep": ""}])
def test_an_empty_mount_point_keeps_what_was_indexed(index, tmp_path, left):
    index.share.rename(tmp_path / "away")
    index.share.mkdir()
    written(index.share, left)
    report = index.update()
    assert (report.changed, report.could_not_look, index.holds("pump")) == (0, True, True)
    assert "not mounted" in report.skipped[str(index.share)]
    assert "what was indexed before is kept" in report.conclusion

    shutil.rmtree(index.share)
    (tmp_path / "away").rename(index.share)
    shutil.rmtree(index.share / "old")
    report = index.update()
    assert (report.could_not_look, index.holds("pump"), index.holds("fan")) == (False, True, False)


def test_deleting_the_last_file_of_a_subfolder_is_believed(index):
    next((index.share / "old").iterdir()).unlink()
    assert (index.update().could_not_look, index.holds("fan")) == (False, False)


def test_a_changed_file_that_cannot_be_opened_is_kept(index, monkeypatch):
    locked, real_open = next(index.share.glob("pump.*")), Path.open
    locked.write_text(locked.read_text() + "\n")

    def open_unless_locked(path, *arguments, **options):
        if path == locked:
            raise PermissionError(13, "Permission denied")
        return real_open(path, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", open_unless_locked)
        assert "Permission denied" in index.update().skipped[str(locked)]
        assert index.holds("pump")
    assert index.update().changed == 1


def test_the_panels_watch_keeps_the_passages_and_lists_the_share(tmp_path):
    index = Index(Collection.DOCS, tmp_path / "share", tmp_path / "share")
    shutil.rmtree(index.share)
    index.share.mkdir()
    library = index.services.library
    assert (library.refresh(Collection.DOCS), index.holds("pump")) == (0, True)
    assert list(library.holdings(Collection.DOCS).skipped) == [str(index.share)]


def test_code_that_has_gone_is_kept_and_each_answer_says_so(tmp_path):
    index = Index(Collection.CODE, tmp_path / "share", tmp_path / "share")
    shutil.rmtree(index.share)
    assert run("index", "code").returncode == 3
    assert "cannot be read now" in index.services.code.find("pump").advice


@pytest.mark.parametrize("days", [100, -100])
def test_an_index_published_under_a_wrong_clock_stays_whole(tmp_path, monkeypatch, days):
    index = Index(Collection.DOCS, tmp_path / "share", tmp_path / "share")

    class Clock(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + timedelta(days)

    for clock, word in ((Clock, "valve"), (datetime, "dryer")):
        monkeypatch.setattr(versions, "datetime", clock)
        written(index.share, {f"{word}.md": f"Check the {word}."})
        index.update()
    assert all(map(index.holds, ["pump", "valve", "dryer"]))


def test_one_overlong_line_does_not_stop_a_file_of_queries(tmp_path, monkeypatch):
    monkeypatch.setenv("UNICOS_ASSISTANT_KNOWLEDGE__EMBEDDERS", ",")
    Index(Collection.DOCS, tmp_path / "share", tmp_path / "share")
    queries = written(tmp_path, {"q.txt": f"pump\n\n{'valve ' * 50_000}\nfan\n"}) / "q.txt"
    done = run("search", "--from", queries, "--in", "docs", "--json")
    hits = [json.loads(line)["hits"] for line in done.stdout.splitlines()]
    assert [[Path(hit["path"]).name for hit in each] for each in hits] == [
        ["pump.md"],
        [],
        ["fan.md"],
    ]
    (complaint,) = done.stderr.splitlines()
    assert (done.returncode, complaint.startswith(f"{queries}, line 3: ")) == (2, True)
