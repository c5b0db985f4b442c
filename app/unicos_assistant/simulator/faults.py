"""Lists the faults that can be injected into a simulated plant."""

from enum import StrEnum

from unicos_assistant.simulator.blueprint import DeviceSpec, Role


class Fault(StrEnum):
    """A fault. Its value is its label in the demo's menu."""

    STALL = "Stall the link"
    EXCURSION = "Go out of range"
    SPIKE = "Go out of range for ten seconds"
    IO_ERROR = "I/O error"
    BROKEN_WIRE = "Broken wire"
    FORCED_VALUE = "Force to a bad value"
    STUCK = "Fail to follow its order"
    MANUAL_OFF = "Stop in manual"
    FORCED_OFF = "Stop in forced mode"
    LOCAL_OFF = "Stop from the field"
    MANUAL_ON = "Run in manual"
    FORCED_ON = "Run in forced mode"
    NO_RESTART = "Wait for allow restart"
    BLOCKED = "Block"
    MASKED = "Mask"


_BY_ROLE = {
    Role.SENSOR: (
        Fault.EXCURSION,
        Fault.SPIKE,
        Fault.IO_ERROR,
        Fault.BROKEN_WIRE,
        Fault.FORCED_VALUE,
    ),
    Role.FEEDBACK: (Fault.IO_ERROR,),
    Role.OUTPUT: (Fault.IO_ERROR,),
    Role.ACTUATOR: (
        Fault.STUCK,
        Fault.MANUAL_OFF,
        Fault.FORCED_OFF,
        Fault.LOCAL_OFF,
        Fault.MANUAL_ON,
        Fault.FORCED_ON,
        Fault.NO_RESTART,
    ),
    Role.UNIT: (Fault.MANUAL_OFF, Fault.NO_RESTART),
    Role.ALARM: (Fault.BLOCKED, Fault.MASKED),
}


def faults_for(spec: DeviceSpec) -> tuple[Fault, ...]:
    """Returns the faults that a device can have. A hand valve has no modes and no interlocks."""
    if spec.type == "CPC_Local":
        return (Fault.STUCK,)
    faults = _BY_ROLE.get(spec.role, ())
    return tuple(
        each for each in faults if each is not Fault.NO_RESTART or spec.needs_allow_restart
    )
