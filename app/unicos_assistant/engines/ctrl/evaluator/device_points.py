"""Presents one UNICOS device to its widget's code, as datapoint names and their values."""

from typing import Any

from unicos_assistant.domain.code import short_name
from unicos_assistant.domain.plant import Device, FrontEnd


class DevicePoints:
    """Answers a widget's reads from a device's state, and records what was read."""

    def __init__(self, device: Device, front_end: FrontEnd | None) -> None:
        self.alias, self.device_type = device.alias.rpartition(":")[2], device.type
        self._device, self._front_end = device, front_end
        self._datapoint = (
            f"System:un-{device.front_end.rpartition(':')[2]}-Application-{device.type}-00001"
        )
        self.given: dict[str, Any] = {}
        """The values that the code read, by the last part of each DPE's name."""
        self.assumed: set[str] = set()
        """The DPEs read that the plant does not give. The run goes on with zero for each, and
        whatever depends on one is reported as unknown."""

    def name_of(self, _alias: str) -> str:
        return self._datapoint + "."

    def value_of(self, dpe: str) -> Any:
        name, value = short_name(dpe), self._known(dpe)
        if value is None:
            self.assumed.add(name)
            return 0
        self.given[name] = value
        return value

    def _known(self, dpe: str) -> Any:
        """Returns the plant's value for a DPE, or None if the plant does not give it."""
        leaf, _, attribute = short_name(dpe).partition(":")
        if "_unSystemAlarm_DS_Comm_" in dpe:
            status = self._front_end and self._front_end.status
            # A front-end's status is known only while its check is enabled.
            if status is None or attribute:
                return None
            return {"alarm": status, "enabled": True}.get(leaf)
        history, invalid = self._device.elements.get(leaf), self._device.invalid
        if attribute.endswith("._invalid"):
            if not history:
                return None
            return leaf in invalid if isinstance(invalid, tuple) else invalid
        if attribute == "_alert_hdl.._active" and leaf == "ISt":
            return not self._device.masked
        return history[-1][1] if history and not attribute else None
