"""A site wrote the file in `glossary-1`. Never edit it."""

from pathlib import Path

from unicos_assistant.adapters.config.glossaries import load_glossaries


def test_a_glossary_of_format_1_opens_whole(monkeypatch):
    monkeypatch.setenv("UNICOS_ASSISTANT_SITE", str(Path(__file__).with_name("glossary-1")))
    _, glossary = load_glossaries()
    assert glossary.devices == {"old faithful": ("P_101",), "the twins": ("P_101", "P_102")}
    assert glossary.equipment == {"atomiser, spinner": "turbine de pulvérisation"}
    assert glossary.similar == (("atomiser", "nozzle"),)
    assert all((glossary.places, glossary.quantities, glossary.implied, glossary.words))
