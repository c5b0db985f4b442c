"""Text for people that can be shown in any language.

Engines do not know which language a question was asked in. They return a `Message`, which keeps its
catalogue id and its values, and is put into the reader's language only when it is shown. The id is the
English text, as is usual with gettext, so a message is also an ordinary English `str`.

Joining messages with `+`, `str.join` or an f-string gives a plain string that can no longer be
translated. Use placeholders, `joined` or `sentences` instead.
"""

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from gettext import NullTranslations
from typing import Any, Literal, Self, TypeAlias, TypeVar

Language: TypeAlias = Literal["en", "fr"]
Catalogue: TypeAlias = NullTranslations

ENGLISH: Catalogue = NullTranslations()

_Value = TypeVar("_Value")


class Message(str):
    """A string that can be rendered again from another catalogue."""

    render: Callable[[Catalogue], str]

    def __new__(cls, render: Callable[[Catalogue], str], catalogue: Catalogue = ENGLISH) -> Self:
        message = super().__new__(cls, render(catalogue))
        message.render = render
        return message

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        """A copy, such as `dataclasses.asdict` makes, is a plain string."""
        return str, (str(self),)


def msg(message_id: str, /, **values: object) -> Message:
    """Returns the catalogue's message, with `values` in its `{placeholders}`."""
    return Message(lambda catalogue: _fill(catalogue.gettext(message_id), values, catalogue))


def msg_plural(singular: str, plural: str, count: int, /, **values: object) -> Message:
    """Returns the form of a message that suits `count`, which is also given as `{count}`."""
    values = {"count": count, **values}
    return Message(
        lambda catalogue: _fill(catalogue.ngettext(singular, plural, count), values, catalogue)
    )


def msg_context(context: str, message_id: str, /, **values: object) -> Message:
    """Returns a message whose English text has several translations, told apart by `context`."""
    return Message(
        lambda catalogue: _fill(catalogue.pgettext(context, message_id), values, catalogue)
    )


def msg_template(message_id: str, /) -> Message:
    """Returns the catalogue's message with its placeholders left in, to be filled later."""
    return translatable(message_id)


def translatable(text: str) -> Message:
    """Marks text from a data file, such as the profile. It stays as it is if no catalogue has it."""
    return Message(lambda catalogue: catalogue.gettext(text) if text else text)


def joined(separator: str, parts: Iterable[str]) -> Message:
    """Joins the parts that are not empty."""
    kept = [part for part in parts if part]
    return Message(
        lambda catalogue: rendered(separator, catalogue).join(
            rendered(part, catalogue) for part in kept
        )
    )


def sentences(*parts: str) -> Message:
    """Joins whole sentences with spaces, leaving out those that are empty."""
    return joined(" ", parts)


def transformed(text: str, change: Callable[[str], str]) -> Message:
    """Applies a change, such as one of capitals, to the text in whichever language it is shown."""
    return Message(lambda catalogue: change(rendered(text, catalogue)))


def rendered(text: str, catalogue: Catalogue) -> str:
    """Returns a message in the catalogue's language, and any other string unchanged."""
    return text.render(catalogue) if isinstance(text, Message) else text


def translated(value: _Value, catalogue: Catalogue) -> _Value:
    """Returns a copy of a value with every message in it rendered from the catalogue.

    It looks inside lists, tuples, the values of dictionaries, and dataclasses.
    """
    if catalogue is ENGLISH:
        return value
    copy: _Value = _translate(value, catalogue)
    return copy


def _translate(value: Any, catalogue: Catalogue) -> Any:  # noqa: ANN401
    if isinstance(value, Message):
        return Message(value.render, catalogue)
    if isinstance(value, dict):
        return {key: _translate(each, catalogue) for key, each in value.items()}
    if isinstance(value, list | tuple | frozenset):
        items = [_translate(each, catalogue) for each in value]
        return type(value)(*items) if hasattr(value, "_fields") else type(value)(items)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = (field.name for field in dataclasses.fields(value) if field.init)
        return dataclasses.replace(
            value, **{name: _translate(getattr(value, name), catalogue) for name in fields}
        )
    return value


def _fill(template: str, values: Mapping[str, object], catalogue: Catalogue) -> str:
    return template.format_map(
        {name: _placeholder(value, catalogue) for name, value in values.items()}
    )


def _placeholder(value: object, catalogue: Catalogue) -> object:
    text = str(value) if isinstance(value, Exception) else value
    return rendered(text, catalogue) if isinstance(text, str) else text
