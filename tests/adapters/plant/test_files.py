import json

import pytest

from tests.support.plants import causes, connected, device, document, fell, rose, saved, tripped
from unicos_assistant.domain.errors import BadInputError, UnclearNameError


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"type": None}, "device PT: type: missing"),
        ({"parents": "PCO"}, "device PT: parents: "),
        ({"interlock": "XX"}, "device PT: interlock: "),
        ({"elements": {"StsReg01": rose(5, 0, 3.5)}}, "device PT: elements.StsReg01: a register"),
        ({"alias": "AL"}, "device AL: alias: given twice"),
        ({"elements": {"PosSt": 4}}, "device PT: elements.PosSt: should be a list"),
        (
            {"elements": {"PosSt": [["yesterday", 4]]}},
            "device PT: elements.PosSt, sample 1: should be a time",
        ),
        (
            {"elements": {"PosSt": rose(5)[::-1]}},
            "device PT: elements.PosSt: the times go backwards",
        ),
    ],
)
def test_a_mistake_names_the_device_and_field(tmp_path, change, words):
    plant = document(*tripped())
    plant["devices"][0] |= change
    with pytest.raises(BadInputError, match=f"plant.json: {words}"):
        connected(saved(tmp_path / "plant.json", plant)).why_all()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "not valid JSON"),
        (b"[]", "not a JSON object"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"format": 2}', "reads format 1"),
    ],
    ids=range(4),
)
def test_what_is_no_plant_file(tmp_path, content, words):
    (tmp_path / "plant.json").write_bytes(content)
    with pytest.raises(BadInputError, match=words):
        connected(tmp_path / "plant.json").why_all()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(tmp_path, encoding):
    (tmp_path / "plant.json").write_text(
        json.dumps(document(*tripped()), indent=1), encoding, newline="\r\n"
    )
    assert causes(connected(tmp_path / "plant.json").why("EV")) == [("PT", "signal")]


@pytest.fixture
def unlinked(tmp_path):
    bare = [
        {key: each[key] for key in ("alias", "type", "front_end", "elements")} for each in tripped()
    ]
    return saved(tmp_path / "plant.json", document(*bare))


@pytest.mark.parametrize(
    "table",
    [
        "alias,master,inputs\nEV,PCO,\nAL,PCO,PT\n",
        "\ufeffLinks of the plant;;\r\n\r\nAlias;Master;Input\r\n ev ;pco;\r\n;;\r\nAL;PCO;pt\r\n",
        "alias\tchildren\tnote\nPCO\tEV AL\tété\nAL\tPT\t\n",
    ],
)
def test_a_table_supplies_the_links(tmp_path, unlinked, table):
    (tmp_path / "links.csv").write_text(table)
    assert connected(unlinked, links=tmp_path / "links.csv").why("EV").causes[0].path == (
        "PT",
        "AL",
        "PCO",
        "EV",
    )


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("a,b\n1,2\n", "no heading row"),
        ("alias,master\nEV,PCO\nEV,AL\n", "line 3: master: EV already has PCO"),
        ("alias,inputs\nAL,PT,EV\n", "line 2: more cells"),
    ],
)
def test_a_mistake_in_the_table_names_its_line(tmp_path, unlinked, table, words):
    (tmp_path / "links.csv").write_text(table)
    with pytest.raises(BadInputError, match=words):
        connected(unlinked, links=tmp_path / "links.csv").why("EV")


def test_several_systems_are_one_plant(tmp_path):
    follower = device("EV", "OnOff", master="S1:PCO", OnSt=fell(290))
    plant = connected(
        saved(tmp_path / "1.json", document(*tripped())),
        saved(tmp_path / "2.json", document(follower, system="S2")),
    )
    assert plant.why("s2:ev").causes[0].path == ("S1:PT", "S1:AL", "S1:PCO", "S2:EV")
    assert plant.why("PT").subject == "S1:PT"
    with pytest.raises(UnclearNameError, match="S1:EV, S2:EV"):
        plant.why("EV")
