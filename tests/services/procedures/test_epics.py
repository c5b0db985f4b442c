"""The EPICS connector against a real EPICS base IOC."""

import math
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.ioc import base_ioc
from unicos_assistant import api
from unicos_assistant.adapters.control_system.epics import ChannelAccess
from unicos_assistant.domain.machine import Machine
from unicos_assistant.domain.runs import Stage
from unicos_assistant.engines.procedures.values import on_the_way
from unicos_assistant.script import (
    Capacity,
    Cycle,
    Measurement,
    NotWrittenError,
    Procedure,
    Ramp,
    Read,
    Scan,
    Set,
    Storage,
)
from unicos_assistant.services.procedures.execution import Execution

NAMES = """PLAIN DRIVEN DISABLED FOLLOWER READ_ONLY SECRET WHOLE LARGE SWITCH BARE_SWITCH MODE BARE_MODE
    SINGLE TRACE TEXT SLOW ENDLESS""".split()  # noqa: SIM905
DETAILS = {
    "MODE": "rate = 1",
    "SLOW": 'readback = "SLOW:RB"',
    "ENDLESS": 'readback = "ENDLESS:RB"',
}


@pytest.fixture
def ioc(monkeypatch, home):
    """The site's files allow far more than the records hold, so that only the records set limits."""
    home.mkdir(parents=True, exist_ok=True)
    (home / "machine.toml").write_text(
        "".join(
            f'[[channels]]\nname = "{name}"\nlimits = [-1e11, 1e11]\n{DETAILS.get(name, "")}\n'
            for name in NAMES
        )
    )
    (home / "allowed.toml").write_text(
        "[channels]\n" + "".join(f"{name} = [-1e11, 1e11]\n" for name in NAMES)
    )
    (home / "settings.toml").write_text(
        '[machine]\ndescription = "machine.toml"\nconnector = "epics"\nallow_list = "allowed.toml"'
    )
    with base_ioc(monkeypatch, home) as process:
        yield process


@pytest.fixture
def epics(ioc):
    return ChannelAccess(Machine(), {})


@pytest.fixture
def services(ioc):
    return api.build_services()


def dry_run(services, *steps, clean_up=()):
    return services.planner.rehearse(Procedure(name="Test", steps=steps, clean_up=clean_up))


def confirmed(services, *steps, clean_up=()):
    plan = dry_run(services, *steps, clean_up=clean_up)
    return Execution(services, plan.procedure, plan.code)


def detail(execution):
    return execution.runner.marks.get((0, 0), ("", ""))[1]


@contextmanager
def once_it_says(words, execution):
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(execution.run)
        try:
            while not (words in detail(execution) or running.done()):
                time.sleep(0.02)
            assert not running.done(), detail(execution)
            yield
        except BaseException:
            execution.runner.abort()
            raise


def record_writes(services, monkeypatch):
    """Gives a list that grows by each value that is sent."""
    connector, sent = services.planner.connector, []
    start_write = connector.start_write

    def recording(address, value):
        sent.append(value)
        return start_write(address, value)

    monkeypatch.setattr(connector, "start_write", recording)
    return sent


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_the_ioc_listens_on_loopback_only(ioc):
    sockets = {each.readlink().name for each in Path(f"/proc/{ioc.pid}/fd").iterdir()}
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    assert {row[1][:8] for row in rows if f"socket:[{row[9]}]" in sockets} == {"0100007F"}


INEXACT = [
    ("WHOLE", 7.9, "only whole numbers"),
    ("WHOLE", 3e10, "-2147483648 to 2147483647"),
    ("LARGE", 7.9, "only whole numbers"),
    ("SWITCH", 0.6, "Its states are 0 (Off), 1 (On)"),
    ("BARE_SWITCH", 2, "no state 2"),
    ("MODE", 2, "Its states are 0 (Idle), 1 (Warm), 3 (Run)"),
    ("MODE", -1, "no state -1"),
    ("BARE_MODE", 70_000, "0 to 65535"),
    ("DRIVEN", 5.5, "-5 to 5"),
    ("SINGLE", 16_777_217, "would hold 16777216"),
    ("READ_ONLY", 1, "may not be written"),
]


