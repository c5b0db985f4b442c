"""What the add-on's server gives to a client, over which protocol, and when it refuses to run."""

import pytest

from tests.support.wincc import TOKEN, Project, certificate_for
from unicos_assistant.adapters.plant.plant_format import PREFIX

HEALTH = PREFIX + "health"


def test_the_plain_port_stays_closed_while_https_is_on(library, plant):
    project = Project(library, plant)
    project.settings["port"] = 9000
    assert project.start().ports == {"http": 0, "https": 8472}
    assert project.request(HEALTH)[0] == 200


def test_with_https_turned_off_only_this_machine_is_answered(library, plant):
    project = Project(library, plant)
    project.settings["securePort"] = 0
    del project.files["config/privkey.pem"]
    assert project.start().ports == {"http": 8471, "https": 0}
    assert project.request(HEALTH, ip="192.0.2.127")[0] == 426
    assert project.request(PREFIX + "scan", body=b'{"tests": []}')[0] == 426
    for ip in ("127.0.0.1", "::1", "::ffff:127.0.0.1"):
        assert project.request(HEALTH, ip=ip)[0] == 200


@pytest.mark.parametrize("name", ["certificate.pem", "privkey.pem"])
def test_without_a_certificate_it_does_not_fall_back_to_http(library, plant, name):
    project = Project(library, plant)
    del project.files[f"config/{name}"]
    assert (project.start().ports, project.exit_code) == (None, 1)
    assert name in project.log[-1]


@pytest.mark.parametrize("offset", range(6))
def test_the_vendors_sample_certificate_is_refused(library, plant, offset):
    project = Project(library, plant)
    project.files["config/certificate.pem"] = certificate_for("www.etm.at", offset)
    assert project.start().ports is None
    assert "vendor's sample" in project.log[-1]


def test_a_token_saved_by_a_windows_editor_is_read(library, plant):
    assert Project(library, plant, token=f"\ufeff{TOKEN}\t").start().request(HEALTH)[0] == 200


@pytest.mark.parametrize(("routes", "permissions"), [(True, False), (False, True), (True, True)])
def test_the_built_in_folders_are_not_served(library, plant, routes, permissions):
    project = Project(library, plant)
    project.do_routes_hide_files, project.do_permissions_hold = routes, permissions
    project.start()
    for path in ("/log/PVSS_II.log", "/data/recipes.txt", "/"):
        assert project.request(path, token="")[0] in (403, 404)
    assert project.request(HEALTH)[0] == 200


def test_a_server_that_gives_its_folders_away_is_stopped(library, plant):
    project = Project(library, plant)
    project.do_routes_hide_files = False
    assert (project.start().ports, project.exit_code) == (None, 1)
    assert "serves the project's folders" in project.log[-1]


def test_a_check_that_could_not_be_made_stops_it_too(library, plant):
    no_log, no_reply = Project(library, plant), Project(library, plant)
    del no_log.files["log/PVSS_II.log"]
    no_reply.builtins["netGet"] = lambda *_: -1
    for project in (no_log, no_reply):
        assert (project.start().ports, project.exit_code) == (None, 1)
        assert "checkFolders" in project.log[-1]


def test_a_site_that_guards_the_port_itself_can_turn_the_check_off(library, plant):
    project = Project(library, plant)
    project.do_routes_hide_files, project.settings["checkFolders"] = False, 0
    assert project.start().request(HEALTH)[0] == 200
