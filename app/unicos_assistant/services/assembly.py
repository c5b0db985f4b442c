"""Builds the services from the settings."""

import copy
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from unicos_assistant.adapters.config.loading import load_settings
from unicos_assistant.adapters.config.locations import (
    DEMO_CODE,
    RESOURCES,
    home,
    models_folder,
    records,
)
from unicos_assistant.adapters.config.locks import check_unlocked
from unicos_assistant.adapters.config.overrides import held_to_locks, with_plant
from unicos_assistant.adapters.config.profiles import load_profile
from unicos_assistant.adapters.config.salvage import salvage_escalation
from unicos_assistant.adapters.config.settings import (
    EscalationSettings,
    LogbookSettings,
    MachineSettings,
    MattermostSettings,
    PlantSettings,
    SecretScope,
    Settings,
)
from unicos_assistant.adapters.storage.outbox import Outbox
from unicos_assistant.domain.errors import AssistantError, BadInputError
from unicos_assistant.domain.knowledge import Collection
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.profile import Profile
from unicos_assistant.services.diagnoser import Diagnoser
from unicos_assistant.services.inventory import Inventory
from unicos_assistant.services.plant_sources import UnusablePlant, open_plant
from unicos_assistant.services.plants import Plant
from unicos_assistant.services.privacy import protect_records

if TYPE_CHECKING:
    from unicos_assistant.services.auditing import Audit
    from unicos_assistant.services.code import CodeBase
    from unicos_assistant.services.decoding import WidgetDecoder
    from unicos_assistant.services.incidents import Incidents
    from unicos_assistant.services.language_models import LanguageModels
    from unicos_assistant.services.library.library import Library
    from unicos_assistant.services.library.searcher import Searcher
    from unicos_assistant.services.messages.drafter import Drafter
    from unicos_assistant.services.messages.sender import MessageSender
    from unicos_assistant.services.procedures.planner import Planner
    from unicos_assistant.services.status import Status
    from unicos_assistant.services.tracing import CodeTracer
    from unicos_assistant.services.vision_model import VisionReader

_DEMO_LINE = RESOURCES / "demo" / "beam-line"


class Services:
    """Holds the services, and makes each one on first use.

    So no question waits for another's imports, and a broken file fails only the answers that need
    it. The site's locks are applied to `settings`, except in the demo and with `is_fallback`.
    """

    def __init__(
        self,
        settings: Settings,
        code: Sequence[Path] = (),
        *,
        demo: Path | None = None,
        is_fallback: bool = False,
    ) -> None:
        if not (demo or is_fallback):
            settings = held_to_locks(settings)
            if code:
                check_unlocked("code_index", f"--code {code[0]}")
        self.settings, self.is_demo = settings, demo is not None
        self._folders, self.has_window = code, False
        self.folder = demo or records(settings.records)
        self.outbox = Outbox(self.folder / "outbox.sqlite")
        self._index = None if demo else settings.code_index or home() / "code.sqlite"
        if not is_fallback:
            protect_records(settings, [demo] if demo else [home(), self.folder])

    @cached_property
    def profile(self) -> Profile:
        return load_profile(*self.settings.profiles)

    @cached_property
    def diagnoser(self) -> Diagnoser:
        """The diagnoser. If a file that it needs is broken, it is still made, and each reading fails."""
        settings = self.settings.plant
        try:
            return Diagnoser(open_plant(settings), self.profile, settings)
        except BadInputError as error:
            plant = Plant(UnusablePlant(str(error))) if settings.sources else None
            return Diagnoser(plant, load_profile(), settings)

    @cached_property
    def audit(self) -> "Audit":
        from unicos_assistant.services.auditing import Audit

        return Audit(self.folder / "audit.sqlite", self.settings)

    @cached_property
    def language_models(self) -> "LanguageModels":
        from unicos_assistant.services.language_models import LanguageModels
        from unicos_assistant.services.models import Models

        return LanguageModels(self.settings, Models(models_folder()))

    @cached_property
    def vision_reader(self) -> "VisionReader | None":
        from unicos_assistant.services.vision_model import VisionReader

        model, upscaler = self.language_models.vision, self.settings.model.upscaler
        upscaler = upscaler or RESOURCES / "weights" / "upscaler.onnx"
        return VisionReader(model, self.profile, upscaler, self.settings.threads) if model else None

    @cached_property
    def planner(self) -> "Planner":
        from unicos_assistant.services.procedures.planner import Planner

        return Planner(self.settings.machine, self.diagnoser)

    @cached_property
    def on_machine(self) -> "Services":
        """A copy of these services that takes the machine's channels for its plant."""
        from unicos_assistant.services.machine_reading import MachineReader

        connector, source = self.planner.connector, self.settings.machine.connector
        reader = MachineReader(
            self.planner.machine(), connector.read, source, is_simulated=connector.is_simulated
        )
        return self.on(Diagnoser(Plant(reader), self.profile, self.settings.plant))

    def on(self, diagnoser: Diagnoser) -> "Services":
        """Returns a copy of these services that reads another plant."""
        other = copy.copy(self)
        for name in ("inventory", "status", "tracer", "drafter"):
            vars(other).pop(name, None)
        other.diagnoser = diagnoser
        return other

    def about(self, names: Sequence[str] = ()) -> "Services":
        """Returns the services for some names.

        They are the machine's if the names are its channels or if there is no plant, and otherwise
        these.
        """
        if not self.settings.machine.description:
            return self
        machine = self.planner.machine()
        known = Names([machine.name, *(each.name for each in machine.channels)])
        is_its = bool(names) and all(map(known.fitting, names))
        return self.on_machine if is_its or not self.diagnoser.has_plant else self

    def close(self) -> None:
        if "audit" in vars(self):
            self.audit.flush()
        if "language_models" in vars(self):
            self.language_models.close()

    @cached_property
    def decoder(self) -> "WidgetDecoder":
        from unicos_assistant.services.decoding import build_decoder

        if self.settings.model.reader == "paper":
            from unicos_assistant.services.vision_model import ModelDecoder

            if not self.vision_reader:
                raise BadInputError('model.reader is "paper", but there is no vision model.')
            return ModelDecoder(self.vision_reader, self.settings.model.seconds)
        return build_decoder(RESOURCES / "weights", self.profile, self.settings.threads)

    @cached_property
    def incidents(self) -> "Incidents":
        from unicos_assistant.services.incidents import Incidents

        return Incidents(lambda: self.profile, self.settings, self.diagnoser)

    @property
    def can_index(self) -> bool:
        return not self._folders

    @property
    def has_code(self) -> bool:
        return bool(self._folders or (self._index and self._index.exists()))

    @cached_property
    def library(self) -> "Library":
        from unicos_assistant.services.library.library import Library
        from unicos_assistant.services.models import Models

        library = Library(
            self.settings,
            lambda: self.profile,
            Models(models_folder(), has_window=self.has_window),
            self.code,
        )
        if self.is_demo:
            from unicos_assistant.services.library.samples import index_samples

            index_samples(library)
        return library

    @cached_property
    def searcher(self) -> "Searcher":
        from unicos_assistant.services.library.searcher import Searcher

        return Searcher(self.library, is_sample=self.is_demo)

    @property
    def has_manuals(self) -> bool:
        """Tells without loading the library whether any documents are indexed."""
        index = self.settings.knowledge.index or home() / "library"
        return self.is_demo or (index / Collection.DOCS).is_dir()

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory(self.diagnoser)

    @cached_property
    def status(self) -> "Status":
        from unicos_assistant.services.status import Status

        return Status(self.diagnoser)

    @cached_property
    def drafter(self) -> "Drafter":
        from unicos_assistant.services.messages.drafter import Drafter

        return Drafter(self.settings, lambda: self.diagnoser, self.outbox, is_demo=self.is_demo)

    @cached_property
    def post(self) -> "MessageSender":
        from unicos_assistant.services.messages.sender import MessageSender

        return MessageSender(self.settings, self.outbox, self._index_entries, self.audit)

    def _index_entries(self, folder: Path) -> None:
        """Indexes new logbook entries. They are safe already, so a failure is left to the next search."""
        with suppress(AssistantError):
            self.library.index(Collection.LOGBOOK, [folder])

    @cached_property
    def code(self) -> "CodeBase":
        from unicos_assistant.services.code import CodeBase

        return CodeBase(self._index, self._folders, is_private=self.settings.code_index is None)

    @cached_property
    def tracer(self) -> "CodeTracer":
        from unicos_assistant.services.tracing import CodeTracer

        return CodeTracer(self.code, self.diagnoser, self.profile)


