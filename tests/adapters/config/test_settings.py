import pytest

from unicos_assistant.adapters.config.loading import load_settings, store
from unicos_assistant.domain.errors import BadInputError


def test_the_environment_beats_the_user_who_beats_the_site(home, monkeypatch):
    (home.parent / "site" / "settings.toml").write_text(
        'threads = 1\n[panel]\ntheme = "dark"\ndock = "left"\nwidth = 400'
    )
    (home / "settings.toml").write_text('[panel]\ndock = "floating"\nwidth = 500')
    monkeypatch.setenv("UNICOS_ASSISTANT_PANEL__WIDTH", "600")
    monkeypatch.setenv("UNICOS_ASSISTANT_TOKEN", "is no setting")
    settings = load_settings()
    assert (settings.threads, settings.panel.theme, settings.panel.dock, settings.panel.width) == (
        1,
        "dark",
        "floating",
        600,
    )


def test_a_file_from_notepad_reads_like_a_clean_one(home):
    (home / "settings.toml").write_bytes(
        b'\xef\xbb\xbf[panel]\r\ntheme = "Dark"\r\n\r\n[capture]\r\nhotkey = "shift + control + f9"\r\n'
    )
    settings = load_settings()
    assert (settings.panel.theme, settings.capture.hotkey) == ("dark", "Ctrl+Shift+F9")


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b'[panel]\nthem = "dark"', "panel.them: no such key; did you mean theme?"),
        (
            b'[panel]\ntheme = "blue"',
            "panel.theme: should be 'system', 'light' or 'dark' (found 'blue')",
        ),
        (b"[panel]\nwidth = 5", "panel.width: should be greater than or equal to 340"),
        (b"panel = 3", "panel: should be a table"),
        (b'[capture]\nhotkey = "A"', "capture.hotkey: that would take the key away from typing"),
        (b"[panel\n", "not valid TOML"),
        (b"format = 2", "format: this release reads format 1, not 2"),
        (b"a = " + b"[" * 5000, "nested too deeply"),
        (b"#" * 2_000_000, "larger than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_names_the_file_and_the_key(home, content, complaint):
    (home / "settings.toml").write_bytes(content)
    with pytest.raises(BadInputError) as raised:
        load_settings()
    assert str(raised.value).startswith(f"{home / 'settings.toml'}: {complaint}")


def test_a_mistake_in_the_environment_names_the_variable(monkeypatch):
    monkeypatch.setenv("UNICOS_ASSISTANT_PANEL__DOCK", "top")
    with pytest.raises(BadInputError, match=r"^UNICOS_ASSISTANT_PANEL__DOCK: should be 'right'"):
        load_settings()


def test_a_profile_is_found_beside_the_settings_that_name_it(home):
    (home.parent / "site" / "profile.toml").touch()
    assert load_settings().profile == home.parent / "site" / "profile.toml"
    (home / "settings.toml").write_text('profile = "cryo.toml"')
    assert load_settings().profile == home / "cryo.toml"


def test_remembering_a_choice_keeps_the_users_comments(home):
    (home / "settings.toml").write_text("# Night shift\n[panel]\nwidth = 500  # wide\n")
    store({"panel.theme": "dark"})
    assert (
        home / "settings.toml"
    ).read_text() == '# Night shift\n[panel]\nwidth = 500  # wide\ntheme = "dark"\n'


def test_a_broken_file_is_not_written_over(home):
    (home / "settings.toml").write_text("[panel")
    with pytest.raises(BadInputError):
        store({"panel.theme": "dark"})
    assert (home / "settings.toml").read_text() == "[panel"
