"""Runs every check of `doctor`. A check that raises an error has failed, and the others still run."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from datetime import datetime
from importlib.metadata import version

from unicos_assistant.adapters.config.credentials import withheld_secrets
from unicos_assistant.adapters.config.loading import load_settings
from unicos_assistant.adapters.config.scrubbing import scrubbed
from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.checks import Check, CheckStatus, Checkup
from unicos_assistant.domain.errors import AssistantError
from unicos_assistant.domain.knowledge import Collection
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.wording import counted, listed
from unicos_assistant.services.assembly import Services, build_services, fallback_services
from unicos_assistant.services.doctor import local, remote

# Each check by its name, with the remedy to give if it raises an error.
_CHECKS: dict[str, tuple[Callable[[Services], Iterable[Check]], str]] = {
    "Profile": (local.profile, "Correct the file, or move it away."),
    "Processor": (local.processor, ""),
    "Folder": (local.storage, "Check the folder's permissions."),
    "Models": (local.models, "Check the permissions of the models' folder."),
    "Language model": (
        remote.language_model,
        'Check the model.* settings, or set model.chat = "none".',
    ),
    "Indexes": (local.indexes, "Run `index` again."),
    "Add-on": (
        remote.plant,
        "Check that its manager runs, the URL, the token and the ip_allow lines.",
    ),
    "Mattermost": (remote.chat, "Check the mattermost.* settings, the token and `certificate`."),
    "Logbook": (remote.logbook, "Check the logbook.* settings and `certificate`."),
    "On-call list": (remote.on_call, "Correct the file that escalation.on_call names."),
    "Machine": (remote.machine, "Check the machine.* settings, and that its servers run."),
}
# The table of the settings that holds each checked server's address and secret.
_TABLES = {
    "Add-on": "plant",
    "Language model": "model",
    "Logbook": "logbook",
}


def check(name: str, services: Services) -> Iterator[Check]:
    """Runs one check by its name, and turns an error into a failed result with no secret in it."""
    examine, remedy = _CHECKS[name]
    try:
        for reason in withheld_secrets(services.settings, _TABLES.get(name, "")):
            yield Check(name, CheckStatus.NOTE, f"{reason}.")
        yield from examine(services)
    except (AssistantError, OSError) as error:
        yield Check(
            name,
            CheckStatus.FAILED,
            scrubbed(f"{str(error).rstrip('.')}.", services.settings),
            remedy,
        )


def checkup(plants: Sequence[str], of_desktop: Callable[[Settings], Iterable[Check]]) -> Checkup:
    """Runs all checks. The caller supplies those of the desktop, because only it may use Qt."""
    try:
        services = build_services(load_settings(), plants=plants)
        first = Check("Settings", CheckStatus.OK, "They can be read.")
    except AssistantError as error:
        remedy = "Correct it. The other checks use the defaults."
        services = fallback_services()
        first = Check("Settings", CheckStatus.FAILED, f"{error}.", remedy)
    with closing(services):
        checks = (
            first,
            *of_desktop(services.settings),
            *(each for name in _CHECKS for each in check(name, services)),
        )
    roots: tuple[str, ...] = ()
    with suppress(AssistantError):
        roots = services.library.holdings(Collection.LOGBOOK).roots
    failed = [each.name for each in checks if each.result is CheckStatus.FAILED]
    return Checkup(
        conclusion=f"{counted(len(failed), 'check')} failed: {listed(failed, 8)}."
        if failed
        else "No check failed.",
        severity=Severity.WARNING if failed else Severity.NORMAL,
        origin=Origin(
            f"Release {version('unicos-assistant')}",
            datetime.now().astimezone(),
            is_time_known=True,
        ),
        could_not_look=bool(failed),
        checks=checks,
        addresses=tuple(remote.addresses(services.settings, roots)),
    )
