import pytest

from tests.support.code import on_code, summary, write, xml_panel
from unicos_assistant.adapters.config.catalogues import catalogue
from unicos_assistant.domain.text import rendered


@pytest.fixture
def trace(tmp_path):
    def trace(code, target="f", **files):
        return on_code(write(tmp_path, {"scripts/libs/lib.ctl": code, **files})).tracer.trace(
            target
        )

    return trace


def callback(body, parameters="string d1, int a, string d2, int b"):
    return f'f() {{ dpConnect("cb", "A", "B"); }}\ncb({parameters}) {{ {body} }}\n'


@pytest.mark.parametrize(
    ("body", "edges"),
    [
        ('setValue("s", "text", b);', ["B > s.text v"]),
        ("s.text = a; t.text(b);", ["A > s.text v", "B > t.text v"]),
        ("box.state(0) = a;", ["A > box.state v"]),
        (
            'setMultiValue("s", "position", a, 3, "t", "text", b);',
            ["A > s.position v", "B > t.text v"],
        ),
        ('setValue("s", "size", 1, a, "visible", b > 2);', ["A > s.size v", "B > s.visible v"]),
        (
            'shape p = getShape("r.s"); p.text = a; r.t.text = b;',
            ["A > r.s.text v", "B > r.t.text v"],
        ),
        ("int x = a; x = b; s.text = x;", ["B > s.text v"]),
        ("int x; s.text = x; x = a;", []),
        ("s.text = a; s.text = 1;", []),
        ("for (;;) delay(1); s.text = a;", []),
        (
            "int n; for (int i = 0; i < 40; i++) for (int j = 0; j < 40; j++) for (int k = 0; k < 40; k++) n++; s.text = a;",
            ["A > s.text v"],
        ),
        (
            "bit32 w; setBit(w, 0, a > 0); w[1] = b > 0; s.text = getBit(w, 1); t.text = w[0];",
            ["B > s.text v", "A > t.text v"],
        ),
        (
            "int w = (b << 16) | (a & 0xFFFF); s.text = getBit(w, 17); t.text = w & 4;",
            ["B[1] > s.text v", "A[2] > t.text v"],
        ),
        ("s.text = getBit(a | b, 3);", ["A[3] > s.text v", "B[3] > s.text v"]),
        (
            'if (strpos(d2, "B:_online") >= 0) s.text = b; if (d1 == "B:_online.._value") t.text = a;',
            ["B > s.text v"],
        ),
        (
            'mapping m; m[dpSubStr(d1, DPSUB_DP_EL)] = a; m[dpSubStr(d2, DPSUB_DP_EL)] = b; s.text = m["B"];',
            ["B > s.text v"],
        ),
        ('setValue("led" + a, "text", 1);', ["A > led{a}.text c"]),
        ("s.text = a; delay(1); s.text = 1;", ["A > s.text v"]),
        ("int x = a; if (b) x = 1; else x = 2; s.text = x;", ["B > s.text c"]),
        ("s.text = 1; if (a) return; t.text = 2;", ["A > t.text c"]),
        ("if (a) s.text = 1; t.text = 2;", ["A > s.text c"]),
        ("if (false) s.text = a; return; t.text = b;", []),
        (
            "switch (a) { case 1: s.text = 1; case 2: t.text = 2; break; } u.text = 3;",
            ["A > s.text c", "A > t.text c"],
        ),
        (
            "dyn_int l = makeDynInt(a, b); s.text = l[2]; t.text = l.at(0);",
            ["B > s.text v", "A > t.text v"],
        ),
        ('mapping m; m["x"] = a; m["y"] = b; s.text = m["y"];', ["B > s.text v"]),
        ('mapping m = makeMapping(1, "on", 2, "off"); s.text = m[a];', ["A > s.text c"]),
        (
            'for (int i = 0; i < 2; i++) setValue("led" + i, "visible", getBit(a, i + 4));',
            ["A[4] > led0.visible v", "A[5] > led1.visible v"],
        ),
        ("int x, y; while (unknownCount > 0) { s.text = y; y = x; x = a; }", ["A > s.text v"]),
        (
            "bit32 w = a; s.visible = w[3] && (b & 0x30);",
            ["A[3] > s.visible v", "B[4, 5] > s.visible v"],
        ),
        (
            "s.text = (a >> 8) & 3; t.text = (a >> 2) % 2;",
            ["A[8, 9] > s.text v", "A[2] > t.text v"],
        ),
        ('string x; sprintf(x, "%d", a); s.text = strtoupper(x);', ["A > s.text v"]),
        (
            'int x; dpGet("C:_online.._invalid", x); if (dpExists("D")) s.text = x;',
            ["C:_online.._invalid > s.text v"],
        ),
        (
            's.text = a; string x; getValue("s", "text", x); t.text = x;',
            ["A > s.text v", "A > t.text v"],
        ),
        (
            "try { if (a) throw(1); s.text = 1; } catch { t.text = b; } finally { u.text = 1; }",
            ["A > s.text c", "B > t.text v", "A > t.text c"],
        ),
    ],
)
def test_flow_within_a_callback(trace, body, edges):
    assert summary(trace(callback(body))) == set(edges)


