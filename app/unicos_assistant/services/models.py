"""Lists, fetches, imports and verifies the trained models of the manifest."""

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
from unicos_assistant.domain.schema import StrictModel
from unicos_assistant.domain.wording import listed

_GRAPH_CHECKSUM = f"{GRAPH}.sha256"


class Model(StrictModel):
    """One entry of the manifest."""

    purpose: str
    source: str
    licence: str
    files: dict[str, str]
    """The SHA-256 of each file, which is empty where the file could not be obtained."""
    checksums_are_second_hand: bool = False
    """Whether they are what others publish for the files, and were not computed by this project."""
    package: str = ""
    repository: str = ""
    """The repository on huggingface.co that it is fetched from."""
    converted_from: str = ""
    """The repository from which the set-up makes its files."""
    revision: str = "main"
    megabytes: int = 0
    kind: Literal["", "embedder", "language"] = ""
    english_only: bool = False
    floor: float = 0.3
    """For an embedder: two texts that are less alike than this are taken to be unrelated."""

    @property
    def is_shipped(self) -> bool:
        return not (self.repository or self.converted_from)


@dataclass(frozen=True)
class ModelState:
    """Whether a model is on this machine, and whether its files are intact."""

    name: str
    model: Model
    state: Literal["absent", "present", "verified", "unverified", "damaged"]
    detail: str = ""


class GgufFiles(NamedTuple):
    weights: Path
    projector: Path | None
    """The file that lets the model read pictures."""


class Models:
    """The models of the manifest, as kept in one folder."""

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
        if wrong := [
            path.name for path, each in checksums.items() if _has_wrong_checksum(path, each)
        ]:
            return ModelState(name, model, "damaged", f"wrong checksum: {listed(wrong)}")
        if not all(checksums.values()):
            return ModelState(name, model, "unverified", "the manifest has no checksum for it")
        if model.checksums_are_second_hand:
            return ModelState(name, model, "verified", "its checksums are second-hand")
        return ModelState(name, model, "verified")

    def fetch(self, name: str) -> ModelState:
        """Downloads a model, with its progress on standard error. Nothing else downloads anything."""
        model = self._fetchable(name)
        if (state := self.state(name, verifies=True)).state in ("verified", "unverified"):
            return state
        if model.converted_from:
            raise BadInputError(f"{name} is made by packaging/check --with-model, or imported")
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        from huggingface_hub import hf_hub_download  # noqa: PLC0415

        for file, checksum in model.files.items():
            path = self._path(name, file)
            if path.is_file() and not _has_wrong_checksum(path, checksum):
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
            if _has_wrong_checksum(path, checksum):
                path.unlink()
                raise CouldNotLookError(f"{name}: {file} arrived with the wrong checksum")
        return self._finish_installing(name)

    def import_from(self, source: Path, names: Sequence[str] = ()) -> list[ModelState]:
        """Installs from one model's folder, or from a folder of them. The checksums tell which it is."""
        if not source.is_dir():
            raise BadInputError(f"{source}: no such folder")
        wanted = names or [name for name, each in self.listed.items() if not each.is_shipped]
        found = {
            name: folder
            for name in wanted
            for folder in (source, source / name)
            if all(
                (folder / file).is_file() and not _has_wrong_checksum(folder / file, checksum)
                for file, checksum in self._fetchable(name).files.items()
            )
        }
        if not found:
            raise BadInputError(
                f"{source}: holds no {' or '.join(wanted)} with the right checksums"
            )
        for name, folder in found.items():
            for file in self.listed[name].files:
                _copy_atomically(folder / file, self._path(name, file))
        return [self._finish_installing(name) for name in found]

    def embedders(self, choices: Sequence[str], floor: float, threads: int) -> list[Embedder]:
        """Returns the chosen embedders that are here. A choice is a name in the manifest, or a folder."""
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

    def gguf(self, choice: str, *, needs_vision: bool) -> GgufFiles | None:
        """Finds the files of a language model.

        A choice is `auto`, `none`, a name in the manifest, or a file with its projector beside it.
        """
        if choice == "none":
            return None
        if choice == "auto":
            here = (
                self.gguf(name, needs_vision=False)
                for name, each in self.listed.items()
                if each.kind == "language" and self.state(name).state != "absent"
            )
            return next(
                (each for each in here if each and (each.projector or not needs_vision)), None
            )
        if choice in self.listed:
            files = [self._path(choice, file) for file in self.listed[choice].files]
        else:
            path = self.folder / Path(choice).expanduser()
            files = [path]
            if needs_vision:
                files += sorted(path.parent.glob("mmproj*.gguf"))
        return GgufFiles(files[0], next(iter(files[1:]), None))

    def _finish_installing(self, name: str) -> ModelState:
        """Converts an embedder's weights to the graph that runs, and verifies the model."""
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


def _has_wrong_checksum(path: Path, checksum: str) -> bool:
    try:
        with path.open("rb") as file:
            return bool(checksum) and hashlib.file_digest(file, "sha256").hexdigest() != checksum
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}") from error


def _copy_atomically(source: Path, target: Path) -> None:
    partial = target.with_name(f"{target.name}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, partial)
        partial.replace(target)
    except OSError as error:
        raise BadInputError(f"{target}: cannot be saved: {error.strerror}") from error
