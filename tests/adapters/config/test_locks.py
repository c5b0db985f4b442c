"""The site's locks bind options, programs and variables."""

import json

import pytest

from tests.support.library import written
from tests.support.outside import run
from tests.support.plants import device, document, saved, steady
from tests.support.servers import Stub
from unicos_assistant import api
from unicos_assistant.adapters.config import locations
from unicos_assistant.adapters.config.credentials import chat_webhook
from unicos_assistant.adapters.config.settings import MachineSettings, PlantSettings
from unicos_assistant.simulator.real_time_plant import RealTimePlant
from unicos_assistant.simulator.server import PlantServer

OWN, OTHER = "http://127.0.0.1:1", "http://127.0.0.1:2"


@pytest.fixture
def site(home):
    return home.with_name("site")


def configure(folder, text):
    return written(folder, {"settings.toml": text})


def test_the_command_line_cannot_change_a_locked_plant(site):
    written(site, {"token": "site-token"})
    with (
        PlantServer(RealTimePlant().snapshot, token="site-token") as own,
        Stub(lambda _: (404, {})) as other,
    ):
        configure(site, f'locked = ["plant"]\n[plant]\nsources = "{own.url}"\ntoken_file = "token"')
        refused = run("why", "P_201", "--plant", other.url)
        answered = run("why", "P_201", "--plant", f"{own.url}/", "--json")
    assert (refused.returncode, refused.stdout, other.requests) == (2, "", [])
    (line,) = refused.stderr.splitlines()
    assert line.startswith(f"--plant {other.url}: plant.sources is set by the site")
    assert json.loads(answered.stdout)["verdict"] == "fault"


@pytest.mark.parametrize(
    ("lock", "options"),
    [
        ("plant", {"plants": [OTHER]}),
        ("plant", {"plants": [OWN, OTHER]}),
        ("plant.sources", {"plants": ["incident.json"]}),
        ("plant", {"links": locations.RESOURCES / "mine.csv"}),
        ("plant.links", {"links": locations.RESOURCES / "mine.csv"}),
        ("code_index", {"code": [locations.DEMO_CODE]}),
        ("plant", {"settings": api.Settings(plant=PlantSettings(sources=(OTHER,)))}),
        ("machine", {"settings": api.Settings(machine=MachineSettings(allow_list="mine.toml"))}),
    ],
)
def test_a_program_cannot_change_what_is_locked(site, lock, options):
    configure(site, f'plant.sources = "{OWN}"')
    api.build_services(**options)
    configure(site, f'locked = ["{lock}"]\nplant.sources = "{OWN}"')
    with pytest.raises(api.BadInputError, match="is set by the site"):
        api.build_services(**options)


def test_what_a_program_leaves_out_takes_the_locked_value(site):
    configure(site, f'locked = ["plant", "threads"]\nthreads = 1\nplant.sources = "{OWN}"')
    for services in (api.build_services(api.Settings()), api.Services(api.Settings())):
        assert (services.settings.plant.sources, services.settings.threads) == ((OWN,), 1)


def test_a_refused_option_does_not_hide_the_emergency_number(site):
    configure(site, 'locked = ["plant"]\nescalation.emergency = "000 999"')
    assert "000 999" in run("escalate", "--emergency", "man down", "--plant", OTHER).stdout


def test_locked_links_apply_to_any_plant(site):
    configure(site, f'locked = ["plant.links"]\n[plant]\nsources = "{OWN}"\nlinks = "links.csv"')
    assert api.build_services(plants=[OTHER]).settings.plant.links == site / "links.csv"


def test_moving_the_site_folder_lifts_no_lock(site, tmp_path, monkeypatch):
    system = configure(tmp_path / "etc", f'locked = ["plant"]\nplant.sources = "{OWN}"')
    monkeypatch.setattr(locations, "SYSTEM", system)
    configure(site, f'locked = ["plant", "plant.sources"]\nplant.sources = "{OTHER}"')
    monkeypatch.setenv("UNICOS_ASSISTANT_PLANT__SOURCES", OTHER)
    assert api.build_services().settings.plant.sources == (OWN,)
    with pytest.raises(api.BadInputError, match="is set by the site"):
        api.build_services(plants=[OTHER])


@pytest.mark.parametrize("name", ["../../elsewhere", ".."])
def test_the_login_name_cannot_lead_out_of_the_records_folder(site, monkeypatch, name):
    configure(site, 'locked = ["records"]\nrecords = "records/{user}"')
    monkeypatch.setenv("LOGNAME", name)
    assert api.build_services().folder.resolve().parent == site / "records"


def test_no_variable_replaces_a_locked_webhook(site, monkeypatch):
    written(site, {"hook": f"{OWN}/hooks/site"})
    monkeypatch.setenv("UNICOS_ASSISTANT_MATTERMOST_WEBHOOK", f"{OTHER}/hooks/mine")
    configure(site, 'mattermost.webhook_file = "hook"')
    assert chat_webhook(api.load_settings().mattermost) == f"{OTHER}/hooks/mine"
    configure(site, 'locked = ["mattermost"]\nmattermost.webhook_file = "hook"')
    assert chat_webhook(api.load_settings().mattermost) == f"{OWN}/hooks/site"


@pytest.mark.parametrize(
    ("configured", "given", "keeps_links"),
    [
        ("https://ds.example", "HTTPS://DS.example:443/", True),
        ("https://ds.example", "https://ds.example/assistant/v1/", True),
        ("https://ds.example, https://gas.example", "https://gas.example", True),
        (OWN, "http://localhost:1", True),
        ("", OWN, True),
        (OWN, OTHER, False),
        ("https://ds.example/cooling", "https://ds.example/gas", False),
        (OWN, "incident.json", False),
    ],
)
def test_links_stay_with_the_plant_that_they_were_set_for(site, configured, given, keeps_links):
    configure(site, f'[plant]\nsources = "{configured}"\nlinks = "links.csv"')
    assert bool(api.build_services(plants=[given]).settings.plant.links) == keeps_links


def test_naming_the_sites_own_plant_gives_the_same_links(site, monkeypatch):
    devices = [device(name, "AnalogInput", PosSt=steady(1.0)) for name in ("PT1", "PT2")]
    saved(site / "plant.json", document(*devices))
    written(site, {"links.csv": "alias,inputs\nPT1,PT2\n"})
    configure(site, '[plant]\nsources = "plant.json"\nlinks = "links.csv"')
    monkeypatch.chdir(site)
    answer = api.build_services(plants=["plant.json"]).diagnoser.why("PT1")
    assert tuple(answer.snapshot.devices["PT1"].inputs) == ("PT2",)
