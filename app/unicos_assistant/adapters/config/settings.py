"""Declares every setting, with its type and default."""

from datetime import time
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, Self, TypeAlias

from pydantic import AfterValidator, BeforeValidator, Field, PrivateAttr
from pydantic_settings import (
    NoDecode,
)

from unicos_assistant.domain.addresses import Endpoint
from unicos_assistant.domain.dialogue import Confidence
from unicos_assistant.domain.hotkey import Hotkey
from unicos_assistant.domain.schema import StrictModel, Word
from unicos_assistant.domain.thresholds import Thresholds


def _tidy_hotkey(text: str) -> str:
    return text.strip() and str(Hotkey.parse(text))


def _as_list(value: object) -> object:
    """Accepts a list as one text: an item may stand alone, and a variable joins several with commas."""
    return (
        [each.strip() for each in value.split(",") if each.strip()]
        if isinstance(value, str)
        else value
    )


_List: TypeAlias = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_as_list)]


class SecretScope(NamedTuple):
    """The servers for which a secret's file and its variable were configured.

    None means that the secret came with no address, and so is for the one that is in use.
    """

    file: frozenset[Endpoint] | None = None
    variable: frozenset[Endpoint] | None = None


class ServerSettings(StrictModel):
    """A table that holds both a server's address and the place of its secret."""

    _scope: SecretScope = PrivateAttr(default=SecretScope())

    @property
    def scope(self) -> SecretScope:
        """The servers that the secret is for. No file or variable can set it, and every copy keeps it."""
        return self._scope

    def with_scope(self, scope: SecretScope) -> Self:
        copy = self.model_copy()
        copy._scope = scope  # noqa: SLF001 - the copy is of this class
        return copy


class PanelSettings(StrictModel):
    """The `[panel]` table: the look and place of the side panel."""

    theme: Word[Literal["system", "light", "dark"]] = "system"
    dock: Word[Literal["right", "left", "floating"]] = "right"
    always_on_top: bool = False
    width: int = Field(default=420, ge=340, le=1200)
    cards: int = Field(default=30, ge=1, le=500)
    """How many cards are kept. Older ones are dropped, with their pictures."""


class CaptureSettings(StrictModel):
    """The `[capture]` table: how a part of the screen is captured."""

    hotkey: Annotated[str, AfterValidator(_tidy_hotkey)] = "Ctrl+Shift+Space"
    """Empty for none."""
    timeout_seconds: float = Field(default=20, ge=1, le=120)
    watch_seconds: float = Field(default=2.4, ge=0, le=10)
    """How long to watch a captured region for blinking."""


class PlantSettings(ServerSettings):
    """The `[plant]` table: where the plant's data comes from."""

    sources: _List = ()
    """The URL of each system's add-on, or plant files."""
    token_file: Path | None = None
    certificate: Path | None = None
    """The authority that signed the add-on's TLS certificate."""
    links: Path | None = None
    timeout_seconds: float = Field(default=4, gt=0, le=120)
    standing_hours: float = Field(default=8, gt=0, le=10_000)
    clock_seconds: float = Field(default=5, ge=0, le=3600)
    """How far the clocks of two PLCs may be apart."""


class KnowledgeSettings(StrictModel):
    """The `[knowledge]` table: how documents and logbooks are indexed and searched."""

    index: Path | None = None
    """By default in the user's folder. A site can build one for all."""
    embedders: _List = ("english", "multilingual")
    """Names in the manifest, or folders of sentence-transformers models. The first counts most."""
    least_likeness: float = Field(default=0.3, ge=-1, le=1)
    """For a model of the site's choice: below this, two texts are taken to be unrelated."""
    store: str = ""
    """`module:callable` that makes a vector store, in place of FAISS."""
    date_order: Word[Literal["day_first", "month_first", "year_first"]] | None = None
    watch_seconds: float = Field(default=60, ge=0, le=86_400)


class EscalationSettings(StrictModel):
    """The `[escalation]` table: whom to call."""

    on_call: Path | None = None
    emergency: Annotated[str, BeforeValidator(lambda number: f"{number}")] = ""
    """The number to call where life is at risk."""


class MattermostSettings(ServerSettings):
    """The `[mattermost]` table: the chat through which calls are sent."""

    enabled: bool = True
    url: str = ""
    """The address of the REST API. With none, the webhook is used."""
    token_file: Path | None = None
    webhook_file: Path | None = None
    """Holds the webhook's address, which is its secret."""
    team: str = ""
    channel: str = ""
    timeout_seconds: float = Field(default=10, gt=0, le=120)


