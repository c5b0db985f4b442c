"""Stand-ins for WinCC OA's built-ins, as its manual describes them, over a simulated plant.

They let the evaluator run the add-on's own source. They are not WinCC OA. Where the manual leaves
a behaviour open, an attribute of `Project` chooses it, so that the tests can try each way.
"""

import base64
import fnmatch
import json
import math
import re
from contextlib import suppress
from datetime import UTC, datetime
from urllib.parse import urlencode, urlsplit

from unicos_assistant.adapters.config.locations import CTRL_ADDON
from unicos_assistant.engines.ctrl.evaluator.base import ByReference
from unicos_assistant.engines.ctrl.evaluator.interpreter import Interpreter
from unicos_assistant.engines.ctrl.scopes import OpenPanel
from unicos_assistant.engines.ctrl.values import Bits, Time

TOKEN = "a-token-of-some-length"
UNICOS = """
string unGenericDpFunctions_getDescription(string dp) { return standIn_description(dp); }
void unGenericDpFunctions_getKeyDeviceConfiguration(string dp, string key,
  dyn_string &values, dyn_string &problems)
{ values = standIn_configuration(dp, key); }
"""
ELEMENT_TYPES = {
    "DPEL_DYN_INT": 5,
    "DPEL_CHAR": 19,
    "DPEL_UINT": 20,
    "DPEL_INT": 21,
    "DPEL_FLOAT": 22,
    "DPEL_BOOL": 23,
    "DPEL_BIT32": 24,
    "DPEL_STRING": 25,
    "DPEL_TIME": 26,
    "DPEL_BIT64": 50,
    "DPEL_LONG": 54,
    "DPEL_ULONG": 58,
}
SERVED_FOLDERS = ("pictures", "images", "colorDB", "xml", "nls", "bin", "data", "log")
_STEPS = 10**8


class ManagerEndedError(Exception):
    """Leaves the script: it called `exit`, or a thread has had its turns."""


def certificate_for(host, offset=0):
    """Text in the form of a PEM file, with the host's name at some offset in its bytes."""
    body = base64.encodebytes(bytes(50 + offset) + host.encode() + bytes(40)).decode()
    return f"-----BEGIN CERTIFICATE-----\n{body}-----END CERTIFICATE-----\n"


