"""Failures whose message is one line that a person can act on."""

from collections.abc import Sequence


class AssistantError(Exception):
    """A failure to show as it is, with no traceback."""

    def __str__(self) -> str:
        """Returns the message itself and no copy of it, so that it can still be translated."""
        has_message = len(self.args) == 1 and isinstance(self.args[0], str)
        return self.args[0] if has_message else super().__str__()


class BadInputError(AssistantError):
    """A file, value or setting that the user must correct."""


class CouldNotLookError(AssistantError):
    """The input was fine, but the screen or the panel could not be reached."""


class StoppedError(AssistantError):
    """The user stopped the work."""


class UnclearQuestionError(BadInputError):
    """A question that lacks something, or whose parts do not fit together."""


class UnclearNameError(BadInputError):
    """A name that fits no device, or more than one."""

    def __init__(self, message: str, candidates: Sequence[str], typed: str = "") -> None:
        super().__init__(message)
        self.candidates = tuple(candidates)
        self.typed = typed
        """The words that one of the candidates would replace."""
