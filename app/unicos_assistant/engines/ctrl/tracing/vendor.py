"""Models what WinCC OA's own functions do to their arguments, since their code cannot be traced."""

import re
from collections.abc import Mapping

from unicos_assistant.domain.text import msg
from unicos_assistant.engines.ctrl.language import syntax
from unicos_assistant.engines.ctrl.tracing.arguments import Arguments, Handler
from unicos_assistant.engines.ctrl.tracing.machine import Machine
from unicos_assistant.engines.ctrl.tracing.names import UNDECLARED, add_global, find_cell
from unicos_assistant.engines.ctrl.tracing.operators import derived
from unicos_assistant.engines.ctrl.tracing.symbols import (
    NO_SOURCES,
    TRUE,
    Known,
    Sources,
    Unknown,
    Value,
    return_code,
    sources_of,
)

_VENDOR_FUNCTIONS = re.compile(
    r"""(dp|dyn|str|uniStr|uniSub|mapping|make|my|alert|cns|xml|rdb|db|pa|pmon|panel|module|http|tcp|net|blob
        |base64|json|regexp|redu|sys|user|um|use|class|ui|ChildPanel|RootPanel|Panel|Module|Debug|assert|max
        |min)([A-Z0-9]\w*|[a-z]{2,7})?
    | (get|set|is)(Error|Last|Active|Current|Cat|User|System|Screen|Panel|File|Host|Lang|Dollar|Module|Conn
        |Redu|Dbg|Application|Type|Path|Time|Zoom|InitialZoom|Cursor|Input|Window|Scale|Thread|Version|Global
        |Clipboard|Shapes|Locale|NoOf|Man|Dyn|Primary|ColorNames|Answer|ModeExt|Dialog|Gedi|ParaNames|Vision
        |Mobile|Motif|Ackable|EvConn|Ext|Period|Throw|Ultralight|ACount|AIdentifier)\w*
    | f(open|close|eof|error|flush|gets|puts|printf|seek|abs|mod)|sscanf|sizeof|file\w+|\w+Selector|\w+Editor
    | (start|stop)(Sound|Thread|Symbol|Animation|Script)|format(Time|TimeUTC|Debug)|scanTimeUTC|period|year
    | month|day|hour|minute|second|milliSecond|weekDay|yearDay|daySecond|sqrt|exp|log|log10|a?sin|a?cos|a?tan
    | atan2|rand|round|isnan|isfile|isdir|access|baseName|dirName|delExt|mkdir|rmdir|rename|remove|tr|beep
    | (add|remove)(Global|Symbol|Shape)|globalExists|shapeExists|hasMethod|equalPtr|enumValues|throwError
    | errorDialog|popupMenu|(child|root)Panel|closeDialog|writeAuditEntry|print(Panel|Table)|system|exit
    | systemDetached|getenv|tmpnam|recode|nameCheck|openUrl|titleBar|stayOnTop|windowStyle|restorePanel
    | moveModule|animate|createAnimation|createUuid|colorToRgb|cryptoHash|timedFunc|conv(ManId|ManInt)\w+
    | Layer(On|Off)\w*|rewind|switchLang
    | getStackTrace|checkStringFormat|\w+ProgressBar|(event|data)(Host|Port)""",
    re.VERBOSE,
)
"""Matches WinCC OA's own functions, by family. Any other name that is not indexed is a gap."""
_CHECKS = re.compile(
    r"dpExists|shapeExists|getLastError|hasMethod|dpSet\w*|dpDisconnect\w*|is(Panel|Module)Open"
)
_READ_ONLY = re.compile(r"Debug\w*|throwError|make\w+|format\w+|str\w+|dpValToString|getCatStr")
_FILLS_ARGUMENTS = re.compile(r"(xml|json|regexp|base64|blob|file|colorTo|dyn|rdb|db|cns|\.)\w*")
"""Matches the functions that fill one argument from the others."""


def is_vendor_function(name: str) -> bool:
    return "_" not in name and bool(_VENDOR_FUNCTIONS.fullmatch(name))


def call(_machine: Machine, arguments: Arguments) -> Value:
    """Returns the unknown result of one of WinCC OA's own functions."""
    sources = sources_of(arguments.values)
    if _CHECKS.fullmatch(arguments.name):
        return Unknown(str(arguments), is_incidental=True)
    if _READ_ONLY.fullmatch(arguments.name):
        return Unknown(str(arguments), sources, is_anonymous=True)
    return opaque(
        arguments, sources, sources if _FILLS_ARGUMENTS.fullmatch(arguments.name) else NO_SOURCES
    )


def opaque(arguments: Arguments, of_result: Sources, of_filled: Sources) -> Value:
    """Models a function whose code is not known. It may fill any variable that is still empty."""
    machine = arguments.machine
    for expression in arguments.expressions:
        cell = isinstance(expression, syntax.Name) and find_cell(machine, expression.text)
        if cell and cell.is_untouched:
            is_incidental = "exception" in cell.name.lower()
            machine.write(
                cell, Unknown(cell.name, of_filled, type=cell.type, is_incidental=is_incidental)
            )
    return Unknown(str(arguments), of_result, is_anonymous=True)


def _scan(_machine: Machine, arguments: Arguments) -> Value:
    sources = arguments.value(0).sources
    for place in range(2, len(arguments.values)):
        arguments.put(
            place,
            Unknown(
                msg("a part of {text}", text=str(arguments.value(0))), sources, is_anonymous=True
            ),
        )
    return Unknown(f"sscanf({arguments.value(0)})", sources, is_anonymous=True)


def _change_first(_machine: Machine, arguments: Arguments) -> Value:
    arguments.put(0, derived(str(arguments), *arguments.values, type_name="string"))
    return return_code()


def _add_global(machine: Machine, arguments: Arguments) -> Value:
    name, type_name = arguments.value(0), str(arguments.value(1)).lower()
    if isinstance(name, Known) and not find_cell(machine, name.spelling):
        add_global(
            machine,
            name.spelling,
            type_name.removesuffix("_var") if type_name.endswith("_var") else "",
        )
    return return_code()


def _global_exists(machine: Machine, arguments: Arguments) -> Value:
    """Handles `globalExists`. It is true once the code has added the global, which is not added
    twice.
    """
    cell = machine.globals.get((UNDECLARED, arguments.value(0).spelling))
    return TRUE if cell and cell.version else Unknown(str(arguments), is_incidental=True)


def _connect_alerts(machine: Machine, arguments: Arguments) -> Value:
    machine.record_gap(
        arguments.value(0).spelling, msg("a callback of alertConnect is not followed")
    )
    return return_code()


HANDLERS: Mapping[str, Handler] = {
    **dict.fromkeys(("strchange", "uniStrChange", "setLangString"), _change_first),
    "sscanf": _scan,
    "addGlobal": _add_global,
    "globalExists": _global_exists,
    "alertConnect": _connect_alerts,
}
