"""A stand-in for the JCOP installation tool, which runs the component's scripts in our evaluator.

Its order of steps, return codes and config marks are those of the tool's versions 9.1.3 and 9.3.1.
"""

import re
from xml.etree import ElementTree

from unicos_assistant.adapters.config.locations import CTRL_ADDON
from unicos_assistant.engines.ctrl.evaluator.base import ByReference
from unicos_assistant.engines.ctrl.evaluator.interpreter import Interpreter
from unicos_assistant.engines.ctrl.scopes import OpenPanel

BEGIN = f"#--------- begin {'unicosAssistant':<20} - Do not edit it manually"
END = f"#----------- end {'unicosAssistant':<20} -------------------------"
LIBRARIES = {"fwInstallation/fwInstallation.ctl", "fwInstallation/fwInstallationManager.ctl"}
CONFIG = "config/config"


class Installer:
    def __init__(self, library, config='[general]\nlangs = "en_US.utf8"\n'):
        self.files, self.log = {CONFIG: config}, []
        self.managers = {}
        """For each program and options in the console, whether it runs."""
        self.restarts = 0
        self.is_adding_disabled = self.is_monitor_down = self.does_a_later_manager_run = False
        self.read_only, self.writes_lost = set(), set()
        self._library = library
        self._component = ElementTree.parse(CTRL_ADDON / "unicosAssistant.xml").getroot()

    def install(self):
        """Whether the tool would call the component correctly installed."""
        if self._run("preinit") == -1:
            return False
        self._delete_blocks()
        self._add_blocks((CTRL_ADDON / self._component.findtext("config")).read_text())
        return self._run("postInstall") == 0

    def delete(self):
        verdict = self._run("delete")
        self._delete_blocks()
        return verdict != -1

    def _delete_blocks(self):
        for begin, end in ((BEGIN, END), ("#begin unicosAssistant", "#end unicosAssistant")):
            block = rf"(?ms)^{re.escape(begin)}\r?$.*?^{re.escape(end)}\r?\n"
            self.files[CONFIG] = re.sub(block, "", self.files[CONFIG])

    def _add_blocks(self, component_config):
        for heading, lines in re.findall(r"(?m)^(\[.*\]\n)([^\[]*)", component_config):
            if heading not in self.files[CONFIG]:
                self.files[CONFIG] += heading
            self.files[CONFIG] = self.files[CONFIG].replace(
                heading, f"{heading}{BEGIN}\n{lines}{END}\n", 1
            )

    def _run(self, element):
        path = (CTRL_ADDON / self._component.findtext(element)).resolve()
        if not set(re.findall(r'#uses "(.*)"', path.read_text())) <= LIBRARIES:
            return -1
        source = self._library.source(path)
        assert not source.problems
        script = Interpreter(
            self._library, OpenPanel(path, source).threads()[0], self._builtins(), 10**7
        )
        # A script that returns nothing passes for a success.
        return script.call("main") or 0

    def _builtins(self):
        return {
            "CONFIG_REL_PATH": "config/",
            "FW_INSTALLATION_MANAGER_PMON_IDX": 1,
            "getPath": lambda folder, name: folder + name if folder + name in self.files else "",
            "fileToString": ByReference(
                lambda path, into: into.set(self.files[path.get()]) or True
            ),
            "copyFile": self._copy,
            "fopen": self._open,
            "fputs": self._write,
            "fclose": lambda stream: 0,
            "fwInstallation_throw": lambda text, severity, code: self.log.append((severity, text)),
            "fwInstallationManager_add": self._add,
            "fwInstallationManager_getProperties": ByReference(self._get_properties),
            "fwInstallationManager_isRunning": ByReference(self._is_running),
            "fwInstallationManager_command": self._command,
            "fwInstallationManager_remove": self._remove,
        }

    def _copy(self, source, target):
        if target not in self.read_only:
            self.files[target] = self.files[source]
        return target not in self.read_only

    def _open(self, path, mode):
        if path in self.read_only:
            return 0
        self.files[path] = ""
        return list(self.files).index(path) + 1

    def _write(self, text, stream):
        path = list(self.files)[stream - 1]
        self.files[path] += text[:10] if path in self.writes_lost else text
        return 0

    def _add(self, program, start_mode, seconds_to_kill, restarts, reset_minutes, options):
        """1 added, 2 already there, 3 disabled, 0 failed, -1 wrong properties."""
        if start_mode not in ("manual", "once", "always"):
            return -1
        if self.is_adding_disabled:
            return 3
        if self.is_monitor_down:
            return 0
        if (program, options) in self.managers:
            return 2
        self.managers[program, options] = start_mode == "always"
        return 1

    def _get_properties(self, program, options, properties):
        if self.is_monitor_down:
            return -1
        properties.set([7 if (program.get(), options.get()) in self.managers else -1])
        return 0

    def _is_running(self, program, options, into):
        into.set(self.managers[program.get(), options.get()])
        return 0

    def _command(self, action, program, options):
        if action != "RESTART" or (program, options) not in self.managers:
            return -1
        self.restarts += 1
        return 0

    def _remove(self, program, options):
        if self.is_monitor_down or (program, options) not in self.managers:
            return -1
        self.managers[program, options] = False
        if self.does_a_later_manager_run:
            return -1
        del self.managers[program, options]
        return 0
