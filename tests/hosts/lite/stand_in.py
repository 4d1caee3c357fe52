"""What xlwings Lite does with a main.py, written from xlwings' documentation and source. It runs in Pyodide.

The Book, Range and converters that the code meets are xlwings' own. This file supplies the engine behind
them and the decorators. Whatever that engine lacks raises, by way of xlwings' base classes.
"""

import asyncio
import inspect
import io
import json
import re
import traceback
from contextlib import redirect_stdout
from datetime import datetime
from functools import lru_cache, partial
from types import ModuleType, SimpleNamespace
from typing import get_args, get_type_hints

import xlwings as xw
from pyodide.ffi import JsException
from xlwings import base_classes, conversion
from xlwings.conversion.standard import ReadValueFromRangeStage
from xlwings.utils import a1_to_tuples

ERRORS = ("#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!")


class Engine:
    name, type = "stand-in", "remote"

    @staticmethod
    def clean_value_data(rows, _dates, empty, _numbers, err_to_str):
        def cleaned(value):
            if value in ("", None) or (value in ERRORS and not err_to_str):
                return empty
            is_date = isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:.]+Z?", value)
            return datetime.fromisoformat(value[:-1]) if is_date else value

        return [[cleaned(value) for value in row] for row in rows]

    @staticmethod
    def prepare_xl_data_element(value, _options):
        return "" if value is None else value


class Listed(list):
    """A collection of xlwings, which counts from 1 and ignores the case of a name."""

    def __call__(self, key):
        if isinstance(key, int):
            return self[key - 1]
        (found,) = (item for item in self if item.name.casefold() == key.casefold())
        return found

    def snapshot(self):
        return [(item.name, item) for item in self]


class Book(base_classes.Book):
    """An async book: it starts with names and tables but no values, and queues its writes."""

    name = "book.xlsx"
    names = sheets = None

    def __init__(self, state):
        self.selected, self.typed_meanwhile = state["selected"], state["typed_meanwhile"]
        self.names = Listed(SimpleNamespace(name=name, refers_to=text) for name, text in state["names"])
        self.sheets = Listed(Sheet(self, **sheet) for sheet in state["sheets"])
        self.sheets.active = self.sheets(self.selected[0])
        self.is_editing = state["editing"].__contains__
        self.queue, self.batches, self.calls, self.added_names = [], [], [], []

    @property
    def app(self):
        return SimpleNamespace(pid=0, engine=Engine, get_selection=self._get_selection)

    async def flush(self):
        queue, self.queue = self.queue, []
        if queue:
            self.batches.append([])
        for action in queue:
            action()
        await asyncio.sleep(0)

    async def ask(self, question):
        await self.flush()
        self.calls.append(question)
        if self.is_editing(len(self.calls)):
            raise JsException("InvalidOperationInCellEditMode", "Excel is in cell-editing mode.")

    async def _get_selection(self):
        await self.ask("selection")
        return self.sheets(self.selected[0]).range(self.selected[1])


class Sheet(base_classes.Sheet):
    name = book = tables = None

    def __init__(self, book, name, values, formulas, merged, unlocked, tables):
        self.book, self.name, self.values, self.formulas = book, name, values, formulas
        self.merged, self.unlocked = merged, unlocked
        self.tables = [SimpleNamespace(name=name, range=self.range(cells)) for name, cells in tables]

    @property
    def names(self):
        return SheetNames(self)

    def range(self, first, last=None):
        if isinstance(first, Range):
            return Range(self, first.first, last.last)
        first, last = a1_to_tuples(first)
        return Range(self, first, last or first)


class SheetNames(Listed):
    """Office.js refuses to add a name that is there already."""

    def __init__(self, sheet):
        self.sheet, every = sheet, sheet.book.names
        own = [name for name in every if name.name.rpartition("!")[0].strip("'") == sheet.name]
        super().__init__(SimpleNamespace(name=name.name, delete=partial(every.remove, name)) for name in own)

    def add(self, name, refers_to):
        book, spelt = self.sheet.book, f"{self.sheet.name}!{name}"
        if any(each.name.replace("'", "") == spelt for each in book.names):
            raise JsException("Error", "ItemAlreadyExists")
        book.names.append(SimpleNamespace(name=spelt, refers_to=refers_to))
        book.queue.append(lambda: book.added_names.append([name, refers_to, self.sheet.name]))


