"""An export gives each entry its own time and text, or says what it could not read."""

import json
from datetime import date, time

import pytest

from tests.support.library import library_services, written
from tests.support.tables import CASES, console_zone, workbook
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.knowledge import Collection, IndexObserver
from unicos_assistant.engines.search.logbooks.reading import read_logbook
from unicos_assistant.services.library import sources
from unicos_assistant.services.library.outdated import is_outdated, reread_outdated_logbook


@pytest.fixture(autouse=True, scope="module")
def _at_cern():
    with console_zone("Europe/Zurich"):
        yield


@pytest.fixture
def read(tmp_path):
    def read(content, order=None, name="a.csv"):
        content = content.replace("|", "\n") if isinstance(content, str) else content
        return read_logbook(written(tmp_path, {name: content}) / name, str, order)

    return read


def case(name, order=None):
    return read_logbook(CASES / "logbooks" / name, str, order)


def times(content):
    return [each.at and f"{each.at.astimezone():%Y-%m-%d %H:%M}" for each in content.passages]


@pytest.mark.parametrize(
    ("name", "at", "text"),
    [
        ("utc.csv", "2026-07-05 00:30", "pump tripped"),
        ("utc2.csv", "2026-07-05 00:30", "pump tripped"),
        ("due.csv", "2026-12-29 10:00", "pump tripped\nDue date: 2027-02-01"),
        ("downtime.csv", "2026-12-29 14:10", "pump tripped\nDowntime: 0:45"),
        ("nested.json", "2026-03-03 02:06", "Modulator M560\nM560 tripped on an arc."),
    ],
)
def test_an_entry_has_its_own_time_and_text(name, at, text):
    content = case(name)
    assert (times(content), content.passages[0].text, content.problem) == ([at], text, "")


@pytest.mark.parametrize(
    "table",
    [
        "Date,Time (UTC),Text|2026-07-04,22:30,a",
        "Date,UTC,Text|2026-07-04,22:30,a",
        "DATETIMEUTC,TEXT|2026-07-04 22:30,a",
        "Date,Text|(UTC),|2026-07-04 22:30,a",
        "Date,Text|2026-07-04 18:30 EDT,a",
        "Date,Text|05.07.2026 00.30,a",
        "time_utc,text|2026-07-04 22:30,a",
        "timestampUTC,text|2026-07-04 22:30,a",
        "Heure TU;Texte|04.07.2026 22h30;a",
        "Date [GMT+3],Text|2026-07-05 01:30,a",
        "Date (+03:00),Text|2026-07-05 01:30,a",
        "Date (America/Chicago),Text|2026-07-04 17:30,a",
        "Date (CET/CEST),Text|2026-07-05 00:30,a",
        "Date (UTC),Text|2026-07-05T00:30+02:00,a",
        "Date,Time zone,Text|2026-07-04 22:30,UTC,a",
        "Times are in UTC|Date,Text|2026-07-04 22:30,a",
        "Exported at 10:00 UTC|Date,Text|2026-07-05 00:30,a",
        "Date (UTC),Local time,Text|2026-07-04 22:30,00:30,a",
        "Date,Time (UTC),Text|2026-07-05 00:30,22:30,a",
        "Last modified,Repair date,Created,Text|2027-01-01,2027-01-02,2026-07-05 00:30,a",
        "Date d'échéance;Date;Temps d'arrêt;Heure;Texte|01.02.2027;05.07.2026;1:45;0h30;a",
        "End time,Start time,Date,Text|02:00,00:30,2026-07-05,a",
        "Date,Time,Text|2026-07-05 00:00:00,0030,a",
        "Date,Time,Text|46208,0.0208333,a",
        "Date,Time,Text|2026-07-05,12:30 AM,a",
        "Date,Text|202607050030,a",
        "Date,Text|1783204200000000,a",
        "Date (yy-mm-dd),Text|26-07-05 00:30,a",
        "Date (MM/DD/YYYY),Text|07/05/2026 00:30,a",
        "Date range,July|Date,Text|2026-07-05 00:30,a",
    ],
)
def test_the_time_is_found_under_any_usual_heading(read, table):
    content = read(table)
    assert (times(content), content.problem) == (["2026-07-05 00:30"], "")