def json_value(value):
    """What jsonEncode makes of a value: most types that JSON lacks become strings."""
    if isinstance(value, Time):
        moment = datetime.fromtimestamp(value, UTC)
        return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    if isinstance(value, Bits):
        return f"{value:032b}"
    if isinstance(value, dict):
        return {key: json_value(each) for key, each in value.items()}
    if isinstance(value, list):
        return [json_value(each) for each in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value


def read_setting(config, section, key, default):
    """As paCfgReadValueDflt, on the text of a config file."""
    found, current = default, ""
    for line in config.splitlines():
        if heading := re.fullmatch(r"\s*\[(.*)\]\s*", line):
            current = heading[1]
        elif current == section and (entry := re.match(rf'\s*{key}\s*=\s*("[^"]*"|\S+)', line)):
            found = type(default)(entry[1].strip('"'))
    return found


def _fill(*pairs):
    for reference, value in pairs:
        reference.set(value)
    return 0


class Project:
    """A WinCC OA project that holds a plant, with one of the add-on's scripts as a manager."""

    def __init__(self, library, plant, script="server.ctl", token=TOKEN, prefix="un"):
        self.plant, self.prefix = plant, prefix
        self.settings = {}
        self.files = {
            "config/config": "",
            "config/unicosAssistant.token": token + "\r\n",
            "config/certificate.pem": certificate_for("ds-cooling.example"),
            "config/privkey.pem": "a key",
            "log/PVSS_II.log": "the project's log",
            "data/recipes.txt": "the project's data",
        }
        self.unreadable, self.unchecked_front_ends = set(), set()
        self.is_archive_down = self.are_aliases_down = False
        # Two real archive lists hold the event registers and the named elements, not StsRegNN.
        self.is_archived = lambda leaf: not leaf.startswith("StsReg")
        self.encode_event = lambda previous, new: previous << 16 | new
        self.do_routes_hide_files, self.do_permissions_hold = True, False

        self.log, self.routes, self.patterns, self.threads = [], {}, [], []
        self.ports = self.exit_code = None
        self.get_sizes, self.archive_queries, self.listings = [], [], 0
        self.seconds_passed = self._delays_left = 0
        self._denied, self._errors, self._uri = [], [], ""
        self.load(plant)
        path = (CTRL_ADDON / "scripts" / "unicosAssistant" / script).resolve()
        self.builtins = self._system_builtins() | self._http_builtins() | self._dp_builtins()
        self.evaluator = Interpreter(
            library, OpenPanel(path, library.source(path)).threads()[0], self.builtins, _STEPS
        )

    def load(self, plant):
        self.plant = plant
        self._devices = {
            f"{plant.system}:{self.prefix}-{each.front_end}-App-{each.type}-{number:05}": each
            for number, each in enumerate(plant.devices.values(), 1)
        }

    def start(self):
        with suppress(ManagerEndedError):
            self.evaluator.call("main")
        return self

    def run_threads(self, delays):
        """Runs each thread that the script started, until it has slept that many times."""
        for name, *arguments in self.threads:
            self._delays_left = delays
            with suppress(ManagerEndedError):
                self.evaluator.call(name, *arguments)

    @property
    def get_cost(self):
        """The manual says that the cost of a dpGet grows with the square of its values."""
        return sum(size**2 for size in self.get_sizes)

    def request(self, path, query=None, body=None, token=TOKEN, ip="192.0.2.7"):
        """The status, and the document or the text of a file."""
        if self.ports is None:
            raise ConnectionRefusedError
        if self.do_permissions_hold and any(fnmatch.fnmatch(path, each) for each in self._denied):
            return 403, ""
        is_file = path.split("/")[1] in SERVED_FOLDERS and path[1:] in self.files
        matching = [each for each in self.routes if fnmatch.fnmatchcase(path, each)]
        if is_file and not (matching and self.do_routes_hide_files):
            return 200, self.files[path[1:]]
        if not matching:
            return 404, ""
        self.evaluator.steps_left = _STEPS
        self._uri = f"{path}?{urlencode(query)}" if query else path
        given = (
            [list(query or {}), [str(each) for each in (query or {}).values()]]
            if body is None
            else [body]
        )
        content, *headers = self.evaluator.call(
            self.routes[path if path in self.routes else matching[0]],
            *given,
            "",
            ip,
            ["Host", "AUTHORIZATION"],
            ["x", f"Bearer {token}"],
            1,
        )
        return int(headers[0].split()[1]) if headers else 200, json.loads(content)

    def _system_builtins(self):
        return {
            "nullptr": None,
            "CONFIG_REL_PATH": "config/",
            "LOG_REL_PATH": "log/",
            "getPath": lambda folder, name: folder + name if folder + name in self.files else "",
            "paCfgReadValueDflt": lambda file, section, key, default: self.settings.get(
                key, read_setting(self.files[file], section, key, default)
            ),
            "fileToString": ByReference(self._read_file),
            "DebugN": lambda *words: self.log.append(" ".join(map(str, words))),
            "getCurrentTime": lambda: Time(self.plant.taken_at.timestamp() + self.seconds_passed),
            "getLastError": lambda: self._errors,
            "getLastException": lambda: self.evaluator.last_exception,
            "isFunctionDefined": lambda name: bool(self.evaluator.look_up(name)),
            "startThread": lambda *call: self.threads.append(call) or 1,
            "delay": self._delay,
            "exit": self._exit,
            "jsonEncode": lambda value: json.dumps(
                json_value(value if isinstance(value, dict | list) else [value])
            ),
            "jsonDecode": self._decode,
            "base64Encode": lambda content: base64.b64encode(
                content.encode() if isinstance(content, str) else content
            ).decode(),
            "base64Decode": ByReference(
                lambda text, into: _fill(
                    (into, base64.b64decode(text.get()).decode(errors="replace"))
                )
            ),
        }

    def _http_builtins(self):
        return {
            "httpServer": self._listen,
            "httpConnect": lambda callback, path, content_type: self.routes.update(
                {path: callback}
            ),
            "httpSetPermission": lambda pattern, rule: (
                rule == {"denyUsers": "*"} and self._denied.append(pattern)
            ),
            "httpGetURI": lambda connection: self._uri,
            "netGet": ByReference(self._net_get),
        }

    def _dp_builtins(self):
        return {
            **ELEMENT_TYPES,
            "DPCONFIG_NONE": 0,
            "DPSUB_SYS_DP": "dp",
            "DPSUB_SYS_DP_EL": "element",
            "dpGetAllAliases": ByReference(self._list_aliases),
            "dpSubStr": lambda name, part: name.partition(".")[0] if part == "dp" else name,
            "dpExists": bool,
            "dpTypeName": self._type_of,
            "dpElementType": self._element_type,
            "dpNames": self._names,
            "dpGet": ByReference(self._get),
            "dpGetPeriod": ByReference(self._get_period),
            "standIn_description": lambda dp: self._devices[dp].description,
            "standIn_configuration": self._configuration,
        }

    def _read_file(self, path, into, encoding=None):
        """A byte order mark is dropped only if the encoding is named."""
        text = self.files[path.get()]
        into.set(text.removeprefix("\ufeff") if encoding else text)
        return True

    def _delay(self, seconds):
        if not self._delays_left:
            raise ManagerEndedError
        self._delays_left -= 1
        self.seconds_passed += seconds

    def _exit(self, code=0):
        self.exit_code, self.ports, self.routes = code, None, {}
        raise ManagerEndedError

    def _decode(self, text):
        try:
            return json.loads(text)
        except ValueError:
            return None

    def _listen(self, is_authenticated, port=80, secure_port=443):
        self.ports = {"http": port, "https": secure_port}
        return 0

    def _net_get(self, url, result, options):
        """Reaches only this project's own stand-in server, whose certificate is not for loopback."""
        address = urlsplit(url.get())
        is_trusted = address.scheme == "http" or "ignoreSslErrors" in options.get()
        if self.ports[address.scheme] != address.port or not is_trusted:
            result.set({"error": "failed"})
            return -1
        status, content = self.request(address.path, token="", ip=address.hostname)
        result.set({"httpStatusCode": status, "content": str(content)})
        return 0 if status == 200 else -1

    def _list_aliases(self, names, aliases):
        self.listings += 1
        if self.are_aliases_down:
            return -1
        roots = {f"{dp}.": each.alias for dp, each in self._devices.items()}
        found = (
            roots
            | {f"{dp}ProcessInput.PosSt": f"{alias}.PosSt" for dp, alias in roots.items()}
            | {"S:_Other.": "NOT_A_DEVICE", "S:Recipe.": "NOR_THIS"}
        )
        _fill((names, list(found)), (aliases, list(found.values())))
        return len(found)

    def _front_end(self, name):
        return self.plant.front_ends.get(name.removeprefix("_unSystemAlarm_DS_Comm_S7_PLC_"))

    def _type_of(self, dp):
        if dp in self._devices:
            return self._devices[dp].type
        return "_UnSystemAlarm" if self._front_end(dp) else dp.partition(":")[2]

    def _history(self, element):
        """The samples of a device's leaf. An event register has one for each change of its register."""
        dp, _, path = element.partition(".")
        leaf = path.rpartition(".")[2]
        given = self._devices[dp].elements[leaf.removeprefix("ev")]
        samples = [(Time(at.timestamp()), value) for at, value in given]
        if leaf.startswith("evStsReg"):
            before = [samples[0], *samples]
            samples = [
                (at, self.encode_event(previous, new))
                for (_, previous), (at, new) in zip(before, samples, strict=False)
            ]
        return [
            (at, Bits(value) if "StsReg" in leaf and isinstance(value, int) else value)
            for at, value in samples
        ]

    def _element_type(self, element):
        if self._front_end(element.partition(".")[0]):
            return ELEMENT_TYPES["DPEL_BOOL" if element.endswith(".enabled") else "DPEL_INT"]
        names = {
            bool: "BOOL",
            int: "INT",
            float: "FLOAT",
            Bits: "BIT32",
            str: "STRING",
            Time: "TIME",
            list: "DYN_INT",
        }
        value = self._history(element)[-1][1]
        name = "BIT64" if isinstance(value, Bits) and value >> 32 else names[type(value)]
        return ELEMENT_TYPES[f"DPEL_{name}"]

    def _names(self, pattern):
        self.patterns.append(pattern)
        dp = pattern.partition(".")[0]
        elements = self._devices[dp].elements if dp in self._devices else {}
        events = [
            f"ev{leaf}"
            for leaf, history in elements.items()
            if leaf.startswith("StsReg") and isinstance(history[-1][1], int)
        ]
        return fnmatch.filter(
            [f"{dp}.ProcessInput.{leaf}" for leaf in (*elements, *events)], pattern
        )

    def _configuration(self, dp, key):
        device = self._devices[dp]
        names = {
            "MASTER_NAME": [device.master],
            "PARENTS": device.parents,
            "CHILDREN": device.children,
            "TYPE": [device.interlock],
        }[key]
        return [",".join(filter(None, names))]

    def _attribute(self, address):
        dp, element, attribute = re.fullmatch(r"([^.]*)\.([^:]*):_\w+\.\._(\w+)", address).groups()
        if front_end := self._front_end(dp):
            if element == "enabled":
                return front_end.name not in self.unchecked_front_ends
            return {
                "value": front_end.status,
                "stime": Time(front_end.since.timestamp()),
                "invalid": False,
            }[attribute]
        device = self._devices[dp]
        if device.alias in self.unreadable:
            self._errors = ["denied"]
        at, value = self._history(f"{dp}.{element}")[-1]
        return {
            "value": value,
            "stime": at,
            "invalid": bool(device.invalid),
            "type": 1,
            "active": not device.masked,
        }[attribute]

    def _get(self, addresses, into):
        """A refused read also returns 0, and leaves defaults."""
        self._errors = []
        values = [self._attribute(each) for each in addresses.get()]
        self.get_sizes.append(len(values))
        into.set([0] * len(values) if self._errors else values)
        return 0

    def _get_period(self, start, end, extra, address, values, times):
        """An element that is not archived gives empty lists, and no error."""
        self._errors = ["no archive"] if self.is_archive_down else []
        leaf = address.get().rpartition(".")[2]
        self.archive_queries.append(leaf)
        history = self._history(address.get())
        inside = sum(at >= start.get() for at, _ in history)
        is_given = self.is_archived(leaf) and not self._errors
        kept = history[-inside - extra.get() :] if is_given else []
        return _fill((values, [value for _, value in kept]), (times, [at for at, _ in kept]))
