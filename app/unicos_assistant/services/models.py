"""The trained models: what the manifest lists, and getting them onto this machine."""

import hashlib
import os
import shutil
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Literal, NamedTuple

from unicos_assistant.adapters.config.locations import MANIFEST, RESOURCES
from unicos_assistant.adapters.config.saving import write_atomically
from unicos_assistant.adapters.inference.embedding import GRAPH, Embedder, OnnxEncoder, TorchEncoder
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError
from unicos_assistant.domain.schema import Table
from unicos_assistant.domain.wording import listed

_GRAPH_CHECKSUM = f"{GRAPH}.sha256"


class Model(Table):
    purpose: str
    source: str
    licence: str
    files: dict[str, str]
    """The SHA-256 of each; empty where we could not obtain the file."""
    checksums_are_second_hand: bool = False
    """They are what others publish for the files, and were not computed by this project."""
    package: str = ""
    repository: str = ""
    """On huggingface.co."""
    converted_from: str = ""
    """The repository from which the set-up makes its files."""
    revision: str = "main"
    megabytes: int = 0
    kind: Literal["", "embedder", "language"] = ""
    english_only: bool = False
    floor: float = 0.3

    @property
    def is_shipped(self) -> bool:
        return not (self.repository or self.converted_from)


@dataclass(frozen=True)
class ModelState:
    name: str
    model: Model
    state: Literal["absent", "present", "verified", "unverified", "damaged"]
    detail: str = ""


class Gguf(NamedTuple):
    weights: Path
    projector: Path | None
    """What lets it see."""


