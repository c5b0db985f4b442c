"""Describes which devices a simulated plant has and how they are wired. It holds no changing state."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto

from unicos_assistant.domain.plant import Interlock


class Role(Enum):
    """What a device does in the simulated logic."""

    SENSOR = auto()
    FEEDBACK = auto()
    OUTPUT = auto()
    SETTING = auto()
    ALARM = auto()
    ACTUATOR = auto()
    UNIT = auto()
    CONTROLLER = auto()


@dataclass(frozen=True)
class SensorScale:
    """The values that a sensor reads when all is well and when it is not."""

    usual: float | bool = False
    bad: float | bool = True
    unit: str = ""

    @property
    def is_analog(self) -> bool:
        return not isinstance(self.usual, bool)

    def is_bad(self, value: float | bool) -> bool:
        return abs(value - self.bad) < abs(value - self.usual)


SWITCH = SensorScale()


@dataclass(frozen=True, slots=True)
class DeviceSpec:
    """The fixed description of one simulated device."""

    alias: str
    role: Role
    type: str
    plc: str
    description: str = ""
    master: str | None = None
    """The device that commands it. For an alarm, it is the device that the alarm acts on."""
    owner: str | None = None
    """The actuator that an output or a feedback is wired to."""
    inputs: tuple[str, ...] = ()
    """The devices that an alarm or a controller reads.

    For a sensor, they are the equipment that must run.
    """
    interlock: Interlock | None = None
    scale: SensorScale = SWITCH
    is_spare: bool = False
    """Whether it is left off while its master runs."""
    is_fail_safe_on: bool = False
    """Whether an interlock switches it on or opens it, as it would a vent valve."""
    needs_allow_restart: bool = True
    """Whether a full stop holds it until a restart is allowed, even after an acknowledgement."""

    @property
    def has_interlocks(self) -> bool:
        return self.role in (Role.ACTUATOR, Role.UNIT) and self.type != "CPC_Local"


@dataclass
class Blueprint:
    """A plant's devices, with a method to add each kind."""

    system: str
    specs: dict[str, DeviceSpec] = field(default_factory=dict)
    clock_errors: dict[str, float] = field(default_factory=dict)
    """For every PLC, the seconds by which its clock is ahead."""

    def add(self, spec: DeviceSpec) -> DeviceSpec:
        self.clock_errors.setdefault(spec.plc, 0)
        self.specs[spec.alias] = spec
        return spec

    def configure(self, alias: str, *, is_fail_safe_on: bool, needs_allow_restart: bool) -> None:
        """Sets how a device that was already added responds to an interlock."""
        self.specs[alias] = replace(
            self.specs[alias],
            is_fail_safe_on=is_fail_safe_on,
            needs_allow_restart=needs_allow_restart,
        )

    def unit(
        self, alias: str, description: str, plc: str, master: DeviceSpec | None = None
    ) -> DeviceSpec:
        return self.add(
            DeviceSpec(
                alias,
                Role.UNIT,
                "CPC_ProcessControlObject",
                plc,
                description,
                master.alias if master else None,
            )
        )

    def actuator(
        self,
        alias: str,
        description: str,
        master: DeviceSpec,
        kind: str = "OnOff",
        *,
        is_spare: bool = False,
    ) -> DeviceSpec:
        return self.add(
            DeviceSpec(
                alias,
                Role.ACTUATOR,
                f"CPC_{kind}",
                master.plc,
                description,
                master.alias,
                is_spare=is_spare,
            )
        )

    def wire(self, owner: DeviceSpec, output: str | None, feedback: str) -> None:
        """Adds the output and the feedback of an actuator."""
        is_analog = owner.type in ("CPC_Analog", "CPC_AnaDig")
        scale, family = (
            (SensorScale(45.0, 0.0, "%"), "Analog")
            if is_analog
            else (SensorScale(True, False), "Digital")
        )
        for alias, role, direction in (
            (output, Role.OUTPUT, "Output"),
            (feedback, Role.FEEDBACK, "Input"),
        ):
            if alias:
                description = owner.description and f"{owner.description}, {role.name.lower()}"
                self.add(
                    DeviceSpec(
                        alias,
                        role,
                        f"CPC_{family}{direction}",
                        owner.plc,
                        description,
                        owner=owner.alias,
                        scale=scale,
                    )
                )

    def sensor(
        self,
        alias: str,
        description: str,
        plc: str,
        scale: SensorScale = SWITCH,
        fed_by: DeviceSpec | None = None,
    ) -> DeviceSpec:
        kind = "CPC_AnalogInput" if scale.is_analog else "CPC_DigitalInput"
        return self.add(
            DeviceSpec(
                alias,
                Role.SENSOR,
                kind,
                plc,
                description,
                inputs=(fed_by.alias,) if fed_by else (),
                scale=scale,
            )
        )

    def alarm(
        self,
        alias: str,
        description: str,
        target: DeviceSpec,
        interlock: Interlock,
        *sensors: DeviceSpec,
    ) -> DeviceSpec:
        """Adds an alarm on `target` that trips when any of its sensors reads badly."""
        is_analog = len(sensors) == 1 and sensors[0].scale.is_analog
        kind = "CPC_AnalogAlarm" if is_analog else "CPC_DigitalAlarm"
        inputs = tuple(sensor.alias for sensor in sensors)
        return self.add(
            DeviceSpec(
                alias,
                Role.ALARM,
                kind,
                target.plc,
                description,
                target.alias,
                inputs=inputs,
                interlock=interlock,
            )
        )

    def controller(
        self, alias: str, description: str, master: DeviceSpec, measured: DeviceSpec
    ) -> DeviceSpec:
        return self.add(
            DeviceSpec(
                alias,
                Role.CONTROLLER,
                "CPC_Controller",
                master.plc,
                description,
                master.alias,
                inputs=(measured.alias,),
            )
        )

    def setting(
        self, alias: str, description: str, plc: str, kind: str, value: float, unit: str = ""
    ) -> DeviceSpec:
        return self.add(
            DeviceSpec(
                alias,
                Role.SETTING,
                f"CPC_{kind}",
                plc,
                description,
                scale=SensorScale(value, value, unit),
            )
        )
