"""A broken file fails only the answers that need it, and never hides the emergency number."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.cards import wait_for_text
from tests.support.library import written
from unicos_assistant import api
from unicos_assistant.adapters.config.salvage import salvage_escalation
from unicos_assistant.desktop.application import open_panel
from unicos_assistant.desktop.platform.instance import Instance
from unicos_assistant.services.assembly import fallback_services

COMMON = """escalation.emergency = "000 999"
knowledge.embedders = []
plant.sources = "http://127.0.0.1:1"
"""


@pytest.mark.parametrize(
    ("setting", "culprit"),
    [
        ('plant.links = "gone.csv"', "gone.csv"),
        ('plant.token_file = "gone.token"', "gone.token"),
        ('profile = "bad.toml"', "bad.toml"),
    ],
)
def test_only_the_plant_fails(home, tmp_path, setting, culprit):
    written(home, {"settings.toml": COMMON + setting, "bad.toml": "[["})
    services = api.build_services()
    assert "000 999" in services.drafter.call("man down", is_emergency=True).conclusion
    manuals = written(tmp_path / "manuals", {"pump.md": "Prime the pump."})
    services.library.index(api.Collection.DOCS, [manuals])
    assert services.searcher.search("prime").hits[0].passage.text == "Prime the pump."
    with pytest.raises(api.BadInputError, match=culprit):
        services.diagnoser.why("P_1")


def test_a_records_folder_that_cannot_be_made_is_only_a_warning(home):
    written(home, {"settings.toml": COMMON + 'records = "file/records"', "file": ""})
    with api.Assistant(api.build_services()) as assistant:
        reply = assistant.ask("a colleague is unconscious")
    assert "000 999" in reply.conclusion
    assert "audit log could not be written" in reply.warning


@pytest.mark.parametrize(
    "text",
    [
        'escalation.emergency = "022 767 4444"\npanel.them = "dark"',
        '[panel\ntheme = \n[escalation]\nemergency = "022 767 4444"  # the fire brigade',
        "[escalation]\nemergency = 022 767 4444",
        "[escalation]\nemergency = 022 767 4444".encode("utf-16"),
        b'escalation.emergency = "022 767 4444"\n' + bytes(4096),
        'format = 9\nescalation = { emergency = "022 767 4444" }',
        '\ufeff[escalation]\r\nemergency = "022 767 4444\r\n',
    ],
)
def test_the_number_is_found_in_settings_that_cannot_be_loaded(home, text):
    written(home, {"settings.toml": text})
    with pytest.raises(api.BadInputError):
        api.load_settings()
    call = fallback_services().drafter.call("man down", is_emergency=True)
    assert "022 767 4444" in call.conclusion


def test_the_salvaged_number_obeys_the_layers_and_the_locks(home):
    site = home.with_name("site")
    written(site, {"settings.toml": '[escalation]\nemergency = "111"\non_call = "list.csv"'})
    written(home, {"settings.toml": 'escalation.emergency = "222"\n[['})
    found = salvage_escalation()
    assert (found.emergency, found.on_call) == ("222", site / "list.csv")
    written(site, {"settings.toml": 'locked = ["escalation"]\nescalation.emergency = "111"\n[['})
    assert salvage_escalation().emergency == "111"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.sampled_from("[]{}=.\"'#\\ \n\0aé1"), max_size=40))
def test_no_text_after_the_number_hides_it(home, rubbish):
    written(home, {"settings.toml": f'[escalation]\nemergency = "112"\n{rubbish}'})
    assert salvage_escalation().emergency == "112"


def test_an_incident_says_that_the_plant_could_not_be_read(home):
    written(home, {"settings.toml": COMMON})
    services = api.build_services()
    services.incidents.save(home / "wrong.json", services.status.of("P_1"))
    replayed = services.incidents.open(home / "wrong.json").diagnoser.why_all()
    assert replayed.verdict is api.Verdict.UNKNOWN
    assert "could not be read" in api.as_text(replayed)


def test_the_panel_opens_and_names_the_broken_file(home, qtbot):
    written(home, {"settings.toml": COMMON + 'profile = "bad.toml"', "bad.toml": "[["})
    with open_panel(api.build_services(), Instance()) as panel:
        qtbot.addWidget(panel)
        wait_for_text(qtbot, panel, "bad.toml: not valid TOML")
