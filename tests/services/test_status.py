import json
from datetime import UTC, datetime, timedelta

import pypdfium2
import pytest

from tests.support.handover import handover
from tests.support.outside import run
from tests.support.shift import analog, plant_file, services_of
from unicos_assistant.adapters.plant.plant_format import plant_document, to_json
from unicos_assistant.domain.severity import Severity
from unicos_assistant.simulator.demo import demo_plant
from unicos_assistant.simulator.faults import Fault
from unicos_assistant.simulator.server import PlantServer


@pytest.fixture(scope="module")
def plant():
    """The demo, after a trip of P_101 that has cleared."""
    now = datetime.now(UTC)
    plant = demo_plant(now - timedelta(minutes=30))
    plant.repair()
    for minutes, fault in (
        (20, ("TSH_101", Fault.EXCURSION)),
        (15, None),
        (9, ("EH_101", Fault.FORCED_ON)),
        (8, ("PLC_DIS", Fault.STALL)),
        (7, ("LS_201", Fault.EXCURSION)),
    ):
        plant.run_until(now - timedelta(minutes=minutes))
        plant.inject(*fault) if fault else plant.repair()
    plant.run_until(now)
    return plant.snapshot()


@pytest.fixture(params=["file", "live"])
def source(request, plant, tmp_path):
    (tmp_path / "p.json").write_bytes(to_json(plant_document(plant)))
    with PlantServer(lambda: plant) as server:
        yield server.url if request.param == "live" else tmp_path / "p.json"


def lines(report, heading):
    return {
        line.name: line
        for part in report.parts
        if part.heading.startswith(heading)
        for line in part.lines
    }


def test_a_value_comes_with_its_unit_and_age_and_a_frozen_one_not_at_all(source):
    status = services_of(source).status
    fresh, frozen = status.of("pt 101"), status.of("FT_301")
    assert (fresh.subject, round(fresh.value), fresh.unit) == ("PT_101", 4, "bar")
    assert lines(fresh, "")["Value"].since < fresh.origin.taken_at
    assert (frozen.value, frozen.severity, frozen.could_not_look) == (
        None,
        Severity.UNTRUSTED,
        True,
    )
    assert "communication fault" in status.of("PLC_DIS").conclusion.lower()


def test_the_overview_has_every_front_end_and_subsystem(source):
    report = services_of(source).status.overview()
    severities = {
        name.split()[0]: line.severity
        for name, line in (lines(report, "Front") | lines(report, "Sub")).items()
    }
    assert severities == {
        "PLC_PRI": "normal",
        "PLC_SEC": "normal",
        "PLC_DIS": "untrusted",
        "PLANT_PCO": "alarm",
        "PRI_PCO": "notice",
        "SEC_PCO": "alarm",
        "DIS_PCO": "untrusted",
    }


def test_overrides_are_listed_with_what_could_not_be_checked(source):
    report = services_of(source).status.overrides()
    assert "forced" in lines(report, "Forced")["EH_101"].text
    assert any("PLC_DIS" in line.text for line in lines(report, "Could not").values())


def test_the_handover_has_trips_that_cleared_and_the_entries_written(source):
    services = services_of(source)
    services.post.send(services.drafter.entry("Mopped the floor").draft)
    report = handover(services, timedelta(minutes=25))
    assert list(lines(report, "Trips")) == ["TSH_101", "LS_201"]
    assert "P_101" in lines(report, "Trips")["TSH_101"].text
    assert "LS_201_AL" in lines(report, "Alarms")
    assert [line.text for line in lines(report, "Logbook").values()] == ["Mopped the floor"]


def test_reports_are_saved_as_pdf_and_as_html_that_holds_names_as_text(source, tmp_path):
    assert run("handover", "--plant", source, "--report", tmp_path / "a.pdf").returncode == 0
    with pypdfium2.PdfDocument(tmp_path / "a.pdf") as document:
        assert "LS_201_AL" in document[0].get_textpage().get_text_range()
    odd = plant_file(tmp_path, [analog("<script>", [1], invalid=True)])
    run("why", "<script>", "--plant", odd, "--report", tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text()
    assert "&lt;script&gt;" in page
    assert "<script>" not in page


def test_a_plant_that_is_down_is_not_healthy():
    with PlantServer(lambda: None) as server:
        pass
    for command in ("status", "anomalies", "handover"):
        done = run(command, "--plant", server.url, "--json")
        assert (done.returncode, json.loads(done.stdout)["severity"]) == (3, "unknown")


def test_a_register_written_as_32_digits_is_read_as_bits(tmp_path):
    pump = analog("P", []) | {"type": "CPC_OnOff"}
    pump["elements"] = {"StsReg01": [["2026-03-03T00:00:00Z", f"{5:032b}"]]}
    assert services_of(plant_file(tmp_path, [pump])).status.of("P").conclusion == "P: on, auto."
