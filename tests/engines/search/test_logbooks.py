import json
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.library import elog_entry, lettered, library_services, written
from tests.support.outside import shared_data
from tests.support.servers import Stub
from unicos_assistant.adapters.tables.dates import parse_time
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.knowledge import Collection
from unicos_assistant.engines.search.logbooks.reading import read_logbook
from unicos_assistant.services.library import sources
from unicos_assistant.views.as_json import as_json

MOMENT = datetime(2026, 3, 25, 14, 5).astimezone()
BODY = "Arrêt de P_101, eau; voir «journal»"
CLEAN = f'Date,Author,Text,System\n2026-03-25 14:05,Martin,"{BODY}",Cooling\n'


@pytest.fixture
def read(tmp_path):
    def read(name, content, order=None):
        return read_logbook(written(tmp_path, {name: content}) / name, str, order)

    return read


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN),
        ("a.CSV", CLEAN.replace("\n", "\r\n").encode("cp1252")),
        (
            "a.txt",
            f"DATE\tAUTHOR\tTEXT\tSystem\n25.03.2026 14:05\tMartin\t{BODY}\tCooling".encode(
                "utf-16"
            ),
        ),
        (
            "a.csv",
            f'sep=;\nLogbook;;;\nExport date;26/03/2026;;\n;;;\nDate;Auteur;Texte;System\n\n25/03/2026 14h05;Martin;"{BODY}";Cooling\n;;;\n',
        ),
        (
            "a.csv",
            f'Time, Date, User, Comment, System\n2:05 PM, 3/25/26, Martin, "{BODY}", Cooling',
        ),
        (
            "a.json",
            json.dumps(
                [
                    {
                        "timestamp": MOMENT.timestamp(),
                        "author": "Martin",
                        "text": BODY,
                        "System": "Cooling",
                    }
                ]
            ),
        ),
        (
            "a.json",
            json.dumps(
                {
                    "exported": "2026-04-01",
                    "entries": [
                        {
                            "date": "25 mars 2026 14:05",
                            "owner": "Martin",
                            "message": BODY,
                            "System": ["Cooling"],
                        }
                    ],
                }
            ),
        ),
        (
            "a.jsonl",
            json.dumps(
                {
                    "createdAt": MOMENT.isoformat(),
                    "user": {"name": "Martin"},
                    "body": BODY,
                    "System": "Cooling",
                }
            )
            + "\n\n",
        ),
    ],
)
def test_an_export_reads_the_same_however_it_was_saved(read, name, content):
    content = read(name, content)
    assert [(each.at, each.author, each.text) for each in content.passages] == [
        (MOMENT, "Martin", f"{BODY}\nSystem: Cooling")
    ]
    assert not content.problem


def test_dates_that_could_be_either_way_round_need_a_setting(read):
    table = "Date,Text\n03/04/2026,one\n"
    with pytest.raises(BadInputError, match=r"03/04/2026 could .* knowledge.date_order"):
        read("a.csv", table)
    assert read("a.csv", table, "month_first").passages[0].at.month == 3
    assert read("a.csv", table + "13/04/2026,two\n").passages[0].at.month == 4


def test_a_row_with_no_date_is_kept_and_reported(read):
    content = read("a.csv", CLEAN + "soon,Martin,Later,Cooling\n")
    assert content.problem == "no readable date in row 3"
    assert content.passages[1].text == "Later\nDate: soon; System: Cooling"


def test_an_unclosed_quote_does_not_swallow_rows_silently(read):
    content = read("a.csv", CLEAN + '2026-03-26,A,"open,B\n' + "2026-03-27,A,fine,B\n" * 3)
    assert len(content.passages) == 5
    assert content.problem == "line 3: a quote is opened and not closed"


@given(st.text("0123456789-/.:TZ+ marsUTC", max_size=30))
def test_any_text_is_a_time_with_a_zone_or_none(text):
    moment = parse_time(text)
    assert moment is None or moment.utcoffset() is not None


