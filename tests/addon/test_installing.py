"""The component's installer scripts, run by a stand-in for the installation tool."""

import pytest

from tests.support.installer import BEGIN, CONFIG, END, Installer
from tests.support.wincc import Project, read_setting

MANAGER = ("WCCOActrl", "-num 71 unicosAssistant/server.ctl")
OTHER_COMPONENT = """\
[ui]
#--------- begin unicosAssistantExtra - Do not edit it manually
LoadCtrlLibs = "extra.ctl"
#----------- end unicosAssistantExtra -------------------------
"""
FIRST_RELEASE = f"""\
[general]
langs = "fr_FR.utf8"  # réglé à la main

{OTHER_COMPONENT}[ctrl_71]
{BEGIN}
ip_allow = "127.0.0.1"
ip_allow = "::1"
ip_deny = "*"
{END}
[unicosAssistant]
{BEGIN}
# A port of 0 is off.
port = 8471
securePort = 0
tokenFile = "unicosAssistant.token"
program = "unicos-assistant"
hideOthers = 0
{END}
"""
EDITED = (
    FIRST_RELEASE.replace('ip_deny = "*"', 'ip_allow = "192.0.2.7"  # console 1\nip_deny = "*"')
    .replace("port = 8471\nsecurePort = 0", "port=0\n\tsecurePort = 9443")
    .replace('"unicos-assistant"', '"/opt/UNICOS Assistant/bin/unicos-assistant"')
)


def started(library, plant, installer):
    project = Project(library, plant)
    project.files[CONFIG] = installer.files[CONFIG]
    return project.start()


def test_a_first_install_adds_the_manager_and_serves_https_only(library, plant):
    installer = Installer(library)
    assert installer.install()
    assert installer.managers == {MANAGER: True}
    assert list(installer.files) == [CONFIG]
    assert started(library, plant, installer).ports == {"http": 0, "https": 8472}


@pytest.mark.parametrize("fault", ["is_adding_disabled", "is_monitor_down"])
def test_a_manager_that_was_not_added_fails_the_install(library, fault):
    installer = Installer(library)
    setattr(installer, fault, True)
    assert not installer.install()
    assert "Add it in the console: WCCOActrl -num 71" in installer.log[-1][1]


@pytest.mark.parametrize("is_adding_disabled", [False, True])
@pytest.mark.parametrize("is_running", [False, True])
def test_an_upgrade_restarts_only_a_running_manager(library, is_running, is_adding_disabled):
    installer = Installer(library, FIRST_RELEASE)
    installer.managers[MANAGER], installer.is_adding_disabled = is_running, is_adding_disabled
    assert installer.install()
    assert installer.restarts == int(is_running)


def test_an_unedited_first_release_moves_to_https(library, plant):
    installer = Installer(library, FIRST_RELEASE)
    assert installer.install()
    assert started(library, plant, installer).ports == {"http": 0, "https": 8472}


@pytest.mark.parametrize(
    "config",
    [
        EDITED,
        EDITED.replace("\n", "\r\n"),
        EDITED.replace(BEGIN, "#begin unicosAssistant").replace(END, "#end unicosAssistant"),
    ],
    ids=["plain", "CRLF", "older marks"],
)
def test_lines_edited_inside_the_block_survive_upgrades_and_deletion(library, plant, config):
    installer = Installer(library, config)
    assert installer.install()
    assert installer.files[CONFIG + ".before-unicosAssistant"] == config
    once = installer.files[CONFIG]
    assert installer.install()
    assert installer.files[CONFIG] == once
    assert started(library, plant, installer).ports == {"http": 0, "https": 9443}
    assert installer.delete()
    left = installer.files[CONFIG]
    assert read_setting(left, "ctrl_71", "ip_allow", "") == "192.0.2.7"
    assert read_setting(left, "unicosAssistant", "program", "").startswith("/opt/UNICOS Assistant")
    assert left.startswith(FIRST_RELEASE[: FIRST_RELEASE.index("[ctrl_71]")])


def test_lines_outside_the_block_are_not_touched(library, plant):
    installer = Installer(library, "[unicosAssistant]\nsecurePort = 9443\n")
    assert installer.install()
    assert installer.install()
    assert list(installer.files) == [CONFIG]
    assert started(library, plant, installer).ports["https"] == 9443


@pytest.mark.parametrize(
    ("fault", "path"),
    [
        ("read_only", CONFIG),
        ("read_only", CONFIG + ".before-unicosAssistant"),
        ("writes_lost", CONFIG),
    ],
)
def test_an_upgrade_that_cannot_keep_the_settings_stops_and_changes_nothing(library, fault, path):
    installer = Installer(library, EDITED)
    getattr(installer, fault).add(path)
    assert not installer.install()
    assert installer.files[CONFIG] == EDITED
    assert installer.log[-1][0] == "ERROR"


def test_deleting_removes_the_manager_or_says_that_it_could_not(library):
    installer = Installer(library)
    assert installer.delete()
    installer.install()
    installer.does_a_later_manager_run = True
    assert not installer.delete()
    assert installer.managers == {MANAGER: False}
    assert "remove it in the console" in installer.log[-1][1]
    installer.does_a_later_manager_run = False
    assert installer.delete()
    assert not installer.managers
