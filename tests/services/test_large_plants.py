"""Questions about a recording share what was worked out for it, and nothing that one of them found."""

from dataclasses import replace

from tests.support.plants import device, recorded, snapshot, steady, tripped
from unicos_assistant.services.status import Status
from unicos_assistant.simulator.generator import generate


class CountingDevices(dict):
    """Counts the passes over all devices."""

    passes = 0

    def __iter__(self):
        self.passes += 1
        return super().__iter__()

    def values(self):
        self.passes += 1
        return super().values()

    def items(self):
        self.passes += 1
        return super().items()


def test_a_question_about_one_device_makes_no_pass_over_the_plant_once_warm():
    plant = generate(150, 3, seed=1).snapshot
    devices = CountingDevices(plant.devices)
    diagnoser = recorded(replace(plant, devices=devices))

    def ask_about_each():
        for name in (*plant.devices, *plant.front_ends):
            diagnoser.why(name)
            Status(diagnoser).of(name)

    ask_about_each()
    assert devices.passes > 0
    devices.passes = 0
    ask_about_each()
    assert devices.passes == 0


def test_an_answer_does_not_depend_on_the_questions_before_it():
    plant = snapshot(*tripped(), device("DANGLING", "OnOff", alarms=["GONE"], OnSt=steady(True)))
    shared = recorded(plant)
    Status(shared).overview()
    for alias in reversed(plant.devices):
        fresh = recorded(plant)
        assert Status(shared).of(alias).conclusion == Status(fresh).of(alias).conclusion
        assert shared.why(alias).unread == fresh.why(alias).unread
    assert "GONE" in shared.why("DANGLING").unread
    assert not shared.why("PT").unread