@pytest.mark.parametrize(
    "text", ["2026-03-25 14:05 CET", "25/03/2026 14:05 UTC+1", "Wed, 25 Mar 2026 14:05:00 +0100"]
)
def test_a_zone_is_kept(text):
    assert parse_time(text) == datetime(2026, 3, 25, 13, 5, tzinfo=UTC)


def test_elog_threads_attributes_and_screenshots_are_found(tmp_path):
    date = "Tue, 03 Mar 2026 03:12:45 +0100"
    first = elog_entry(
        1,
        date,
        "[B]Arrêt[/B] du compresseur",
        Reply_to="3",
        Author="Léa",
        Beam_mode="Ramp: 2",
        Attachment="260303_031240_a.png,260303_031241_lost.png",
        Encoding="ELCode",
    )
    draft = elog_entry(2, date, "unfinished", Encoding="plain", Draft="Léa")
    reply = elog_entry(
        3,
        "Thu Mar 05 08:00:00 2026",
        "<p>Fusible changé &amp; testé</p>",
        In_reply_to="1",
        Encoding="HTML",
    )
    book = written(
        tmp_path / "cryo",
        {
            "2026/260303a.log": first.encode("latin-1") + draft.encode(),
            "2026/260303_031240_a.png": lettered("Oil pressure PT777 low"),
            "2026/260305a.log": reply,
        },
    )
    services = library_services()
    report = services.library.index(Collection.LOGBOOK, [book])
    assert report.indexed == 2
    assert "260303_031241_lost.png: No such file" in report.skipped[str(book / "2026/260303a.log")]
    for query in ("PT777", "ramp", "fusible", "arret compresseur"):
        (hit,) = as_json(services.searcher.search(query, [Collection.LOGBOOK]))["hits"]
        assert "Arrêt du compresseur" in hit["text"]
        assert hit["text"].endswith("Fusible changé & testé")
    assert not services.searcher.search("unfinished", [Collection.LOGBOOK]).hits


def test_the_ship_logbook_imports_whole():
    report = library_services().library.index(Collection.LOGBOOK, [shared_data("ship-logbook.csv")])
    assert (report.indexed, report.skipped) == (6593, {})


def test_olog_is_read_past_its_paging_limits_and_kept_when_it_is_down(monkeypatch):
    start = datetime(2026, 1, 1, tzinfo=UTC)
    group = [{"name": "Log Entry Group", "attributes": [{"name": "id", "value": "g"}]}]
    logs = [
        {
            "id": n,
            "title": f"Entry E{n}",
            "owner": "op",
            "createdDate": int((start + timedelta(hours=n // 7)).timestamp() * 1000),
            "properties": group * (n in (5, 10_400)),
        }
        for n in range(10_500)
    ]

    def search(request):
        query = request.query
        assert (request.path, query["sort"], query["tz"]) == ("/Olog/logs/search", "up", "UTC")
        since = datetime.fromisoformat(query["start"] + "Z").timestamp() * 1000
        found = [log for log in logs if log["createdDate"] >= since][:10_000]
        return 200, {
            "hitCount": len(found),
            "logs": found[int(query["from"]) :][: min(int(query["size"]), 1000)],
        }

    services = library_services()
    with Stub(search) as olog:
        assert services.library.index(Collection.LOGBOOK, [olog.url]).indexed == 10_500
        olog.requests.clear()
        logs[-1] |= {"title": "Corrected", "modifyDate": 1}
        assert services.library.refresh(Collection.LOGBOOK) == 1
        assert len(olog.requests) < 6
        logs[0] |= {"title": "Corrected a year later", "modifyDate": 2}
        monkeypatch.setattr(sources, "_WHOLE_OLOG_SECONDS", 0)
        assert services.library.refresh(Collection.LOGBOOK) == 1
    report = services.library.index(Collection.LOGBOOK)
    assert (report.indexed, report.could_not_look) == (10_500, True)
    (hit,) = services.searcher.search("E5").hits
    assert [each.text for each in hit.thread] == ["Entry E5", "Entry E10400"]
