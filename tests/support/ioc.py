"""A real EPICS base IOC, from the epicscorelibs package, on loopback only.

Only Channel Access is loaded. The PVAccess server, which would open ports of its own, is not.
"""

import subprocess
import sys
from contextlib import contextmanager

from tests.support.epics import on_loopback

RECORDS = """
record(ao, "PLAIN") { field(PINI, YES) }
record(ao, "DRIVEN") { field(PINI, YES) field(DRVL, -5) field(DRVH, 5) }
record(ao, "DISABLED") { field(PINI, YES) field(DISP, 1) }
record(ao, "FOLLOWER") { field(PINI, YES) field(OMSL, closed_loop) field(DOL, "ZERO") }
record(ai, "ZERO") { field(PINI, YES) field(VAL, 0) }
record(ao, "READ_ONLY") { field(PINI, YES) field(ASG, READ_ONLY) }
record(ao, "SECRET") { field(PINI, YES) field(ASG, SECRET) }
record(longout, "WHOLE") { field(PINI, YES) field(VAL, 0) }
record(int64out, "LARGE") { field(PINI, YES) field(VAL, 0) }
record(bo, "SWITCH") { field(PINI, YES) field(VAL, 0) field(ZNAM, Off) field(ONAM, On) }
record(bo, "BARE_SWITCH") { field(PINI, YES) field(VAL, 0) }
record(mbbo, "MODE") { field(PINI, YES) field(VAL, 0) field(ZRST, Idle) field(ONST, Warm) field(THST, Run) }
record(mbbo, "BARE_MODE") { field(PINI, YES) field(VAL, 0) }
record(waveform, "SINGLE") { field(PINI, YES) field(FTVL, FLOAT) field(NELM, 1) field(INP, [0]) }
record(waveform, "TRACE") { field(PINI, YES) field(FTVL, DOUBLE) field(NELM, 4) field(INP, [1, 2, 3, 4]) }
record(stringout, "TEXT") { field(PINI, YES) field(VAL, "hello") }
"""
SLOW_RECORD = """
record(ao, "{name}") {{ field(VAL, 0) field(UDFS, NO_ALARM) field(FLNK, "{name}:MOVE") }}
record(calcout, "{name}:MOVE") {{
    field(INPA, "{name}") field(CALC, "A") field(ODLY, {seconds}) field(OUT, "{name}:RB PP")
}}
record(ai, "{name}:RB") {{ field(PINI, YES) field(VAL, 0) }}
"""
"""Like a motor, it completes a put only when its read-back has arrived."""
ACCESS = """
ASG(DEFAULT) { RULE(1, WRITE) }
ASG(READ_ONLY) { RULE(1, READ) }
ASG(SECRET) { RULE(1, NONE) }
"""
PROGRAM = """
import os, sys
from epicscorelibs import ioc
ioc.iocshRegisterCommon()
ioc.ioc(f"asSetFilename {sys.argv[2]}")
ioc.start_ioc(sys.argv[1])
print("ready", flush=True)
sys.stdin.read()
os._exit(0)
"""


@contextmanager
def base_ioc(monkeypatch, folder):
    slow = [
        SLOW_RECORD.format(name=name, seconds=seconds)
        for name, seconds in (("SLOW", 4), ("ENDLESS", 3000))
    ]
    (folder / "records.db").write_text("".join([RECORDS, *slow]))
    (folder / "access.acf").write_text(ACCESS)
    command = [sys.executable, "-c", PROGRAM, folder / "records.db", folder / "access.acf"]
    with (
        on_loopback(monkeypatch),
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as ioc,
    ):
        try:
            assert "ready\n" in iter(ioc.stdout.readline, ""), "The IOC did not start."
            yield ioc
        finally:
            ioc.kill()
