"""Draft: a workbook whose structure is being changed. Parts that do not change are copied byte for byte."""

import html
import posixpath
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from itertools import count
from pathlib import Path

from lxml import etree
from pyopenvba.exceptions import PyOpenVBAError

from xl_ttt.builder.vba.binary import VbaFile
from xl_ttt.builder.vba.project import WORKBOOK_MODULE
from xl_ttt.hosts.file import FileHost, open_workbook
from xl_ttt.hosts.file.disk import passing_mark_on, replacing
from xl_ttt.hosts.file.markup import Element, Unusable, child, sibling_tag
from xl_ttt.hosts.file.package import listing_of
from xl_ttt.hosts.file.workbook import link_id
from xl_ttt.sheet.cells import Area, Write

_SPREADSHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_NO_LINKS = b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'
_NO_CELLS = f'<worksheet xmlns="{_SPREADSHEET}"><sheetData/></worksheet>'.encode()
_TYPES = "[content_types].xml"
_WITH_MACROS = "application/vnd.ms-excel.sheet.macroEnabled.main+xml"
_OFFICE = "application/vnd.openxmlformats-officedocument"
_FORMULA = re.compile(rb"<(?:\w+:)?f(?:ormula\d?)?(?:\s[^<>]*)?(?<!/)>([^<]+)")
_STRING = re.compile(rb"[<:]si[\s/>]")
# By the kind of a new part: its name, the type of a link to it, and the type of its contents.
_KINDS = {
    "worksheet": ("worksheets/sheet{}.xml", f"{_LINKS}/worksheet", f"{_OFFICE}.spreadsheetml.worksheet+xml"),
    "sharedStrings": (
        "sharedStrings{}.xml",
        f"{_LINKS}/sharedStrings",
        f"{_OFFICE}.spreadsheetml.sharedStrings+xml",
    ),
    "vmlDrawing": ("drawings/vmlDrawing{}.vml", f"{_LINKS}/vmlDrawing", f"{_OFFICE}.vmlDrawing"),
    "vbaProject": (
        "vbaProject{}.bin",
        "http://schemas.microsoft.com/office/2006/relationships/vbaProject",
        "application/vnd.ms-office.vbaProject",
    ),
}
# The schema fixes the order of a sheet's elements, and only these follow legacyDrawing.
_AFTER_LEGACY_DRAWING = (
    "legacyDrawingHF", "drawingHF", "picture", "oleObjects", "controls", "webPublishItems", "tableParts",
    "extLst",
)  # fmt: skip


@contextmanager
def editing(book: Path, output: Path, *, overwrite: bool) -> Iterator["Draft"]:
    """Yield a draft of `book`, and save it as `output` at the end. After a Refusal, no file has changed."""
    with (
        passing_mark_on(book, output),
        replacing(output, overwrite=overwrite) as new_file,
        open_workbook(book) as host,
        host.reading(),
    ):
        try:
            host.check_editable()
            draft = Draft(host)
            yield draft
            if "project" in vars(draft):  # an edit of cells alone leaves the macros as they are
                draft.finish()
        except PyOpenVBAError:
            raise Unusable("has macros that cannot be read: open it in Excel, and save it again") from None
        host.save(new_file())


def unused(pattern: str, taken: Container[str]) -> str:
    """A name that is not `taken` (in lower case): the pattern with nothing for its {}, or else 2, 3…"""
    names = (pattern.format(number if number > 1 else "") for number in count(1))
    return next(name for name in names if name.casefold() not in taken)


