import json
import re
from xml.etree import ElementTree

import pytest

from tests.support.code import library_of
from tests.support.wincc import Project
from unicos_assistant.adapters.config.locations import CTRL_ADDON
from unicos_assistant.adapters.plant.plant_format import PREFIX
from unicos_assistant.engines.ctrl.values import CtrlError


def batch(project, *aliases):
    return project.request(
        PREFIX + "devices", body=json.dumps({"aliases": aliases, "history_of": aliases}).encode()
    )[1]


def test_the_component_lists_its_files_and_all_of_them_parse(library):
    listed = {
        each.text
        for each in ElementTree.parse(CTRL_ADDON / "unicosAssistant.xml").getroot()
        if (each.text or "").startswith("./")
    }
    assert listed == {
        f"./{path.relative_to(CTRL_ADDON).as_posix()}"
        for path in CTRL_ADDON.rglob("*")
        if path.is_file()
    } - {"./README.md", "./openapi.yaml"}
    assert not [file.problem for file in library.files.values() if file.problem]


def test_it_calls_nothing_that_writes_to_the_plant(library):
    called = {
        name
        for path in library.files
        for each in library.index.in_file(path)
        for name in each.mentions
    }
    assert {name for name in called if re.match("dp[A-Z]|alert", name)} == {
        "dpGet",
        "dpGetPeriod",
        "dpGetAllAliases",
        "dpNames",
        "dpExists",
        "dpElementType",
        "dpSubStr",
        "dpTypeName",
    }


def test_with_no_proper_token_it_does_not_start(library, plant):
    project = Project(library, plant, token="short").start()
    assert not project.routes
    assert "not started" in project.log[0]


def test_a_refused_read_is_an_error_for_that_device_alone(library, plant):
    project = Project(library, plant).start()
    project.unreadable = {"P_201", "PT_101_AL"}
    reply = batch(project, "P_101", "P_201")
    assert ([each["alias"] for each in reply["devices"]], list(reply["unread"])) == (
        ["P_101"],
        ["P_201"],
    )
    assert project.request(PREFIX + "device-status", {"alias": "P_201"})[0] == 502
    assert project.request(PREFIX + "active-alarms")[0] == 502


def test_a_lost_archive_is_said_and_the_present_value_kept(library, plant):
    project = Project(library, plant).start()
    project.is_archive_down = True
    reply = batch(project, "TSH_201")
    assert "archive" in reply["unread"]["TSH_201"]
    assert reply["devices"][0]["elements"]["PosSt"][-1][1] is True


def test_request_text_reaches_no_wildcard(library, plant):
    project = Project(library, plant).start()
    assert batch(project, "MARK*")["unknown"] == ["MARK*"]
    project.request(
        PREFIX + "scan",
        body=b'{"tests": [{"type": "", "element": "MARK*", "mask": 1, "normal": 0}]}',
    )
    assert project.patterns
    assert not any("MARK" in each for each in project.patterns)


def test_the_self_test_passes_and_fails(library, plant):
    assert Project(library, plant, "selfTest.ctl").start().log[-1].startswith("Passed")
    with library_of(CTRL_ADDON) as without_unicos:
        assert "2 failed" in Project(without_unicos, plant, "selfTest.ctl").start().log[-1]
        project = Project(without_unicos, plant).start()
        assert batch(project, "P_201")["hierarchy"] is False
        assert project.request(PREFIX + "master", {"alias": "P_201"})[0] == 502


@pytest.mark.parametrize(("hides", "fails"), [(0, False), (1, False), (1, True)])
def test_ask_the_assistant(library, plant, hides, fails):
    project, visible, seen = (
        Project(library, plant),
        dict.fromkeys(["W1.Body", "W10.Body", "Title"], True),
        [],
    )

    def set_value(shape, name, value):
        if name == "visible":
            visible[shape] = value
        elif fails:
            raise CtrlError("no picture")
        else:
            seen.append([each for each in visible if visible[each]])

    project.settings["hideOthers"] = hides
    project.settings["program"] = "/opt/Aide opérateur/unicos-assistant"
    project.builtins |= {
        **dict.fromkeys(("tmpnam", "myModuleName", "myPanelName"), lambda: "x"),
        "getShapes": lambda *_: list(visible),
        "setValue": set_value,
        "getFileSize": len,
        "system": lambda command: seen.append(command) or 0,
        "remove": seen.append,
    }
    if fails:
        with pytest.raises(CtrlError):
            project.evaluator.call("unicosAssistant_ask", "P 1", "W1")
    else:
        assert project.evaluator.call("unicosAssistant_ask", "P 1", "W1")
        assert seen[:2] == [
            ["W1.Body"] if hides else list(visible),
            {
                "program": "/opt/Aide opérateur/unicos-assistant",
                "arguments": ["show", "--picture=x.png", "--", "P 1"],
                "timeout": 30_000,
            },
        ]
    assert all(visible.values())
    assert seen[-1] == "x.png"