@pytest.mark.parametrize(
    "code",
    [
        'f() { dpConnect("cb", false, "A", "B"); } cb(string d, int a, string e, int b) { s.text = b; }',
        'f() { dpConnect(cb, makeDynString("A", "B")); } cb(dyn_string d, dyn_int v) { s.text = v[2]; }',
        'f() { dpConnect("cb", "A", "B"); } cb(dyn_string d, dyn_anytype v) { s.text = v[dynContains(d, "B")]; }',
        'f() { dpConnectUserData("cb", "s", true, "B:_online.._value"); } cb(string n, string d, int b) { setValue(n, "text", b); }',
        'f() { dyn_int v; dpGet(makeDynString("A", "B"), v); s.text = v[2]; }',
        """f() { dpQueryConnectSingle("cb", 1, "", "SELECT '_online.._value' FROM 'B'"); } cb(string u, dyn_dyn_anytype t) { s.text = t[2][2]; }""",
        'g(int &out, int x, int y) { out = y; } f() { int a, b, r; dpGet("A", a, "B", b); g(r, a, b); s.text = r; }',
        'int g(int x, int y = 0) { return x; } f() { int a, b; dpGet("A", a, "B", b); s.text = g(b, a); }',
        'int kept; f() { dpConnect("draw", "A"); dpConnect("keep", "B"); } keep(string d, int b) { kept = b; } draw(string d, int a) { s.text = kept; }',
        'T_draw(int v) { s.text = v; } f() { int b; dpGet("B", b); string t = "T"; callFunction(t + "_draw", b); }',
        'string name() { return "B"; } f() { string n; int b; evalScript(n, "string main() { return name(); }", makeDynString()); dpGet(n, b); s.text = b; }',
        'f() { int b; dpGet("B", b); execScript("main(int v) { setValue($w, \\"text\\", v); }", makeDynString("$w:s"), b); }',
        'g(string n) { int b; while (true) { dpGet(n, b); s.text = b; delay(1); } } f() { startThread("g", "B"); }',
    ],
)
def test_every_way_to_b(trace, code):
    answer = trace(code)
    assert summary(answer) == {"B > s.text v"}
    assert not answer.unresolved


def test_each_branch_has_its_value_condition_line_and_chain(trace):
    answer = trace(
        'f(string dp) { dpConnect("cb", dp + ".word"); }\ncb(string d, bit32 w) {\n string c = "green";\n if (w[0]) c = "red";\n s.backCol = c; }'
    )
    (red,) = (edge for edge in answer.edges if edge.value == '"red"')
    assert (red.dpe, red.bits, red.condition) == ("{dp}.word", (0,), "{dp}.word bit 0")
    assert (red.place.line, red.chosen_at.line, [step.function for step in red.chain]) == (
        5,
        4,
        ["f", "cb"],
    )


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("s.text = lib_format(a);", "lib_format"),
        ('invokeMethod("report", "add", a);', "report.add"),
        ('callFunction($type + "_draw", a);', "$type_draw"),
        ("execScript($code, makeDynString(), a);", "$code"),
        ("broken(a);", "broken"),
    ],
)
def test_what_cannot_be_resolved_is_said_and_gives_no_edge(trace, body, name):
    answer = trace(callback(body) + "broken(int v) { s.text = v +; }")
    assert not answer.edges
    assert (name, 2) in [(gap.name, gap.place.line) for gap in answer.unresolved]


def test_a_bit_whose_constant_is_missing_is_said(trace):
    answer = trace(callback("s.visible = getBit(a, UN_ON);"))
    assert (summary(answer), [gap.name for gap in answer.unresolved]) == (
        {"A > s.visible v"},
        ["UN_ON"],
    )


CLASSES = """
class Model { private static string leaf = ".V"; #event changed(int v)
  public Model(string dp) { dpConnect(this, onValue, dp + this.leaf); dpGet(dp + ".Max", _most); }
  private int _most;
  private void onValue(string d, int v) { changed(v); } };
class Base { protected shape _s; protected Base(mapping m) { _s = m.value("k"); } protected void show(int v) = 0; };
class View : Base {
  public View(shared_ptr<Model> model, mapping m) : Base(m) { classConnect(this, onValue, model, Model::changed); }
  private void onValue(int v) { show(v); }
  protected void show(int v) override { _s.text = v; } };
f() { shared_ptr<View> v = new View(new Model($DP), makeMapping("k", getShape("txt"))); }
""".replace("#event changed(int v)", "\n#event changed(int v)")


