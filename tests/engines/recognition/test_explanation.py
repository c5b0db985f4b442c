import pytest

from tests.support.drawing import PAPER_VALVE, art, capture, panel
from unicos_assistant.domain.severity import Severity

ALARMED = art("red", "empty", top_right="F red", alias="P1")
DIMMED = art((110, 110, 110), "empty", alias="P1")


def test_the_worst_state_leads_and_unverified_meanings_say_so(services):
    answer = services.decoder.decode(
        capture(
            panel(art(alias="EV1", top_left="W orange", top_right="S red", bottom_right="M white"))
        )
    )
    assert (
        answer.conclusion == "EV1: temporary stop interlock (unverified), warning (unverified), "
        "manual mode, acknowledgement not known."
    )
    assert answer.severity is Severity.ALARM


def test_the_same_letter_means_another_thing_elsewhere(services):
    answer = services.decoder.glance(
        capture(
            panel(art(top_right="M yellow"), art(bottom_right="M white"), art(top_left="M red"))
        )
    )
    assert [reading.statements[0].meaning for reading in answer.readings] == [
        "Red M at top left is not in the site profile",
        "Alarm masked",
        "Manual mode",
    ]


def test_old_data_does_not_hide_an_alarm_in_the_conclusion(services):
    answer = services.decoder.decode(capture(panel(art(alias="EV1"), ALARMED, PAPER_VALVE)))
    assert [reading.name for reading in answer.readings] == ["FSVE_013", "P1", "EV1"]
    assert (
        answer.conclusion
        == "2 of 3 widgets need attention: 1 with data not to be trusted, 1 in alarm."
    )


@pytest.mark.parametrize(
    ("frames", "motion", "meaning"),
    [
        ("RDRD", "blinking", "Not acknowledged"),
        ("DRDR", "blinking", "Not acknowledged"),
        ("-R-R", "blinking", "Not acknowledged"),
        ("RGGRR", "blinking", "Not acknowledged"),
        ("RRRR", "steady", "Acknowledged"),
        ("RRGG", "changed", "Changed since the capture"),
        ("R---", "not_watched", "Acknowledgement not known"),
        ("R", "not_watched", "Acknowledgement not known"),
    ],
)
def test_later_frames_tell_blinking_from_steady(services, frames, motion, meaning):
    looks = {"R": panel(ALARMED), "D": panel(DIMMED), "G": panel(art(alias="P1")), "-": panel()}
    first, *later = (looks[letter] for letter in frames)
    (reading,) = services.decoder.decode(capture(first), later).readings
    assert (reading.name, reading.widget.body.colour, reading.widget.motion) == (
        "P1",
        "red",
        motion,
    )
    assert meaning in [statement.meaning for statement in reading.statements]
