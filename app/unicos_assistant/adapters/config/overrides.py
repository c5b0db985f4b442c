"""Applies what a command line or a program asks for to the settings, within the site's locks."""

from collections.abc import Sequence
from pathlib import Path

from unicos_assistant.adapters.config.credentials import endpoints_of, with_site_scopes
from unicos_assistant.adapters.config.loading import load_site_settings
from unicos_assistant.adapters.config.locks import lock_on, read_locks, within_locks
from unicos_assistant.adapters.config.settings import SecretScope, Settings
from unicos_assistant.adapters.config.sources import is_among, is_same_file
from unicos_assistant.domain.addresses import endpoint_of


def held_to_locks(settings: Settings) -> Settings:
    """Gives locked keys the site's values. Raises `BadInputError` if one was set to another."""
    locks = read_locks()
    configured = load_site_settings(locks)
    settings = within_locks(settings, configured, locks)
    if lock_on("profile", locks):
        settings = settings.with_lower_profiles(())
    return with_site_scopes(settings, configured, locks)


def with_plant(settings: Settings, sources: Sequence[str], links: Path | None) -> Settings:
    """Applies `--plant` and `--links`.

    The configured links and token stay with the configured sources. If no source is configured,
    they are for the ones given here.
    """
    plant, locks = settings.plant, read_locks()
    foreign = [each for each in sources if not is_among(each, plant.sources)]
    if foreign and (lock := lock_on("plant.sources", locks)):
        raise lock.refusal("plant.sources", f"--plant {endpoint_of(foreign[0]) or foreign[0]}")
    if lock := lock_on("plant.links", locks):
        if links and not (plant.links and is_same_file(links, plant.links)):
            raise lock.refusal("plant.links", f"--links {links}")
        links = plant.links
    is_another_plant = sources and plant.sources and len(foreign) == len(sources)
    if links is None and not is_another_plant:
        links = plant.links
    if own := endpoints_of(plant.sources):
        scope = SecretScope(*(own if each is None else each for each in plant.scope))
        plant = plant.with_scope(scope)
    changes = {"sources": tuple(sources) or plant.sources, "links": links}
    return settings.model_copy(update={"plant": plant.model_copy(update=changes)})
