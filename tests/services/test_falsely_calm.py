"""Situations in which an answer could look calm although the plant is not."""

import json
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.support.handover import handover
from tests.support.outside import run
from tests.support.plants import (
    device,
    document,
    fell,
    recorded,
    rose,
    saved,
    snapshot,
    steady,
    tripped,
)
from tests.support.shift import analog, finder_of, plant_file, services_of
from unicos_assistant.adapters.config.catalogues import catalogue
from unicos_assistant.adapters.plant.plant_format import parse_plant, plant_document, to_json
from unicos_assistant.assistant.safety.confidence import confidence_in
from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.knowledge import Collection
from unicos_assistant.domain.text import rendered
from unicos_assistant.services.decoding import Capture
from unicos_assistant.services.screen_comparison import compare_with_plant
from unicos_assistant.services.status import Status
from unicos_assistant.simulator.demo import demo_plant
from unicos_assistant.simulator.faults import Fault
from unicos_assistant.simulator.real_time_plant import RealTimePlant
from unicos_assistant.simulator.server import PlantServer
from unicos_assistant.simulator.synoptic import draw_synoptic, place_of
from unicos_assistant.views.as_json import as_json
from unicos_assistant.views.as_text import as_text

REGISTERS = Path(__file__).parent / "cases" / "registers.json"
QUIET = device("TT", "AnalogInput", PosSt=steady(20.0))


def in_french(answer):
    return rendered(answer.conclusion, catalogue("fr"))


@pytest.fixture(scope="module")
def demo():
    return demo_plant(datetime.now(UTC)).snapshot()


@pytest.fixture(params=["file", "live"])
def serve(request, tmp_path):
    """Gives the services for a snapshot, once from a file and once from a server."""
    plants = []

    def services_for(plant):
        plants.append(plant)
        (tmp_path / "p.json").write_bytes(to_json(plant_document(plant)))
        return services_of(server.url if request.param == "live" else tmp_path / "p.json")

    with PlantServer(lambda: plants[-1]) as server:
        yield services_for


def moved(plant, shift):
    """The same plant with every time shifted, as a wrong clock or an old recording has it."""
    devices = {
        alias: replace(
            each,
            elements={
                name: tuple((at + shift, value) for at, value in history)
                for name, history in each.elements.items()
            },
        )
        for alias, each in plant.devices.items()
    }
    return replace(plant, taken_at=plant.taken_at + shift, devices=devices)


@contextmanager
def live(plant, clock_error=timedelta()):
    """Serves a plant as if it had been taken just now, by a clock that may be wrong."""
    plant = moved(plant, datetime.now(UTC) - plant.taken_at + clock_error)
    with PlantServer(lambda: replace(plant, taken_at=datetime.now(UTC) + clock_error)) as server:
        yield server.url


@pytest.fixture
def dead_url():
    with PlantServer(lambda: None) as server:
        return server.url


def confidence(answer):
    return confidence_in([answer], ())[0]


@pytest.mark.parametrize("alias", ["PT_201", "TSH_201"])
def test_a_sensor_in_alarm_names_its_alarm(serve, demo, alias):
    services = serve(demo)
    report = services.status.of(alias)
    assert report.severity == services.diagnoser.why(alias).severity == "alarm"
    assert f"in alarm ({alias}_AL)" in report.conclusion
    assert f"en alarme ({alias}_AL)" in in_french(report)


def test_an_alarm_that_names_its_sensor_only_as_an_input_is_found(serve):
    services = serve(snapshot(*tripped()))
    assert "in alarm (AL)" in services.status.of("PT").conclusion
    assert services.diagnoser.why("PT").verdict == "fault"


def test_a_sensor_is_not_cleared_when_another_input_set_its_alarm_off(serve):
    plant = snapshot(
        device("A1", "DigitalInput", PosSt=rose(300)),
        device("A2", "DigitalInput", PosSt=rose(100)),
        device("AL", "DigitalAlarm", inputs=["A1", "A2"], ISt=rose(299)),
    )
    answer = serve(plant).diagnoser.why("A2")
    assert (answer.severity, answer.causes[0].path) == ("alarm", ("A1", "AL", "A2"))


def test_a_unit_names_its_tripped_and_its_unreadable_circuit(serve, demo):
    status = serve(demo).status
    for report in (status.of("PLANT_PCO"), status.of_system("PLANT_PCO")):
        assert (report.severity, report.could_not_look) == ("alarm", False)
        assert "1 in alarm or interlocked (SEC_PCO); 1 not known (DIS_PCO)" in report.conclusion
        assert "Could not be read: the devices of PLC_DIS." in report.conclusion
    assert "PLANT_PCO" in status.overview().conclusion


def test_an_override_on_a_unit_does_not_hide_a_trip_under_it(serve):
    top = device("TOP", "ProcessControlObject", children=["PCO"], FoMoSt=rose(9))
    answer = serve(snapshot(top, *tripped())).diagnoser.why("TOP")
    assert answer.severity == "alarm"
    assert "PCO" in answer.caveats.in_alarm


