"""Loads the built-in glossary, the site's and the user's."""

from unicos_assistant.adapters.config.locations import RESOURCES, home, site
from unicos_assistant.adapters.config.toml_files import read_toml, validated
from unicos_assistant.domain.glossary import Glossary

_FILE_NAME = "glossary.toml"


def load_glossaries() -> list[Glossary]:
    """Raises `BadInputError`, naming the file and the key, if one has a mistake."""
    paths = (folder / _FILE_NAME for folder in (RESOURCES, site(), home()))
    return [
        validated(Glossary, read_toml(path), path)
        for path in dict.fromkeys(paths)
        if path.is_file()
    ]