class LogbookSettings(ServerSettings):
    """The `[logbook]` table: where entries are written."""

    kind: Word[Literal["built_in", "elog", "olog"]] = "built_in"
    folder: Path | None = None
    url: str = ""
    name: str = ""
    user: str = ""
    password_file: Path | None = None
    """For ELOG it holds the password's hash."""
    attributes: dict[str, str] = Field(default_factory=dict)
    charset: Annotated[
        Literal["iso-8859-1", "utf-8"], BeforeValidator(lambda name: str(name).lower())
    ] = "iso-8859-1"
    level: str = ""
    timeout_seconds: float = Field(default=10, gt=0, le=120)


class ModelSettings(ServerSettings):
    """The `[model]` table: the optional language and vision models."""

    chat: str = Field(default="auto", min_length=1)
    """`auto`, `none`, a name in the manifest, a GGUF file, or with `url` the server's name for it."""
    vision: str = Field(default="auto", min_length=1)
    url: Annotated[str, Field(pattern="^(https?://[^/@]+(/.*)?)?$")] = ""
    """The address of a server that speaks OpenAI's protocol."""
    token_file: Path | None = None
    factory: str = ""
    """`module:callable` that makes a LangChain chat model."""
    context: int = Field(default=4096, ge=1024, le=1_000_000)
    seconds: float = Field(default=90, gt=0, le=3600)
    """The time allowed for all of one question's calls together."""
    steps: int = Field(default=2, ge=0, le=20)
    """How many tools a worker may call."""
    reader: Word[Literal["exact", "paper"]] = "exact"
    upscaler: Path | None = None
    """An EDSR as ONNX, in place of ours."""


class AssistantSettings(StrictModel):
    """The `[assistant]` table: confidence, memory and the audit log."""

    least_confidence: Word[Confidence] = Confidence.MEDIUM
    """Below this, a reply recommends a person."""
    forget_at_shift_change: bool = True
    audit_days: float = Field(default=90, gt=0, le=36_500)


class MachineSettings(StrictModel):
    """The `[machine]` table: the control system that procedures run on."""

    description: Path | None = None
    connector: str = ""
    options: dict[str, Annotated[str, BeforeValidator(lambda value: f"{value}")]] = Field(
        default_factory=dict
    )
    allow_list: Path | None = None
    """The file that lists what may be written. With none, nothing can be."""
    procedures: Path | None = None
    """The folder of the site's library."""


def _known_key(key: str) -> str:
    table, _, inner = key.partition(".")
    field = Settings.model_fields.get(table)
    if not field or (inner and inner not in getattr(field.annotation, "model_fields", ())):
        raise ValueError(f"{key} is no setting")
    return key


class Settings(StrictModel):
    """All the settings, as one settings file may give them."""

    locked: Annotated[
        tuple[Annotated[str, AfterValidator(_known_key)], ...], NoDecode, BeforeValidator(_as_list)
    ] = ()
    """In the site's file: the keys and tables that users cannot change."""
    records: Path | None = None
    """The folder of the audit log, the outbox and conversations. `{user}` and `{host}` are filled in."""
    certificate: Path | None = None
    """The authority that signed the certificates of the site's logbook and chat servers."""
    shifts: Annotated[
        tuple[time, ...], NoDecode, BeforeValidator(_as_list), Field(min_length=1)
    ] = (time(7), time(15), time(23))
    profile: Path | None = None
    code_index: Path | None = None
    """By default in the user's folder. A site can build one for all."""
    threads: int = Field(default=2, ge=1, le=64)
    panel: PanelSettings = PanelSettings()
    capture: CaptureSettings = CaptureSettings()
    plant: PlantSettings = PlantSettings()
    knowledge: KnowledgeSettings = KnowledgeSettings()
    anomalies: Thresholds = Thresholds()
    escalation: EscalationSettings = EscalationSettings()
    mattermost: MattermostSettings = MattermostSettings()
    logbook: LogbookSettings = LogbookSettings()
    machine: MachineSettings = MachineSettings()
    model: ModelSettings = ModelSettings()
    assistant: AssistantSettings = AssistantSettings()

    _lower_profiles: tuple[Path, ...] = PrivateAttr(default=())

    @property
    def profiles(self) -> tuple[Path, ...]:
        """The files to lay over the built-in profile: the site's first, and `profile` last."""
        if self.profile is None:
            return ()
        return tuple(dict.fromkeys([*self._lower_profiles, self.profile]))

    def with_lower_profiles(self, paths: tuple[Path, ...]) -> Self:
        copy = self.model_copy()
        copy._lower_profiles = paths  # noqa: SLF001 - the copy is of this class
        return copy
