"""The workbook's VBA, run by pyOpenVBA's model of Excel.

Only what leaves Excel is stood in for: the add-in, AppleScriptTask, the environment, and the one function
that opens files. Requests still reach the real bridge, and UDF calls the real functions.
"""

import re
from functools import cache

from pyopenvba.apps.excel import ExcelApplication, Range, _plain
from pyopenvba.exceptions import VBARuntimeError
from pyopenvba.interpreter import _runtime
from pyopenvba.interpreter._objects import VBAObject
from pyopenvba.interpreter._values import EMPTY, VBAArray, VBAErrorValue

from tests.hosts.headless import com_error
from xl_ttt.builder.vba import project
from xl_ttt.hosts import excel
from xl_ttt.hosts.bridge.reply import reply_to

HOME = r"C:\Users\Zoë"

_STAND_INS = """
Public Function ExchangeFiles(python, request)
    ExchangeFiles = Application.Run("files", python, request)
End Function

Public Function AppleScriptTask(script, handler, message)
    AppleScriptTask = Application.Run("script", script, handler, message)
End Function
"""
_DOUBLE_CLICK = """
Public Function Clicked(cell) As Boolean
    Dim taken As Boolean
    Worksheet_BeforeDoubleClick cell, taken
    Clicked = taken
End Function
"""

# The model cuts a range's values off at the sheet's last used cell, which Excel does not.
Range.bounded = lambda self: self.first
_runtime.parse_module = cache(_runtime.parse_module)  # or every test would parse the same modules again


class Fake(VBAObject):
    def __init__(self, **members):
        self.members = {name.lower(): member for name, member in members.items()}

    def vba_get(self, name, args=(), named=None):
        return self.members[name.lower()](*args)


class InterpretedExcel:
    """`xlwings` is the bridge's verdict on the add-in, such as "macros functions"; None is no add-in."""

    def __init__(self, path, *, mac=False, xlwings=None, default_python=None, modules=None):
        self.mac, self.xlwings = mac, xlwings
        self.has_python = self.has_mac_script = self.is_active = True
        self.is_volatile = False
        self.run_python_result = self.full_calculations = 0
        self.launch_error = None  # the number of the error that starting Python raises
        self.on_request = self.on_add_in = lambda: None
        self.caller = VBAErrorValue(2023)  # what Application.Caller is unless a button was pressed
        self.requests, self.commands, self.udf_calls, self.pythons = [], [], [], []

        self.app = ExcelApplication.open(path, with_vba=False)
        for name, text in (modules or project.modules(default_python)).items():
            text = re.sub(r"(?s)Private Function ExchangeFiles.*?End Function", "", text)
            text = text.replace("Environ$(", 'Application.Run("environ", ')
            self._load(name, text.replace("#If Mac", f"#If {mac}"))
        self._load("StandIns", _STAND_INS)
        self._load("Events", project.sheet_events() + _DOUBLE_CLICK)
        self._excel_get = self.app.application.vba_get
        self.app.application.vba_get = self._application_get

    @property
    def messages(self):
        return [prompt for _, prompt, _, _ in self.app.dialogs]

    @property
    def sheet(self):
        return self.app.workbook.active_sheet

    def show(self, sheet):
        self.app.sheet(sheet).sheet.vba_get("Activate")

    def range(self, place):
        return self.sheet.vba_get("Range", [place])

    def value(self, place):
        return _plain(self.range(place).vba_get("Value"))

    def board(self):
        return "/".join("".join(mark or "." for mark in row) for row in self.value("Grid"))

    def enter(self, place, entry, down=0, across=0):
        self.range(place).vba_get("Cells", [down + 1, across + 1]).vba_set("Value", entry)

    def run(self, macro, *arguments):
        return self.app.run(macro, *arguments)

    def double_click(self, place, down=0, across=0):
        """Whether the VBA took the click, so that Excel would not start editing the cell."""
        return self.run("Clicked", self.range(place).vba_get("Cells", [down + 1, across + 1]))

    def _load(self, name, text):
        """The interpreter has no function wizard, Esc key or screen, and cannot follow MODULE.NAME."""
        text = re.sub(r"Attribute \w+\.VB_Description.*|Application\.EnableCancelKey.*|DoEvents", "", text)
        self.app.add_module(re.sub(r"\bTtt[A-Z]\w+\.", "", text), name=name)

    def _application_get(self, name, args=(), named=None):
        match name.lower(), args:
            case "volatile", [flag]:
                self.is_volatile = flag
                return EMPTY
            case "calculatefull", _:
                self.full_calculations += 1
                return EMPTY
            case "run", ["environ", variable]:
                return {"USERPROFILE": HOME}[variable]
            case "caller", _:
                return self.caller
            case "activeworkbook", _ if not self.is_active:
                return Fake()
            case "pathseparator", _:
                return "/" if self.mac else "\\"
            case "workbooks", ["xlwings.xlam"] if self.xlwings is not None:
                return Fake(FullName=lambda: "XLSTART/xlwings.xlam")
            case "run", ["files", python, request] if not self.mac:
                return self._bridge(python, request)
            case "run", ["script", project.MAC_SCRIPT, "RunBridge", message]:
                if not self.has_mac_script:
                    raise VBARuntimeError(5, "Invalid procedure call or argument")
                return self._bridge(*message.split("\n", 1))
            case "run", ["xlwings.xlam!RunPython", command]:
                self.commands.append(command)
                self.on_add_in()
                return self.run_python_result
            case "run", ["xlwings.xlam!XLPy"]:
                self.on_add_in()
                return Fake(CallUDF=self._call_udf)
        return self._excel_get(name, args, named)

    def _bridge(self, python, request):
        self.pythons.append(python)
        self.requests.append(request)
        self.on_request()
        if self.launch_error:
            raise VBARuntimeError(self.launch_error, "Some reason")
        if not self.has_python:
            return ""
        if "\ncheck\t" in request and self.xlwings is not None:
            return f"xl_ttt\t1\nxlwings\t{self.xlwings}\nsay\tChecked.\nend\n"
        return reply_to(request.encode("ascii"))

    def _call_udf(self, module, function, arguments):
        assert module == excel.__name__
        self.udf_calls.append(function)
        rows = getattr(excel, function)(*map(_through_com, _plain(arguments)))
        if len(rows) == 1:
            return rows[0][0] if len(rows[0]) == 1 else _flat_array(rows[0])
        array = VBAArray([(0, len(rows) - 1), (0, len(rows[0]) - 1)])
        for down, row in enumerate(rows):
            for across, value in enumerate(row):
                array.set([down, across], value)
        return array


def _flat_array(values):
    array = VBAArray([(0, len(values) - 1)])
    for index, value in enumerate(values):
        array.set([index], value)
    return array


def _through_com(value):
    if isinstance(value, list):
        return tuple(map(_through_com, value))
    return com_error(value.number) if isinstance(value, VBAErrorValue) else None if value is EMPTY else value
