"""Runs in the Python that has LibreOffice's `uno`, and answers the driver: one JSON line each way."""

import json
import queue
import sys
import time

import uno
import unohelper
from com.sun.star.awt import XCallback
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException
from com.sun.star.document import XDocumentEventListener
from com.sun.star.frame import XStatusListener
from com.sun.star.util import URL

NEVER_RUN_MACROS, ALWAYS_RUN_MACROS = 0, 4
FILTERS = {"xlsm": "Calc MS Excel 2007 VBA XML", "xlsx": "Calc MS Excel 2007 XML", "ods": "calc8"}


class Remote:
    def __init__(self, pipe):
        local = uno.getComponentContext()
        resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
        while True:  # the driver's watchdog ends this
            try:
                context = resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ComponentContext")
                break
            except NoConnectException:
                time.sleep(0.1)
        self.desktop, self.toolkit, self.main_thread = (
            context.ServiceManager.createInstanceWithContext(f"com.sun.star.{service}", context)
            for service in ("frame.Desktop", "awt.Toolkit", "awt.AsyncCallback")
        )
        self.settings = context.getByName("/singletons/com.sun.star.configuration.theDefaultProvider")
        self.document, self.events = None, Events()
        context.getByName(
            "/singletons/com.sun.star.frame.theGlobalEventBroadcaster"
        ).addDocumentEventListener(self.events)

    def version(self):
        node = PropertyValue("nodepath", 0, "/org.openoffice.Setup/Product", 0)
        access = "com.sun.star.configuration.ConfigurationAccess"
        return self.settings.createInstanceWithArguments(access, (node,)).getByName("ooSetupVersion")

    @property
    def view(self):
        return self.document.CurrentController

    def open(self, path, macros, screen):
        self.close()
        mode = PropertyValue("MacroExecutionMode", 0, ALWAYS_RUN_MACROS if macros else NEVER_RUN_MACROS, 0)
        self.document = self.desktop.loadComponentFromURL(uno.systemPathToFileUrl(path), "_blank", 0, (mode,))
        self.view.Frame.ContainerWindow.setPosSize(0, 0, *screen, 15)

    def is_placed(self, screen):
        """In its own time, the window manager moves the window, and so each button, below a title bar."""
        window = self.view.Frame.ContainerWindow.PosSize
        return window.Width == screen[0] and window.Y > 0

    def adopt(self):
        """Take up the workbook that is on the screen, if it has loaded."""
        self.document = self.desktop.CurrentComponent
        return hasattr(self.document, "Sheets")

    def close(self):
        if self.document:
            self.document.close(True)
            self.document = None

    def saves(self):
        return self.events.names.count("OnSaveDone")

    def save_as(self, path):
        kind = PropertyValue("FilterName", 0, FILTERS[path.rpartition(".")[2]], 0)
        self.document.storeAsURL(uno.systemPathToFileUrl(path), (kind,))

    def is_in_macro(self):
        """A running macro lets other calls in between its steps, and Stop Macro is enabled meanwhile."""
        if not self.document:
            return False
        command = URL(Complete=".uno:BasicStop", Main=".uno:BasicStop", Protocol=".uno:", Path="BasicStop")
        stop, state = self.view.Frame.queryDispatch(command, "", 0), State()
        stop.addStatusListener(state, command)
        stop.removeStatusListener(state, command)
        return state.enabled

    def answer(self, method, arguments):
        """A call waits for the end of a macro, or it would see half a turn. A message box is inside one."""

        def work():
            if method not in ("has_dialog", "dismiss_message") and self.is_in_macro():
                return {}
            return {"result": getattr(self, method)(*arguments)}

        while True:  # the driver's watchdog ends this
            self.main_thread.addCallback(job := Job(work), None)
            if answer := job.answers.get():
                return answer
            time.sleep(0.01)

    def settle(self):
        for _ in range(50):  # processEventsToIdle now and then never returns
            self.toolkit.reschedule()

    def has_focus(self):
        return self.toolkit.getActiveTopWindow() is not None

    def add_sheet(self, name, index):
        self.document.Sheets.insertNewByName(name, index)

    def rename_sheet(self, old, new):
        self.document.Sheets.getByName(old).Name = new

    def add_comment(self, place, text):
        cell = self.cells(place).getCellByPosition(0, 0)
        cell.Spreadsheet.Annotations.insertNew(cell.CellAddress, text)

    def show(self, sheet):
        self.view.setActiveSheet(self.document.Sheets.getByName(sheet))

    def cells(self, place):
        """A defined name, or an address on the sheet in view."""
        sheet = self.view.ActiveSheet
        for names in (sheet.NamedRanges, self.document.NamedRanges):
            if names.hasByName(place):
                return names.getByName(place).ReferredCells
        return sheet.getCellRangeByName(place)

    def values(self, place):
        return self.cells(place).getDataArray()

    def formulas(self, place):
        return self.cells(place).getFormulaArray()

    def text(self, place):
        return self.cells(place).getCellByPosition(0, 0).String

    def enter(self, place, text, down, across):
        self.cells(place).getCellByPosition(across, down).setPropertyValue("FormulaLocal", text)

    def select(self, place, down, across):
        self.view.select(self.cells(place).getCellByPosition(across, down))

    def enter_array(self, place, formula):
        self.cells(place).setArrayFormula(formula)

    def find_formula(self, part):
        for cell in self.view.ActiveSheet.queryContentCells(16).Cells:  # 16: cells with formulas
            if part.casefold() in cell.Formula.casefold():
                return cell.AbsoluteName.rpartition(".")[2]
        raise LookupError(f"no formula holds {part}")

    def run(self, macro, arguments):
        library = next(name for name in self.document.BasicLibraries.ElementNames if name != "Standard")
        address = f"vnd.sun.star.script:{library}.{macro}?language=Basic&location=document"
        return self.document.getScriptProvider().getScript(address).invoke(tuple(arguments), (), ())[0]

    def button_point(self, caption):
        for shape in self.view.ActiveSheet.DrawPage:
            control = getattr(shape, "Control", None)
            if caption in (getattr(control, "Label", None), getattr(shape, "String", None)):
                return self.middle_of(shape)
        raise LookupError(f"no button is captioned {caption}")

    def cell_point(self, place, down, across):
        return self.middle_of(self.cells(place).getCellByPosition(across, down))

    def middle_of(self, thing):
        """From hundredths of a millimetre on the sheet to pixels on the screen."""
        sheet, screen = self.view.VisibleArea, self.view.VisibleAreaOnScreen
        across = (thing.Position.X + thing.Size.Width / 2 - sheet.X) / sheet.Width
        down = (thing.Position.Y + thing.Size.Height / 2 - sheet.Y) / sheet.Height
        if not (0 < across < 1 and 0 < down < 1):
            raise LookupError("it is off the screen")
        return round(screen.X + across * screen.Width), round(screen.Y + down * screen.Height)

    def has_dialog(self):
        return hasattr(self.toolkit.getActiveTopWindow(), "endExecute")

    def dismiss_message(self):
        """The text of the message box on the screen, or None."""
        if not self.has_dialog():
            return None
        window = self.toolkit.getActiveTopWindow()
        text = " ".join(names_in(window.getAccessibleContext()))
        window.endExecute()
        return text


def names_in(context):
    yield context.getAccessibleName()
    for index in range(context.getAccessibleChildCount()):
        yield from names_in(context.getAccessibleChild(index).getAccessibleContext())


class State(unohelper.Base, XStatusListener):
    def statusChanged(self, event):  # noqa: N802
        self.enabled = event.IsEnabled

    def disposing(self, _):
        pass


class Events(unohelper.Base, XDocumentEventListener):
    def __init__(self):
        self.names = []

    def documentEventOccured(self, event):  # noqa: N802
        self.names.append(event.EventName)

    def disposing(self, _):
        pass


class Job(unohelper.Base, XCallback):
    """A call made on Calc's main thread. From any other, loading and closing now and then deadlock."""

    def __init__(self, work):
        self.work, self.answers = work, queue.SimpleQueue()

    def notify(self, _):
        try:
            self.answers.put(self.work())
        except Exception as error:
            self.answers.put({"error": repr(error)})


if __name__ == "__main__":
    remote = Remote(sys.argv[1])
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        print(json.dumps(remote.answer(method, arguments)), flush=True)
