"""The public API for procedure scripts: docs/scripting.md."""

import argparse

from unicos_assistant.adapters.control_system.connector import (
    Connector,
    Measurement,
    NotWrittenError,
    PendingWrite,
)
from unicos_assistant.cli.output import Exit, complain
from unicos_assistant.cli.procedures import carry_out
from unicos_assistant.domain.capacity import Capacity, Storage
from unicos_assistant.domain.errors import AssistantError
from unicos_assistant.domain.procedures import (
    Ask,
    Cycle,
    Log,
    Parallel,
    Procedure,
    Ramp,
    Read,
    Scan,
    Series,
    Set,
    Use,
    Wait,
    WaitUntil,
)
from unicos_assistant.services.assembly import build_services

__all__ = [
    "Ask",
    "Capacity",
    "Connector",
    "Cycle",
    "Log",
    "Measurement",
    "NotWrittenError",
    "Parallel",
    "PendingWrite",
    "Procedure",
    "Ramp",
    "Read",
    "Scan",
    "Series",
    "Set",
    "Storage",
    "Use",
    "Wait",
    "WaitUntil",
    "run",
]


def run(procedure: Procedure) -> int:
    """Shows a dry run, and runs it once confirmed at the prompt or by `--confirm`.

    It returns the exit code.
    """
    parser = argparse.ArgumentParser(description=procedure.name.replace("%", "%%"))
    parser.add_argument("--confirm", default="", metavar="CODE")
    try:
        services = build_services()
        return carry_out(
            services, services.planner.plan(procedure), parser.parse_known_args()[0].confirm
        )
    except AssistantError as error:
        complain(error)
        return Exit.BAD_INPUT