class Models:
    def __init__(
        self, folder: Path, manifest: Path = MANIFEST, *, has_window: bool = False
    ) -> None:
        self.folder, self._has_window = folder, has_window
        entries = tomllib.loads(manifest.read_text(encoding="utf-8"))["models"]
        self.listed = {name: Model.model_validate(entry) for name, entry in entries.items()}

    def state(self, name: str, *, verifies: bool = False) -> ModelState:
        model = self._model(name)
        checksums = {self._path(name, file): each for file, each in model.files.items()}
        recorded = self.folder / name / _GRAPH_CHECKSUM
        if model.kind == "embedder":
            checksums[recorded.with_name(GRAPH)] = (
                recorded.read_text() if recorded.exists() else "-"
            )
        if not all(path.is_file() for path in checksums):
            return ModelState(name, model, "absent")
        if not verifies:
            return ModelState(name, model, "present")
        if wrong := [path.name for path, each in checksums.items() if _differs(path, each)]:
            return ModelState(name, model, "damaged", f"wrong checksum: {listed(wrong)}")
        if not all(checksums.values()):
            return ModelState(name, model, "unverified", "the manifest has no checksum for it")
        if model.checksums_are_second_hand:
            return ModelState(name, model, "verified", "its checksums are second-hand")
        return ModelState(name, model, "verified")

    def fetch(self, name: str) -> ModelState:
        """The only download in the assistant. It shows its progress on standard error."""
        model = self._fetchable(name)
        if (state := self.state(name, verifies=True)).state in ("verified", "unverified"):
            return state
        if model.converted_from:
            raise BadInputError(f"{name} is made by packaging/check --with-model, or imported")
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        from huggingface_hub import hf_hub_download  # noqa: PLC0415

        for file, checksum in model.files.items():
            path = self._path(name, file)
            if path.is_file() and not _differs(path, checksum):
                continue
            try:
                hf_hub_download(
                    model.repository,
                    file,
                    revision=model.revision,
                    local_dir=self.folder / name,
                    force_download=path.exists(),
                )
            except Exception as error:  # The hub passes on those of its HTTP client.
                reason = str(error).split("\n")[0][:160]
                raise CouldNotLookError(f"{name} could not be fetched: {reason}") from error
            if _differs(path, checksum):
                path.unlink()
                raise CouldNotLookError(f"{name}: {file} arrived with the wrong checksum")
        return self._prepared(name)

    def import_from(self, source: Path, names: Sequence[str] = ()) -> list[ModelState]:
        """`source` is one model's folder, or a folder of them. The checksums say which it is."""
        if not source.is_dir():
            raise BadInputError(f"{source}: no such folder")
        wanted = names or [name for name, each in self.listed.items() if not each.is_shipped]
        found = {
            name: folder
            for name in wanted
            for folder in (source, source / name)
            if all(
                (folder / file).is_file() and not _differs(folder / file, checksum)
                for file, checksum in self._fetchable(name).files.items()
            )
        }
        if not found:
            raise BadInputError(
                f"{source}: holds no {' or '.join(wanted)} with the right checksums"
            )
        for name, folder in found.items():
            for file in self.listed[name].files:
                _copy(folder / file, self._path(name, file))
        return [self._prepared(name) for name in found]

    def embedders(self, choices: Sequence[str], floor: float, threads: int) -> list[Embedder]:
        """Those that are here. A choice is a name in the manifest, or a model's folder."""
        found = []
        for choice in choices:
            model = self.listed.get(choice)
            if model and model.kind == "embedder":
                if self.state(choice).state != "absent":
                    encoder = OnnxEncoder(
                        self.folder / choice, threads, has_window=self._has_window
                    )
                    found.append(Embedder(choice, encoder, model.english_only, model.floor))
            elif (folder := self.folder / Path(choice).expanduser()).is_dir():
                found.append(Embedder(folder.name, TorchEncoder(folder, threads), False, floor))
            else:
                raise BadInputError(f"knowledge.embedders: {choice} is no embedder and no folder")
        return found

    def gguf(self, choice: str, *, sees: bool) -> Gguf | None:
        """A choice is `auto`, `none`, a name in the manifest, or a file with its projector beside it."""
        if choice == "none":
            return None
        if choice == "auto":
            here = (
                self.gguf(name, sees=False)
                for name, each in self.listed.items()
                if each.kind == "language" and self.state(name).state != "absent"
            )
            return next((each for each in here if each and (each.projector or not sees)), None)
        if choice in self.listed:
            files = [self._path(choice, file) for file in self.listed[choice].files]
        else:
            path = self.folder / Path(choice).expanduser()
            files = [path, *(sorted(path.parent.glob("mmproj*.gguf")) if sees else ())]
        return Gguf(files[0], next(iter(files[1:]), None))

    def _prepared(self, name: str) -> ModelState:
        if self.listed[name].kind == "embedder":
            from unicos_assistant.adapters.inference.bert import encoder_graph  # noqa: PLC0415

            graph = encoder_graph(self.folder / name)
            checksum = hashlib.sha256(graph).hexdigest()
            write_atomically(self.folder / name / _GRAPH_CHECKSUM, checksum.encode())
            write_atomically(self.folder / name / GRAPH, graph)
        return self.state(name, verifies=True)

    def _model(self, name: str) -> Model:
        if name not in self.listed:
            raise BadInputError(f"{name}: no such model. There are: {', '.join(self.listed)}")
        return self.listed[name]

    def _fetchable(self, name: str) -> Model:
        if self._model(name).is_shipped:
            raise BadInputError(f"{name} is installed with the assistant")
        return self.listed[name]

    def _path(self, name: str, file: str) -> Path:
        model = self.listed[name]
        if model.package:
            return Path(str(metadata.distribution(model.package).locate_file(file)))
        return RESOURCES / file if model.is_shipped else self.folder / name / file


def _differs(path: Path, checksum: str) -> bool:
    try:
        with path.open("rb") as file:
            return bool(checksum) and hashlib.file_digest(file, "sha256").hexdigest() != checksum
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}") from error


def _copy(source: Path, target: Path) -> None:
    partial = target.with_name(f"{target.name}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, partial)
        partial.replace(target)
    except OSError as error:
        raise BadInputError(f"{target}: cannot be saved: {error.strerror}") from error
