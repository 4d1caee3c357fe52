"""A workbook file, as if open with xlwings Lite: its own main.py runs under the Pyodide that it names."""

import atexit
import json
import posixpath
import re
import subprocess
from datetime import datetime
from functools import cache
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import openpyxl
import xlwings
from lxml import etree

from tests.hosts.books import quoted
from tests.hosts.file.books import write_cells
from tests.programs import missing, need
from xl_ttt.builder.lite import lite_code
from xl_ttt.hosts.file import open_workbook
from xl_ttt.sheet.cells import Area, Write

HERE = Path(__file__).parent
NEWEST_PYODIDE = "314.0.8"

pasted_code = cache(lite_code)


class Lite:
    def __init__(self, path, pasted=None, pyodide=NEWEST_PYODIDE):
        """With `pasted`, that code was put into the editor of a workbook that stored none."""
        self.path = path
        stored = {"main.py": pasted, "pyodideVersion": pyodide} if pasted else settings(path)
        self.code, self.pyodide = stored["main.py"], stored["pyodideVersion"]
        self.selected = [_titles(path)[0], "B1"]

    def click(self, caption, sheet="Game", typed_meanwhile=None, editing=()):
        """`editing` numbers the calls to Excel, from 1, that come while a cell is being edited."""
        links = shapes(self.path, sheet)
        return self._run({"shapes": list(links), "link": links[caption]}, typed_meanwhile, editing)

    def run(self, name, at_once=1):
        return self._run({"name": name, "at_once": at_once})

    def call(self, function, *arguments):
        return self._ask({"function": function, "arguments": arguments})

    def _run(self, request, typed_meanwhile=None, editing=()):
        player = {"selected": self.selected, "typed_meanwhile": typed_meanwhile or {}, "editing": editing}
        state = _state(self.path) | player
        reply = SimpleNamespace(**self._ask(request | {"state": state}))
        self.selected = reply.selected
        for batch in filter(None, reply.batches):
            writes = [
                Write(Area(*area), [[None if value == "" else value for value in row] for row in rows])
                for area, rows in batch
            ]
            write_cells(self.path, writes)
        for name in reply.names:
            saved = BytesIO()
            with open_workbook(self.path) as host:
                host.define(*name)
                host.save(saved)
            self.path.write_bytes(saved.getvalue())
        return reply

    def _ask(self, request):
        pane = _pane(self.pyodide)
        print(json.dumps(request | {"code": self.code}), file=pane.stdin, flush=True)
        reply = json.loads(pane.stdout.readline())
        assert "traceback" not in reply, reply["traceback"]
        return reply["result"]


def settings(path):
    with ZipFile(path) as package:
        root = etree.fromstring(package.read("xl/webextensions/webextension1.xml"))
    return {each.get("name"): json.loads(each.get("value")) for each in root.iter("{*}property")}


def shapes(path, sheet):
    """The cell to which each of a sheet's shapes links, by the shape's name."""
    number = _titles(path).index(sheet) + 1
    with ZipFile(path) as package:
        listing = package.read(f"xl/worksheets/_rels/sheet{number}.xml.rels").decode()
        part = re.search(r"drawing\d+\.xml", listing)[0]
        drawing = etree.fromstring(package.read(posixpath.join("xl/drawings", part)))
        links = etree.fromstring(package.read(f"xl/drawings/_rels/{part}.rels"))
    targets = {link.get("Id"): link.get("Target").removeprefix("#") for link in links}
    return {
        click.getparent().get("name"): targets[click.xpath("string(@*[local-name()='id'])")]
        for click in drawing.iter("{*}hlinkClick")
    }


def _titles(path):
    with ZipFile(path) as package:
        return [
            each.get("name") for each in etree.fromstring(package.read("xl/workbook.xml")).iter("{*}sheet")
        ]


@cache
def _pane(version):
    if not (HERE / "node_modules" / f"pyodide-{version}").exists():
        missing(
            f"Pyodide {version} is not installed: run npm install --no-package-lock --prefix tests/hosts/lite"
        )
    command = [need("node"), HERE / "pane.mjs", version, Path(xlwings.__file__).parent]
    pane = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
    atexit.register(pane.communicate)
    return pane


def _state(path):
    written = openpyxl.load_workbook(path)
    shown = openpyxl.load_workbook(BytesIO(Path(path).read_bytes()), data_only=True, read_only=True)
    names = [(name, f"={defined.attr_text}") for name, defined in written.defined_names.items()]
    for sheet in written:
        prefix = sheet.title if sheet.title.isalpha() else quoted(sheet.title)
        names += [(f"{prefix}!{name}", f"={each.attr_text}") for name, each in sheet.defined_names.items()]
    return {"names": names, "sheets": [_sheet(sheet, shown[sheet.title]) for sheet in written]}


def _sheet(written, shown):
    cells = [cell for row in written.iter_rows() for cell in row]
    return {
        "name": written.title,
        "values": {
            cell.coordinate: f"{cell.value.isoformat()}Z" if isinstance(cell.value, datetime) else cell.value
            for row in shown.iter_rows()
            for cell in row
            if cell.value is not None
        },
        "formulas": {
            cell.coordinate: getattr(cell.value, "text", cell.value)
            for cell in cells
            if cell.data_type == "f"
        },
        "merged": [written.cell(*cell).coordinate for block in written.merged_cells for cell in block.cells],
        "unlocked": [cell.coordinate for cell in cells if not cell.protection.locked]
        if written.protection.sheet
        else None,
        "tables": written.tables.items(),
    }
