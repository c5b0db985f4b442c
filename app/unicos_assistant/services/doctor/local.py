"""Checks this machine and the user's files."""

import os
import platform
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

from unicos_assistant.adapters.config.locations import home, models_folder
from unicos_assistant.adapters.config.profiles import load_profile
from unicos_assistant.adapters.private_files import make_private_folder
from unicos_assistant.domain.checks import Check, CheckStatus
from unicos_assistant.domain.knowledge import Collection
from unicos_assistant.domain.wording import counted, listed
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.models import Models

_REQUIRED_FLAGS, _FAST_FLAGS = {"sse4_2", "popcnt"}, {"avx2", "fma", "f16c", "bmi2"}
_MIN_FREE_BYTES = 100 * 10**6


def profile(services: Services) -> Iterator[Check]:
    """Checks that the layers of the site profile can be read."""
    load_profile(*services.settings.profiles)
    layers = ", then ".join(["The built-in one", *map(str, services.settings.profiles)])
    yield Check("Profile", CheckStatus.OK, f"{layers}.")


def processor(_: Services, listing: Path = Path("/proc/cpuinfo")) -> Iterator[Check]:
    """Checks for the instructions that the libraries need, and those that speed up a language model."""
    name, cores = "Processor", counted(os.cpu_count() or 1, "core")
    if platform.machine() != "x86_64" or not listing.exists():
        yield Check(
            name, CheckStatus.NOTE, f"{platform.machine()}, {cores}; its features were not checked."
        )
        return
    flags = set(listing.read_text().split())
    if absent := sorted(_REQUIRED_FLAGS - flags):
        remedy = "Use a console with x86-64-v2, or pass these features to the virtual machine."
        yield Check(name, CheckStatus.FAILED, f"It lacks {listed(absent)}.", remedy)
    elif absent := sorted(_FAST_FLAGS - flags):
        yield Check(
            name,
            CheckStatus.NOTE,
            f"It lacks {listed(absent)}, so a language model will be slow.",
            "Set model.url to a shared server.",
        )
    else:
        yield Check(name, CheckStatus.OK, f"{cores}, with AVX2.")


def storage(services: Services) -> Iterator[Check]:
    """Checks that the folders can be written and have room, and that the databases are intact."""
    for folder in dict.fromkeys([home(), services.folder]):
        try:
            make_private_folder(folder)
            with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
                probe.write(b"probe")
        except OSError as error:
            yield Check(
                "Folder",
                CheckStatus.FAILED,
                f"{folder} cannot be written: {error.strerror}.",
                "Free some space, or set UNICOS_ASSISTANT_HOME to a folder that can be.",
            )
            continue
        free = shutil.disk_usage(folder).free
        space = f"{folder}, {free / 1e9:.1f} GB free."
        if free > _MIN_FREE_BYTES:
            yield Check("Folder", CheckStatus.OK, space)
        else:
            yield Check("Folder", CheckStatus.FAILED, space, "Free some space.")
    for path in (
        services.folder / f"{each}.sqlite" for each in ("audit", "outbox", "conversations")
    ):
        if path.exists():
            yield _records(path)


def models(services: Services) -> Iterator[Check]:
    """Checks that the models in use are present, and that none is damaged."""
    store, settings = Models(models_folder()), services.settings
    for name, model in store.listed.items():
        state = store.state(name, verifies=True)
        remedy = (
            "Install the assistant again."
            if model.is_shipped
            else f"Run `models fetch {name}`, or `models import FOLDER`."
        )
        is_wanted = model.is_shipped or name in (
            *settings.knowledge.embedders,
            settings.model.chat,
            settings.model.vision,
        )
        if state.state == "damaged" or (state.state == "absent" and is_wanted):
            yield Check(
                f"Model {name}",
                CheckStatus.FAILED,
                f"It is {state.state}. {state.detail}".strip(),
                remedy,
            )
        elif state.state != "absent" and not model.is_shipped:
            result = CheckStatus.OK if state.state == "verified" else CheckStatus.NOTE
            yield Check(f"Model {name}", result, f"It is here, {state.state}.")
    if not find_spec("llama_cpp") and not settings.model.url:
        yield Check(
            "llama.cpp",
            CheckStatus.NOTE,
            "It is not installed.",
            "Set up with --with-model, or set model.url.",
        )


def indexes(services: Services) -> Iterator[Check]:
    """Checks that the indexes are intact and up to date."""
    for collection in (Collection.DOCS, Collection.LOGBOOK):
        name, holdings = f"Index of {collection}", services.library.holdings(collection)
        versions = services.library.collections[collection].versions
        if not holdings.published:
            yield Check(
                name, CheckStatus.NOTE, "Nothing is indexed.", f"Run `index {collection} FOLDER`."
            )
        elif not versions.is_whole(versions.manifest(), reads_all=True):
            yield Check(
                name,
                CheckStatus.FAILED,
                "It is damaged.",
                f"Run `index {collection}` to rebuild it.",
            )
        else:
            advice = services.searcher.search("pump", [collection], top=1).advice
            said = (
                f"{holdings.indexed:,} indexed, {len(holdings.skipped):,} skipped. {advice}".strip()
            )
            yield Check(
                name, CheckStatus.NOTE if holdings.skipped or advice else CheckStatus.OK, said
            )
    if not services.has_code:
        yield Check(
            "Index of code", CheckStatus.NOTE, "Nothing is indexed.", "Run `index code FOLDER`."
        )
        return
    with services.code.opened() as library:
        stale = services.code.staleness(library)
        yield Check(
            "Index of code",
            CheckStatus.NOTE if stale else CheckStatus.OK,
            stale or f"{counted(len(library.files), 'file')}.",
        )


def _records(path: Path) -> Check:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            (verdict,) = database.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict == "ok":
        return Check("Records", CheckStatus.OK, f"{path.name} is whole.")
    return Check(
        "Records",
        CheckStatus.FAILED,
        f"{path}: {' '.join(verdict.split())}.",
        "Move it away and keep it; a new one will be made.",
    )
