"""The parts of an .xlsx in which Office keeps an add-in's settings, which for Lite include the code."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from xml.sax.saxutils import escape

from xl_ttt.hosts.file import open_workbook
from xl_ttt.hosts.file.package import Package
from xl_ttt.rules import Refusal

# Lite loads the Pyodide that a workbook names. Both versions come from a workbook that Lite saved.
PYODIDE_VERSION = "0.27.5"
_ADDIN_VERSION = "1.0.0.0-18"
_REQUIREMENTS = "".join(
    f"{package}  # required\n" for package in ("xlwings==0.37.8", "python-dotenv", "pyodide-http", "black")
)
FUNCTION_PREFIX = "_xldudf_"

_STORE_ID = "wa200008175"
_OFFICE = "http://schemas.microsoft.com/office"
_OPEN_XML = "http://schemas.openxmlformats.org"
_FOLDER = "xl/webextensions"
_DECLARATION = b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'

_TASK_PANES = (
    f'<wetp:taskpanes xmlns:wetp="{_OFFICE}/webextensions/taskpanes/2010/11">'
    '<wetp:taskpane dockstate="right" visibility="0" width="350" row="2">'
    f'<wetp:webextensionref xmlns:r="{_OPEN_XML}/officeDocument/2006/relationships" r:id="rId1"/>'
    "</wetp:taskpane></wetp:taskpanes>"
)
_TASK_PANE_LINKS = (
    f'<Relationships xmlns="{_OPEN_XML}/package/2006/relationships">'
    f'<Relationship Id="rId1" Type="{_OFFICE}/2011/relationships/webextension" Target="webextension1.xml"/>'
    "</Relationships>"
)
_LINK = (
    f'<Relationship Id="rId9" Type="{_OFFICE}/2011/relationships/webextensiontaskpanes" '
    f'Target="{_FOLDER}/taskpanes.xml"/>'
)
_CONTENT_TYPES = "".join(
    f'<Override PartName="/{_FOLDER}/{part}.xml" ContentType="application/vnd.ms-office.{kind}+xml"/>'
    for part, kind in (("taskpanes", "webextensiontaskpanes"), ("webextension1", "webextension"))
)


def with_addin(workbook: bytes, code: str, functions: Iterable[str]) -> bytes:
    """Add the add-in's parts to a finished workbook, since XlsxWriter cannot write them."""
    package, file = Package(BytesIO(workbook)), BytesIO()
    for part, addition in (("_rels/.rels", _LINK), ("[content_types].xml", _CONTENT_TYPES)):
        start, _, closing_tag = package.read(part).decode().rpartition("</")
        package.write(part, f"{start}{addition}</{closing_tag}".encode())
    package.write(f"{_FOLDER}/taskpanes.xml", _DECLARATION, _TASK_PANES.encode())
    package.write(f"{_FOLDER}/_rels/taskpanes.xml.rels", _DECLARATION, _TASK_PANE_LINKS.encode())
    package.write(f"{_FOLDER}/webextension1.xml", _DECLARATION, _web_extension(code, functions).encode())
    package.save(file)
    return file.getvalue()


def read_settings(path: Path) -> dict[str, object] | None:
    """What Lite keeps in a workbook, by name. None if it keeps nothing there, or the file is unreadable."""
    with suppress(Refusal, OSError, RecursionError), open_workbook(path) as host, host.reading():
        parts = (part for part in host.package.members if re.fullmatch(rf"{_FOLDER}/\w+\.xml", part))
        for root in map(host.package.tree, parts):
            if any(each.get("id", "").lower() == _STORE_ID for each in root.iter("{*}reference")):
                found = root.iter("{*}property")
                return {each.get("name", ""): json.loads(each.get("value", "")) for each in found}
    return None


def _web_extension(code: str, functions: Iterable[str]) -> str:
    settings = {
        "main.py": code,
        "pyodideVersion": PYODIDE_VERSION,
        "addinVersion": _ADDIN_VERSION,
        "requirements.txt": _REQUIREMENTS,
    }
    values = {name: escape(json.dumps(text), {'"': "&quot;"}) for name, text in settings.items()}
    properties = "".join(f'<we:property name="{name}" value="{value}"/>' for name, value in values.items())
    ids = "".join(
        f"<we:customFunctionIds>{FUNCTION_PREFIX}{name}</we:customFunctionIds>" for name in functions
    )
    reference = f'<we:reference id="{_STORE_ID}" version="1.0.0.0" store="{{}}" storeType="OMEX"/>'
    extension = f'<a:ext xmlns:a="{_OPEN_XML}/drawingml/2006/main"'
    return (
        f'<we:webextension xmlns:we="{_OFFICE}/webextensions/webextension/2010/11" '
        'id="{5B0F3C52-7A1E-4D68-9C34-2E8D6B41A7F0}">'
        f"{reference.format('en-US')}"
        f"<we:alternateReferences>{reference.format(_STORE_ID.upper())}</we:alternateReferences>"
        f"<we:properties>{properties}</we:properties><we:bindings/>"
        f'<we:snapshot xmlns:r="{_OPEN_XML}/officeDocument/2006/relationships"/><we:extLst>'
        f'{extension} uri="{{D87F86FE-615C-45B5-9D79-34F1136793EB}}"><we:containsCustomFunctions/></a:ext>'
        f'{extension} uri="{{7C84B067-C214-45C3-A712-C9D94CD141B2}}">'
        f"<we:customFunctionIdList>{ids}</we:customFunctionIdList></a:ext>"
        "</we:extLst></we:webextension>"
    )
