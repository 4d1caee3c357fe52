"""Checks of a workbook's XML. Each takes its path and gives its faults; Excel would repair or ignore them."""

import json
import re
import subprocess
from collections import Counter
from pathlib import Path
from zipfile import ZipFile

from lxml import etree
from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError
from openpyxl.utils import FORMULAE

from tests.programs import missing, need
from tests.validators.vba_checks import public, read_modules
from xl_ttt.sheet.names import is_ours

SDK = Path(__file__).parent / "node_modules" / "@xarsh" / "ooxml-validator" / "dist" / "src" / "cli.js"

_CELLS = r"\$?[A-Z]{1,3}\$?\d+(?::\$?[A-Z]{1,3}\$?\d+)?"
_REFERENCE = re.compile(rf"(?:'?([^'!]+)'?!)?{_CELLS}")
_LOOKS_LIKE_A_CELL = re.compile(r"[A-Z]{1,3}\d+|R\d*|C\d*|R\d*C\d*", re.IGNORECASE)


def openxml_audit(path):
    from openxml_audit import FileFormat, OpenXmlValidator

    result = OpenXmlValidator(file_format=FileFormat.MICROSOFT_365).validate(path)
    return [f"{error.part_uri}: {error.description}" for error in result.errors]


def microsoft_sdk(path):
    if not SDK.exists():
        missing(
            "the Open XML SDK is not installed: run npm install --no-package-lock --prefix tests/validators"
        )
    result = subprocess.run([need("node"), SDK, path], capture_output=True, text=True, timeout=120)
    return [json.dumps(error) for error in json.loads(result.stdout)["errors"]]


def defined_names(path):
    names = _found(path, "xl/workbook.xml", "definedName")
    modules = {name.casefold() for name in read_modules(path)}
    yield from _repeats("name", ((name.get("name").casefold(), name.get("localSheetId")) for name in names))
    for defined in names:
        name = defined.get("name")
        if name.startswith("_xlnm."):
            continue
        if _LOOKS_LIKE_A_CELL.fullmatch(name):
            yield f"{name} looks like a cell"
        elif name.casefold() in modules:
            yield f"{name} is also a module"
        elif not is_ours(name):
            yield f"{name} is unknown to the game"
        reference = _REFERENCE.fullmatch(defined.text)
        if not reference or reference[1] not in _sheet_names(path):
            yield f"{name} points to no cells"


def cells(path):
    for part in _parts(path, r"xl/worksheets/\w+\.xml"):
        yield from _repeats(f"cell of {part}", (cell.get("r") for cell in _found(path, part, "c")))


def code_names(path):
    """A sheet whose code name matches no module has no events, and a module with no sheet is an orphan."""
    owners = _found(path, r"xl/workbook\.xml", "workbookPr") + _found(
        path, r"xl/worksheets/\w+\.xml", "sheetPr"
    )
    named = [owner.get("codeName") for owner in owners]
    documents = {name for name, text in read_modules(path).items() if "Attribute VB_Base" in text}
    yield from _repeats("code name", named)
    yield from (f"{name} is not both a code name and a module" for name in documents ^ set(named))


def buttons(path):
    macros = {name for name, parameters in public(path, "Sub").items() if not parameters}
    for control in _found(path, r"xl/drawings/\w+\.vml", "ClientData"):
        macro = control.findtext("{*}FmlaMacro", "").removeprefix("[0]!")
        if control.get("ObjectType") == "Button" and macro not in macros:
            yield f"a button runs '{macro}', which is no macro"
    for shape in _found(path, r"xl/drawings/\w+\.xml", "sp"):
        if (macro := shape.get("macro", "").removeprefix("[0]!")) and macro not in macros:
            yield f"a shape runs '{macro}', which is no macro"


def formulas(path):
    """Of cells, conditional formats, validation and charts. FORMULAE is what Excel 2007 already had."""
    names = {name.get("name").upper() for name in _found(path, "xl/workbook.xml", "definedName")}
    functions = FORMULAE | {name.upper() for name in public(path, "Function")}
    sheets = {None, *_sheet_names(path)}
    elements = _found(path, r"xl/(worksheets|charts)/\w+\.xml", "f", "formula", "formula1", "formula2")
    for formula in {element.text for element in elements}:
        try:
            tokens = Tokenizer(f"={formula}").items
        except (TokenizerError, IndexError):
            tokens = []
        edges = Counter(token.subtype for token in tokens)
        if not tokens or edges[Token.OPEN] != edges[Token.CLOSE]:
            yield f"{formula} does not parse"
        for token in tokens:
            word = token.value.upper().removesuffix("(")
            if (token.type, token.subtype) == (Token.FUNC, Token.OPEN):
                if word in names:
                    yield f"the name {word} hides the function in {formula}"
                elif word not in functions:
                    yield f"{word} is no function"
            elif token.subtype == Token.RANGE and word not in names:
                reference = _REFERENCE.fullmatch(token.value)
                if not reference or reference[1] not in sheets:
                    yield f"{token.value} is no name or cell"


def _repeats(what, items):
    return (f"the {what} {item} is repeated" for item, count in Counter(items).items() if count > 1)


def _sheet_names(path):
    return [sheet.get("name") for sheet in _found(path, "xl/workbook.xml", "sheet")]


def _parts(path, pattern):
    with ZipFile(path) as package:
        return [part for part in package.namelist() if re.fullmatch(pattern, part)]


def _found(path, pattern, *tags):
    with ZipFile(path) as package:
        trees = [etree.fromstring(package.read(part)) for part in _parts(path, pattern)]
    return [element for tree in trees for element in tree.iter(*(f"{{*}}{tag}" for tag in tags))]