def test_a_healthy_link_does_not_clear_the_devices_behind_it(serve, demo):
    services = serve(demo)
    for answer in (services.status.of("PLC_SEC"), services.diagnoser.why("PLC_SEC")):
        assert answer.severity == "alarm"
        assert "EH_201" in answer.conclusion


def test_a_named_subsystem_is_judged_by_its_devices(serve):
    devices = [each | {"subsystem": "Gas"} for each in tripped()]
    report = serve(snapshot(*devices, QUIET)).status.of_system("gas")
    assert report.severity == "alarm"
    assert report.conclusion.startswith("Gas: 3 in alarm or interlocked")


def test_anomalies_name_what_could_not_be_read_and_what_is_in_alarm(serve, demo):
    finder = finder_of(serve(demo))
    answer = finder.find(["TT_101", "FSVE_015"])
    assert answer.conclusion == (
        "Nothing unusual was found in the last 8 hours of TT_101. Could not be read: FSVE_015."
    )
    assert answer.severity == "unknown"
    assert "Lecture impossible : FSVE_015" in in_french(answer)
    assert "TT_101" in in_french(answer)


def test_a_long_fall_is_found_although_the_baseline_falls_too():
    answer = finder_of(services_of(REGISTERS.with_name("long-fall.json"))).find()
    assert [(each.alias, each.kind) for each in answer.findings] == [("TT1", "drift")]


def test_a_steady_history_does_not_clear_a_sensor_that_is_in_alarm(tmp_path):
    values = [4 + 0.01 * (n * 7 % 5) for n in range(1200)]
    alarm = device("AL", "AnalogAlarm", "PLC", inputs=["PT"], ISt=rose(60))
    answer = finder_of(services_of(plant_file(tmp_path, [analog("PT", values), alarm]))).find(
        ["PT"]
    )
    assert (answer.findings, answer.severity) == ((), "alarm")
    assert "In alarm or held now: PT." in answer.conclusion


@pytest.mark.parametrize(
    "command",
    [["status"], ["status", "--overrides"], ["handover"], ["anomalies"], ["why", "--all"]],
)
def test_a_system_that_is_down_is_named_and_gives_exit_3(command, dead_url):
    with live(snapshot(QUIET)) as url:
        done = run(*command, "--plant", url, "--plant", dead_url, "--json")
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["severity"]) == (3, "unknown")
    assert f"Could not be read: {dead_url}" in answer["conclusion"]
    assert [each["time"] is None for each in answer["sources"]] == [False, True]


def test_a_system_that_is_down_does_not_cloud_a_device_of_another(dead_url):
    with live(snapshot(QUIET)) as url:
        report = services_of(url, dead_url).status.of("S1:TT")
    assert (report.severity, report.value, report.could_not_look) == ("normal", 20.0, False)


@pytest.mark.parametrize(
    ("error", "later", "is_uncertain"), [(0, 30, False), (-60, 30, True), (60, -30, True)]
)
def test_a_wrong_clock_makes_the_order_of_two_systems_uncertain(
    error, later, is_uncertain, tmp_path
):
    first, second = snapshot(*tripped(at=300)), snapshot(*tripped(at=300 - later), system="S2")
    with live(first) as one, live(second, timedelta(seconds=error)) as other:
        services = services_of(one, other)
        answer = services.diagnoser.why_all()
    services.incidents.save(tmp_path / "incident.json", answer)
    for each in (answer, services_of(tmp_path / "incident.json").diagnoser.why_all()):
        assert any("came first is uncertain" in note for note in each.notes) is is_uncertain
        assert any("The clock of S2 is" in note for note in each.notes) is is_uncertain


def test_an_old_file_beside_a_live_source_keeps_its_own_age(tmp_path):
    old = snapshot(QUIET, system="S2")
    old = moved(old, datetime.now(UTC) - timedelta(days=30) - old.taken_at)
    (path := tmp_path / "old.json").write_bytes(to_json(plant_document(old)))
    with live(snapshot(QUIET)) as url:
        services = services_of(url, path)
        for answer in (
            services.status.overview(),
            services.status.of("S2:TT"),
            services.diagnoser.why("S2:TT"),
            services.diagnoser.why_all(),
            handover(services),
            finder_of(services).find(),
        ):
            assert answer.severity == "unknown"
            assert "its recording is 30 days old" in answer.conclusion
            assert f"as recorded in {path}, {old.taken_at.astimezone():%Y-%m-%d}" in as_text(answer)
        assert f"S1, live from {url}" in as_text(services.status.overview())
        assert services.status.of("S2:TT").value is None
        assert services.status.of("S1:TT").severity == "normal"


def test_a_fault_is_new_or_standing_by_the_clock_of_its_own_source(tmp_path):
    old = moved(snapshot(*tripped(), system="S2"), timedelta(days=-30))
    (tmp_path / "old.json").write_bytes(to_json(plant_document(old)))
    new = saved(tmp_path / "new.json", document(*tripped()))
    answer = services_of(new, tmp_path / "old.json").diagnoser.why_all()
    assert {each.root.alias for each in answer.causes} == {"S1:PT", "S2:PT"}
    assert "S2 is not live" in answer.conclusion


