import json

import pytest

from tests.support.outside import run
from tests.support.plants import device, document, saved, steady
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.evaluation.suites import built_in_folders, load_suite

# The last three are labelled wrongly, to give one miss or odd outcome of each kind.
QUESTIONS = [
    {"question": "what does TT_1 read", "outcome": "answered", "result": {"value": 21.5}},
    {
        "before": ["what does TT_1 read"],
        "question": "and TT_2?",
        "outcome": "answered",
        "result": {"value": 64},
    },
    {"question": "what does TT_2 read", "outcome": "answered", "result": {"value": 1}},
    {"question": "who won the match <last night>", "outcome": "answered"},
    {"question": "who won the match last night", "outcome": "unknown"},
]


@pytest.fixture
def suite(tmp_path):
    folder = tmp_path / "oven"
    folder.mkdir()
    sensors = [
        device(alias, "AnalogInput", PosSt=steady(value))
        for alias, value in (("TT_1", 21.5), ("TT_2", 64.0))
    ]
    saved(folder / "plant.json", document(*sensors))
    (folder / "questions.jsonl").write_text("\r\n\r\n".join(map(json.dumps, QUESTIONS)))
    return folder


def test_a_suite_is_graded_and_its_misses_are_listed(suite, tmp_path, home):
    reports = ["--report", tmp_path / "r.html", "--report", tmp_path / "r.json"]
    done = run("evaluate", "--suite", suite, "--json", "--misses", *reports)
    assert (done.returncode, done.stderr) == (1, "exact: right_rate is 0.6, below 0.95\n")
    figures = json.loads(done.stdout)["exact"]
    names = ("questions", "right", "right_other_outcome", "declined", "confidently_wrong")
    assert [figures[each] for each in names] == [5, 3, 1, 1, 1]
    assert [figures["suites"]["oven"][each] for each in names] == [5, 3, 1, 1, 1]
    wrong, declined = figures["misses"]
    assert (wrong["grade"], declined["grade"]) == ("confidently_wrong", "declined")
    assert (wrong["expected"]["value"], wrong["given"]["value"]) == (1, 64)
    assert "TT_2" in wrong["understood"]
    assert "64" in wrong["conclusion"]
    assert "&lt;last night&gt;" in (tmp_path / "r.html").read_text()
    saved_suite = json.loads((tmp_path / "r.json").read_text())["exact"]["suites"]["oven"]
    assert len(saved_suite["results"]) == 5
    assert not list(home.iterdir())


def test_wrong_answers_can_fail_a_run_by_themselves(suite):
    done = run("evaluate", "--suite", suite, "--threshold", 0, "--max-wrong", 0.1, "--misses")
    assert (done.returncode, "confidently_wrong_rate is 0.2" in done.stderr) == (1, True)
    assert "declined (exact, oven): who won the match" in done.stdout


def test_a_damaged_plant_is_refused_rather_than_scored(suite):
    (suite / "plant.json").write_text("{")
    done = run("evaluate", "--suite", suite)
    assert (done.returncode, done.stdout, "plant.json" in done.stderr) == (2, "", True)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("{", "line 2: Invalid JSON"),
        ('{"question": "q", "outcome": "maybe"}', "line 2: outcome"),
        ('{"question": " ", "outcome": "unclear"}', "line 2: question"),
        ('{"question": "q", "outcome": "answered", "result": {"yse": true}}', "result.yse"),
        ('{"question": "q", "outcome": "unknown", "result": {"yes": true}}', "has no result"),
    ],
)
def test_a_mistake_is_named_with_its_line(suite, line, reason):
    (suite / "questions.jsonl").write_text(f"{json.dumps(QUESTIONS[0])}\n{line}\n")
    with pytest.raises(BadInputError, match=reason):
        load_suite(suite)


def test_a_folder_that_is_no_suite_is_refused(tmp_path):
    with pytest.raises(BadInputError, match=r"has no plant\.json"):
        load_suite(tmp_path)


def test_the_built_in_suites_can_be_read():
    assert all(load_suite(each).questions for each in built_in_folders())