def test_a_two_digit_year_is_not_guessed():
    for order in (None, "day_first"):
        with pytest.raises(
            BadInputError, match="26-03-04 is ambiguous: it could have the year first or last"
        ):
            case("yymmdd.csv", order)
    assert times(case("yymmdd.csv", "year_first")) == ["2026-03-04 10:00", "2026-04-03 10:00"]


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("Date,Text|26/03/24,a|26/03/25,b", "year first or last"),
        ("Date,Text|26.03.04,a", "year first or last"),
        ("Date,Text|25/03/2026,a|03/26/2026,b|03/04/2026,c", "not all in the same order"),
        ("Date (IST),Text|2026-07-05 00:30,a", "time zone IST"),
        ("Due date,Text|2026-07-05,a", "no heading row"),
        ("Date,Text|260304,a", "no heading row"),
    ],
)
def test_a_file_whose_dates_are_unclear_is_refused(read, table, words):
    with pytest.raises(BadInputError, match=words):
        read(table)


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("Date,Text|2026-07-05,a|March 2026,b", "no readable date in row 3"),
        (
            "Date,Time,Text|2026-07-05,10:00,a|2026-07-05,later,b",
            "no readable time of day in row 3",
        ),
        ("Date,Author,Text|2026-07-05,A,a|2026-07-05,B,", "no text in row 3"),
        ("Time (Pacific),Text|2026-07-05 10:00,a|2026-07-05 11:00,b", "names no known time zone"),
        ("Date,Trip time,Text|2026-07-05,10:00,a|2026-07-05,11:00,b", 'if it is under "Trip time"'),
        ("Date,Text,Author|2026-07-05,a,A|2026-07-05,b, c,B", "more cells than headings"),
        (
            "Trip date,Repair date,Text|2026-07-05,2026-07-06,a|2026-07-07,,b",
            '"Trip date" was used',
        ),
    ],
)
def test_a_doubtful_row_is_kept_and_reported(read, table, words):
    content = read(table)
    assert len(content.passages) == 2
    assert words in content.problem


def test_a_stray_quote_is_named_and_costs_no_entry():
    content = case("quote.csv")
    assert [each.text for each in content.passages] == [
        "Pipe is leaking",
        "P_201 tripped",
        'changed the 2" valve',
        "ok",
    ]
    assert content.problem == "line 2: a quote is opened and not closed"


AT = "2026-07-05 00:30"


@pytest.mark.parametrize(
    "document",
    [
        {"data": {"total": 1, "entries": [{"date": AT, "text": "arc"}]}},
        {
            "title": "Log",
            "description": "Export",
            "created": "2027-01-01",
            "entries": [{"date": AT, "text": "arc"}],
        },
        {"hits": {"hits": [{"_id": "x", "_source": {"@timestamp": AT, "message": "arc"}}]}},
        {"7": {"date": AT, "text": "arc"}},
        [{"meta": {"date": AT, "author": "A"}, "content": {"text": "arc"}}],
        [{"date": "2026-07-05", "entries": [{"time": "00:30", "text": "arc"}]}],
        [
            {
                "date": AT,
                "title": "arc",
                "attachments": [{"created": "2027-01-01", "description": "plot"}],
            }
        ],
        [{"created": {"$date": AT}, "body": {"format": "html", "content": "<p>arc <s>x</s></p>"}}],
    ],
)
def test_entries_are_found_however_the_json_nests_them(read, document):
    content = read(json.dumps(document), name="a.json")
    assert (times(content), content.passages[0].text.split("\n")[0], content.problem) == (
        [AT],
        "arc",
        "",
    )


def test_a_json_entry_without_a_date_is_kept_and_reported(read):
    content = read(json.dumps([{"date": AT, "text": "a"}, {"text": "b"}]), name="a.json")
    assert (times(content), content.problem) == ([AT, None], "no readable date in row 2")


def test_elog_html_keeps_an_exponent_and_leaves_out_struck_text():
    (path,) = (CASES / "logbooks/elog").rglob("*.log")
    texts = [each.text for each in read_logbook(path, str, None).passages]
    assert texts[-1] == "Gauge PT550\nPT550 reads 10^-7 mbar. Valve VV551 closed."
    assert "à 45 °C, fuite de 20 µl" in texts[0]
    assert "bloquée à 30 °C" in texts[1]


def test_a_wide_workbook_gives_all_its_entries():
    content = case("wide.xlsx")
    assert (len(content.passages), content.problem) == (5000, "")


def test_a_date_merged_over_several_entries_is_that_of_each(read):
    rows = [["Date", "Time", "Text"], [date(2026, 7, 5), time(0, 30), "a"], [None, time(9), "b"]]
    content = read(workbook({"Log": rows}, merged=["A2:A3"]), name="a.xlsx")
    assert (times(content), content.problem) == ([AT, "2026-07-05 09:00"], "")


def test_the_keys_of_a_group_stay_with_its_entries(read):
    document = [{"system": "Cooling", "entries": [{"date": AT, "text": "arc"}]}]
    assert read(json.dumps(document), name="a.json").passages[0].text == "arc\nsystem: Cooling"


def test_a_json_file_is_never_read_as_csv(read):
    with pytest.raises(BadInputError, match="not valid JSON: line 1"):
        read("// Export|" + json.dumps([{"date": AT, "text": "a"}]), name="a.json")


def test_an_index_of_an_earlier_release_reads_its_files_again(monkeypatch):
    library = library_services().library

    def is_old():
        with library.collections[Collection.LOGBOOK].opened() as edition:
            return is_outdated(edition)

    with monkeypatch.context() as earlier:
        earlier.setattr(sources, "READERS_MARK", "")
        library.index(Collection.LOGBOOK, [CASES / "logbooks/utc.csv"])
    assert is_old()
    reread_outdated_logbook(library, IndexObserver())
    assert not is_old()
    assert library.refresh(Collection.LOGBOOK) == 0