@pytest.mark.parametrize(
    ("target", "edge"), [("f", "$DP.V > txt.text v"), ("View::show", "{dp}.V > {_s}.text v")]
)
def test_classes_and_their_events(trace, target, edge):
    assert summary(trace(CLASSES, target)) == {edge}


def test_a_function_that_is_only_handed_values_is_traced_from_its_callers(trace):
    assert summary(
        trace(callback("draw(b); t.text = a;") + "draw(int v) { s.text = v; }", "draw")
    ) == {"B > s.text v"}


def test_a_panel_with_globals_several_mains_and_references(trace):
    led = xml_panel(
        {
            "lamp": {
                "Initialize": 'main() { dpConnect("cb", $dp); } cb(string d, bool on) { this.visible = on; }'
            }
        }
    )
    page = xml_panel(
        {
            "a": {
                "Initialize": 'main() { dpConnect("cb", unit + ".x"); } cb(string d, int v) { setValue("", "text", v); }'
            },
            "b": {
                "Initialize": 'main() { dpConnect("cb", unit + ".y"); } cb(string d, int v) { if (v < 0) this.text = "low"; }'
            },
        },
        [
            ("R1", "objects/led.pnl", {"$dp": "$unit.on"}),
            ("R2", "gone.pnl", {}),
            ("R3", "page.pnl", {}),
        ],
        ScopeLib="string unit;",
        Initialize="main() { unit = $unit; }",
    )
    answer = trace("", "page.pnl", **{"panels/page.pnl": page, "panels/objects/led.xml": led})
    assert summary(answer) == {
        "$unit.x > a.text v",
        "$unit.y > b.text c",
        "$unit.on > R1.lamp.visible v",
    }
    assert {gap.name for gap in answer.unresolved} == {"gone.pnl", "page.pnl"}


def test_a_device_type_is_found_through_names_built_from_it(trace):
    code = """connect(string dp, string deviceType) { dyn_string l = callFunction(deviceType + "_Inputs", dp); dpConnectUserData("cb", deviceType, l); }
    cb(string t, dyn_string d, dyn_anytype v) { callFunction(t + "_Draw", v); }
    dyn_string Pump_Inputs(string dp) { return makeDynString(dp + ".a", dp + ".b"); }
    Pump_Draw(dyn_anytype v) { s.text = v[2]; }
    Fan_Draw(dyn_anytype v) { s.text = v[1]; }"""
    assert summary(trace(code, "Pump")) == {"{dp}.b > s.text v"}


@pytest.mark.parametrize(
    "body",
    [
        "cb(d1, a, d2, b);",
        "while (true) a++;",
        'string x = "x"; for (int i = 0; i < 999999; i++) x += x;',
        "".join(f"if (a == {i} && b == {i} || getBit(a, {i % 9})) x += {i};" for i in range(300)),
    ],
    ids=range(4),
)
def test_runaway_code_ends_and_keeps_what_came_before(trace, body):
    assert "A > s.text v" in summary(trace(callback("s.text = a; int x; " + body)))


@pytest.mark.parametrize(
    ("test", "english", "french"),
    [
        ("a && !b", "A and not B", "A et non B"),
        ("a > 1 || getBit(b, 2)", "A > 1 or B bit 2", "A > 1 ou B bit 2"),
        ("a && (b < 0 || b > 9)", "A and (B < 0 or B > 9)", "A et (B < 0 ou B > 9)"),
        ("a != 1 && a == 2", "A == 2", "A == 2"),
        (
            "(a != 1 || b > 0) && (a == 2 || b < 9)",
            "(B > 0 or A != 1) and (A == 2 or B < 9)",
            "(B > 0 ou A != 1) et (A == 2 ou B < 9)",
        ),
        ("dynlen(a) > 2", "length of A > 2", "longueur de A > 2"),
    ],
)
def test_a_condition_s_words_are_translated_and_its_code_is_not(trace, test, english, french):
    edges = trace(callback(f"if ({test}) s.text = 1;")).edges
    assert {edge.condition for edge in edges} == {english}
    assert {rendered(edge.condition, catalogue("fr")) for edge in edges} == {french}


def test_the_reason_for_a_gap_is_translated_with_the_syntax_error_in_it(trace):
    page = xml_panel(Initialize="main() { x = ; }", references=[("R", "gone.pnl", {})])
    gaps = trace("", "page.pnl", **{"panels/page.pnl": page}).unresolved
    syntax_error, missing_panel = (rendered(gap.reason, catalogue("fr")) for gap in gaps)
    assert syntax_error.endswith("attendu une valeur, trouvé ';')")
    assert missing_panel == "ce panneau n'est pas dans le code indexé"