def test_a_value_that_a_record_cannot_hold_is_refused_at_the_dry_run(services):
    for name, value, reason in INEXACT:
        plan = dry_run(services, Set(channel=name, to=value))
        assert reason in " ".join(plan.obstacles)
        assert "cannot run" in plan.conclusion
        with pytest.raises(api.BadInputError, match="Nothing was done"):
            Execution(services, plan.procedure, plan.code)


def test_the_connector_itself_sends_no_such_value(epics):
    fields = [
        ("PLAIN.PREC", 40_000, "32767"),
        ("BARE_MODE.RVAL", 1.5, "whole"),
        ("PLAIN", math.nan, "outside"),
    ]
    for name, value, reason in [*INEXACT, *fields]:
        with pytest.raises(NotWrittenError) as refusal:
            epics.write(name, value)
        assert reason in str(refusal.value)
        assert epics.read(name).value == 0


def test_what_is_shown_is_what_the_record_then_holds(services, epics):
    for name, value, shown in [
        ("WHOLE", 1_234_567, "to 1234567 (now 0; it moves in whole numbers)"),
        ("LARGE", 3e10, "to 30000000000"),
        ("PLAIN", 1.23456789, "to 1.23456789"),
        ("DRIVEN", -5, "to -5"),
        ("SINGLE", 0.1, "to 0.1"),
        ("BARE_SWITCH", 1, "to 1"),
        ("MODE", 3, "3 is “Run”"),
    ]:
        assert shown in api.as_text(dry_run(services, Set(channel=name, to=value)))
        assert confirmed(services, Set(channel=name, to=value)).run().has_succeeded
        assert epics.read(name) == Measurement(value)


def test_the_steps_on_the_way_are_values_that_the_record_holds(services, monkeypatch):
    sent = record_writes(services, monkeypatch)
    for step, values in [
        (Ramp(channel="WHOLE", to=-3, seconds=1), [-1, -2, -3]),
        (Scan(channel="WHOLE", start=0, to=6, points=3), [0, 3, 6, -3]),
        (Scan(channel="PLAIN", start=0, to=0.4), [0, 0.1, 0.2, 0.3, 0.4, 0]),
        (Scan(channel="SINGLE", start=0, to=1, points=4), [0, 0.33333334, 0.6666667, 1, 0]),
        (Set(channel="MODE", to=3), [3]),
    ]:
        sent.clear()
        assert (confirmed(services, step).run().has_succeeded, sent) == (True, values)


def test_a_ramp_scan_or_clean_up_that_does_not_fit_is_refused(services):
    for step, reason in [
        (Scan(channel="WHOLE", start=0, to=10, points=5), "cannot be set to 2.5"),
        (Scan(channel="MODE", start=0, to=3, points=4), "no state 2"),
        (Ramp(channel="MODE", to=3), "not ramped or cycled"),
        (Cycle(channel="DRIVEN"), "-5 to 5"),
        (Scan(channel="PLAIN", start=0, to=1, reads=["TRACE"]), "array of 4 values"),
    ]:
        assert reason in " ".join(dry_run(services, step).obstacles)
        assert reason in " ".join(
            dry_run(services, Read(channel="PLAIN"), clean_up=[step]).obstacles
        )


@given(
    st.sampled_from([Storage.DOUBLE, Storage.SINGLE, Storage.INTEGER]),
    st.integers(-(10**6), 10**6),
    st.integers(-(10**6), 10**6),
    st.floats(0, 1),
)
def test_a_ramp_stays_between_its_ends_on_values_that_are_held(storage, first, last, share):
    capacity, scale = Capacity(storage), 1 if storage is Storage.INTEGER else 1000
    start, end = first / scale, last / scale
    value = on_the_way(start, end, share, capacity)
    assert min(start, end) <= value <= max(start, end)
    assert capacity.refusal("X", value) == ""


def test_a_slow_put_succeeds_and_holds_up_no_read(services, epics):
    execution = confirmed(services, Set(channel="SLOW", to=2))
    assert execution.run().has_succeeded
    assert epics.read("SLOW:RB").value == 2
    with closing(services.planner.connector.start_write("ENDLESS", 1)) as put:
        assert services.planner.connector.read("ENDLESS").value == 1
        assert not put.wait(0.1)


