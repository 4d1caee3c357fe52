"""Small workbooks written as raw XML, so that a test controls every byte that it cares about."""

import zipfile
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import openpyxl
import pytest

from xl_ttt.hosts.file import open_workbook, play_in_file
from xl_ttt.hosts.file.disk import replacing
from xl_ttt.rules import Refusal
from xl_ttt.sheet.cells import parse_reference

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
TYPES = "application/vnd.openxmlformats-officedocument.spreadsheetml"
DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\r\n'

SHEET, BOOK, STRINGS, STYLES = (
    f"xl/{name}.xml" for name in ("worksheets/sheet1", "workbook", "sharedStrings", "styles")
)
GRID = "Game!$B$2:$D$4"

DATED, UNLOCKED, CUSTOM_DATE, UNITS, JAPANESE_DATE = range(1, 6)
_STYLESHEET = (
    '<numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd"/>'
    '<numFmt numFmtId="165" formatCode="#,##0 &quot;sims&quot;;[Red]0"/></numFmts>'
    '<fonts count="1"><font/></fonts><fills count="1"><fill><patternFill/></fill></fills>'
    '<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>'
    '<cellXfs count="6"><xf numFmtId="0"/><xf numFmtId="14"/><xf><protection locked="0"/></xf>'
    '<xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="31"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
)


def text(address, content):
    return f'<c r="{address}" t="inlineStr"><is><t xml:space="preserve">{escape(content)}</t></is></c>'


def row(number, *cells):
    return f'<row r="{number}">{"".join(cells)}</row>'


# X is to move, and wins at square 3, which is D2.
X_WINS_AT_3 = row(2, text("B2", "X"), text("C2", "X")) + row(3, text("B3", "O"), text("C3", "O"))


def parts(rows=X_WINS_AT_3, *, names=None, before="", after="", strings="", book_end="", sheet="Game"):
    """`before` and `after` surround the sheet's rows; `book_end` follows the workbook's names."""
    defined = "".join(
        f'<definedName name="{name}">{escape(reference)}</definedName>'
        for name, reference in ({"Grid": GRID} if names is None else names).items()
    )
    linked = {"worksheet": SHEET, "styles": STYLES, "sharedStrings": STRINGS}
    overrides = "".join(
        f'<Override PartName="/{part}" ContentType="{TYPES}.{kind}+xml"/>'
        for kind, part in {"sheet.main": BOOK, **linked}.items()
    )
    members = {
        "[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types"><Default Extension="rels" '
        f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{overrides}</Types>',
        "_rels/.rels": _links({"officeDocument": BOOK}),
        BOOK: f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}"><sheets>'
        f'<sheet name={quoteattr(sheet)} sheetId="1" r:id="worksheet"/></sheets>'
        f"<definedNames>{defined}</definedNames>{book_end}</workbook>",
        "xl/_rels/workbook.xml.rels": _links({kind: part[3:] for kind, part in linked.items()}),
        SHEET: f'<worksheet xmlns="{MAIN}">{before}<sheetData>{rows}</sheetData>{after}</worksheet>',
        STYLES: f'<styleSheet xmlns="{MAIN}">{_STYLESHEET}</styleSheet>',
        STRINGS: f'<sst xmlns="{MAIN}">{strings}</sst>',
    }
    return {name: (DECLARATION + content).encode() for name, content in members.items()}


def _links(targets):
    links = "".join(
        f'<Relationship Id="{kind}" Type="{LINKS}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{PACKAGE}/relationships">{links}</Relationships>'


def pack(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def unpack(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def area(address, sheet="Game"):
    return parse_reference("The test's area", f"'{sheet}'!{address}")


def read_cell(path, address):
    with open_workbook(path) as workbook:
        return workbook.read(area(address))[0][0]


def write_cells(path, writes):
    """Change these cells in place, as a move would."""
    with replacing(Path(path)) as draft, open_workbook(path) as workbook:
        workbook.apply(writes)
        workbook.save(draft())


def as_openpyxl_sees(path, sheet=None):
    book = openpyxl.load_workbook(path, data_only=True)
    return book[sheet] if sheet else book.worksheets[0]


def folder_contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def refusal_of(path, **options):
    """The sentence with which a move is refused, having checked that nothing in the folder changed."""
    before = folder_contents(Path(path).parent)
    with pytest.raises(Refusal) as refusal:
        play_in_file(path, **options)
    assert folder_contents(Path(path).parent) == before
    sentence = str(refusal.value)
    assert sentence.endswith(".")
    assert "\n" not in sentence
    return sentence
