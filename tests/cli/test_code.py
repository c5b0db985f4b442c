import json
import shutil

import pytest

from tests.support.code import write, xml_panel
from tests.support.outside import run
from unicos_assistant.adapters.config.locations import DEMO_CODE
from unicos_assistant.adapters.config.profiles import load_profile

DRAW = '// Draws the lamp.\ndraw()\n{{\n  int v;\n  dpGet("{}", v);\n  show(v);\n}}\n'


def answer(*arguments):
    done = run(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def dpes(*arguments):
    return {edge["dpe"] for edge in answer("trace", *arguments)["edges"]}


@pytest.fixture
def site(tmp_path):
    files = {
        "base/scripts/libs/lamp.ctl": DRAW.format("old"),
        "base/scripts/libs/show.ctl": "show(int v) { lamp.text = v; }",
        "base/scripts/libs/secret.ctc": b"WINCCOA_CRYPTED_SCRIPT 2\n",
        "base/scripts/libs/half.ctl": "good() {}\nbad() { x = ; }",
        "base/scripts/libs/only_uses.ctl": '#uses "CtrlHTTP"',
        "base/config/other.xml": "<component/>",
        "own/scripts/libs/lamp.ctl": DRAW.format("new"),
        "own/panels/deep/er/page.pnl": xml_panel(Initialize="main() { draw(); }"),
    }
    return write(tmp_path / "code", files)


def test_indexing_reports_each_skipped_file_and_reads_only_changes(site):
    first = answer("index", "code", site / "own", site / "base")
    assert first["indexed"] == 5
    assert {each["path"].rpartition("/")[2]: each["reason"][:9] for each in first["skipped"]} == {
        "secret.ctc": "encrypted",
        "half.ctl": "line 2: e",
    }
    assert dpes("page.pnl") == {"new"}
    (site / "own/scripts/libs/lamp.ctl").unlink()
    assert "older than the code" in answer("trace", "draw")["notes"][-1]
    assert answer("index", "code")["changed"] == 1
    assert dpes("page.pnl") == {"old"}
    assert run("index", "code", "--strict").returncode == 2


def test_the_first_folder_overrides_and_copies_are_all_traced(site):
    assert dpes("draw", "--code", site / "base", "--code", site / "own") == {"old"}
    assert dpes("draw", "--code", site) == {"old", "new"}
    (site / "base").rename(site / "framework")
    assert (
        dpes("draw", "--code", site)
        == dpes("draw", "--code", site / "framework", "--code", site / "own")
        == {"new"}
    )


def test_a_panel_file_needs_no_index(site):
    write(site, {"own/scripts/libs/show.ctl": "show(int v) { lamp.text = v; }"})
    assert dpes(site / "own/panels/deep/er/page.pnl") == {"new"}


def test_looking_functions_up(site):
    answer("index", "code", site / "own", site / "base")
    (found,) = answer("code", "draw", "--file", "LAMP")["functions"]
    assert (found["comment"], found["first_line"], found["last_line"]) == (
        "// Draws the lamp.",
        2,
        7,
    )
    for arguments, names in (
        (["--file", "show.ctl"], ["show"]),
        (["draw", "--callers"], ["main"]),
        (["draw", "--callees"], ["show"]),
    ):
        assert [each["name"] for each in answer("code", *arguments)["functions"]] == names


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["trace", "FSVE_014"], "No code is indexed"),
        (
            ["trace", "CPC_AnaDig_WidgetAnimatio", "--code", DEMO_CODE],
            "The closest: CPC_AnaDig_WidgetAnimation",
        ),
        (["trace", "FSVE_014", "--code", DEMO_CODE, "--part", "Nose"], "Animated: AlarmText"),
        (["index", "code", "nowhere"], "nowhere: no such"),
    ],
)
def test_bad_input_gets_one_line(arguments, words):
    done = run(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert words in done.stderr


@pytest.mark.parametrize("target", ["fsve 014", "CPC_AnaDig"])
def test_the_papers_chain(target):
    edges = answer("trace", target, "--code", DEMO_CODE, "--part", "ControlStateText.text")["edges"]
    manual = next(
        edge
        for edge in edges
        if edge["value"] == '"M"' and edge["dpe"].endswith(".ProcessInput.StsReg01")
    )
    assert manual["bits"] == [3, 4, 5]
    assert {
        "unSimpleAnimation_WidgetConnect",
        "unSimpleAnimation_WidgetAnimationCB",
        "CPC_AnaDig_WidgetAnimation",
        "cpcGenericObject_WidgetAnimationDoubleStsReg",
    } <= {step["function"] for step in manual["chain"]}


def test_with_a_plant_the_branch_taken_is_marked(tmp_path):
    run("simulate", "--out", tmp_path / "plant.json")
    for alias, letter in (("P_201", '"F"'), ("EH_201", '"S"'), ("HV_101", None)):
        edges = answer("trace", alias, "--code", DEMO_CODE, "--plant", tmp_path / "plant.json")[
            "edges"
        ]
        assert {
            edge["value"]
            for edge in edges
            if edge["taken"] and (edge["shape"], edge["property"]) == ("AlarmText", "text")
        } == {letter} - {None}
        assert edges


def test_learning_corrects_the_profile_only_when_accepted(tmp_path, home):
    code = shutil.copytree(DEMO_CODE, tmp_path / "site_code")
    bits, library = code / "scripts/libs/cpcBits.ctl", code / "scripts/libs/cpcGenericObject.ctl"
    bits.write_text(
        bits.read_text()
        .replace("MMOST = 3", "MMOST = 13")
        .replace("ENRSTARTST = 11", "ENRSTARTST = 7")
    )
    library.write_text(library.read_text().replace('"unWidget_Warning"', '"{255,255,0}"'))
    (home / "profile.toml").write_text("# Ours.\nformat = 1\n")
    arguments = ("profile", "learn", "CPC_OnOff", "CPC_AnaDig", "--code", code)
    assert (
        "- layouts.on_off.registers.StsReg01.MMoSt.bit = 3\n+ layouts.on_off.registers.StsReg01.MMoSt.bit = 13"
        in run(*arguments, input="").stdout
    )
    assert (home / "profile.toml").read_text() == "# Ours.\nformat = 1\n"
    answer(*arguments, "--accept")
    profile = load_profile(home / "profile.toml")
    for name in ("on_off", "cpc_anadig"):
        first, second, *_ = profile.layouts[name].registers.values()
        assert (
            first["MMoSt"].bit,
            first["MMoSt"].status,
            second["EnRstartSt"].bit,
            "AuIhFoMo" in first,
        ) == (13, "confirmed", 7, False)
    assert profile.layouts["analog"].registers["StsReg01"]["MMoSt"].bit == 3
    letters = profile.letters["top_left"]
    assert ([letters[each].priority for each in "NOESW"], letters["E"].colour) == (
        [1, 2, 3, 4, 5],
        "yellow",
    )
    assert (home / "profile.toml").read_text().startswith("# Ours.")
    assert answer(*arguments)["changes"] == []
