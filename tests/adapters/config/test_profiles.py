import pytest

from tests.support.drawing import art, capture, panel
from unicos_assistant.adapters.config.profiles import load_profile
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.services.assembly import build_services


def test_only_what_was_published_is_confirmed(profile):
    letters = {
        text
        for corner in profile.letters.values()
        for text, entry in corner.items()
        if entry.is_confirmed
    }
    assert letters == {"O", "M"}
    assert [code for code, entry in profile.front_end_codes.items() if entry.is_confirmed] == [10]
    for layout in profile.layouts.values():
        statuses = {bit.status for bits in layout.registers.values() for bit in bits.values()}
        is_published = layout.types in (("CPC_OnOff",), ("CPC_Local",))
        assert statuses == {"confirmed" if is_published else "unverified"}, layout.types


def test_a_meaning_read_in_the_on_off_block_is_not_confirmed_for_other_types(profile):
    latch = profile.signals["FullStopLatch"]
    assert latch.is_confirmed_for("cpc_onoff")
    assert not latch.is_confirmed_for("CPC_ProcessControlObject")


def test_a_site_changes_adds_and_removes_entries(home):
    (home / "profile.toml").write_text(
        """
        [letters.top_left]
        N = false
        W = { meaning = "Écart de position", status = "Confirmed" }
        [letters.bottom_right.X]
        colour = "White"
        meaning = "Out of service"
        severity = "warning"
        status = "confirmed"
        """,
        encoding="utf-8",
    )
    services = build_services()
    assert set(services.profile.letters["top_left"]) == set("OESW")
    answer = services.decoder.glance(
        capture(panel(art(top_left="W orange", bottom_right="X white")))
    )
    assert answer.conclusion == "Unnamed valve: écart de position, out of service."


def test_the_palette_decides_the_colour_word(home):
    picture = panel(art((90, 170, 255)))
    assert build_services().decoder.glance(capture(picture)).readings[0].widget.unreadable == (
        "body",
    )
    (home / "profile.toml").write_text('palette.cyan.shades = ["#00ffff", [90, 170, 255]]')
    assert (
        build_services().decoder.glance(capture(picture)).readings[0].widget.body.colour == "cyan"
    )


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ('letters.top_left.O.colour = "blue"', "letters.top_left.O.colour: should be 'green'"),
        ('letters.middle.O.colour = "red"', "letters.middle: should be 'top_left'"),
        ('bodies.white = {meaning = "Idle", severity = "normal"}', "bodies.white.status: missing"),
        ('bodies.red.meening = "x"', "bodies.red.meening: no such key; did you mean meaning?"),
        ('palette.red.shades = ["red"]', "palette.red.shades.0: write a shade as"),
        ('palette.red.shades = ["#00ff00"]', "palette: the shade #00ff00 is both green and red"),
        (
            "layouts.on_off.registers.StsReg01.OnSt.bit = 40",
            "layouts.on_off.registers.StsReg01.OnSt.bit: should be less",
        ),
        (
            "layouts.on_off.registers.StsReg01.OnSt.bit = 1",
            "layouts.on_off: OnSt and OffSt are both bit 1 of StsReg01",
        ),
        (
            'layouts.local.types = ["CPC_OnOff"]',
            "layouts: the type CPC_OnOff is listed more than once",
        ),
    ],
)
def test_a_mistake_names_the_file_and_the_key(tmp_path, content, complaint):
    path = tmp_path / "cryo.toml"
    path.write_text(content)
    with pytest.raises(BadInputError) as raised:
        load_profile(path)
    assert str(raised.value).startswith(f"{path}: {complaint}")
