from dataclasses import replace

from PySide6.QtWidgets import QLabel

from tests.support.cards import wait_for_text
from tests.support.plants import device, snapshot, steady
from tests.support.shift import services_of
from unicos_assistant.desktop.controllers.status import StatusController
from unicos_assistant.simulator.server import PlantServer

SENSOR = device("TT", "AnalogInput", "PLC_A", PosSt=steady(20.0))


def banners(window):
    labels = window.findChildren(QLabel)
    return [each.text() for each in labels if each.isVisible() and "SIMULATION" in each.text()]


def test_the_banner_and_the_top_line_follow_the_plant(qtbot, window):
    plants = [replace(snapshot(SENSOR, PLC_A=10), is_simulated=True)]
    with PlantServer(lambda: plants[-1]) as server:
        controller = StatusController(window, services_of(server.url))
        try:
            wait_for_text(qtbot, window, "Connected to S1 (simulation). No fresh data from PLC_A")
            assert banners(window) == ["SIMULATION. No real plant is connected."]
            plants.append(snapshot(SENSOR, system="REAL"))
            controller.check()
            assert "PLC_A" not in wait_for_text(qtbot, window, "Connected to REAL")
            assert not banners(window)
        finally:
            controller.stop()


def test_a_simulated_system_beside_a_real_one_is_named(qtbot, window):
    simulated = replace(snapshot(SENSOR, system="S2"), is_simulated=True)
    with PlantServer(lambda: snapshot(SENSOR)) as one, PlantServer(lambda: simulated) as other:
        controller = StatusController(window, services_of(one.url, other.url))
        try:
            wait_for_text(qtbot, window, "Connected to")
            assert banners(window) == ["SIMULATION: S2. The other systems may be real."]
        finally:
            controller.stop()
