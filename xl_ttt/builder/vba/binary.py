"""vbaProject.bin, the file inside a workbook that holds its VBA.

pyOpenVBA's ExcelFile works only on a workbook on disk, and cannot give a sheet a module in an existing
project, so this uses the layer below it.
"""

import warnings
from collections.abc import Mapping
from functools import lru_cache
from io import BytesIO
from zipfile import ZipFile

from pyopenvba import vba
from pyopenvba._new_project import document_header
from pyopenvba._templates import EMPTY_XLSM_BYTES
from pyopenvba.cfb import CFB

# The class that the code behind each kind of document derives from.
_BASES = {
    "workbook": "0{00020819-0000-0000-C000-000000000046}",
    "worksheet": "0{00020820-0000-0000-C000-000000000046}",
}
# MS-OVBA 2.3.4.1: a writer gives this stream the version 0xFFFF and no compiled code.
_NO_CACHE = bytes.fromhex("cc61ffff000000")

# Some programs write the code page 0. Such a project is read as Latin-1, which keeps every byte.
warnings.filterwarnings("ignore", "No Python codec for VBA code page")

_compressed = lru_cache(maxsize=32)(vba.compress)  # slow, and our own modules come up again and again


class VbaFile:
    """A VBA project to read and edit. Forms, references and modules that are not written stay as they are."""

    def __init__(self, data: bytes | None = None) -> None:
        """With no `data`, a project that has only an empty ThisWorkbook."""
        self._storage = CFB.from_bytes(data or ZipFile(BytesIO(EMPTY_XLSM_BYTES)).read("xl/vbaProject.bin"))
        self._project = vba.parse_vba_project(self._storage)
        if not data:
            self._declare(removed=["Sheet1", "Module1"])
        for module in self._project.modules:
            # Compiled code comes before the text, and would be stale.
            stream = self._storage.get_stream_in_storage("VBA", module.stream_name)
            self._storage.write_stream_in_storage("VBA", module.stream_name, stream[module.text_offset :])
            module.text_offset = 0

    @property
    def sources(self) -> Mapping[str, str]:
        return {module.name: module.source for module in self._project.modules}

    @property
    def is_locked(self) -> bool:
        return bool(self._project.protection and self._project.protection.has_password)

    def is_standard(self, name: str) -> bool:
        """Whether it is a plain module, rather than a class, a form or the code behind a document."""
        return bool(self._project.get_module(name).kind == vba.VBAModuleKind.standard)

    def documents(self, kind: str) -> list[str]:
        return [name for name, text in self.sources.items() if f'VB_Base = "{_BASES[kind]}"' in text]

    def mend_workbook_module(self, name: str) -> None:
        """Make a module the workbook's again. Calc takes it for a sheet's once the code names are gone."""
        if not self.documents("workbook") and name in self.sources:
            self.write(name, self.sources[name].replace(_BASES["worksheet"], _BASES["workbook"], 1))

    def find(self, name: str) -> str | None:
        """A module's name as the project spells it."""
        return next((held for held in self.sources if held.casefold() == name.casefold()), None)

    def add_sheet(self, name: str, code: str = "") -> None:
        """Add the module behind the sheet that has this code name."""
        self._project.add_module(
            name, document_header(name, _BASES["worksheet"]), kind=vba.VBAModuleKind.other
        )
        self._declare(added=(name, "Document"))
        self.write(name, self.sources[name] + code)

    def write(self, name: str, source: str) -> None:
        """Set a module's whole text, attributes included. One that is missing is added as a plain module."""
        if self.find(name) is None:
            self._project.add_module(name, source)
            self._declare(added=(name, "Module"))
        module = self._project.get_module(name)
        # Excel for Mac may end a module's lines with LF alone, and a module must not mix the two.
        line_end = "\r\n" if "\r\n" in module.source else "\n"
        module.source = source = source.replace("\r\n", "\n").replace("\n", line_end)
        text = vba.encode_mbcs(source, vba.encoding_for_codepage(self._project.code_page))
        self._storage.write_stream_in_storage("VBA", module.stream_name, _compressed(text))

    def to_bytes(self) -> bytes:
        storage, project = self._storage, self._project
        storage.write_stream_in_storage("VBA", "dir", vba.compress(vba.serialize_dir_stream(project)))
        storage.write_stream_in_storage("VBA", "_VBA_PROJECT", _NO_CACHE)
        storage.drop_streams_in_storage("VBA", lambda name: name.startswith("__SRP_"))  # more compiled code
        if "PROJECTwm" in storage.list_streams():
            names = [(module.name, module.name_unicode or module.name) for module in project.modules]
            storage.write_stream("PROJECTwm", vba.serialize_projectwm(names, code_page=project.code_page))
        return bytes(storage.to_bytes())

    def _declare(self, added: tuple[str, str] | None = None, removed: list[str] | None = None) -> None:
        """Each module has a stream of its own, and a line in the stream PROJECT that says what it is."""
        for name in removed or ():
            self._project.delete_module(name)
            self._storage.remove_stream_in_storage("VBA", name)
        if added:
            self._storage.add_stream_to_storage("VBA", added[0], b"")
        listing = vba.serialize_project_stream(
            self._storage.get_stream("PROJECT"),
            {},
            add_modules=[added] if added else None,
            delete_names=set(removed or ()),
            code_page=self._project.code_page,
        )
        self._storage.write_stream("PROJECT", listing)
