"""An xlwings back end on pyOpenVBA's model of Excel, which runs our real VBA against our real Python.

Run as a module, it takes the place of the Python that runs the runner of `doctor --live`.
"""

import re
import sys
from ast import literal_eval
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import xlwings as xw
from lxml import etree
from pyopenvba.interpreter._objects import VBAObject
from xlwings import base_classes

from tests.hosts.books import reference
from tests.hosts.headless import CONVERTERS
from tests.hosts.interpreted import InterpretedExcel
from xl_ttt.sheet.cells import area_of


class App(base_classes.App):
    engine, version, visible, display_alerts = CONVERTERS, "16.0", True, True

    def __init__(self, pid):
        self._pid, self.has_quit, self.open_books = pid, False, []
        self.dead_macros = ()
        self.verdict = ""  # what Python says that xlwings can do, once the add-in is open

    pid = property(lambda self: self._pid)
    books = property(lambda self: Books(self))

    def install(self, put=setattr, running=()):
        """Make it the Excel that xlwings starts."""
        start = xw.main.App
        put(xw, "App", lambda visible: start(impl=self))
        put(xw, "apps", dict.fromkeys(running))

    def calculate(self):
        """The model's own formulas cannot call VBA."""
        for sheet in self.open_books[-1].added:
            if call := re.fullmatch(r"=(BESTMOVE)\((.+)\)", sheet.formula("A1")):
                area = area_of(call[2])
                board = Sheet(self.open_books[-1], area.sheet).range(area.address).api
                sheet.set_value("A1", self.run(f"'{self.open_books[-1].name}'!TttMacros.{call[1]}", [board]))

    def run(self, macro, arguments):
        book, name = re.fullmatch(r"'(.+)'!TttMacros\.(\w+)", macro).groups()
        return None if name in self.dead_macros else self.books(book).model.run(name, *arguments)

    def quit(self):
        self.has_quit = True


class Books(base_classes.Books):
    def __init__(self, app):
        self._app = app

    app = property(lambda self: self._app)

    def __call__(self, name):
        return {book.name: book for book in self._app.open_books}[name]

    def open(self, path, *options):
        self._app.open_books.append(Book(self._app, Path(path)))
        return self._app.open_books[-1]


class Book(base_classes.Book):
    def __init__(self, app, path):
        self._app, self._path, self.added = app, path, []
        if path.suffix == ".xlsm":
            has_add_in = any(book.name == "xlwings.xlam" for book in app.open_books)
            self.model = InterpretedExcel(path, xlwings=app.verdict if has_add_in else None)
            self.model.on_add_in = self._run_python

    def _run_python(self):
        """xlwings cannot reach the model, so its command is carried out over the bridge."""
        while self.model.commands:
            action, _, row, column = literal_eval(self.model.commands.pop().partition("; run")[2])
            self.model.run("SendAction", "python", action, self.model.sheet, row, column, 3)

    app = property(lambda self: self._app)
    name = property(lambda self: self._path.name)
    sheets = property(lambda self: Sheets(self))

    @property
    def api(self):
        """The model overlooks a button that has only VML, as ours do, so all are read from the file."""
        with ZipFile(self._path) as package:
            drawings = [etree.XML(package.read(name)) for name in package.namelist() if name.endswith(".vml")]
        sheets = [SimpleNamespace(Shapes=map(_button, drawing.findall("{*}shape"))) for drawing in drawings]
        return SimpleNamespace(Worksheets=sheets)

    def save(self, path, password):
        self.model.app.save(self._path)

    def close(self):
        self._app.open_books.remove(self)


class Sheets(base_classes.Sheets):
    def __init__(self, book):
        self._book = book

    active = property(lambda self: self(self._book.model.sheet.name))

    def __call__(self, name):
        return Sheet(self._book, name)

    def add(self, before, after, name):
        self._book.model.app.workbook.vba_get("Worksheets").vba_get("Add")
        self._book.added.append(self.active.view)
        return self.active


class Sheet(base_classes.Sheet):
    def __init__(self, book, name):
        self._book, self.view = book, book.model.app.sheet(name)

    book = property(lambda self: self._book)
    visible = property(lambda self: self.view.sheet.vba_get("Visible"))
    api = property(lambda self: Com(self.view.sheet))

    def activate(self):
        self._book.model.show(self.view.name)

    def range(self, arg1, arg2=None):
        return Range(self, arg1 if arg2 is None else f"{arg1.address}:{arg2.address}")


class Range(base_classes.Range):
    def __init__(self, sheet, address):
        self._sheet, self._area = sheet, area_of(reference("Any", address))

    sheet = property(lambda self: self._sheet)
    address = property(lambda self: self._area.address)
    shape = property(lambda self: (self._area.rows, self._area.columns))
    api = property(lambda self: self._sheet.view.sheet.vba_get("Range", [self.address]))
    formula = property(fset=lambda self, text: self.api.vba_set("Formula", text))

    def __call__(self, row, column):
        return Range(self._sheet, self._area.cell(row - 1, column - 1).address)

    @property
    def raw_value(self):
        value = self._sheet.view.value(self.address)
        return [list(map(_as_com, row)) for row in value] if isinstance(value, list) else _as_com(value)

    @raw_value.setter
    def raw_value(self, value):
        self._sheet.view.set_value(self.address, value)


class Com:
    """One of the model's objects, spelt as pywin32 spells Excel's."""

    def __init__(self, target):
        self.__dict__["_target"] = target

    def __getattr__(self, name):
        def call(*arguments):
            found = self._target.vba_get(name, list(arguments))
            return Com(found) if isinstance(found, VBAObject) else found

        return call if name in ("AddFormControl", "Characters") else call()

    def __setattr__(self, name, value):
        self._target.vba_set(name, value)


def _button(shape):
    caption = SimpleNamespace(Text="".join(shape.find("{*}textbox").itertext()).strip())
    frame = SimpleNamespace(Characters=lambda: caption)
    return SimpleNamespace(
        Type=8, FormControlType=0, OnAction=shape.findtext(".//{*}FmlaMacro"), TextFrame=frame
    )


def _as_com(value):
    return float(value) if type(value) is int else value


if __name__ == "__main__":
    App(pid=0).install(running=[0])
    script, *sys.argv[1:] = sys.argv[sys.argv.index("-c") + 1 :]
    exec(script)
