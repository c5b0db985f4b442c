"""The on-call list names the right person, or says that it cannot."""

from datetime import date, datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.tables import CASES, console_zone, workbook
from unicos_assistant.services.messages.on_call import who_to_call

NIGHT = "2026-12-30 03:45"
"""A Wednesday in ISO week 53."""
NOON = "2026-12-30 12:00"


@pytest.fixture(autouse=True, scope="module")
def _at_cern():
    with console_zone("Europe/Zurich"):
        yield


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    path = tmp_path_factory.mktemp("roster") / "list.csv"

    def ask(table, at=NIGHT, request="", order=None):
        path.write_bytes(table if isinstance(table, bytes) else table.replace("|", "\n").encode())
        return who_to_call(path, order, [], request, datetime.fromisoformat(at).astimezone())

    return ask


def case(name):
    return (CASES / "on-call" / name).read_bytes()


@pytest.mark.parametrize(
    ("name", "whom"),
    [
        ("start-date.csv", "Team C: 333."),
        ("fr.csv", "Team C: 333."),
        ("date.csv", "Team C: 333."),
        ("night.csv", "Team A: 111."),
    ],
)
def test_dates_choose_the_row(ask, name, whom):
    found = ask(case(name))
    assert (found.whom, len(found.contacts), found.notes) == (whom, 1, ())


def test_a_blank_subsystem_continues_the_one_above_and_the_card_says_so(ask):
    found = ask(case("merged.csv"), request="gas is down")
    assert [each.name for each in found.contacts] == ["Team E", "Leader"]
    assert found.notes == (
        'list.csv, row 5: the blank cell under "subsystem" was read as "Gas", from the row above.',
    )


def test_hours_of_the_twelve_hour_clock_are_not_guessed(ask):
    found = ask(case("8-5.csv"))
    assert found.whom == "Night: 222 or Day team: 111; the on-call list does not settle which."
    assert 'row 2: the hours "8-5" are ambiguous' in found.notes[0]


@pytest.mark.parametrize(
    "headings",
    [
        "From,To",
        "Valid from,Valid until",
        "start_date,end_date",
        "StartDate,EndDate",
        "Begins,Ends",
        "Du,Au",
        "Début,Fin",
        "First day,Last day",
        "Date début,Date fin",
        "On call from,On call until",
        "From date,To date",
        "À partir du,Jusqu'au",
        "Start (dd/mm/yyyy),End (dd/mm/yyyy)",
        "Début d'astreinte,Fin d'astreinte",
        "Date from,Date to",
    ],
)
def test_every_usual_heading_of_a_period_is_read(ask, headings):
    found = ask(
        f"name,phone,{headings}|Wrong,1,21/12/2026,27/12/2026|Right,2,28/12/2026,03/01/2027"
    )
    assert (found.whom, found.notes) == ("Right: 2.", ())