def test_an_all_clear_beside_an_unknown_bit_says_so(serve):
    services = serve(parse_plant(json.loads(REGISTERS.read_text())))
    why = services.diagnoser.why("P_1")
    for answer in (why, services.status.of("P_1"), services.status.overview()):
        assert "unknown to the site profile: P_1 StsReg02 bit 15" in answer.conclusion
        assert "P_1 StsReg02 bit 15" in in_french(answer)
        assert confidence(answer) != "high"
    assert "No interlock" not in why.ruled_out


def test_an_all_clear_says_whether_its_bits_are_verified(serve):
    registers = {"StsReg01": steady(0x0005), "StsReg02": steady(0x0800)}
    services = serve(
        snapshot(device("CV", "Analog", **registers), device("P", "OnOff", **registers))
    )
    for ask in (services.diagnoser.why, services.status.of):
        assert "rests on unverified bit positions" in ask("CV").conclusion
        assert as_json(ask("CV"))["caveats"]["unverified"]
        assert (confidence(ask("CV")), confidence(ask("P"))) == ("medium", "high")
    assert "No interlock (unverified)" in services.diagnoser.why("CV").ruled_out
    for answer in (services.diagnoser.why_all(), services.status.overview(), handover(services)):
        assert "rests on unverified bit positions" in answer.conclusion


def test_a_full_stop_that_is_not_acknowledged_holds_in_every_answer(serve):
    services = serve(
        snapshot(device("P", "OnOff", StsReg01=steady(0x1006), StsReg02=steady(0x0846)))
    )
    why, status = services.diagnoser.why("P"), services.status
    assert "No interlock" not in why.ruled_out
    for answer in (why, status.of("P"), services.diagnoser.why_all()):
        assert "held until acknowledged" in answer.conclusion
    for answer in (why, status.of("P"), status.overview(), status.overrides(), handover(services)):
        assert answer.severity == "alarm"
    assert "1 still held or interlocked (P)" in handover(services).conclusion


def test_a_file_that_covers_one_device_does_not_clear_the_plant():
    report = Status(recorded(replace(snapshot(QUIET), covers="TT"))).overview()
    assert report.severity == "unknown"
    assert "Could not be read: the rest of the plant." in report.conclusion


def test_a_plant_with_no_readable_device_is_not_answered(serve):
    services = serve(snapshot(QUIET, A=10))
    for report in (services.status.overview(), services.status.overrides(), handover(services)):
        assert report.could_not_look
        assert "Could not be read: the devices of A." in report.conclusion


def test_a_device_that_stopped_with_its_master_is_not_calm(serve):
    unit = device("U", "ProcessControlObject", OnSt=fell(9), FuStopISt=rose(9))
    report = serve(snapshot(unit, device("V", "OnOff", master="U", OnSt=fell(8)))).status.of("V")
    assert report.conclusion == "V: off, its master U is held: full stop interlock."


@pytest.fixture
def logged(tmp_path):
    """Services whose logbook file gained an entry after it had been indexed."""
    now = datetime.now(UTC)
    plant = snapshot(QUIET)
    (tmp_path / "p.json").write_bytes(to_json(plant_document(moved(plant, now - plant.taken_at))))
    (folder := tmp_path / "logbook").mkdir()
    (folder / "log.csv").write_text("Date,Author,Text\n2020-01-05T10:00:00Z,Crew A,Long ago\n")
    services = services_of(tmp_path / "p.json")
    services.library.index(Collection.LOGBOOK, [folder])
    with (folder / "log.csv").open("a") as file:
        file.write(f"{now - timedelta(minutes=5):%Y-%m-%dT%H:%M:%SZ},Crew B,Leak at the filter\n")
    return services


def test_the_handover_sees_a_logbook_file_that_has_grown(logged):
    report = handover(logged, timedelta(hours=1))
    assert "Crew B: Leak at the filter" in as_text(report)
    assert report.severity == "normal"


def test_the_handover_gives_the_age_of_an_index_that_it_cannot_update(logged, tmp_path):
    (tmp_path / "logbook").rename(tmp_path / "unmounted")
    report = handover(logged, timedelta(hours=1))
    assert "Newer logbook entries may be missing: its index was made at" in report.conclusion
    assert report.severity == "unknown"


@pytest.mark.parametrize(("is_time_known", "hours"), [(False, 0), (True, 3)])
def test_an_old_screenshot_is_not_said_to_disagree(services, serve, is_time_known, hours):
    plant = RealTimePlant()
    origin = Origin("old.png", datetime.now(UTC) - timedelta(hours=hours), is_time_known)
    capture = Capture(draw_synoptic(plant.looks()), origin, place_of("FSVE_001"))
    plant.inject("FSVE_001", Fault.FORCED_OFF)
    answer = compare_with_plant(serve(plant.snapshot()).diagnoser, services.decoder.decode(capture))
    assert "disagree" not in as_text(answer).lower()
    assert "the picture may be from another time" in as_text(answer)
    assert "With a warning now: FSVE_001." in answer.conclusion
