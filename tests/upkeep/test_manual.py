import re

from tests.support.library import library_services
from tests.support.outside import ROOT
from unicos_assistant import api
from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.cli.main import app

PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))
}


def test_every_link_leads_somewhere():
    for path, text in PAGES.items():
        for target, anchor in re.findall(r"\]\(([^):#]*)#?([^)]*)\)", text):
            page = (path.parent / target).resolve() if target else path
            assert page.exists(), (path.name, target)
            headings = re.findall(r"(?m)^#+ (.*)", PAGES.get(page, ""))
            assert not anchor or anchor in [
                re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
            ]


def test_every_command_and_table_of_settings_is_described():
    commands = [each.callback.__name__ for each in app.registered_commands] + [
        each.name for each in app.registered_groups
    ]
    assert [each for each in commands if f"`{each}" not in PAGES[ROOT / "docs/commands.md"]] == []
    assert [
        each for each in Settings.model_fields if f"`{each}" not in PAGES[ROOT / "docs/settings.md"]
    ] == []


def test_every_test_that_the_known_failures_name_exists():
    source = "".join(
        path.read_text(encoding="utf-8") for path in (ROOT / "tests").rglob("test_*.py")
    )
    named = re.findall(r"`(test_\w+)`", PAGES[ROOT / "docs/failures.md"])
    assert (len(named) > 30, [each for each in named if f"def {each}" not in source]) == (True, [])


def test_the_assistant_answers_about_itself_and_its_examples_stay_out_of_other_searches():
    services = library_services("english")
    assert (
        "--roll-back"
        in api.Assistant(services)
        .answer("how do I roll back an upgrade of the assistant")
        .conclusion
    )
    assert services.searcher.search("CV120").hits == ()
