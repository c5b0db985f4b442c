"""The glossary: which words mean the same, and what a site calls its devices."""

from typing import Annotated, TypeAlias

from pydantic import BeforeValidator, Field

from unicos_assistant.domain.plant import Name
from unicos_assistant.domain.schema import StrictModel

Rows: TypeAlias = dict[str, str]
"""Each key lists the English spellings of one meaning, separated by commas, and its value the French."""

_Aliases: TypeAlias = Annotated[
    tuple[Name, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
]


class Glossary(StrictModel):
    similar: tuple[tuple[str, ...], ...] = ()
    kinds: Rows = Field(default_factory=dict)
    places: Rows = Field(default_factory=dict)
    equipment: Rows = Field(default_factory=dict)
    quantities: Rows = Field(default_factory=dict)
    words: Rows = Field(default_factory=dict)
    implied: Rows = Field(default_factory=dict)
    """For a quantity, the adjectives that ask for it, as "hot" does in "how hot is the oil"."""
    devices: dict[str, _Aliases] = Field(default_factory=dict)
    """Nicknames, each with the devices that it stands for."""
