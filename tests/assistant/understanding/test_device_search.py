import pytest
from hypothesis import given
from hypothesis import strategies as st

from unicos_assistant.adapters.config.glossaries import load_glossaries
from unicos_assistant.assistant.understanding.device_index import DeviceIndex
from unicos_assistant.assistant.understanding.device_search import DeviceSearch
from unicos_assistant.assistant.understanding.vocabulary import Vocabulary
from unicos_assistant.domain.plant import Device, FrontEnd, Snapshot
from unicos_assistant.engines.diagnosis.signals import SignalDecoder

UNIT, ON_OFF, ANALOG = "CPC_ProcessControlObject", "CPC_OnOff", "CPC_AnalogInput"
DEVICES = [
    ("TOP", UNIT, "Dairy", None, ""),
    ("U1", UNIT, "Boiler house", "TOP", ""),
    ("U2", UNIT, "Ligne de séchage", "TOP", ""),
    ("A1", ON_OFF, "Feed pump A", "U1", ""),
    ("A2", ON_OFF, "Feed pump B", "U1", ""),
    ("A3", ON_OFF, "Pump outlet valve", "U1", ""),
    ("A4", ON_OFF, "Boiler blowdown valve", "U1", ""),
    ("A5", ON_OFF, "Ventilateur d'extraction", "U2", ""),
    ("A6", ON_OFF, "Pompe à vide", "U2", ""),
    ("A7", ON_OFF, "Powder atomiser", "U2", ""),
    ("S1", ANALOG, "Feed pump A bearing temperature", "U1", "°C"),
    ("S2", ANALOG, "Steam pressure", "U1", "bar"),
    ("S3", ANALOG, "Filter pressure drop", "U2", "mbar"),
    ("S4", ANALOG, "Température de l'air chaud", "U2", "°C"),
    ("S5", "CPC_DigitalInput", "Steam pressure switch", "U1", ""),
    ("L1", "CPC_AnalogAlarm", "Steam pressure high", "U1", ""),
]


def search_of(profile, devices=DEVICES):
    built = {
        alias: Device(alias, kind, "PLC", description, master=master, unit=unit)
        for alias, kind, description, master, unit in devices
    }
    snapshot = Snapshot("S", None, {"PLC": FrontEnd("PLC", 0)}, built)
    vocabulary = Vocabulary(load_glossaries())
    return DeviceSearch(DeviceIndex(snapshot, SignalDecoder(profile).family_of, vocabulary))


@pytest.fixture
def search(profile):
    return search_of(profile)


@pytest.mark.parametrize(
    ("words", "aliases"),
    [
        ("feed pump A", "A1"),
        ("pompe d'alimentation B", "A2"),
        ("pumps", "A1 A2 A6"),
        ("feed pumps", "A1 A2"),
        ("boiler valves", "A3 A4"),
        ("extract fan", "A5"),
        ("vacuum pump", "A6"),
        ("atomiser", "A7"),
        ("steam pressure", "S2"),
        ("pression vapeur", "S2"),
        ("steam presure", "S2"),
        ("steam pressure alarm", "L1"),
        ("hot air temperature", "S4"),
        ("temperatures", "S1 S4"),
        ("pressures", "S2 S3"),
        ("perte de charge du filtre", "S3"),
        ("chaufferie", "U1"),
        ("drying line", "U2"),
    ],
)
def test_a_description_finds_its_devices_in_either_language(search, words, aliases):
    found = search.find(words)
    assert sorted(found.aliases) == aliases.split()
    assert not found.is_ambiguous


@pytest.mark.parametrize(
    "words",
    ["feed pump C", "oil pressure", "feed pump B temperature", "compressors", "steam level"],
)
def test_a_phrase_is_never_shortened_until_it_fits(search, words):
    assert search.find(words) is None


def test_a_singular_that_fits_two_devices_is_ambiguous(search):
    assert search.find("feed pump").is_ambiguous


def test_a_site_adds_its_own_words_and_nicknames(profile, tmp_path):
    (tmp_path / "site" / "glossary.toml").write_text(
        'format = 1\n[equipment]\n"atomiser, spinner" = "turbine de pulvérisation"\n'
        '[devices]\n"old faithful" = "A1"\n',
        encoding="utf-8",
    )
    search = search_of(profile)
    assert search.find("spinner").aliases == ("A7",)
    assert search.find("the Old Faithful").aliases == ("A1",)


def test_a_cycle_of_masters_does_no_harm(profile):
    devices = [("U1", UNIT, "North", "U2", ""), ("U2", UNIT, "South", "U1", ""), DEVICES[3]]
    assert search_of(profile, devices).find("north pump").aliases == ("A1",)


def test_whatever_is_found_accounts_for_every_word(search):
    words = [
        "feed",
        "pump",
        "steam",
        "pressure",
        "oil",
        "valves",
        "de",
        "of",
        "B",
        "vide",
        "é",
        "'",
    ]

    @given(st.lists(st.sampled_from(words), max_size=4))
    def check(phrase):
        found = search.find(" ".join(phrase))
        if "oil" in phrase:
            assert found is None
        elif found:
            assert set(found.aliases) <= {alias for alias, *_ in DEVICES}

    check()


ABBREVIATED = [
    ("B1", "CPC_OnOff", "Col. A regen. heater", "", ""),
    ("B2", "CPC_OnOff", "Col. B regen. heater", "", ""),
    ("B3", "CPC_OnOff", "AHU1 supply fan", "", ""),
    ("B4", "CPC_OnOff", "AHU2 supply fan", "", ""),
    ("B5", "CPC_OnOff", "CHW circ. pump", "", ""),
    ("B6", "CPC_OnOff", "Air CMPRSR", "", ""),
    ("B7", "CPC_Analog", "Steam valve", "", "%"),
    ("B8", "CPC_OnOff", "Drain valve", "", ""),
]


@pytest.mark.parametrize(
    ("words", "alias"),
    [
        ("column B heater", "B2"),
        ("réchauffeur de la colonne A", "B1"),
        ("ventilateur de la CTA 2", "B4"),
        ("AHU1 fan", "B3"),
        ("chilled water pump", "B5"),
        ("air compressor", "B6"),
        ("control valve", "B7"),
    ],
)
def test_a_description_may_be_abbreviated(profile, words, alias):
    assert search_of(profile, ABBREVIATED).find(words).aliases == (alias,)
