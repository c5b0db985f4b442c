"""The built-in profile, the site's and the user's are laid over each other."""

import shutil
from pathlib import Path

import pytest

from tests.support.library import written
from tests.support.outside import run
from unicos_assistant import api
from unicos_assistant.adapters.config.locations import DEMO_CODE

SITES = Path(__file__).with_name("registers-profile.toml").read_text()
USERS = 'bodies.yellow.meaning = "Forced by hand"\n'


@pytest.fixture
def site(home):
    return written(home.with_name("site"), {"profile.toml": SITES})


def full_stop_bit():
    profile = api.build_services().profile
    return profile.layouts["on_off"].registers["StsReg02"]["FuStopISt"].bit


@pytest.mark.parametrize("named_by", ["its name", "settings", "variable"])
def test_a_users_profile_keeps_the_sites_corrections(site, home, monkeypatch, named_by):
    written(home, {"profile.toml" if named_by == "its name" else "mine.toml": USERS})
    if named_by == "settings":
        written(home, {"settings.toml": 'profile = "mine.toml"'})
    elif named_by == "variable":
        monkeypatch.setenv("UNICOS_ASSISTANT_PROFILE", str(home / "mine.toml"))
    profile = api.build_services().profile
    assert (full_stop_bit(), profile.bodies["yellow"].meaning) == (15, "Forced by hand")
    assert profile.front_end_codes[20].meaning == "Driver stopped"


def test_the_user_wins_unless_the_profile_is_locked(site, home):
    written(home, {"profile.toml": 'front_end_codes.20.meaning = "Mine"'})
    assert api.build_services().profile.front_end_codes[20].meaning == "Mine"
    written(site, {"settings.toml": 'locked = ["profile"]'})
    assert api.build_services().profile.front_end_codes[20].meaning == "Driver stopped"


def test_both_layers_may_remove_the_same_entry(site, home):
    for folder in (site, home):
        written(folder, {"profile.toml": "letters.top_left.N = false"})
    assert "N" not in api.build_services().profile.letters["top_left"]


def test_a_mistake_names_the_layer_that_holds_it(site, home):
    written(site, {"profile.toml": "bodies.yellow.meening = 'x'"})
    written(home, {"profile.toml": USERS})
    with pytest.raises(api.BadInputError, match=f"^{site / 'profile.toml'}: "):
        _ = api.build_services().profile


def test_accepted_changes_go_to_the_layer_that_was_asked_for(site, home, tmp_path):
    code = shutil.copytree(DEMO_CODE, tmp_path / "code")
    learn = ("profile", "learn", "CPC_OnOff", "--code", code, "--accept")
    assert run(*learn).stderr == f"Written to {home / 'profile.toml'}\n"
    assert (site / "profile.toml").read_text() == SITES
    learnt = full_stop_bit()
    assert learnt != 15

    written(site, {"settings.toml": 'locked = ["profile"]'})
    refused = run(*learn)
    assert (refused.returncode, "--site" in refused.stderr, full_stop_bit()) == (2, True, 15)
    assert run(*learn, "--site").stderr == f"Written to {site / 'profile.toml'}\n"
    assert full_stop_bit() == learnt