def build_services(
    settings: Settings | None = None,
    *,
    plants: Sequence[str] = (),
    links: Path | None = None,
    code: Sequence[Path] = (),
) -> Services:
    """Builds the services, by default from the site's settings, the user's and the environment.

    `plants` replaces the settings' sources, and `links` their table of links. `code` names folders
    of CTRL code to use instead of the indexed ones. Changing what the site has locked raises
    `BadInputError`.
    """
    settings = held_to_locks(settings) if settings else load_settings()
    return Services(with_plant(settings, plants, links), code)


def fallback_services() -> Services:
    """Builds services that know only the emergency number and the on-call list.

    They are for when `build_services` fails, and this never raises. They have no plant, and no chat
    to send to.
    """
    settings = Settings(
        escalation=salvage_escalation(), mattermost=MattermostSettings(enabled=False)
    )
    return Services(settings, is_fallback=True)


def demo_services(url: str, folder: Path | None = None) -> Services:
    """Builds the demo's services, without the site's profile, links, code, library, experts or logbook."""
    settings, folder = load_settings(), folder or home() / "demo"
    changes = {
        "plant": PlantSettings(sources=(url,)).with_scope(SecretScope(frozenset(), frozenset())),
        "profile": None,
        "escalation": EscalationSettings(
            on_call=RESOURCES / "demo" / "on-call.csv", emergency="000 000 (sample)"
        ),
        "machine": MachineSettings(
            description=_DEMO_LINE / "machine.toml",
            connector="simulator",
            options={
                "GUN_AMP": "58",
                "TWS1_AMP": "15",
                "TWS1_PHASE": "12",
                "ARDLMQZM1": "2.5",
                "ARDLMQZM2": "-1.8",
            },
            allow_list=_DEMO_LINE / "allow-list.toml",
            procedures=_DEMO_LINE / "procedures",
        ),
        "mattermost": MattermostSettings(enabled=False),
        "logbook": LogbookSettings(folder=folder / "entries"),
        "knowledge": settings.knowledge.model_copy(update={"index": folder / "library"}),
    }
    return Services(settings.model_copy(update=changes), [DEMO_CODE], demo=folder)