@pytest.mark.parametrize(
    ("table", "at"),
    [
        ("Week,name,phone|52,Wrong,1|53,Right,2|1,Later,3", NIGHT),
        ("Semaine;Nom;Tél.|S52;Wrong;1|S53;Right;2", "2027-01-02 10:00"),
        ("week,name,phone|2025-W10,Wrong,1|2026-W10,Right,2", "2026-03-04 10:00"),
        ("year,week,name,phone|2025,10,Wrong,1|2026,9-11,Right,2", "2026-03-04 10:00"),
        ("Week,name,phone|2026-12-21,Wrong,1|2026-12-28,Right,2", NIGHT),
        ("Week ending,name,phone|2026-12-27,Wrong,1|2027-01-03,Right,2", NIGHT),
        (
            "Week,From,To,name,phone|52,2026-12-22,2026-12-28,Right,2|53,2026-12-29,2027-01-04,Wrong,1",
            "2026-12-28 10:00",
        ),
        (
            "Période;Nom;Téléphone|du 21/12/2026 au 27/12/2026;Wrong;1|28/12/2026 - 03/01/2027;Right;2",
            NIGHT,
        ),
        ("Jour;Nom;Portable|mar. 29 déc. 2026;Wrong;1|mer. 30 déc. 2026;Right;2", NIGHT),
        ("from,name,phone|2026-12-21,Wrong,1|2026-12-28,Right,2|2027-01-04,Later,3", NIGHT),
        ("until,name,phone|2027-01-10,Later,3|2026-12-27,Wrong,1|2027-01-03,Right,2", NIGHT),
        ("date,name,phone|2026-12-29 08:00,Right,2|2026-12-30 08:00,Wrong,1", NIGHT),
        (
            "date,hours,name,phone|2026-12-30,22:00-06:00,Wrong,1|2026-12-29,22:00-06:00,Right,2",
            NIGHT,
        ),
        (
            "date,start,end,name,phone|2026-12-30,22:00,06:00,Wrong,1|2026-12-29,22:00,06:00,Right,2",
            NIGHT,
        ),
        (
            "name,phone,from,until|Wrong,1,2026-12-30 08:00,2027-01-06 08:00|Right,2,2026-12-23 08:00,2026-12-30 08:00",
            NIGHT,
        ),
        (
            "name,phone,start date,start time,end date,end time|Wrong,1,2026-12-23,08:00,2026-12-30,08:00|Right,2,2026-12-30,08:00,2027-01-06,08:00",
            NOON,
        ),
        ("name,phone,hours (UTC)|Wrong,1,03:00-11:00|Right,2,19:00-03:00", NIGHT),
        ("All times UTC|name,phone,hours|Wrong,1,03:00-11:00|Right,2,19:00-03:00", NIGHT),
        ("name,phone,hours|Wrong,1,8am-5pm|Right,2,5 PM to 8 AM", NIGHT),
        ("name,phone,hours|Wrong,1,9-5pm|Right,2,de 17h à 9h", NIGHT),
        ("name,phone,hours|Wrong,1,08:00-12:00 13:00-17:00|Right,2,24/7", NOON),
        ("name,phone,shift|Wrong,1,Day (0600-2200)|Right,2,Night (2200-0600)", NIGHT),
        ("name,phone,days|Wrong,1,Weekends|Right,2,du lundi au vendredi", NIGHT),
        ("name,phone,days|Wrong,1,Tue-Thu-Sat|Right,2,Monday and Wednesday", NIGHT),
        ("name,phone,Mon,Tue,Wed,Thu|Wrong,1,x,x,,x|Right,2,,-,X,", NIGHT),
        ("name,phone,Mardi,Mercredi|Wrong,1,,22h-6h|Right,2,22h-6h,", NIGHT),
        ("name,phone,2026-12-29,2026-12-30|Wrong,1,x,|Right,2,,x", NIGHT),
        ("name,phone,W52,W53|Wrong,1,x,|Right,2,,x", NIGHT),
        (
            "name,phone,Effective,Expires|Wrong,1,2026-12-14,2026-12-20|Right,2,2026-12-28,2027-01-03",
            NIGHT,
        ),
        (
            "Name,Phone,Period,|,,From,To|Wrong,1,2026-12-14,2026-12-20|Right,2,2026-12-28,2027-01-03",
            NIGHT,
        ),
        (
            "name,phone,from,until,hours|Wrong,1,2026-12-30 00:00,2027-01-05 23:59,22-06|Right,2,2026-12-23 00:00,2026-12-29 23:59,22-06",
            NIGHT,
        ),
        (
            "name,phone,from,until|Wrong,1,2026-12-23 00:00,2026-12-30 00:00|Right,2,2026-12-30 00:00,2027-01-06 00:00",
            NIGHT,
        ),
        (
            "name,phone,from,until|Right,2,2026-12-29,2026-12-31|Replaced,1,2026-12-01,2027-01-31",
            NIGHT,
        ),
        ("name,phone,days|Right,2,Mon|idem,idem,Wed", NIGHT),
        ("name,phone,active|Wrong,1,no|Right,2,yes", NIGHT),
        ("name,phone,role|Wrong,1,Backup|Right,2,Primary", NIGHT),
        ("name,phone,e-mail|# Wrong,1,a@example.org|Right,2,b@example.org", NIGHT),
        ("name,phone,days|Wrong,1,Mon||days,phone,name|Wed,2,Right", NIGHT),
        ("name,phone,days|Right,2,Mon|Wrong,1,Tue|Right,,Wed", NIGHT),
    ],
)
def test_a_list_as_sites_keep_it_names_the_right_person(ask, table, at):
    found = ask(table, at)
    assert (found.whom, found.is_settled, found.notes) == ("Right: 2.", True, ())


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("name,phone,Group|A,1,red|B,2,blue", 'the column "Group" is not understood'),
        ("name,phone,Month|A,1,November|B,2,December", 'A has "November" under "Month"'),
        ("name,phone,Notes|A,1,away until Friday|B,2,", "away until Friday"),
        ("name,phone,,days|A,1,2026-11-01,|B,2,,", "C (no heading)"),
        ("name,phone,Shift|A,1,Morning|B,2,Night", "Morning: write hours as"),
        ("name,phone,hours|A,1,10-6|B,2,2-10", "are ambiguous"),
        ("name,phone,days|A,1,March|B,2,Wed", "March: write days as"),
        ("name,phone,from,until|A,1,21/12,27/12|B,2,28/12,03/01", "21/12 is not a date"),
        ("name,phone,date|A,1,01/02/2027|B,2,02/02/2027", "set knowledge.date_order"),
        (
            "name,phone,from,until|A,1,2026-12-23,2026-12-30|B,2,2026-12-30,2027-01-06",
            "time of the handover",
        ),
        ("name,phone,from,until|A,1,2026-12-28,2026-01-03", "ends before it starts"),
        ("name,phone,from,until|A,1,2026-01-01,|B,2,2026-06-01,", "no last day"),
        ("name,phone,from|A,1,2026-01-05|B,2,2026-01-12", "may have run out"),
        ("On-call 2020|week,name,phone|53,A,1", "the year of its week"),
        ("week,name,phone|53,A,1|1,B,2|53,C,3", "the year of its week"),
        ("name,phone,hours (CST)|A,1,00:00-08:00", "time zone CST"),
        ("name,phone,Tue,Wed|A,1,,M|B,2,N,", 'under "Wed", M'),
        ("subsystem,name,phone|Cooling,A,1|,B,2", 'blank cell under "subsystem"'),
        (
            "days,hours,name,phone|Mon,08-20,A,1|,20-08,B,2|Tue,08-20,C,3|,20-08,D,4",
            'blank cell under "days"',
        ),
        ("name,phone|November|A,1|December|B,2", 'under the line "November"'),
        (
            "name,phone,from,to,start time,end time|A,1,2026-12-28,2026-12-31,08:00,17:00",
            "may hold for each day",
        ),
        ("subsystem,name,phone|Cooling,A,1|Gas,B,2", "names nobody for this"),
        (
            "name,phone,from,until|A,1,2026-12-01,2027-01-31|B,2,2026-12-29,2026-12-31",
            "periods overlap",
        ),
        ("date,day,name,phone|2026-12-30,Thu,A,1", "2026-12-30 is not a Thu"),
        ("name,phone,notes|A,1,do not call|B,2,", "do not call"),
        ("subsystem,Mon,Tue,Wed|Gas,A 1,B 2,C 3", "no heading row with name and phone"),
    ],
)
def test_what_the_list_leaves_open_is_said_and_nobody_is_named_as_certain(ask, table, words):
    found = ask(table)
    assert not found.is_settled
    assert "does not settle" in found.whom or "could not be read" in found.whom
    assert words in " ".join(found.notes)