def test_an_abort_does_not_wait_for_a_slow_put(services, epics):
    execution = confirmed(
        services, Set(channel="ENDLESS", to=2), clean_up=[Set(channel="PLAIN", to=1)]
    )
    with once_it_says("has not completed", execution):
        execution.runner.abort()
    assert execution.progress().marks[0, 0] == (
        Stage.STOPPED,
        "Sent 2, which has not completed yet. Aborted by the operator. ENDLESS may still go to 2.",
    )
    assert epics.read("PLAIN").value == 1


@pytest.mark.parametrize("blow", ["SIGKILL", "SIGSTOP"])
def test_a_put_whose_server_dies_or_hangs_is_not_known(services, ioc, blow):
    execution = confirmed(services, Set(channel="ENDLESS", to=2))
    with once_it_says("has not completed", execution):
        ioc.send_signal(getattr(signal, blow))
    assert "whether it took 2 is not known" in detail(execution)


def test_a_put_has_a_time_limit(ioc):
    with pytest.raises(api.CouldNotLookError, match=r"did not complete the write within 0\.5 s"):
        ChannelAccess(Machine(), {"put_seconds": "0.5"}).write("ENDLESS", 1)


def test_a_refusal_is_worded_as_one(services):
    execution = confirmed(services, Set(channel="DISABLED", to=2))
    assert not execution.run().has_succeeded
    assert "refused the write" in detail(execution)
    assert detail(execution).endswith("The value 2 was not written.")
    assert "not known" not in detail(execution)


def test_what_cannot_be_read_as_one_number_is_called_what_it_is(epics):
    for name, reason in [
        ("SECRET", "may not be read by this user"),
        ("TRACE", "is an array of 4 values"),
        ("TEXT", "holds text"),
        ("ABSENT", "No server answered for ABSENT"),
    ]:
        with pytest.raises(api.CouldNotLookError, match=reason):
            epics.read(name)
        with pytest.raises(NotWrittenError):
            epics.write(name, 1)


def test_a_record_that_overrides_the_value_fails_the_step(services):
    execution = confirmed(services, Set(channel="FOLLOWER", to=2))
    assert not execution.run().has_succeeded
    assert "FOLLOWER is set to 0, and not to the 2 that was written" in detail(execution)


def test_a_ramp_stops_when_another_console_writes_to_its_channel(services, epics):
    execution = confirmed(services, Ramp(channel="PLAIN", to=9, seconds=30))
    with once_it_says("Last written", execution):
        while not execution.progress().is_over:
            epics.write("PLAIN", -4)
            time.sleep(0.05)
    assert "PLAIN is set to -4" in detail(execution)
    assert "Somebody else" in detail(execution)


def test_another_process_cannot_run_on_a_channel_that_is_being_moved(services, epics):
    def run_elsewhere(name):
        code = dry_run(services, Set(channel=name, to=1)).code
        program = (
            "from unicos_assistant.script import *\n"
            f"raise SystemExit(run(Procedure(name='Test', steps=[Set(channel={name!r}, to=1)])))"
        )
        command = [sys.executable, "-c", program, "--confirm", code]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    execution = confirmed(services, Set(channel="ENDLESS", to=2))
    with once_it_says("has not completed", execution):
        assert "another procedure that writes to ENDLESS" in run_elsewhere("ENDLESS").stderr
        assert run_elsewhere("PLAIN").returncode == 0
        execution.runner.abort()
    assert (epics.read("ENDLESS").value, epics.read("PLAIN").value) == (2, 1)


def test_a_plug_in_with_only_read_and_write_still_runs(services, monkeypatch):
    class PlugIn:
        is_simulated, value = False, 0.0

        def read(self, _address):
            return Measurement(self.value)

        def write(self, _address, value):
            self.value = value

    monkeypatch.setattr(services.planner, "connector", plug_in := PlugIn())
    assert confirmed(services, Ramp(channel="WHOLE", to=7.9, seconds=0.4)).run().has_succeeded
    assert plug_in.value == 7.9


@pytest.mark.parametrize(
    "options", [{"put_seconds": "soon"}, {"put_seconds": "0"}, {"addresses": "127.0.0.1:99999"}]
)
def test_a_bad_option_is_named(options):
    with pytest.raises(api.BadInputError, match=r"machine\.options"):
        ChannelAccess(Machine(), options)