class Draft:
    def __init__(self, host: FileHost) -> None:
        if etree.QName(host.root).namespace != _SPREADSHEET:
            raise Unusable("is in a format without macros, such as Strict Open XML: save it as a plain .xlsx")
        self.host = host
        self.package = host.package
        self._as_found = etree.tostring(host.root)
        self._written: list[Area] = []
        self.formulas = cache(self._formulas)

    @cached_property
    def project(self) -> VbaFile:
        """The workbook's VBA, which is empty if it has none."""
        if (part := self._only("vbaProject")) is None:
            return VbaFile()
        if any("Signature" in link.kind for link in self.package.relationships(part).values()):
            raise Unusable(
                "has signed macros, and any change would void the signature: remove it in the Visual Basic "
                "editor (Tools > Digital Signature), and sign the new workbook"
            )
        project = VbaFile(bytes(self.package.read_bytes(part)))
        if project.is_locked:
            raise Unusable(
                "has macros that are locked with a password: remove it in the Visual Basic editor "
                "(Tools > VBAProject Properties > Protection)"
            )
        return project

    @property
    def hidden_sheets(self) -> list[str]:
        tabs = zip(self.host.tabs, self._tabs, strict=True)
        return [title for title, tab in tabs if tab.get("state", "visible") != "visible"]

    def linked(self, part: str, *kinds: str) -> list[str]:
        links = self.package.relationships(part).values()
        return [link.part for link in links if link.kind in kinds and link.part in self.package.members]

    def _formulas(self, sheet: str) -> set[str]:
        """The formulas of a sheet's cells, validations and conditional formats, found without parsing it."""
        return {
            html.unescape(formula.decode())
            for piece in self.scan(sheet)
            if b"<f" in piece or b":f" in piece  # far quicker than the pattern
            for formula in set(_FORMULA.findall(piece))
        }

    def scan(self, sheet: str) -> Iterable[bytes | bytearray]:
        """A sheet's XML as it now stands, in pieces."""
        if any(place.sheet.casefold() == sheet.casefold() for place in self._written):
            return [b"".join(self.host.worksheet(sheet).pieces())]
        return self.package.scan(self.host.part_of(sheet))

    def frame_to_change(self, sheet: str) -> Element:
        worksheet = self.host.worksheet(sheet)
        worksheet.is_reframed = True
        return worksheet.frame

    def code_name(self, sheet: str) -> str:
        """The name of the sheet's VBA module, or an empty string if it has none."""
        properties = self.host.worksheet(sheet).frame.find("{*}sheetPr")
        return "" if properties is None else properties.get("codeName", "")

    def set_code_name(self, sheet: str, name: str) -> None:
        child(self.frame_to_change(sheet), "sheetPr").set("codeName", name)

    def module_behind(self, sheet: str) -> str:
        """The name of a sheet's module, which is added if there is none."""
        name = self.code_name(sheet)
        if name.casefold() in map(str.casefold, self.project.documents("worksheet")):
            return self.project.find(name) or name
        if not (name and name.isascii()) or self.project.find(name):  # a project has only one code page
            number = self._tabs[self.host.tabs.index(sheet)].get("sheetId")
            name = unused(f"Board{number}Sheet{{}}", [held.casefold() for held in self.project.sources])
            self.set_code_name(sheet, name)
        self.project.add_sheet(name)
        return name

    def write(self, writes: Sequence[Write]) -> None:
        self.host.apply(writes)
        self._written += (place for write in writes for place in write.area.cells())

    def add_hidden_sheet(self, title: str) -> None:
        """Add it after the last sheet, so that the others keep their numbers."""
        number = max(int(tab.get("sheetId", "0")) for tab in self._tabs) + 1
        tab = self._add_part(self.host.part, "worksheet", _NO_CELLS, child(self.host.root, "sheets"), "sheet")
        tab.attrib.update({"name": title, "sheetId": str(number), "state": "hidden"})
        self.host.list_sheets()

    def legacy_drawing(self, sheet: str) -> str | None:
        """The part that holds a sheet's buttons and notes. Its headers' pictures have another."""
        pointer = self.host.worksheet(sheet).frame.find("{*}legacyDrawing")
        links = self.package.relationships(self.host.part_of(sheet))
        link = None if pointer is None else links.get(link_id(pointer))
        return link.part if link and link.part in self.package.members else None

    def add_legacy_drawing(self, sheet: str, vml: bytes) -> None:
        frame = self.frame_to_change(sheet)
        for dangling in frame.findall("{*}legacyDrawing"):
            frame.remove(dangling)
        later = [
            element
            for element in frame.iterfind("*")
            if any(inner.tag == sibling_tag(frame, name) for name in _AFTER_LEGACY_DRAWING
                   for inner in (element, *element.iterfind("{*}Choice/*")))
        ]  # fmt: skip
        pointer = self._add_part(self.host.part_of(sheet), "vmlDrawing", vml, frame, "legacyDrawing")
        if later:
            later[0].addprevious(pointer)

    def finish(self) -> None:
        """Make it a workbook with macros."""
        root = self.host.root
        self._set_only("vbaProject", self.project.to_bytes())
        self._start_shared_strings()
        self._declare(self.host.part, _WITH_MACROS)
        properties = child(root, "workbookPr", after=("fileVersion", "fileSharing"))
        if properties.get("codeName") not in (documents := self.project.documents("workbook")):
            properties.set("codeName", next(iter(documents), WORKBOOK_MODULE))
        if etree.tostring(root) != self._as_found:
            self.package.write_tree(self.host.part, root)

    def _start_shared_strings(self) -> None:
        """Move our inline text to a new table of shared strings if there is none, as openxml-audit asks."""
        part = self._only("sharedStrings")
        if not self._written or (part and any(map(_STRING.search, self.package.scan(part)))):
            return
        table = etree.fromstring(f'<sst xmlns="{_SPREADSHEET}"/>')
        for place in self._written:
            cell = self.host.worksheet(place.sheet).rows[place.row].cells.get(place.column)
            if cell is not None and (text := cell.find("{*}is")) is not None:
                cell.set("t", "s")
                child(cell, "v").text = str(len(table))
                text.tag = sibling_tag(table, "si")
                table.append(text)
        self._set_only("sharedStrings", etree.tostring(table))

    def _only(self, kind: str) -> str | None:
        """The part of a kind that a workbook has at most one of."""
        return next(iter(self.linked(self.host.part, kind)), None)

    def _set_only(self, kind: str, data: bytes) -> None:
        if part := self._only(kind):
            self.package.write(part, data)
        else:
            self._link_new(self.host.part, kind, data)

    @property
    def _tabs(self) -> list[Element]:
        return self.host.root.findall("{*}sheets/{*}sheet")

    def _add_part(self, owner: str, kind: str, data: bytes, parent: Element, tag: str) -> Element:
        """Add a part, and return a new last child of `parent` that points to it."""
        link = {f"{{{_LINKS}}}id": self._link_new(owner, kind, data)}
        return etree.SubElement(parent, sibling_tag(parent, tag), link, nsmap={"r": _LINKS})

    def _link_new(self, owner: str, kind: str, data: bytes) -> str:
        pattern, link_type, content_type = _KINDS[kind]
        name = unused(posixpath.join(posixpath.dirname(self.host.part), pattern), self.package.members)
        self.package.write(name, data)
        self._declare(name, content_type)

        listing = listing_of(owner)
        if listing not in self.package.members:
            spelt = listing_of(self.package.members[owner].filename)
            self.package.write(spelt, _NO_LINKS)
            if self.package.tree(_TYPES).find("{*}Default[@Extension='rels']") is None:
                self._declare(spelt, "application/vnd.openxmlformats-package.relationships+xml")
        links = self.package.tree(listing)
        key = unused("ttt{}", [link.get("Id", "").casefold() for link in links.iterfind("*")])
        target = posixpath.relpath(f"/{name}", f"/{posixpath.dirname(owner)}")
        etree.SubElement(links, sibling_tag(links, "Relationship"), Id=key, Type=link_type, Target=target)
        self.package.write_tree(listing, links)
        return key

    def _declare(self, part: str, content_type: str) -> None:
        types = self.package.tree(_TYPES)
        entries = (
            entry for entry in types.iterfind("*") if entry.get("PartName", "").lower() == f"/{part}".lower()
        )
        if (entry := next(entries, None)) is None:
            entry = etree.SubElement(types, sibling_tag(types, "Override"), PartName=f"/{part}")
        if entry.get("ContentType") != content_type:
            entry.set("ContentType", content_type)
            self.package.write_tree(_TYPES, types)
