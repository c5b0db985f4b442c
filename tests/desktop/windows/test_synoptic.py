from unicos_assistant.desktop.windows.synoptic import Synoptic
from unicos_assistant.simulator.real_time_plant import RealTimePlant


def trigger(menu, *path):
    for text in path:
        action = next(each for each in menu.actions() if each.text() == text)
        menu = action.menu()
    action.trigger()


def test_the_faults_menu_repairs_and_acknowledges_separately(qtbot):
    plant = RealTimePlant()
    synoptic = Synoptic(plant)
    qtbot.addWidget(synoptic)

    def first_register():
        return plant.snapshot().devices["P_201"].elements["StsReg01"][-1][1]

    def restart_is_allowed():
        return plant.snapshot().devices["P_201"].elements["StsReg02"][-1][1] >> 11 & 1

    trigger(synoptic.menu_bar, "&Faults", "Repair all faults")
    assert not any(each.status for each in plant.snapshot().front_ends.values())
    qtbot.waitUntil(
        lambda: not plant.snapshot().devices["P_201"].elements["FuStopISt"][-1][1], timeout=30_000
    )
    assert first_register() == 0x1006
    trigger(synoptic.menu_bar, "&Faults", "PLC_SEC", "P_201", "Acknowledge")
    assert (first_register(), restart_is_allowed()) == (0x0006, 0)
    trigger(synoptic.menu_bar, "&Faults", "Allow all restarts")
    assert first_register() == 0x0005
