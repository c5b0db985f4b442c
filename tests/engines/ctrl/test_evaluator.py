import pytest

from tests.support.code import library_of, write
from unicos_assistant.engines.ctrl.evaluator.base import CannotRunError
from unicos_assistant.engines.ctrl.evaluator.interpreter import Interpreter
from unicos_assistant.engines.ctrl.scopes import OpenPanel, ScriptThread
from unicos_assistant.engines.ctrl.values import CtrlError


@pytest.fixture
def run(tmp_path):
    def run(body):
        with library_of(
            write(tmp_path, {"lib.ctl": f"enum E {{ A, B = 4, C }}; mixed f() {{ {body} }}"})
        ) as library:
            return Interpreter(
                library, ScriptThread(OpenPanel(tmp_path / "lib.ctl")), {}, 20_000
            ).call("f")

    return run


@pytest.mark.parametrize(
    ("body", "result"),
    [
        ('return "n" + 7 / 2 + 1.5 + (2 > 1);', "n31.5TRUE"),
        ("return -7 % 3 + 010 + E::C;", 12),
        (
            'dyn_int a, b = makeDynInt(1, "2"); dynAppend(a, b); return makeDynInt(a[1], a.at(1), dynlen(b));',
            [1, 2, 0],
        ),
        ("dyn_int a = makeDynInt(1), b = a; b[1] = 2; return a;", [1]),
        ('return strsplit("a,b;;c,", ",;");', ["a", "b", "", "c"]),
        ('string s = "aXa"; return strreplace(s, "a", "") + s;', "2X"),
        ("bit32 w = 4; w[0] = true; return (int)w + w[2];", 6),
        (
            'int n; switch ("b") { case "a": n += 1; case "b": n += 2; default: n += 4; } return n;',
            6,
        ),
        ("dyn_int a; int n; try { n = a[1]; } catch { n = 1; } finally { n *= 5; } return n;", 5),
        ("int n; for (int x : makeDynInt(1, 2, 3)) { if (x == 2) continue; n += x; } return n;", 4),
    ],
)
def test_ctrls_semantics(run, body, result):
    assert run(body) == result


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("try { while (true) ; } catch { }", "runs too long"),
        ("return f();", "nested more than 40"),
        ("dyn_mixed a = makeDynMixed(1); while (true) a = makeDynMixed(a, a);", "runs too long"),
        ('system("true");', "system cannot be run"),
        ('fopen("x", "r");', "fopen cannot be run"),
        ('netGet("x");', "netGet cannot be run"),
    ],
)
def test_limits_end_in_a_clear_refusal(run, body, reason):
    with pytest.raises(CannotRunError, match=reason):
        run(body)


@pytest.mark.parametrize(
    "body", ["int v = someShape;", "return 1 < someShape;", "dynAppend();", "return 1 / 0;"]
)
def test_nonsense_is_an_error_of_the_script(run, body):
    with pytest.raises(CtrlError):
        run(body)
