"""Turns a request into a procedure. A word that no rule accounts for refuses the whole request."""

from unicos_assistant.engines.procedures.requests.clause import NotUnderstoodError
from unicos_assistant.engines.procedures.requests.goals import (
    asks_for_procedure,
    near_misses,
    procedure_for_goal,
    procedures_for_goal,
)
from unicos_assistant.engines.procedures.requests.parser import parse_request

__all__ = [
    "NotUnderstoodError",
    "asks_for_procedure",
    "near_misses",
    "parse_request",
    "procedure_for_goal",
    "procedures_for_goal",
]
