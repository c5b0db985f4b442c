"""The part of the plant that a device belongs to."""

from unicos_assistant.domain.plant import Family
from unicos_assistant.engines.diagnosis.inquiry import Inquiry

_DEEPEST = 64


class Subsystems:
    """The one that the source gives; else the highest unit below the plant's top one; else its front-end."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._snapshot, self._decoder = inquiry.snapshot, inquiry.decoder
        units = [alias for alias in self._snapshot.devices if self._is_unit(alias)]
        self._has_one_top = len({self.lineage(alias)[-1] for alias in units}) == 1

    def of(self, alias: str) -> str:
        lineage = self.lineage(alias)
        devices = [
            self._snapshot.devices[each] for each in lineage if each in self._snapshot.devices
        ]
        if named := next((each.subsystem for each in devices if each.subsystem), None):
            return named
        units = [each for each in lineage if self._is_unit(each)]
        if units:
            return units[-2] if self._has_one_top and len(units) > 1 else units[-1]
        return devices[0].front_end if devices else alias

    def owners(self, alias: str) -> list[str]:
        """The device and all that it belongs to, nearest first."""
        device = self._snapshot.devices.get(alias)
        return [*self.lineage(alias), self.of(alias), *([device.front_end] if device else ())]

    def lineage(self, alias: str) -> list[str]:
        """The device, its master or first parent, theirs, and so on."""
        chain = [alias]
        while len(chain) < _DEEPEST and (device := self._snapshot.devices.get(chain[-1])):
            above = (
                device.master,
                *device.parents,
                *self._snapshot.superiors.get(device.alias, ()),
            )
            if not (superior := next((each for each in above if each and each not in chain), None)):
                break
            chain.append(superior)
        return chain

    def _is_unit(self, alias: str) -> bool:
        device = self._snapshot.devices.get(alias)
        return device is not None and self._decoder.family_of(device) is Family.UNIT
