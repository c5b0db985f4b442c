import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.code import xml_panel
from tests.support.programs import program
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.engines.ctrl.language.parser import parse_script
from unicos_assistant.engines.ctrl.language.sources import read_source

TEXT_PANEL = b"""V 14
1
LANG:10001 9 say "\xc3\xa9" {
PANEL,-1 -1 68 40 N "_3DFace" 1
"$DP"
"main()
{
  start(\\"a\\\\\\\\b\\");
}" 0
 E E E E 1 -1 -1 0  0 0
""0  1
E "void start(string s)
{
}" 0
6 1
"lamp"
""
"textChangedCB" "main(string text) { }"
"clicked" "(int button)"
"DebugN(button);"
E "main()
{
}" 0
3 29 "REF1" -1
"" ""
"objects/pump.pnl" 299.5 709 T 72 1 0 1 53 51
1
"$DP""Pump1"
0
"""


@pytest.mark.parametrize(
    "code",
    [
        '#uses "CtrlHTTP"\n#property int size\n#event done(int x)\nmain() {}',
        "main() { int new = 1, delete = 010; delete = new + 0x1FU; return delete; }",
        'main(mapping event) { string s = "a" "b" + $1 + \'\\n\'; switch (s) { case "a": default: break; } }',
        "private synchronized vector<shared_ptr<A>> main(const dyn_string &a, int b = -1, ...) synchronized(x) { synchronized(y) { } }",
        "enum E { A, B = 2, }; class B; using P = shared_ptr<B>; struct S { int a; }; S s(1); main() { S t(2); int e = (int)E::A - (a) - 1; }",
        "class D : B { public D(int a) : B(a) {} ~D() {} void f() override {} void g() = 0; static const int N = 1; }; main() { try {} catch {} finally {} }",
        "main() { for (const int &x : list) a++; for (int i, j = 0; ; i++, j--) ; do x <<= 1; while (x < 3 ? !a : ~b); unsigned int u; }",
        "main() { if (a) x = 1;"
        + " else if (a) x = 2;" * 3000
        + ' s = "a"'
        + ' + "b"' * 3000
        + "; }",
    ],
    ids=range(8),
)
def test_ctrls_own_forms_parse(code):
    script = parse_script(code)
    assert (script.problems, "main" in script.functions) == ([], True)


@pytest.mark.parametrize(
    "broken",
    [
        "{\n  x = ;\n}",
        "{\n  if (x) {\n}",
        '{\n  x = "open;\n}',
        "{\n  @\n}}",
        "{\n  x = " + "(" * 500 + "\n}",
        "{\n" + "{" * 500 + "\n}",
    ],
    ids=range(6),
)
def test_a_mistake_costs_only_its_function(broken):
    script = parse_script(f"one() {{}}\nvoid two()\n{broken}\n\n// Third.\nint three()\n{{\n}}\n")
    assert (list(script.functions), list(script.broken)) == (["one", "three"], ["two"])
    assert script.problems[0].startswith("line ")


@given(st.integers(0, 10**6), st.data())
def test_damage_to_one_function_never_hides_those_before_it(seed, data):
    text = program(random.Random(seed))
    assert not parse_script(text).problems
    place = data.draw(st.integers(text.index("\nsecond(") + 1, len(text)))
    damaged = (
        text[:place]
        + data.draw(st.text("{}()\";/*#'\\$<\n a1", max_size=4))
        + text[place + data.draw(st.integers(0, 9)) :]
    )
    assert {"main", "pick", "copy", "first"} <= parse_script(damaged).functions.keys()


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_a_text_panel(ending):
    source = read_source(TEXT_PANEL.replace(b"\n", ending))
    found = [
        (each.shape, each.event, each.first_line, *script.functions)
        for each, script in source.scripts
    ]
    assert found == [
        ("", "Initialize", 6, "main"),
        ("", "ScopeLib", 12, "start"),
        ("lamp", "textChangedCB", 18, "main"),
        ("lamp", "clicked", 20, "clicked"),
        ("lamp", "script 1", 21, "main"),
    ]
    assert 'start("a\\\\b")' in source.scripts[0][0].text
    (reference,) = source.panel.references
    assert (reference.name, reference.file, reference.dollars) == (
        "REF1",
        "objects/pump.pnl",
        {"$DP": "Pump1"},
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "iso-8859-1"])
def test_an_xml_panel_is_unescaped_twice(encoding):
    code = 'main()\n{\n  x = a < b && "é&lt;";\n}'
    ((passage, script),) = read_source(xml_panel({"s": {"Clicked": code}}).encode(encoding)).scripts
    assert (passage.text, passage.shape, script.functions["main"].span.last_line) == (code, "s", 9)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"WINCCOA_CRYPTED_SCRIPT 3\n\x01", "encrypted"),
        (b"PVSS_CRYPTED_PANEL", "encrypted"),
        (b"\x00\x01", "not text"),
        (b"<panel><shape>", "broken XML"),
        (b'<!DOCTYPE panel [<!ENTITY a "aa">]><panel>&a;</panel>', "entities"),
        (b"<panel>" + b"<a>" * 999, "nested more than"),
    ],
    ids=range(6),
)
def test_what_cannot_be_read_says_why(content, reason):
    with pytest.raises(BadInputError, match=reason):
        read_source(content)