def test_an_unknown_column_is_said_even_if_the_dates_leave_one_person(ask):
    found = ask("date,name,phone,Grade|2026-12-29,A,1,junior|2026-12-30,B,2,senior")
    assert found.whom == "B: 2."
    assert found.notes == (
        'list.csv: the column "Grade" is not understood, and may limit who is on duty.',
        'B has "senior" under "Grade".',
    )


def test_the_number_of_a_backup_is_not_given_as_that_of_the_first_person(ask):
    found = ask("Primary,Phone,Mobile,Backup,Phone|A,1,11,B,2")
    assert found.whom == "A: 1 / 11."
    assert found.notes == ('A has "B" under "Backup".', 'A has "2" under "Phone".')


def test_a_title_that_names_a_period_is_said_if_the_rows_have_no_dates(ask):
    assert "Valid until 2026-06-30" in ask("Valid until 2026-06-30|name,phone|A,1").notes[0]


@pytest.mark.parametrize("subsystem", ["Cooling / Gas", "Gas and cooling", "Gas system"])
def test_a_subsystem_is_found_among_others_in_its_cell(ask, subsystem):
    assert ask(f"subsystem,name,phone|{subsystem},A,1|*,B,2", request="gas is down").whom == "A: 1."


def test_dates_merged_over_several_subsystems_reach_each_of_their_rows(ask):
    table = "date,subsystem,name,phone|2026-12-29,Cooling,A,1|,Gas,B,2|2026-12-30,Cooling,C,3|,Gas,D,4|,*,Leader,9"
    assert ask(table, request="gas").whom == "D: 4."
    assert ask(table, "2027-02-01 10:00", "gas").whom == "Leader: 9."


def test_a_row_that_is_not_used_is_named(ask):
    found = ask('subsystem,name,phone|Gas, PLC_*,A,1|Water,"B,2|Power,,3|*,Leader,9')
    assert found.whom == "Leader: 9."
    assert found.notes == (
        "list.csv: line 3: a quote is opened and not closed.",
        "list.csv, row 2: it has more cells than there are headings, so the row was not used.",
        "list.csv, row 4: it needs a name and a phone number, so the row was not used.",
    )


