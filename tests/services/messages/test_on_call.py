from datetime import datetime

import pytest

from tests.support.shift import services_of
from unicos_assistant.adapters.config.settings import EscalationSettings

LIST = """On-call, March
Sous-système;Nom;Téléphone;Mattermost;Du;Au;Jours;Heures
Cryogenics, QSC*;Cryo day;016 1;@day;;;lun-ven;8h-17h30
Cryogenics, QSC*;Cryo night;016 2;@night;02.03.2026;06.03.2026;Mon - Fri;17:30-08:00
;;;;;;;
Water;Plumber;016 3;;;;someday;
*;Shift leader;016 0;;;;;
"""


@pytest.fixture
def drafter(tmp_path):
    (tmp_path / "list.csv").write_text(LIST, encoding="cp1252")
    return services_of(
        escalation=EscalationSettings(on_call=tmp_path / "list.csv", emergency="0 74")
    ).drafter


@pytest.mark.parametrize(
    ("moment", "first"),
    [
        ("2026-03-03 08:00", "016 1"),
        ("2026-03-03 17:30", "016 2"),
        ("2026-03-04 03:00", "016 2"),
        ("2026-03-02 03:00", "016 0"),
        ("2026-03-06 23:00", "016 2"),
        ("2026-03-07 12:00", "016 0"),
    ],
)
def test_the_expert_depends_on_the_time(drafter, moment, first):
    now = datetime.fromisoformat(moment).astimezone()
    assert drafter.call(aliases=["P4:QSCB_CV120"], now=now).contacts[0].phone == first
    assert drafter.call("ask the cryo piquet", now=now).contacts[0].phone == first


def test_a_bad_row_is_named_and_the_others_still_show(drafter):
    proposed = drafter.call("help")
    assert proposed.conclusion == "Call Shift leader: 016 0."
    assert "list.csv, row 6: someday" in proposed.advice
    assert proposed.advice.startswith("Nothing has been sent.")


def test_the_emergency_number_comes_first_even_with_no_list(drafter):
    assert drafter.call("someone is unconscious").conclusion.startswith(
        "Life may be at risk: call 0 74 now."
    )
    assert "the site's emergency number" in services_of().drafter.call(is_emergency=True).conclusion
