"""The pydantic types that are shared by the files that people edit."""

from typing import Annotated, TypeAlias, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict

_Choice = TypeVar("_Choice")


def _as_word(value: object) -> object:
    if not isinstance(value, str):
        return value
    return "_".join(value.lower().replace("-", " ").split())


Word: TypeAlias = Annotated[_Choice, BeforeValidator(_as_word)]
"""One of a few fixed words, however it is typed: `Top left` is `top_left`."""


class StrictModel(BaseModel):
    """A frozen model that refuses unknown keys, since ignoring one would hide a misspelling."""

    model_config = ConfigDict(frozen=True, extra="forbid")