def test_a_workbook_is_read_as_it_looks(ask):
    rows = [
        ["On-call list"],
        ["System", "Name", "Phone", "Period", None, "Start", "End"],
        [None, None, None, "From", "To"],
        ["Gas", "Old", 1, date(2026, 12, 21), date(2026, 12, 27), time(22), time(6)],
        [None, "Left", 2, date(2026, 12, 28), date(2027, 1, 3), time(22), time(6)],
        [None, "Right", 227671234, date(2026, 12, 28), date(2027, 1, 3), time(22), time(6)],
    ]
    content = workbook(
        {"List": rows, "Draft": [["Name", "Phone"], ["Hidden", 4]]},
        merged=["A1:G1", "A2:A3", "B2:B3", "C2:C3", "D2:E2", "F2:F3", "G2:G3", "A4:A6"],
        struck=["B5"],
        formats={"C6": "000 000 00 00"},
        hidden=["Draft"],
    )
    found = ask(content, request="gas")
    assert (found.whom, len(found.contacts)) == ("Right: 0227671234.", 1)
    assert found.notes == (
        "list.csv: sheet Draft is hidden, and was not read.",
        "list.csv, sheet List, row 5: part of it is struck out, so the row was not used.",
    )


def test_a_cell_merged_across_weekdays_covers_each(ask):
    rows = [
        ["Name", "Phone", "Mon", "Tue", "Wed", "Thu"],
        ["Wrong", 1, None, None, None, "x"],
        ["Right", 2, "x"],
    ]
    assert ask(workbook({"List": rows}, merged=["C3:E3"])).whom == "Right: 2."


def test_the_name_of_a_sheet_is_its_subsystem_or_a_doubt(ask):
    def sheets(first, second):
        return workbook(
            {first: [["Name", "Phone"], ["A", 1]], second: [["Name", "Phone"], ["B", 2]]}
        )

    assert ask(sheets("Cooling", "Gas"), request="gas is down").whom == "B: 2."
    assert not ask(sheets("November", "December")).is_settled


@given(
    length=st.integers(1, 9),
    hour=st.integers(0, 23),
    minutes=st.integers(0, 4 * 24 * 60 - 1),
    spelling=st.sampled_from(
        ["%Y-%m-%d", "%d.%m.%Y", "%d %b %Y", "%A %d %B %Y", "%Y/%m/%d", "%d-%b-%y"]
    ),
    separator=st.sampled_from(",;\t"),
    columns=st.permutations(range(5)),
    teams=st.permutations(range(4)),
)
def test_in_any_rota_the_turn_belongs_to_the_day_on_which_it_began(
    ask, length, hour, minutes, spelling, separator, columns, teams
):
    first = date(2026, 12, 20)
    rows = [["Name", "Phone", "Start date", "End date", "Hours"]]
    for team in teams:
        days = (first + timedelta(team * length + extra) for extra in (0, length - 1))
        rows.append(
            [
                f"T{team}",
                str(team),
                *(f"{day:{spelling}}" for day in days),
                f"{hour:02}:00-{hour:02}:00",
            ]
        )
    table = "|".join(separator.join(row[each] for each in columns) for row in rows)
    now = datetime.combine(first, time(hour)) + timedelta(minutes=minutes * length)
    expected = minutes // (24 * 60)
    assert ask(table, now.isoformat()).whom == f"T{expected}: {expected}."


@given(
    st.lists(
        st.lists(
            st.sampled_from(
                [
                    "",
                    "*",
                    "x",
                    "A",
                    '"',
                    "8-5",
                    "25:99",
                    "22-06",
                    "53",
                    "Mon",
                    "2026-12-30",
                    "9999-12-31",
                    "31/02/26",
                    "08:00",
                    "UTC",
                    "#",
                ]
            ),
            max_size=7,
        ),
        max_size=5,
    ),
    st.lists(
        st.sampled_from(
            [
                "from",
                "until",
                "date",
                "week",
                "week ending",
                "year",
                "days",
                "hours",
                "start",
                "end",
                "Mon",
                "tz",
                "active",
                "subsystem",
                "other",
            ]
        ),
        max_size=5,
    ),
)
def test_no_table_raises(ask, rows, headings):
    found = ask(
        "|".join(
            [",".join(["name", "phone", *headings]), *(",".join(["N", "1", *row]) for row in rows)]
        )
    )
    assert found.whom.endswith(".")
    assert bool(found.contacts) != found.whom.startswith("the expert")