class Range(base_classes.Range):
    api = True
    sheet = row = column = shape = None

    def __init__(self, sheet, first, last):
        self.sheet, self.first, self.last = sheet, first, last
        self.row, self.column = first
        self.shape = (last[0] - self.row + 1, last[1] - self.column + 1)
        letters = [xw.utils.col_name(column) for column in range(self.column, last[1] + 1)]
        self.cells = [[f"{letter}{row}" for letter in letters] for row in range(self.row, last[0] + 1)]

    def __call__(self, down, across):
        cell = (self.row + down - 1, self.column + across - 1)
        return Range(self.sheet, cell, cell)

    def __len__(self):
        return self.shape[0] * self.shape[1]

    @property
    def raw_value(self):
        raise xw.XlwingsError("The values of an async book have not been loaded.")

    @raw_value.setter
    def raw_value(self, rows):
        json.dumps(rows, allow_nan=False)
        self.sheet.book.queue.append(lambda: self._enter(rows))

    def get_async_pipeline_overrides(self, _options):
        async def read(context):
            await self.sheet.book.ask("values")
            context.value = [[self.sheet.values.get(cell, "") for cell in row] for row in self.cells]

        return {ReadValueFromRangeStage: read}

    async def get_formula(self):
        await self.sheet.book.ask("formulas")
        shown = self.sheet.values | self.sheet.formulas
        self.sheet.values |= self.sheet.book.typed_meanwhile
        return [[shown.get(cell, "") for cell in row] for row in self.cells]

    async def get_merge_cells(self):
        await self.sheet.book.ask("merges")
        answers = {cell in self.sheet.merged for row in self.cells for cell in row}
        return answers.pop() if len(answers) == 1 else None

    def select(self):
        book = self.sheet.book

        def select():
            book.selected = [self.sheet.name, self.cells[0][0]]
            book.calls.append("select")

        book.queue.append(select)

    def _enter(self, rows):
        sheet = self.sheet
        entries = {
            cell: entry
            for cells, row in zip(self.cells, rows, strict=True)
            for cell, entry in zip(cells, row, strict=True)
        }
        if sheet.unlocked is not None and not entries.keys() <= set(sheet.unlocked):
            raise JsException("Error", "AccessDenied")
        values = {cell: _as_typed(entry) for cell, entry in entries.items()}
        sheet.values |= values
        block = [[values[cell] for cell in row] for row in self.cells]
        sheet.book.batches[-1].append([[sheet.name, *self.first, *self.shape], block])


def _as_typed(entry):
    if not isinstance(entry, str) or entry.startswith("'"):
        return entry[1:] if isinstance(entry, str) else entry
    if entry.startswith(("=", "+", "-")):
        raise JsException("Error", f"{entry} would be entered as a formula.")
    number = re.fullmatch(r"(\d+\.?\d*)(%?)", entry)
    return float(number[1]) / (100 if number[2] else 1) if number else entry


def script(*, name, button):
    def marked(function):
        if list(get_type_hints(function).values()) != [xw.BookAsync]:
            raise xw.XlwingsError("This stand-in serves scripts whose one parameter is a BookAsync.")
        function.script = SimpleNamespace(name=name, button=button)
        return function

    return marked


def func(function):
    parameters = inspect.signature(function).parameters
    if any(each.kind is each.KEYWORD_ONLY for each in parameters.values()):
        raise xw.XlwingsError("A function cannot have keyword arguments.")
    hints = get_type_hints(function, include_extras=True)
    function.options = [
        {"convert": get_args(hints[name])[0], **get_args(hints[name])[1]} for name in parameters
    ]
    return function


@lru_cache(maxsize=1)
def load(code):
    module = ModuleType("main")
    exec(code, vars(module))
    return vars(module)


async def call(code, function, arguments):
    """Excel sends every argument: a missing one as null, and one cell with no rows around it."""
    target = load(code)[function.lower()]
    arguments = [*arguments, *[None] * (len(target.options) - len(arguments))]
    read = [
        None if argument is None else conversion.read(None, argument, options, Engine.name)
        for argument, options in zip(arguments, target.options, strict=True)
    ]
    result = target(*read)
    return conversion.write(await result if inspect.isawaitable(result) else result, None, {}, Engine.name)


async def run(code, state, name=None, shapes=(), link=None, at_once=1):
    """Run a script from the pane by its name, or follow a link, as a click on a shape does."""
    scripts = [each for each in load(code).values() if inspect.isfunction(each) and hasattr(each, "script")]
    if link:
        place = link.replace("'", "").split("!")
        buttons = [f"[{shape}]{link}" for shape in shapes]
        scripts = [each for each in scripts if each.script.button in buttons and state["selected"] != place]
        state["selected"] = place
    else:
        scripts = [next(each for each in scripts if each.script.name == name)]
    book = Book(state)
    with redirect_stdout(io.StringIO()) as pane:
        await asyncio.gather(*(each(xw.Book(impl=book)) for each in scripts * at_once))
        await book.flush()
    printed = pane.getvalue().splitlines()
    state = {"batches": book.batches, "names": book.added_names, "selected": book.selected}
    return state | {"calls": book.calls, "printed": printed}


async def serve(line):
    request = json.loads(line)
    try:
        return json.dumps({"result": await (call if "function" in request else run)(**request)})
    except Exception:
        return json.dumps({"traceback": traceback.format_exc()})


xw.func, xw.script = func, script
xw.engines.add(xw.Engine(impl=Engine))
