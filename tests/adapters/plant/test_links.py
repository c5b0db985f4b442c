import pytest

from tests.support.tables import CASES, workbook
from unicos_assistant.adapters.plant.links import read_link_file
from unicos_assistant.domain.errors import BadInputError

LINKS = {
    ("PT1_AL", "master", "MAIN_PCO"),
    ("PT1_AL", "inputs", "PT1"),
    ("PT1_AL", "interlock", "FS"),
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "links.csv").write_bytes(content)
        found = read_link_file(tmp_path / "links.csv")
        return {(each.alias, each.column, each.value) for each in found.links}, found.notes

    return read


@pytest.mark.parametrize(
    "content",
    [
        (CASES / "plants/links-headings.csv").read_bytes(),
        "Équipement;Maître;Entrée 1;Entrée 2;Type d'interlock;Note\nPT1_AL;MAIN_PCO;-;PT1;fs;été\n".encode(
            "cp1252"
        ),
        workbook(
            {
                "Links": [
                    ["Device alias", "Master", "Input(s)", "Interlock"],
                    ["PT1_AL", "MAIN_PCO", "PT1"],
                    [None, None, None, "FS"],
                ]
            },
            merged=["A2:A3"],
        ),
    ],
    ids=range(3),
)
def test_usual_headings_are_read(read, content):
    assert read(content) == (LINKS, [])


def test_a_column_that_is_not_understood_is_named_and_never_guessed(read):
    links, notes = read(b"alias,master,old inputs\nAL,PCO,PT\n")
    assert links == {("AL", "master", "PCO")}
    assert notes == ['links.csv: the column "old inputs" is not understood, and was not used.']


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b'alias,inputs\nAL1,"PT1\nAL2,PT2\n', "line 2: a quote is opened"),
        (b"alias,inputs\nAL1,PT1\n,PT2\n", "line 3: alias: missing"),
        (
            workbook({"L": [["alias", "inputs"], ["AL", "PT"]]}, struck=["B2"]),
            "sheet L, row 2: part of it is struck",
        ),
    ],
    ids=range(3),
)
def test_a_row_that_would_give_a_wrong_link_is_refused(read, content, words):
    with pytest.raises(BadInputError, match=words):
        read(content)
